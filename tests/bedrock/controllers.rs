//! Animation controllers, and the state that each entity keeps.

use super::stage::*;
use crate::support::allocations::allocated_in;
use mobsmith::pack::PackSource;
use mobsmith::{DrawList, EntityState, Runtime, View};
use serde_json::{Value, json};

tests![
    one_transition_is_taken_a_step_and_only_by_advancing,
    a_state_that_is_left_fades_out_and_a_cut_short_fade_still_sums_to_one,
    a_fade_can_follow_a_curve_and_take_the_short_way_round,
    a_state_waits_for_its_clips_and_restarts_them,
    a_state_remaps_its_variables,
    a_controller_that_plays_itself_is_cut_off,
    a_reload_keeps_variables_and_states_by_name,
    each_entity_has_its_own_state_until_it_is_gone,
    threads_and_repeated_draws_change_nothing,
    [alone] a_steady_frame_allocates_nothing,
];

fn files(clips: Value, states: Value) -> Vec<(&'static str, Value)> {
    client(clips, json!({ "mood": { "states": states } }), json!({ "scripts": { "animate": ["mood"] } }))
}

fn start(clips: Value, states: Value) -> (Stage, EntityState) {
    let stage = Stage::clean(&files(clips, states));
    let mob = stage.spawn("demo:mob");
    (stage, mob)
}

fn three_nods() -> Value {
    json!({ "a": nod(10), "b": nod(50), "c": nod(90) })
}

fn one_transition_is_taken_a_step_and_only_by_advancing() {
    let (mut stage, mut mob) = start(
        three_nods(),
        json!({
            "last": { "animations": ["c"], "on_entry": ["/arrive"] },
            "default": { "animations": ["a"], "transitions": [{ "next": "q.mood == 'Keen'" }, { "last": "q.mood" }], "on_exit": ["/leave"] },
            "next": { "animations": ["b"], "transitions": [{ "last": "1" }], "sound_effects": [{ "effect": "chirp" }] },
        }),
    );
    assert_eq!(stage.step(&mob, 0.1), 10.0);
    mob.set_variable("query.mood", "Keen");
    assert_eq!(stage.pitch(&mob), 10.0);
    assert_eq!((stage.step(&mob, 0.1), stage.event_names().join(" ")), (50.0, "/leave chirp".into()));
    assert_eq!((stage.step(&mob, 0.1), stage.event_names().join(" ")), (90.0, "/arrive".into()));
}

fn a_state_that_is_left_fades_out_and_a_cut_short_fade_still_sums_to_one() {
    let (mut stage, mut mob) = start(
        three_nods(),
        json!({
            "default": { "animations": ["a"], "blend_transition": 1, "transitions": [{ "second": "q.go" }] },
            "second": { "animations": ["b"], "blend_transition": 2, "transitions": [{ "third": "q.go > 1" }] },
            "third": { "animations": ["c"], "blend_transition": 99 },
        }),
    );
    stage.step(&mob, 0.0);
    mob.set_variable("q.go", 1.0);
    assert_eq!([0.25, 0.25].map(|seconds| stage.step(&mob, seconds)), [20.0, 30.0]);
    mob.set_variable("q.go", 2.0);
    assert_eq!([0.0, 1.0, 1.0].map(|seconds| stage.step(&mob, seconds)), [30.0, 60.0, 90.0]);
    // One that has only just appeared has nothing to fade from.
    mob.id = 2;
    assert_eq!(stage.pitch(&mob), 50.0);
}

fn a_fade_can_follow_a_curve_and_take_the_short_way_round() {
    let (mut stage, mob) = start(
        json!({ "a": nod(350), "b": nod(30) }),
        json!({
            "default": { "animations": ["a"], "blend_transition": { "0": 1, "1": 0.25, "4": 0 }, "blend_via_shortest_path": true,
                "transitions": [{ "next": "q.state_time > 0" }] },
            "next": { "animations": ["b"] },
        }),
    );
    assert_eq!([0.5, 1.0, 3.0].map(|seconds| stage.step(&mob, seconds)), [350.0, 20.0, 30.0]);
}

fn a_state_waits_for_its_clips_and_restarts_them() {
    let rise = |length: &str| json!({ "loop": "hold_on_last_frame", "bones": { "head": { "rotation": { "0": 0, length: 40 } } } });
    for (query, steps) in [("all", [30.0, 60.0, 70.0, 80.0, -5.0, 30.0]), ("any", [30.0, 60.0, -5.0, 30.0, 60.0, -5.0])]
    {
        let finished = if query == "all" { "q.all_animations_finished" } else { "q.any_animation_finished" };
        let (mut stage, mob) = start(
            json!({ "quick": rise("1"), "slow": rise("2"), "rest": nod(-5) }),
            json!({
                "default": { "animations": ["quick", "slow"], "transitions": [{ "done": finished }] },
                "done": { "animations": ["rest"], "transitions": [{ "default": true }] },
            }),
        );
        assert_eq!(steps.map(|_| stage.step(&mob, 0.5)), steps);
    }
}

