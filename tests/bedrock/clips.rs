//! Keyframes, loops, weights, delays and events.

use super::stage::*;
use mobsmith::world::World;
use mobsmith::{EffectKind, EventKind, Host, PlayingClip};
use serde_json::{Value, json};

tests![
    keys_are_sorted_and_jump_from_pre_to_post,
    a_clip_loops_holds_or_stops,
    a_sound_event_plays_its_file_whoever_plays_the_clip,
    a_looping_catmull_rom_curve_keeps_its_speed_at_the_seam,
    geckolib_easings_shape_the_arriving_segment,
    weights_add_turns_and_multiply_scales,
    this_starts_from_the_rest_pose_and_an_override_returns_to_it,
    a_rotation_relative_to_the_entity_cancels_its_parents,
    a_list_of_turns_is_composed_in_order,
    a_clip_keeps_its_own_time_by_anim_time_update,
    pre_animation_sees_the_time_of_the_last_clip,
    delays_hold_a_clip_back,
    one_step_fires_each_cue_that_it_crosses_once_and_in_order,
    effects_reach_the_host_and_lua_with_their_ids,
    a_cue_past_the_end_never_fires,
    a_weight_that_is_not_finite_plays_nothing,
];

fn pitching(looping: impl Into<Value>, keys: Value) -> Value {
    json!({ "loop": looping.into(), "bones": { "head": { "rotation": keys } } })
}

fn with_clips(clips: Value) -> Stage {
    Stage::clean(&client(clips, json!({}), json!({})))
}

/// A stage whose entity plays `clip` by itself.
fn animated(clip: Value) -> Stage {
    Stage::clean(&client(json!({ "a": clip }), json!({}), json!({ "scripts": { "animate": ["a"] } })))
}

fn pitches<const N: usize>(clip: Value, times: [f32; N]) -> [f32; N] {
    let mut stage = with_clips(json!({ "a": clip }));
    times.map(|seconds| stage.pitch(&stage.playing("geometry.mob", "animation.a", seconds)))
}

fn keys_are_sorted_and_jump_from_pre_to_post() {
    let keys = json!({ "10.0": "q.key_frame_lerp_time * 100", "2": { "pre": [20, 0, 0], "post": [-40] }, "1.0": { "pre": 4, "post": 10 } });
    assert_eq!(pitches(pitching(false, keys), [0.0, 1.0, 1.5, 2.0, 6.0]), [4.0, 10.0, 15.0, -40.0, 5.0]);
}

fn a_clip_loops_holds_or_stops() {
    for (looping, late) in [(json!(true), 10.0), (json!("hold_on_last_frame"), 40.0), (json!(false), 0.0)] {
        assert_eq!(pitches(pitching(looping, json!({ "0": 0, "2": 40 })), [1.0, 4.5]), [20.0, late]);
    }
    assert_eq!(pitches(nod("q.anim_time"), [75.0]), [75.0]);
}

fn a_looping_catmull_rom_curve_keeps_its_speed_at_the_seam() {
    let key = |angle: f32| json!({ "post": angle, "lerp_mode": "catmullrom" });
    let clip = pitching(true, json!({ "0": key(0.0), "1": key(900.0), "2": key(-300.0), "3": key(0.0) }));
    let [before, after] = pitches(clip, [2.999, 3.001]);
    assert_near([before, after, 0.0], [-0.6, 0.6, 0.0]);
}

fn geckolib_easings_shape_the_arriving_segment() {
    let keys = json!({ "0": { "vector": [0, 0, 0], "easing": "easeOutBack" }, "1": { "vector": [80, 0, 0], "easing": "easeInQuad" },
        "2": { "vector": [0, 0, 0], "easing": "step", "easingArgs": [4] } });
    let mut stage = Stage::clean(&[
        two_bones(),
        ("animations/mob.animation.json", json!({ "animations": { "bow": pitching(false, keys) } })),
    ]);
    assert_eq!(
        [0.5, 1.6].map(|seconds| stage.pitch(&stage.playing("demo:mob", "demo:mob.bow", seconds))),
        [20.0, 40.0]
    );
}

fn weights_add_turns_and_multiply_scales() {
    let mut stage = with_clips(
        json!({ "a": { "blend_weight": 0.5, "bones": { "head": { "rotation": [40, 0, 0], "scale": 3, "position": [4, 4, 4] } } } }),
    );
    let (mut mob, mut half) = (stage.playing("geometry.mob", "animation.a", 0.0), PlayingClip::new("animation.a", 0.0));
    half.weight = 0.5;
    mob.clips_mut().push(half);
    let head = stage.part(&mob, "head");
    assert_near(degrees(head), [30.0, 0.0, 0.0]);
    assert_near(head.scale, [3.0; 3]);
    assert_near(head.position, [3.0, -5.0, 0.0]);
}

