//! Events, timers and states in a host of one's own.

use super::fixture::{List, assert_no_errors, assert_reports, builder, demo, files_of, limits, load, script, spawn};
use crate::support::mob;
use mobsmith::{
    Call, EntityState, Event, Host, HostError, HostModule, HostValue, PlayingClip, Runtime, SavedState, Value,
};

tests![
    a_host_that_only_ticks_gets_states_timers_and_events,
    a_host_reads_what_handlers_left,
    an_event_with_no_handler_never_enters_lua,
    an_action_knows_its_caller_and_may_panic,
    an_absent_packs_timers_states_and_data_wait_for_it,
    saved_state_carries_its_version,
    a_despawned_id_inherits_nothing,
    the_seed_chooses_the_rolls,
    queues_and_timers_have_limits,
    a_setting_that_no_longer_fits_is_kept,
    extensions_add_up_in_rank_order,
    what_cannot_be_extended_says_why,
    an_event_reaches_an_entity_of_the_hosts_own_type,
    a_rollback_does_not_repeat_the_cues_of_a_hosts_clip,
    an_effect_can_be_sent_to_a_client,
    cues_past_the_limit_of_laps_are_a_warning,
    a_command_that_the_world_hides_is_a_warning,
];

const BELL: &str = "Entities.define('a', { state = 'still', properties = { weight = 3 },
  states = { still = { enter = function(e) e:after(3, 'demo:ring', 'ding') end }, ringing = {} },
  on = { ['demo:ring'] = function(e) e:setState('ringing') world.data.rung = true Events.emit('demo:rang') end } })
  Commands.register('rung', { run = function() return tostring(world.data.rung) end })";

fn bell() -> (Runtime, List) {
    let runtime = script(&(mob("a", "", "") + BELL));
    (runtime, List(vec![EntityState::new(0, "demo:a")]))
}

fn tick(runtime: &mut Runtime, host: &mut List, count: usize) {
    (0..count).for_each(|_| runtime.tick(host, &[0]));
}

fn names(runtime: &mut Runtime) -> Vec<String> {
    runtime.take_emitted().iter().map(|event| event.name.to_string()).collect()
}

fn state(host: &List) -> &str {
    host.0[0].state().map_or("", |name| name)
}

fn a_host_that_only_ticks_gets_states_timers_and_events() {
    let (mut runtime, mut host) = bell();
    let kind = runtime.content().entity_type("demo:a").unwrap();
    assert!(kind.has_tick() && kind.properties().get("weight") == Some(&3.into()));
    tick(&mut runtime, &mut host, 3);
    assert_eq!((state(&host), host.0[0].state_ticks(), runtime.time()), ("still", 3, 3));
    tick(&mut runtime, &mut host, 2);
    assert_eq!((state(&host), names(&mut runtime)), ("ringing", vec!["demo:ring".into(), "demo:rang".into()]));
    assert_no_errors(&runtime);
}

fn a_host_reads_what_handlers_left() {
    let mut runtime = script(
        "Events.on('host:trade', function(e) e.price += e.buyer.id e.data.seen = true e.note = print end)
         Events.on('host:trade', function(e) e.cancelled = e.price > 5 and e.data.seen end)
         Events.on('death', function(e) e.cancelled = true end)",
    );
    let mut host = List((0..3).map(|id| EntityState::new(id, "demo:a")).collect());
    let data = Value::Map(Default::default());
    let mut event = Event::new("host:trade").with("price", 4).with_entity("buyer", 2).with_data(data);
    runtime.emit(&mut host, &mut event);
    assert_eq!((event.get("price"), event.cancelled), (Some(&6.into()), true));
    assert_no_errors(&runtime);
    runtime.died(&mut host, 1, None);
    assert_reports(&runtime, "`death` cannot be cancelled");
    runtime.emit(&mut host, &mut Event::new("intract"));
    assert_reports(&runtime, "did you mean `interact`");
}