fn a_state_remaps_its_variables() {
    let variables = json!({ "Bend": { "input": "q.life_time", "remap_curve": { "1": 10, "2": 30, "4": 20 } } });
    let (mut stage, mut mob) =
        start(json!({ "a": nod("v.bend") }), json!({ "default": { "animations": ["a"], "variables": variables } }));
    for (age, angle) in [(0.0, 10.0), (30.0, 20.0), (60.0, 25.0), (900.0, 20.0)] {
        mob.age = age;
        assert_eq!(stage.step(&mob, 0.1), angle);
    }
}

fn a_controller_that_plays_itself_is_cut_off() {
    let mut stage = Stage::new(&files(
        three_nods(),
        json!({ "default": { "animations": ["mood", "a"], "transitions": [{ "defualt": 1 }] } }),
    ));
    assert!(!stage.said("from inside itself").is_error());
    assert_eq!(stage.said("no state `defualt`").help(), Some("did you mean `default`?"));
    assert_eq!(stage.step(&stage.spawn("demo:mob"), 0.1), 10.0);
}

fn a_reload_keeps_variables_and_states_by_name() {
    let version = |states: Value, initialize: &str, angle: &str| {
        let scripts = json!({ "initialize": [initialize], "pre_animation": ["v.steps = v.steps + (q.delta_time > 0);"], "animate": ["mood"] });
        client(json!({ "a": nod(angle) }), json!({ "mood": { "states": states } }), json!({ "scripts": scripts }))
    };
    let (waiting, up) = (json!({ "transitions": [{ "up": "q.go" }] }), json!({ "animations": ["a"] }));
    let mut stage =
        Stage::clean(&version(json!({ "default": waiting, "up": up }), "v.steps = 0; v.word = 'x';", "v.steps"));
    let mut mob = stage.spawn("demo:mob");
    mob.set_variable("q.go", true);
    assert_eq!([1.0, 1.0].map(|seconds| stage.step(&mob, seconds)), [1.0, 2.0]);
    mob.set_variable("q.go", false);
    let angle = "v.steps + v.extra + (v.word == 'x') * 100 + q.anim_time * 1000";
    stage.reload(&version(
        json!({ "up": up, "new": {}, "default": waiting }),
        "v.extra = 10; v.steps = 0; v.word = 'y';",
        angle,
    ));
    assert_eq!([stage.pitch(&mob), stage.step(&mob, 1.0)], [2112.0, 3113.0]);
    stage.reload(&version(json!({ "default": waiting, "up": {} }), "v.steps = 0;", "1"));
    assert_eq!(stage.step(&mob, 1.0), 0.0);
}

fn each_entity_has_its_own_state_until_it_is_gone() {
    let (mut stage, _) =
        start(json!({ "a": nod("q.anim_time + q.bonus") }), json!({ "default": { "animations": ["a"] } }));
    let mut crowd = [1, 2, 3].map(|id| EntityState::new(id, "demo:mob"));
    crowd[1].set_variable("q.bonus", 100.0);
    stage.runtime.advance(1.0, &crowd[..2]);
    stage.runtime.advance(2.0, &crowd);
    stage.runtime.advance(4.0, &[crowd[2].clone(), crowd[1].clone()]);
    stage.runtime.advance(8.0, &crowd);
    assert_eq!(crowd.map(|entity| stage.pitch(&entity)), [8.0, 115.0, 14.0]);
}

fn newts(count: u64) -> Vec<EntityState> {
    let newt = |id: u64| {
        let mut newt = EntityState::new(id * 7, "demo:newt");
        (newt.young, newt.riding, newt.age) = (id.is_multiple_of(3), id.is_multiple_of(5), id as f32);
        newt.walk((id % 2) as f32);
        newt
    };
    (0..count).map(newt).collect()
}

fn threads_and_repeated_draws_change_nothing() {
    let (files, crowd) = (in_memory(&every_format()), newts(600));
    let drawn = |threads: usize, draws: usize| {
        let mut runtime =
            Runtime::builder().pack(PackSource::memory("demo", files.clone())).threads(threads).build().unwrap();
        let mut list = DrawList::default();
        for _ in 0..3 {
            runtime.advance(0.4, &crowd);
            (0..draws).for_each(|_| runtime.draw(&crowd, &View::all(), &mut list));
        }
        let quads = list.batches().flat_map(|batch| batch.world_quads());
        let mut quads: Vec<_> = quads
            .map(|(instance, _, corners)| {
                (instance.entity, instance.texture, corners.map(|at| at.to_array().map(f32::to_bits)))
            })
            .collect();
        quads.sort_unstable();
        quads
    };
    let once = drawn(1, 1);
    assert!(once.len() > 600 * 6 && once == drawn(3, 2));
}

fn a_steady_frame_allocates_nothing() {
    let (mut stage, crowd, mut list) = (Stage::of(in_memory(&every_format())), newts(300), DrawList::default());
    let mut frames = |count| {
        for _ in 0..count {
            stage.runtime.advance(0.01, &crowd);
            stage.runtime.draw(&crowd, &View::all(), &mut list);
        }
    };
    frames(15);
    assert_eq!(allocated_in(|| frames(10)).count, 0);
}
