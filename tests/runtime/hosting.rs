//! `tick`, `hurt` and commands, for a host that has only a list of entities.

use super::fixture::*;
use crate::support::mob;
use mobsmith::{EntityState, Hit, Host, HostError, Runtime, Value};

tests![
    a_tick_changes_fields_and_data,
    several_numbers_that_change_and_change_back_all_reach_the_host,
    data_that_cannot_be_kept_is_refused_and_the_old_stays,
    a_failing_tick_stops_only_its_type_until_a_reload,
    a_tick_sees_what_it_and_earlier_ticks_wrote,
    a_large_crowd_keeps_each_ones_numbers,
    hurt_may_change_the_damage,
    a_state_whose_name_was_cleared_equals_one_that_had_none,
    a_command_gets_its_words_and_replies,
    what_the_host_lacks_is_an_error_in_lua,
    all_that_a_host_holds_can_be_shared_between_threads,
    the_host_sees_data_as_the_script_left_it,
    an_id_past_what_lua_can_hold_is_refused,
    bad_data_is_reported_at_the_line_that_set_it,
    values_come_from_the_usual_types,
    ticks_draw_the_same_random_numbers_whatever_is_drawn,
];

fn defined(definition: &str) -> (Runtime, List) {
    let runtime =
        script(&format!("{}Entities.define('a', {{ {definition} }})", mob("a", "", "local _ = math.random()")));
    let host = List(vec![spawn(&runtime, 0, "demo:a"), spawn(&runtime, 1, "demo:a")]);
    (runtime, host)
}

fn number(entity: &EntityState, key: &str) -> Option<f64> {
    entity.data.get(key)?.as_number()
}

fn a_tick_changes_fields_and_data() {
    let (mut runtime, mut host) =
        defined("data = { n = 0 }, tick = function(e) e.data.n += 1 e.vy = e.data.n e.name = 'No ' .. e.id end");
    runtime.tick(&mut host, &[0, 1]);
    host.0[1].data.set("n", 10.0);
    runtime.tick(&mut host, &[1, 99]);
    assert_no_errors(&runtime);
    assert_eq!([number(&host.0[0], "n"), number(&host.0[1], "n")], [Some(1.0), Some(11.0)]);
    assert_eq!((host.0[1].velocity.y, host.0[1].name()), (11.0, Some("No 1")));
    assert_eq!(number(&spawn(&runtime, 2, "demo:a"), "n"), Some(0.0), "the defaults are not shared");
}

fn several_numbers_that_change_and_change_back_all_reach_the_host() {
    let (mut runtime, mut host) = defined(
        "data = { a = 0, b = 0, c = 0 }, tick = function(e) local d = e.data d.a, d.b, d.c = 1 - d.a, 2 - d.b, 3 - d.c end",
    );
    for expected in [[1.0, 2.0, 3.0], [0.0; 3]].repeat(2) {
        runtime.tick(&mut host, &[0, 1]);
        assert_eq!(["a", "b", "c"].map(|key| number(&host.0[1], key).unwrap()), expected);
    }
    assert_no_errors(&runtime);
}

fn data_that_cannot_be_kept_is_refused_and_the_old_stays() {
    let cases = [
        ("print", "data.bad` is a function"),
        ("0 / 0", "NaN"),
        ("e", "keep its `id`"),
        ("{ [2] = 1 }", "no gaps"),
        ("string.rep('x', 70000)", "64 KiB"),
    ];
    for (value, said) in cases {
        let (mut runtime, mut host) = defined(&format!(
            "data = {{ n = 0 }}, tick = function(e) e.data.n = 1 if e.id == 0 then e.data.bad = {value} end end"
        ));
        runtime.tick(&mut host, &[0, 1]);
        assert!(
            errors(&runtime)[0].message().contains(said) && errors(&runtime)[0].line() == Some(8),
            "{}",
            report(&runtime)
        );
        assert_eq!([number(&host.0[0], "n"), number(&host.0[1], "n")], [Some(0.0), Some(1.0)]);
    }
}