fn an_event_with_no_handler_never_enters_lua() {
    let mut runtime = script(&(mob("a", "", "") + "Events.on('host:x', { tag = 'none' }, function() end)"));
    let mut host = List(vec![spawn(&runtime, 0, "demo:a")]);
    for name in ["host:x", "host:y", "interact"] {
        runtime.emit(&mut host, &mut Event::new(name).about(0));
    }
    runtime.spawned(&mut host, 0);
    tick(&mut runtime, &mut host, 2);
    assert!(runtime.usage()[0].script_time.is_zero());
}

struct Bank(List, Vec<String>);

impl Host for Bank {
    fn entity(&self, id: u64) -> Option<&EntityState> {
        self.0.entity(id)
    }

    fn entity_mut(&mut self, id: u64) -> Option<&mut EntityState> {
        self.0.entity_mut(id)
    }

    fn call(&mut self, call: &Call) -> Result<HostValue, HostError> {
        let payee = call.arguments[0].as_entity().expect("the vault is empty");
        self.1.push(format!("{} {} {:?} {payee}", call.pack, call.name, call.entity));
        self.0.0[payee as usize].data.set("coins", 5);
        Ok(HostValue::Entity(payee))
    }
}

fn an_action_knows_its_caller_and_may_panic() {
    let text = "local bank = require('host:bank')
      assert(not pcall(bank.pay), 'it ran at load')
      Entities.define('a', { tick = function(e) local data = e.data assert(bank.pay(e) == e and data.coins == 5) bank.pay(1) end })";
    let pack = demo(&[("scripts/a.lua", &(mob("a", "", "") + text))]);
    let mut runtime = builder(&[&pack]).module(HostModule::new("bank").action("pay")).build().unwrap();
    let mut bank = Bank(List(vec![spawn(&runtime, 0, "demo:a")]), Vec::new());
    (0..2).for_each(|_| runtime.tick(&mut bank, &[0]));
    assert_eq!(bank.1, ["demo pay Some(0) 0"; 2]);
    assert_reports(&runtime, "the host panicked in `bank.pay`: the vault is empty");
}

fn through_json(runtime: &Runtime, host: &List) -> SavedState {
    serde_json::from_str(&serde_json::to_string(&runtime.save(&host.0)).unwrap()).unwrap()
}

fn an_absent_packs_timers_states_and_data_wait_for_it() {
    let (mut runtime, mut host) = bell();
    tick(&mut runtime, &mut host, 1);
    let (mut without, mut bare) = (load(&[]), bell().1);
    without.load(&mut bare, through_json(&runtime, &host));
    tick(&mut without, &mut bare, 10);
    let (mut runtime, mut host) = bell();
    runtime.load(&mut host, through_json(&without, &bare));
    assert_eq!(state(&host), "still");
    tick(&mut runtime, &mut host, 1);
    without.load(&mut bare, through_json(&runtime, &host));
    let (mut runtime, mut host) = bell();
    runtime.load(&mut host, through_json(&without, &bare));
    assert_eq!((runtime.command(&mut host, "rung", &[]), state(&host)), (Some(Ok("true".into())), "ringing"));

    runtime.load(&mut List(Vec::new()), through_json(&without, &bare));
    assert_reports(&runtime, "the host lacks 1 of the entities");
}

