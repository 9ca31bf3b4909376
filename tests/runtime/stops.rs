//! An error in a tick or a handler stops as little as it can.

use super::fixture::{List, assert_reports, builder, demo, limits, script, spawn};
use crate::support::mob;
use mobsmith::{Event, Runtime, Value};
use std::time::Duration;

tests![
    one_entitys_error_spares_its_herd_until_resumed,
    a_handlers_error_spares_the_others,
    a_refusal_stops_nothing,
    only_stall_after_stall_stops_a_callback,
    states_that_enter_each_other_are_an_error,
];

fn herd(runtime: &Runtime, count: u64) -> List {
    List((0..count).map(|id| spawn(runtime, id, "demo:a")).collect())
}

fn ticking(body: &str) -> String {
    mob("a", "", "")
        + &format!("Entities.define('a', {{ data = {{ n = 0 }}, tick = function(e) e.data.n += 1 {body} end }})")
}

/// How many ticks each has had in all.
fn tick(runtime: &mut Runtime, host: &mut List, count: usize) -> Vec<f64> {
    let ids: Vec<_> = host.0.iter().map(|entity| entity.id).collect();
    (0..count).for_each(|_| runtime.tick(host, &ids));
    host.0.iter().filter_map(|entity| entity.data.get("n").and_then(Value::as_number)).collect()
}

fn stopped(runtime: &Runtime) -> Vec<Option<u64>> {
    runtime.stopped().map(|stopped| stopped.entity).collect()
}

fn one_entitys_error_spares_its_herd_until_resumed() {
    let mut runtime = script(&ticking("assert(e.id % 3 ~= 1, 'oops')"));
    let mut host = herd(&runtime, 30);
    assert_eq!(tick(&mut runtime, &mut host, 4), [4.0, 1.0, 4.0].repeat(10));
    assert_eq!((stopped(&runtime).len(), stopped(&runtime)[0], runtime.diagnostics().count()), (10, Some(1), 1));
    runtime.resume();
    assert_eq!(tick(&mut runtime, &mut host, 2), [6.0, 2.0, 6.0].repeat(10));
}

fn a_handlers_error_spares_the_others() {
    let mut runtime = script(
        "Events.on('host:x', function(e) e.n += 100 error('oops') end) Events.on('host:x', function(e) e.n += 1 end)
         Events.on('host:x', function(e) e.canceled = true end)",
    );
    let mut event = Event::new("host:x").with("n", 0);
    (0..2).for_each(|_| _ = runtime.emit(&mut List(Vec::new()), &mut event));
    assert_eq!((event.get("n"), stopped(&runtime)), (Some(&2.into()), vec![None; 2]));
    assert_reports(&runtime, "set `event.cancelled`");
}

fn a_refusal_stops_nothing() {
    for (body, words) in [
        ("world.spawn('a')", "does not support"),
        ("e:wander()", "does not support"),
        ("if e.id == 0 then e.data.f = print else pcall(e.damage, e, 1) end", "is a function"),
    ] {
        let mut runtime = script(&ticking(body));
        let mut host = herd(&runtime, 3);
        assert_eq!(
            (tick(&mut runtime, &mut host, 3)[1..].to_vec(), stopped(&runtime)),
            (vec![3.0; 2], vec![]),
            "{body}"
        );
        assert_reports(&runtime, words);
    }
}

fn only_stall_after_stall_stops_a_callback() {
    for (stalls, expected) in
        [("e.id == 1 and e.data.n == 1", vec![]), ("e.id == 1", vec![Some(1)]), ("true", vec![None])]
    {
        let pack = demo(&[("scripts/a.lua", &ticking(&format!("while {stalls} do end")))]);
        let short = limits(|limits| limits.callback_time = Duration::from_millis(100));
        let mut runtime = builder(&[&pack]).limits(short).build().unwrap();
        let mut host = herd(&runtime, 12);
        let ticks = tick(&mut runtime, &mut host, 5);
        assert_eq!((ticks[11] == 5.0, stopped(&runtime)), (stalls != "true", expected), "{stalls}");
    }
}

fn states_that_enter_each_other_are_an_error() {
    let text = "local function to(name) return { enter = function(e) e:setState(name) end } end
      Entities.define('a', { state = 'x', states = { x = to('y'), y = to('x') } })";
    let mut runtime = script(&(mob("a", "", "") + text));
    let mut host = herd(&runtime, 1);
    runtime.spawned(&mut host, 0);
    assert_reports(&runtime, "limit of 16 changes");
}