fn a_failing_tick_stops_only_its_type_until_a_reload() {
    let counting = |id: &str, more: &str| {
        format!(
            "{}Entities.define('{id}', {{ data = {{ n = 0 }}, tick = function(e) e.data.n += 1 {more} end }})",
            mob(id, "", "")
        )
    };
    let pack = demo(&[("scripts/a.lua", &counting("a", "error('no')")), ("scripts/b.lua", &counting("b", ""))]);
    let mut runtime = load(&[&pack]);
    let mut host = List(vec![spawn(&runtime, 0, "demo:a"), spawn(&runtime, 1, "demo:b")]);
    (0..3).for_each(|_| runtime.tick(&mut host, &[0, 1]));
    assert_eq!((number(&host.0[0], "n"), number(&host.0[1], "n"), errors(&runtime).len()), (Some(1.0), Some(3.0), 1));
    pack.write("scripts/a.lua", counting("a", ""));
    runtime.reload();
    runtime.tick(&mut host, &[0, 1]);
    assert_eq!((number(&host.0[0], "n"), number(&host.0[1], "n"), errors(&runtime).len()), (Some(2.0), Some(4.0), 0));
}

fn a_tick_sees_what_it_and_earlier_ticks_wrote() {
    let tick = "tick = function(e)
      e.data.before = e.x
      e.x += 1
      e.data.after = e.x
      if e.id == 0 and second then second.x += 10 second.data.told = true end
      if e.id == 1 then second = e assert(e.data.told == (e.x > 1 or nil) and e.onGround and e.young == false) end end";
    let (mut runtime, mut host) = defined(tick);
    (0..2).for_each(|_| runtime.tick(&mut host, &[0, 1]));
    assert_no_errors(&runtime);
    let seen: Vec<_> =
        host.0.iter().flat_map(|entity| ["before", "after"].map(|key| number(entity, key).unwrap())).collect();
    assert_eq!(seen, [1.0, 2.0, 11.0, 12.0]);
}

fn a_large_crowd_keeps_each_ones_numbers() {
    let tick = "data = { a = 0, b = 0, c = 0 }, tick = function(e)
      e.data.a += e.id
      e.data.b += e.data.c
      if e.id % 7 == 0 then e.data.note = 'at ' .. e.data.a end end";
    let (mut runtime, mut host) = defined(tick);
    let ids: Vec<_> = (0..1500).collect();
    host.0 = ids.iter().map(|&id| spawn(&runtime, id, "demo:a")).collect();
    for round in 1..=4 {
        host.0.iter_mut().step_by(2).for_each(|entity| entity.data.set("c", f64::from(round)));
        runtime.tick(&mut host, &ids);
    }
    assert_no_errors(&runtime);
    for entity in &host.0 {
        let (a, b) = (4.0 * entity.id as f64, if entity.id % 2 == 0 { 10.0 } else { 0.0 });
        assert_eq!([number(entity, "a"), number(entity, "b")], [Some(a), Some(b)]);
        assert_eq!(entity.data.get("note").cloned(), (entity.id % 7 == 0).then(|| format!("at {a}").into()));
    }
}

fn hurt_may_change_the_damage() {
    let (mut runtime, mut host) = defined(
        "hurt = function(e, hit) e.data.by = hit.attacker.id hit.damage = hit.tag == 'shell' and -5 or hit.damage * 2 end",
    );
    let mut hits = [Hit::new(0, 3.0), Hit::new(0, 3.0)];
    hits[1].tag = Some("shell".into());
    for hit in &mut hits {
        hit.attacker = Some(1);
        runtime.hurt(&mut host, hit);
    }
    assert_eq!((hits[0].damage, hits[1].damage, number(&host.0[0], "by")), (6.0, 0.0, Some(1.0)));
}

fn a_command_gets_its_words_and_replies() {
    let mut runtime = script(
        "Commands.register('greet', { help = 'Says hello', run = function(a, b) return 'hello ' .. a .. b end })",
    );
    let host = &mut List(Vec::new());
    assert_eq!(runtime.content().commands().collect::<Vec<_>>(), [("greet", "Says hello")]);
    assert_eq!(runtime.command(host, "greet", &["wor", "ld"]), Some(Ok("hello world".into())));
    assert!(runtime.command(host, "greet", &[]).unwrap().unwrap_err().to_string().contains("demo/scripts/a.lua:1"));
    assert_eq!(runtime.command(host, "wave", &[]), None);
}

