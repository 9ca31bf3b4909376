//! A misspelt event, state or setting is found as its pack loads.

use super::fixture::{demo, load};
use crate::support::mob;

tests![each_slip_has_its_line_and_a_suggestion, names_that_only_look_alike_are_left_alone];

const KNOWN: &str = "Settings.define('rage', { default = 1 })
  Entities.define('ogre', { state = 'angry', states = { angry = {}, phase1 = {} } })
  Events.on('demo:slain', function() end) local function f() Events.emit('demo:slain') world.after(9, 'demo:slain') end";

fn problems(text: &str) -> Vec<String> {
    let runtime = load(&[&demo(&[("scripts/a.lua", &(mob("ogre", "", "") + KNOWN)), ("scripts/b.lua", text)])]);
    let show = |own: &mobsmith::Diagnostic| {
        format!("{}:{} {}", own.file().unwrap(), own.line().unwrap(), own.help().unwrap_or(own.message()))
    };
    runtime.diagnostics().map(show).collect()
}

fn each_slip_has_its_line_and_a_suggestion() {
    for (text, words) in [
        ("\nEvents.on('deth', print)", "`death`"),
        ("\nEvents.on('calm', print)", "write `demo:calm`"),
        ("\nEvents.on('demo:slian', print)", "`demo:slain`"),
        ("\nEvents.on('dmo:slain', print)", "`demo:slain`"),
        ("\nEvents.on('hurt', { type = 'orge' }, print)", "`demo:ogre`"),
        ("\nEvents.on('tick', { block = 'x' }, print)", "no `tick` through"),
        ("Entities.extend('ogre', { on = {\n hrut = print,\n} })", "`hurt`"),
        ("Entities.extend('ogre', { on = {\n tick = print,\n} })", "beside `on`"),
        ("Entities.extend('ogre', { on = {\n ['demo:slian'] = print,\n} })", "`demo:slain`"),
        ("Entities.extend('ogre', {\n state = 'angyr',\n})", "`angry`"),
        ("Entities.extend('ogre', { states = { x = { ticks = 1,\n next = 'angyr' } } })", "`angry`"),
        ("function f(e)\n e:setState('angyr') end", "`angry`"),
        ("function f(e)\n return e.state == \"angyr\" end", "`angry`"),
        ("function f(e)\n e:after(math.random(1, 9), 'demo:slian') end", "`demo:slain`"),
        ("function f(e)\n e:cancel('demo:slian') end", "`demo:slain`"),
        ("function f()\n return Settings.get('rgae') end", "`demo:rage`"),
        ("\nSettings.define('x', { default = 9, max = 5 })", "5 or less"),
    ] {
        let found = problems(text);
        assert!(
            found.len() == 1 && found[0].starts_with("scripts/b.lua:2 ") && found[0].contains(words),
            "{text}: {found:?}"
        );
    }
}

fn names_that_only_look_alike_are_left_alone() {
    let text = "-- e:setState('angyr')
      function f(e, self) e:setState('phase2') e:setState('angr' .. 'y') Events.emit('other:slain') Events.emit('demo:heard')
        return e.data.state == 'angyr' or self.state == 'angyr' end
      Events.on('host:slian', print) Events.on('hurt', { type = 'absent:ogre' }, print)";
    assert_eq!(problems(text), [""; 0]);
}
