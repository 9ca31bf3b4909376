//! Runs what is typed into the console.

use super::Play;
use crate::app::notices::log;
use crate::app::theme::{BAD, TEXT};
use crate::diagnostic::printable;
use crate::host::split_command;
use crate::world::Action;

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
