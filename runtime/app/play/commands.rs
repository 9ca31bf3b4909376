//! Runs and completes what is typed into the console.

use super::Play;
use crate::Runtime;
use crate::app::notices::log;
use crate::app::theme::{BAD, TEXT};
use crate::diagnostic::printable;
use crate::host::split_command;
use crate::world::{Action, LuaCommand, World};

/// They change nothing that a replay must do again.
const UNRECORDED: [&str; 5] = ["pause", "step", "reload", "help", "packs"];

impl Play {
    pub(super) fn run_command(&mut self, text: &str) {
        let it = self.mob_to_hand();
        // Spelt out, it means the same in a replay, whatever is then in view.
        let text = self.world.lua_command(text, it).map_or(text.into(), |lua| lua.to_string());
        let reply = match UNRECORDED.contains(&split_command(&text).0) {
            true => self.world.command_without_steps(&mut self.runtime, &text),
            false => self.perform(Action::Command(text)),
        };
        let (reply, color) = reply.map_or_else(|error| (error.to_string(), BAD), |reply| (reply, TEXT));
        self.console.print(&reply, color);
        log(&printable(&reply));
    }
}

/// The whole lines that finish `text`. `it` is the mob to hand.
pub(super) fn complete(world: &mut World, runtime: &mut Runtime, text: &str, it: Option<u64>) -> Vec<String> {
    let lua = world.lua_command(text, it).filter(|_| text.trim_start().contains(' '));
    let Some(LuaCommand { pack, entities, code, .. }) = lua else { return world.complete(text) };
    let last_word = text.rsplit(' ').next().unwrap_or_default();
    let (typed, names) = if let Some(typed) = last_word.strip_prefix('@').filter(|_| code.is_empty()) {
        (typed, runtime.content().packs().map(|pack| pack.id.clone()).collect())
    } else {
        let chain = last_word.rsplit(|c: char| !c.is_alphanumeric() && !"_.:".contains(c)).next().unwrap_or_default();
        let mut path: Vec<_> = chain.split(['.', ':']).collect();
        (path.pop().unwrap_or_default(), runtime.members(world, &pack, &path, &entities))
    };
    names.iter().filter_map(|name| Some(text.to_owned() + name.strip_prefix(typed)?)).collect()
}