fn what_the_host_lacks_is_an_error_in_lua() {
    let (mut runtime, mut host) = defined("tick = function(e) e:wander() end");
    runtime.tick(&mut host, &[0]);
    assert_eq!(errors(&runtime)[0].message(), "this host does not support `entity:wander`");
}

fn all_that_a_host_holds_can_be_shared_between_threads() {
    let (mut runtime, host) = defined("");
    let held = (draw(&mut runtime, &host.0), runtime.pose(&host.0[0]), Runtime::builder(), runtime, host.0);
    let held = std::sync::Arc::new(held);
    assert_eq!(std::thread::spawn(move || entities(&held.3)).join().unwrap(), ["demo:a"]);
}

fn ticks_draw_the_same_random_numbers_whatever_is_drawn() {
    let rolls = [0, 5].map(|frames| {
        let (mut runtime, mut host) = defined("tick = function(e) e.data.roll = math.random() end");
        [(); 2].map(|()| {
            (0..frames).for_each(|_| _ = draw(&mut runtime, &host.0));
            runtime.tick(&mut host, &[0]);
            number(&host.0[0], "roll")
        })
    });
    assert!(rolls[0] == rolls[1] && rolls[0][0] != rolls[0][1]);
}

fn a_state_whose_name_was_cleared_equals_one_that_had_none() {
    let (plain, mut named) = (EntityState::new(1, "demo:a"), EntityState::new(1, "demo:a"));
    named.set_name(Some("Pip"));
    assert_ne!(named, plain);
    named.set_name(None);
    assert_eq!(named, plain);
}

/// It has one entity, and notes its `data.n` at each request.
struct Watcher(EntityState, Vec<Option<f64>>);

impl Host for Watcher {
    fn entity(&self, id: u64) -> Option<&EntityState> {
        (id == self.0.id).then_some(&self.0)
    }

    fn entity_mut(&mut self, id: u64) -> Option<&mut EntityState> {
        (id == self.0.id).then_some(&mut self.0)
    }

    fn damage(&mut self, hit: Hit) -> Result<(), HostError> {
        self.remove(hit.entity)
    }

    fn remove(&mut self, _: u64) -> Result<(), HostError> {
        self.1.push(number(&self.0, "n"));
        Ok(())
    }
}

fn the_host_sees_data_as_the_script_left_it() {
    let (mut runtime, mut list) = defined("tick = function(e) e.data.n = 1 e:damage(1) e.data.n = 2 e:remove() end");
    let mut host = Watcher(list.0.remove(0), Vec::new());
    runtime.tick(&mut host, &[0]);
    assert_eq!(host.1, [Some(1.0), Some(2.0)]);
}

fn an_id_past_what_lua_can_hold_is_refused() {
    for (id, ticks) in [(EntityState::MAX_ID, true), (EntityState::MAX_ID + 2, false)] {
        let (mut runtime, _) = defined("tick = function(e) e.data.n = 1 end");
        let mut host = Watcher(spawn(&runtime, id, "demo:a"), Vec::new());
        runtime.tick(&mut host, &[id]);
        assert_eq!((number(&host.0, "n").is_some(), report(&runtime).contains("2^53")), (ticks, !ticks));
    }
}

fn bad_data_is_reported_at_the_line_that_set_it() {
    let (mut runtime, mut host) = defined("tick = function(e)\n e.data.good = 1\n e.data.bad = print\n end");
    runtime.tick(&mut host, &[0]);
    assert_eq!(errors(&runtime)[0].line(), Some(10));
}

fn values_come_from_the_usual_types() {
    let list = Value::from(vec![0.1f32.into(), 3.into()]);
    assert_eq!(list, Value::List(vec![Value::Number(0.1), Value::Number(3.0)]));
}
