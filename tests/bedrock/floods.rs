//! Animation that asks for more than a frame or a tick can give.

use super::stage::{Stage, client, nod};
use crate::support::allocations::allocated_in;
use mobsmith::world::World;
use mobsmith::{Host, Value};
use serde_json::json;

tests![
    every_event_of_a_crowd_reaches_its_script,
    too_many_events_in_a_step_are_reported,
    a_runaway_expression_runs_once,
    [alone] a_few_structs_that_copy_into_themselves_cost_little,
];

fn playing(clip: serde_json::Value) -> Vec<(&'static str, serde_json::Value)> {
    client(json!({ "a": clip }), json!({}), json!({ "scripts": { "animate": ["a"] } }))
}

fn every_event_of_a_crowd_reaches_its_script() {
    let mut files = playing(json!({ "animation_length": 1, "timeline": { "0.01": "@s ring" } }));
    files.push(("scripts/a.lua", "Entities.define('mob', { event = function(e) e.data.rung = true end })".into()));
    let mut runtime = Stage::clean(&files).runtime;
    let mut world = World::flat(runtime.content().clone());
    world.command(&mut runtime, "spawn demo:mob 5000").unwrap();
    runtime.advance(0.05, world.settled());
    world.tick(&mut runtime);
    assert_eq!(world.entity(5000).unwrap().data.get("rung"), Some(&Value::Bool(true)));
}

fn too_many_events_in_a_step_are_reported() {
    let mut stage =
        Stage::clean(&playing(json!({ "loop": true, "animation_length": 0.01, "timeline": { "0.005": "@s ring" } })));
    stage.step(&stage.spawn("demo:mob"), 1.0);
    assert!(stage.report().contains("animation.a") && stage.report().contains("events"), "{}", stage.report());
}

fn a_runaway_expression_runs_once() {
    let mut files = playing(nod("v.runs"));
    let runaway = "v.runs = (v.runs ?? 0) + 1; loop(1000, { loop(1000, { t.x = 1; }); });";
    files[3].1["minecraft:client_entity"]["description"]["scripts"]["pre_animation"] = json!([runaway]);
    let mut stage = Stage::new(&files);
    let mob = stage.spawn("demo:mob");
    assert_eq!([(); 3].map(|()| stage.step(&mob, 0.05)), [1.0; 3]);
    stage.said("steps");
}

fn a_few_structs_that_copy_into_themselves_cost_little() {
    let script = "v.c = v.c.a; v.c = v.c.b; v.c = v.c.d; v.c = v.c.e; v.c = v.c.f; return v.c.x;";
    let spent = allocated_in(|| drop(mobsmith::molang::Calculator::new(&[script], None)));
    assert!(spent.count < 200_000, "{} allocations", spent.count);
}
