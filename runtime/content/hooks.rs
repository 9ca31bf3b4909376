//! Gathers what packs registered that belongs to no entity type: listeners, blocks' and items' handlers, commands and settings.

use super::version::Version;
use crate::defs::{CommandDef, Handlers, Listener, OwnHandlers, Setting};
use crate::diagnostic::Diagnostic;
use crate::id::Id;
use foldhash::HashMap;
use std::collections::BTreeMap;

#[derive(Default)]
pub(crate) struct Hooks {
    /// By the event's name, lowest pack first.
    pub listeners: HashMap<Id, Vec<Listener>>,
    /// By the block's id, and the item's.
    pub blocks: HashMap<Id, Handlers>,
    pub items: HashMap<Id, Handlers>,
    pub commands: BTreeMap<String, CommandDef>,
}

pub(super) fn link(versions: &[Version], out: &mut Vec<Diagnostic>) -> (Hooks, BTreeMap<Id, Setting>) {
    let (mut hooks, mut settings) = (Hooks::default(), BTreeMap::new());
    let mut replaces = |what: &str, name: &str, span: &_| {
        out.push(Diagnostic::warning(format!("this replaces an earlier {what} `{name}`")).at(span));
    };
    for (pack, registrations) in versions.iter().map(|version| version.scripts.registrations()).enumerate() {
        for listener in &registrations.listeners {
            let linked = Listener { callback: listener.callback.in_pack(pack), ..listener.clone() };
            hooks.listeners.entry(listener.event.clone()).or_default().push(linked);
        }
        let linked = |own: &OwnHandlers| {
            let mut handlers = Handlers::default();
            handlers.absorb(&own.on, pack);
            (own.id.clone(), handlers)
        };
        hooks.blocks.extend(registrations.block_handlers.iter().map(linked));
        hooks.items.extend(registrations.items.iter().map(|(item, _)| linked(item)));
        for command in &registrations.commands {
            let linked = CommandDef { run: command.run.in_pack(pack), ..command.clone() };
            if hooks.commands.insert(command.name.clone(), linked).is_some() {
                replaces("command", &command.name, &command.span);
            }
        }
        for setting in &registrations.settings {
            if settings.insert(setting.id.clone(), setting.clone()).is_some() {
                replaces("setting", &setting.id, &setting.span);
            }
        }
    }
    (hooks, settings)
}