fn saved_state_carries_its_version() {
    let json = serde_json::to_string(&SavedState::at_time(7)).unwrap().replace(r#""version":1"#, r#""version":2"#);
    assert!(serde_json::from_str::<SavedState>(&json).unwrap_err().to_string().contains("of version 2"));
}

fn a_despawned_id_inherits_nothing() {
    let (mut runtime, mut host) = bell();
    runtime.spawned(&mut host, 0);
    runtime.despawned(&mut host, 0);
    tick(&mut runtime, &mut host, 5);
    assert_eq!(state(&host), "still");
}

fn the_seed_chooses_the_rolls() {
    let text = "Entities.define('a', { tick = function(e) e.data.roll = math.random() math.randomseed(4) e.data.own = math.random() end })
      Commands.register('roll', { run = function() return math.random() end })";
    let roll = |seed, commands| {
        let mut runtime =
            builder(&[&demo(&[("scripts/a.lua", &(mob("a", "", "") + text))])]).seed(seed).build().unwrap();
        let mut host = List((0..2).map(|id| spawn(&runtime, id, "demo:a")).collect());
        (0..commands).for_each(|_| drop(runtime.command(&mut host, "roll", &[])));
        runtime.tick(&mut host, &[0, 1]);
        ["roll", "own"].map(|key| [0, 1].map(|id| host.0[id].data.get(key).unwrap().clone()))
    };
    let [rolls, own] = roll(1, 0);
    assert!(rolls[0] != rolls[1] && own[0] == own[1]);
    assert!(roll(1, 3)[0] == rolls && roll(2, 0)[0] != rolls);
}

fn queues_and_timers_have_limits() {
    let text = "local function flood(call) return { run = function() for _ = 1, 1000 do call() end end } end
      Commands.register('events', flood(function() Events.emit('demo:x') end))
      Commands.register('timers', flood(function() world.after(9, 'demo:x') end))
      Commands.register('bytes', flood(function() world.after(9, 'demo:x', string.rep('x', 60000)) end))";
    for (command, words) in
        [("events", "limit of 50 events"), ("timers", "limit of 60 running"), ("bytes", "limit of 1 MiB")]
    {
        let small = limits(|own| (own.emitted_events, own.timers, own.entity_memory) = (50, 60, 1 << 20));
        let mut runtime = builder(&[&demo(&[("scripts/a.lua", text)])]).limits(small).build().unwrap();
        let error = runtime.command(&mut List(Vec::new()), command, &[]).unwrap().unwrap_err().to_string();
        assert!(error.contains(words) && error.contains("a.lua:"), "{error}");
    }
}

fn a_setting_that_no_longer_fits_is_kept() {
    let pack = demo(&[("scripts/a.lua", "Settings.define('n', { default = 1, max = 9 })")]);
    let mut runtime = load(&[&pack]);
    assert!(runtime.set_setting("demo:n", 10).is_err() && runtime.set_setting("demo:n", 8).is_ok());
    for (max, expected) in [(5, 1), (8, 8)] {
        pack.write("scripts/a.lua", format!("Settings.define('n', {{ default = 1, max = {max} }})"));
        runtime.reload();
        assert_eq!(
            (runtime.setting("demo:n"), runtime.diagnostics().count()),
            (Some(&expected.into()), usize::from(max == 5))
        );
    }
}

const DEPENDS: &str = r#""depends": {"demo": "*"}"#;

fn extensions_add_up_in_rank_order() {
    let says = |text| format!("function(e) e.data.said ..= '{text}' end");
    let [a, b, c, d] = ["a", "b", "c", "d"].map(says);
    let own = format!(
        "Entities.define('a', {{ health = 5, speed = 1, tags = {{ 'x' }}, data = {{ said = '', n = 1 }}, tick = {a},
           state = 's', states = {{ s = {{ tick = {c} }} }} }})"
    );
    let added = format!(
        "Entities.extend('demo:a', {{ health = 9, tags = {{ 'x', 'y' }}, data = {{ n = 2 }}, tick = {b},
           states = {{ s = {{ tick = {d} }}, t = {{}} }} }})"
    );
    let packs = [
        demo(&[("scripts/a.lua", &(mob("a", "", "") + &own))]),
        files_of("more", DEPENDS, &[("scripts/a.lua", &added)]),
    ];
    let mut runtime = load(&[&packs[1], &packs[0]]);
    let mut host = List(vec![spawn(&runtime, 0, "demo:a")]);
    tick(&mut runtime, &mut host, 1);
    let kind = runtime.content().entity_type("demo:a").unwrap();
    assert_eq!((kind.health(), kind.speed(), kind.tags().join(""), kind.states().count()), (9.0, 1.0, "xy".into(), 2));
    assert_eq!([host.0[0].data.get("said"), host.0[0].data.get("n")], [Some(&"abcd".into()), Some(&2.into())]);
    assert_eq!(runtime.diagnostics().next(), None);
}