fn this_starts_from_the_rest_pose_and_an_override_returns_to_it() {
    let mut stage = with_clips(json!({
        "set": { "bones": { "body": { "position": [0, "-20 - this", 0] }, "head": { "position": "this", "rotation": 9 } } },
        "over": { "override_previous_animation": true, "bones": { "head": { "scale": 2 } } },
    }));
    let mut mob = stage.playing("geometry.mob", "animation.set", 0.0);
    assert_near(stage.part(&mob, "head").position, [0.0, -4.0, -6.0]);
    mob.clips_mut().push(PlayingClip::new("animation.over", 0.0));
    assert_near(stage.part(&mob, "body").position, [0.0, 20.0, 0.0]);
    assert_near(stage.part(&mob, "head").position, [0.0, -2.0, -3.0]);
    assert_eq!(stage.pitch(&mob), 0.0);
}

fn a_rotation_relative_to_the_entity_cancels_its_parents() {
    let look = json!({ "bones": { "head": { "relative_to": { "rotation": "entity" }, "rotation": [0, 90, 0] } } });
    let clips = json!({ "look": look, "lean": { "bones": { "body": { "rotation": [35, 20, -10] } } } });
    let mut stage = Stage::clean(&client(clips, json!({}), json!({ "scripts": { "animate": ["look", "lean"] } })));
    let posed = stage.runtime.pose(&stage.spawn("demo:mob")).unwrap();
    assert_near(posed.part("head").unwrap().matrix.z_axis * -16.0, [-1.0, 0.0, 0.0]);
}

fn a_list_of_turns_is_composed_in_order() {
    let mut stage = animated(pitching(true, json!([{ "y": 90 }, { "x": 30 }, { "y": -90 }])));
    assert_near(degrees(stage.part(&stage.spawn("demo:mob"), "head")), [0.0, 0.0, -30.0]);
}

fn a_clip_keeps_its_own_time_by_anim_time_update() {
    let mut clip = nod("q.anim_time");
    clip["anim_time_update"] = "q.anim_time + q.delta_time * 3".into();
    let mut stage = animated(clip.clone());
    let mut mob = stage.spawn("demo:mob");
    assert_eq!([1.0, 0.5].map(|seconds| stage.step(&mob, seconds)), [3.0, 4.5]);
    clip["anim_time_update"] = "q.modified_distance_moved".into();
    mob.limb_swing = 12.0;
    assert_eq!(animated(clip).step(&mob, 5.0), 12.0);
}

fn pre_animation_sees_the_time_of_the_last_clip() {
    let mut clip = nod("q.anim_time");
    clip["anim_time_update"] = "v.next".into();
    let scripts = json!({ "pre_animation": ["v.next = q.anim_time + 2 * q.delta_time;"], "animate": ["a"] });
    let mut stage = Stage::clean(&client(json!({ "a": clip }), json!({}), json!({ "scripts": scripts })));
    let mob = stage.spawn("demo:mob");
    assert_eq!([1.0, 0.5].map(|seconds| stage.step(&mob, seconds)), [2.0, 3.0]);
}

fn delays_hold_a_clip_back() {
    let mut clip = pitching(true, json!({ "0": 10, "1": 50 }));
    (clip["start_delay"], clip["loop_delay"], clip["timeline"]) = (0.5.into(), "1".into(), json!({ "0": "start" }));
    let mut stage = animated(clip);
    let mob = stage.spawn("demo:mob");
    let steps = [0.25, 0.5, 1.0, 0.5, 0.5].map(|seconds| (stage.step(&mob, seconds), stage.event_names().len()));
    assert_eq!(steps, [(0.0, 0), (20.0, 1), (50.0, 0), (50.0, 0), (20.0, 1)]);
}

fn one_step_fires_each_cue_that_it_crosses_once_and_in_order() {
    let mut clip = nod("v.count ?? 0");
    clip["animation_length"] = 1.into();
    clip["timeline"] =
        json!({ "1.0": "end", "0.25": "early", "0.0": ["start", "v.count = (v.count ?? 0) + 1;"], "0.75": "late" });
    let mut stage = animated(clip);
    let mob = stage.spawn("demo:mob");
    let mut heard = |seconds: f32| {
        let count = stage.step(&mob, seconds);
        (stage.event_names().into_iter().filter(|name| !name.contains('=')).collect::<Vec<_>>().join(" "), count)
    };
    assert_eq!(heard(0.0), ("start".into(), 1.0));
    assert_eq!(heard(0.0), ("".into(), 1.0));
    assert_eq!(heard(0.5), ("early".into(), 1.0));
    assert_eq!(heard(0.75), ("late end start early".into(), 2.0));
    assert_eq!(heard(0.25), ("".into(), 2.0));
    assert!(heard(1e9).0.len() < 300);
}

