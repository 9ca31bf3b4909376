//! Runs the commands that packs register, and `mobsmith:set`.

use super::Scope;
use crate::defs::{Setting, show_value};
use crate::diagnostic::Diagnostic;
use crate::host::{HostError, split_command};
use crate::id::{resolve_id, unknown};
use crate::script::{Answer, Runner};

/// Commands that run commands. Each takes room on the host's stack.
const MAX_NESTED: usize = 8;
/// It has a namespace, so that it takes no name from a host or a pack.
const SET: &str = "mobsmith:set";

fn for_user(error: &Diagnostic) -> HostError {
    HostError::new(error.span().map_or(error.message().into(), |span| format!("{} ({span:?})", error.message())))
}

impl Scope<'_> {
    pub(super) fn script_command(&mut self, text: &str) -> Answer<String> {
        let ((name, rest), running) = (split_command(text), &self.state.commands);
        // One that runs itself is left to the host's queue, where it cannot go on for ever.
        let must_wait = running.len() >= MAX_NESTED || running.iter().any(|own| own == name);
        if name != SET && (must_wait || self.host.has_command(name)) {
            return self.host.command(text);
        }
        let words: Vec<_> = rest.split_whitespace().collect();
        let reply = self.run_command(name, &words).or_else(|| (name == "set").then(|| self.set(&words)));
        reply.unwrap_or_else(|| self.host.command(text))
    }

    /// `None` when there is no command of that name.
    pub fn run_command(&mut self, name: &str, words: &[&str]) -> Option<Answer<String>> {
        if name == SET {
            return Some(self.set(words));
        }
        let run = self.load.content.hooks.commands.get(name)?.run;
        self.state.commands.push(name.into());
        let reply = match self.overtime(run.pack) {
            Some(error) => Err(error),
            None => self.timed(run, |runner, scope| runner.command(run.index, scope, words)),
        };
        self.state.commands.pop();
        // A command's error is usually its user's typo, so it goes to that user and does not stand as a diagnostic.
        Some(reply.map_err(|error| for_user(&error)))
    }

    /// Runs `work` in the VM of a pack, for a console.
    pub fn in_console<R>(
        &mut self,
        pack: &str,
        work: impl FnOnce(&Runner, &mut Self) -> Result<R, Diagnostic>,
    ) -> Answer<R> {
        let ids = || self.load.scripts.iter().map(|scripts| &*scripts.environment().pack);
        let index = ids().position(|id| id == pack).ok_or_else(|| HostError::new(unknown("pack", pack, ids())))?;
        self.state.keepers.insert(index);
        self.load.scripts[index].console().and_then(|runner| work(&runner, self)).map_err(|error| {
            HostError::new(
                for_user(&error).to_string() + &error.help().map_or(String::new(), |help| format!("; {help}")),
            )
        })
    }

    fn set(&mut self, words: &[&str]) -> Answer<String> {
        let (settings, stored) = (&self.load.content.assets.settings, &mut self.state.ledger.settings);
        let describe = |setting: &Setting| {
            let value = show_value(setting.value(stored.get(&setting.id)));
            format!("{} is {value} ({}) {}", setting.id, setting.range(), setting.help).trim_end().to_owned()
        };
        let Some((name, value)) = words.split_first() else {
            let lines: Vec<_> = settings.values().map(describe).collect();
            return Ok(if lines.is_empty() { "no pack has a setting".into() } else { lines.join("\n") });
        };
        let setting = &settings[resolve_id("setting", name, settings.keys()).map_err(HostError::new)?];
        if value.is_empty() {
            return Ok(describe(setting));
        }
        let value = setting.parse(&value.join(" "));
        setting.check(&value).map_err(HostError::new)?;
        let reply = format!("set {} to {}", setting.id, show_value(&value));
        stored.insert(setting.id.clone(), value);
        Ok(reply)
    }
}
