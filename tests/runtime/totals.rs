//! Limits on what many small things come to together. Each is reported when it is reached.

use super::fixture::*;
use crate::support::mob;
use mobsmith::{Hit, Limits, Runtime};
use std::time::Duration;

tests![
    a_flood_of_warnings_hides_no_error,
    all_entities_share_a_limit_on_memory,
    a_frame_has_a_limit_on_matrices,
    a_json_file_has_a_limit_on_values,
    slow_hits_share_a_limit_on_time,
    one_save_may_break_many_packs,
    goals_and_seats_count_toward_a_scripts_memory,
    the_longest_duration_is_no_limit,
];

fn limited(script: &str, change: impl FnOnce(&mut Limits)) -> Runtime {
    builder(&[&demo(&[("scripts/a.lua", script)])]).limits(limits(change)).build().unwrap()
}

fn crowd(runtime: &Runtime, count: u64) -> (List, Vec<u64>) {
    (List((0..count).map(|id| spawn(runtime, id, "demo:a")).collect()), (0..count).collect())
}

fn a_flood_of_warnings_hides_no_error() {
    let rest = "EntityRenderDispatcher.get('a'):setMaterial { texture = function(e) return 'lost' .. e.id end }
      Entities.define('a', { tick = function() error('at last') end })";
    let mut runtime = limited(&(mob("a", "", "") + rest), |limits| limits.diagnostics = 10);
    let (mut host, ids) = crowd(&runtime, 50);
    draw(&mut runtime, &host.0);
    runtime.tick(&mut host, &ids);
    assert_reports(&runtime, "past the limit of 10 warnings");
    assert_eq!(errors(&runtime)[0].message(), "at last");
    assert!(runtime.diagnostics().count() < 15);
}

fn all_entities_share_a_limit_on_memory() {
    let rest = "Entities.define('a', { tick = function(e) e.data.text = string.rep('x', 50000) end })";
    let mut runtime = limited(&(mob("a", "", "") + rest), |limits| limits.entity_memory = 1 << 20);
    let (mut host, ids) = crowd(&runtime, 100);
    runtime.tick(&mut host, &ids);
    assert!((19..=22).contains(&host.0.iter().filter(|entity| entity.data.get("text").is_some()).count()));
    assert_reports(&runtime, "timers and events together is past the limit of 1 MiB");
}

fn a_frame_has_a_limit_on_matrices() {
    let mut runtime = limited(&mob("a", "", ""), |limits| limits.draw_bytes = 16 << 10);
    let (host, _) = crowd(&runtime, 1000);
    let list = draw(&mut runtime, &host.0);
    let bytes: usize = list.batches().map(|batch| size_of_val(batch.matrices())).sum();
    assert!((4 << 10..16 << 10).contains(&bytes), "{bytes}");
    assert_reports(&runtime, "some of `demo:a` are not drawn");
}

fn a_json_file_has_a_limit_on_values() {
    let pack = demo(&[("animations/a.json", &format!("{{\"animations\": {{}},\n\"x\": [{}0]}}", "0,".repeat(6000)))]);
    let runtime = builder(&[&pack]).limits(limits(|limits| limits.json_values = 5000)).build().unwrap();
    assert_reports(&runtime, "past the limit of 5000 values");
    assert_eq!(errors(&runtime)[0].line(), Some(2));
}

fn slow_hits_share_a_limit_on_time() {
    let rest = "Entities.define('a', { hurt = function() for _ = 1, 1e4 do end end })";
    let mut runtime = limited(&(mob("a", "", "") + rest), |limits| {
        (limits.queue_time, limits.callback_time) = (Duration::from_nanos(1), Duration::from_secs(60));
    });
    let (mut host, _) = crowd(&runtime, 1);
    (0..2).for_each(|_| runtime.hurt(&mut host, &mut Hit::new(0, 1.0)));
    assert_reports(&runtime, "limit of 1ns for all its hits");
}

fn one_save_may_break_many_packs() {
    let shows = |x: &str| mob("a", "", "self.body.x = x").replace("local Mob", &format!("local x = {x} local Mob"));
    let base = files_of("base", "", &[("lib/n.lua", "return 1")]);
    let script = shows("require('base:n') + 1");
    let user = |index| files_of(&format!("p{index}"), r#""depends": {"base": "^1"}"#, &[("scripts/a.lua", &script)]);
    let users: Vec<_> = (0..40).map(user).collect();
    let mut runtime = load(&users.iter().chain([&base]).collect::<Vec<_>>());
    base.write("lib/n.lua", "return {}");
    assert_eq!(runtime.reload().unwrap().refused.len(), 40);
    assert_eq!((body_x(&mut runtime, "p39:a"), errors(&runtime).len()), (2.0, 40));
}

fn goals_and_seats_count_toward_a_scripts_memory() {
    let big = "local text, goals, seats = ('x'):rep(1000), {}, {}
      for i = 1, 200 do goals[i], seats[i] = { name = 'g' .. i, properties = { s = text } }, text end";
    for options in ["goals = goals", "seats = seats"] {
        let script = format!("{big} for i = 1, 100 do Entities.define('a' .. i, {{ {options} }}) end");
        assert_reports(&limited(&script, |limits| limits.lua_heap = 8 << 20), "8 MiB");
    }
}

fn the_longest_duration_is_no_limit() {
    let endless = |limits: &mut Limits| (limits.callback_time, limits.load_time) = (Duration::MAX, Duration::MAX);
    let mut runtime = limited(&mob("a", "", "self.body.x = 3 + r"), endless);
    assert_eq!(body_x(&mut runtime, "demo:a"), 3.0);
}