fn effects_reach_the_host_and_lua_with_their_ids() {
    let clip = json!({ "sound_effects": { "0.1": { "effect": "hoot" } }, "particle_effects": { "0.2": { "effect": "puff", "locator": "beak" } } });
    let mut files = client(
        json!({ "a": clip }),
        json!({}),
        json!({ "scripts": { "animate": ["a"] }, "sound_effects": { "hoot": "mob.owl" } }),
    );
    let script =
        "Entities.define('mob', { event = function(entity, event) entity.data[event.kind] = event.effect end })";
    files.push(("scripts/a.lua", script.into()));
    let mut stage = Stage::clean(&files);
    stage.step(&stage.spawn("demo:mob"), 1.0);
    let events: Vec<_> = stage
        .runtime
        .events()
        .iter()
        .map(|event| (event.kind, &*event.effect, event.locator.as_deref(), event.source.as_str()))
        .collect();
    assert_eq!(
        events,
        [
            (EventKind::Sound, "mob.owl", None, "animation.a"),
            (EventKind::Particle, "puff", Some("beak"), "animation.a")
        ]
    );

    let mut stage = Stage::clean(&files);
    let mut world = World::flat(stage.runtime.content().clone());
    world.spawn(&"demo:mob".into(), Default::default()).unwrap();
    stage.runtime.advance(1.0, &world.entities().cloned().collect::<Vec<_>>());
    world.tick(&mut stage.runtime);
    assert_eq!(world.entities().next().unwrap().data.get("sound"), Some(&"mob.owl".into()));
}

fn a_sound_event_plays_its_file_whoever_plays_the_clip() {
    let clips = json!({ "a": { "sound_effects": { "0.1": { "effect": "hoot" }, "0.2": { "effect": "flap" } } } });
    let sounds = json!({ "hoot": "mob.owl.hoot", "flap": "mob.owl.flap" });
    let events = json!({ "sound_definitions": {
        "mob.owl.hoot": { "sounds": [{ "name": "sounds/owl/Hoot", "volume": 0.5 }] },
        "mob.owl.flap": { "sounds": ["sounds/of_the_game/flap"] },
    } });
    for is_the_hosts in [false, true] {
        let animate = if is_the_hosts { json!([]) } else { json!(["a"]) };
        let mut files =
            client(clips.clone(), json!({}), json!({ "scripts": { "animate": animate }, "sound_effects": sounds }));
        files.push(("sounds/sound_definitions.json", events.clone()));
        files.push(("sounds/owl/hoot.ogg", "OggS".into()));
        let mut stage = Stage::clean(&files);
        let owl = if is_the_hosts { stage.playing("demo:mob", "animation.a", 0.5) } else { stage.spawn("demo:mob") };
        stage.step(&owl, 0.5);
        let effects = stage.runtime.take_effects();
        assert!(matches!(&effects[..], [only] if &*only.id == "demo:owl/hoot"), "{effects:?}");
        assert!(matches!(effects[0].kind, EffectKind::Sound { volume: 0.5, .. }));
        assert_eq!((stage.event_names().len(), stage.report().as_str()), (2, ""));
    }
}

fn a_cue_past_the_end_never_fires() {
    for looping in [json!(false), json!("hold_on_last_frame")] {
        let clip = json!({ "loop": looping, "animation_length": 1, "timeline": { "1": "end", "2": "late", "3": "b" } });
        let mut stage =
            Stage::new(&client(json!({ "a": clip }), json!({}), json!({ "scripts": { "animate": ["a"] } })));
        assert!(!stage.said("`late` at 2 s never happens (and 1 more like it)").is_error());
        stage.step(&stage.spawn("demo:mob"), 3.0);
        assert_eq!(stage.event_names(), ["end"]);
    }
}

fn a_weight_that_is_not_finite_plays_nothing() {
    let mut over = nod(5);
    over["override_previous_animation"] = true.into();
    let mut stage = with_clips(json!({ "a": nod(20), "over": over }));
    for weight in [f32::NAN, f32::INFINITY] {
        let (mut mob, mut over) =
            (stage.playing("demo:mob", "animation.a", 0.0), PlayingClip::new("animation.over", 0.0));
        over.weight = weight;
        mob.clips_mut().push(over);
        assert_eq!(stage.pitch(&mob), 20.0);
    }
}