fn what_cannot_be_extended_says_why() {
    let base = demo(&[("scripts/a.lua", &(mob("ogre", "", "") + "Entities.define('ogre', {})"))]);
    let with = |manifest, text| load(&[&base, &files_of("more", manifest, &[("scripts/a.lua", text)])]);
    assert_reports(&with(DEPENDS, "Entities.extend('demo:orge', {})"), "did you mean `demo:ogre`");
    assert_reports(&with("", "Entities.extend('demo:ogre', {})"), "add \"demo\" to `depends`");
    assert_reports(&with(DEPENDS, "Entities.define('demo:ogre', {})"), "`Entities.extend` changes it");
    assert_eq!(with(r#""optional": {"gone": "*"}"#, "Entities.extend('gone:ogre', {})").diagnostics().next(), None);
}

fn an_event_reaches_an_entity_of_the_hosts_own_type() {
    let mut runtime = script(
        "Events.on('tick', function() world.entity(0):after(1, 'demo:ring') end)
        Events.on('demo:ring', function(event) event.entity.health = 3 end)",
    );
    let mut host = List(vec![EntityState::new(0, "host:cart")]);
    (0..3).for_each(|_| runtime.tick(&mut host, &[0]));
    assert_no_errors(&runtime);
    assert_eq!(host.0[0].health, 3.0);
}

fn a_rollback_does_not_repeat_the_cues_of_a_hosts_clip() {
    let mut runtime =
        script(&(mob("a", "", "") + "Clips.define('c', { length = 9, cues = { [1] = 'one', [3] = 'three' } })"));
    let mut host = List(vec![spawn(&runtime, 0, "demo:a")]);
    let cues_by = |runtime: &mut Runtime, host: &mut List, seconds| {
        *host.0[0].clips_mut() = vec![PlayingClip::new("demo:c", seconds)];
        runtime.advance(0.05, &host.0);
        Vec::from_iter(runtime.events().iter().map(|event| event.name.to_string()))
    };
    assert_eq!(cues_by(&mut runtime, &mut host, 2.0), ["one"]);
    let snapshot = runtime.snapshot(&host.0);
    assert_eq!(cues_by(&mut runtime, &mut host, 5.0), ["three"]);
    runtime.restore(&mut host, &snapshot);
    assert_eq!(cues_by(&mut runtime, &mut host, 4.0), ["three"]);
}

fn an_effect_can_be_sent_to_a_client() {
    let mut runtime =
        script("Particles.define('p', {}) Events.on('tick', function() world.particles('p', { 1, 2, 3 }) end)");
    runtime.tick(&mut List(Vec::new()), &[]);
    let sent = runtime.take_effects();
    let received: Vec<mobsmith::Effect> = serde_json::from_str(&serde_json::to_string(&sent).unwrap()).unwrap();
    assert_eq!((received.len(), &received), (1, &sent));
}

fn cues_past_the_limit_of_laps_are_a_warning() {
    let rest = "Clips.define('c', { length = 0.1, loop = true, cues = { [0] = 'tap' } })
      Entities.define('a', { tick = function(e) if world.time() == 1 then e:play('c', { speed = 100 }) end end })";
    let mut runtime = script(&(mob("a", "", "") + rest));
    let mut host = List(vec![spawn(&runtime, 0, "demo:a")]);
    (0..4).for_each(|_| runtime.tick(&mut host, &[0]));
    assert_reports(&runtime, "the rest of its cues were left out");
}

fn a_command_that_the_world_hides_is_a_warning() {
    let mut runtime = script("Commands.register('kill', { run = function() end })");
    mobsmith::world::World::flat(runtime.content().clone()).tick(&mut runtime);
    assert_reports(&runtime, "`kill` is never run");
}
