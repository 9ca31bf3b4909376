//! `lua`, which only a person at the console or a test may run.

use super::{Reply, first_word, usage};
use crate::host::split_command;
use crate::world::{Player, World};
use crate::{Host, HostError, Runtime};

/// A command `lua [@pack] [#id] code`, with its defaults filled in.
pub struct LuaCommand<'a> {
    /// The id of the pack that it runs in.
    pub pack: String,
    /// Its globals `it` and `player`.
    pub entities: [(&'static str, Option<u64>); 2],
    /// What is left of the command.
    pub code: &'a str,
    /// Whether the command itself named the pack.
    pub names_pack: bool,
}

impl std::fmt::Display for LuaCommand<'_> {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let it = self.entities[0].1.map_or(String::new(), |id| format!(" #{id}"));
        write!(out, "mobsmith:lua @{}{it} {}", self.pack, self.code)
    }
}

impl World {
    /// `None` for any other command. `it` is the entity to hand, unless the command names one.
    pub fn lua_command<'a>(&self, text: &'a str, mut it: Option<u64>) -> Option<LuaCommand<'a>> {
        let ((name, mut code), mut pack) = (split_command(text), None);
        self.newer_command(name).filter(|name| *name == "lua")?;
        loop {
            let (word, rest) = first_word(code);
            match (word.strip_prefix('@'), word.strip_prefix('#').and_then(|id| id.parse().ok())) {
                (Some(named), _) => pack = Some(named),
                (_, Some(id)) => it = Some(id),
                _ => break,
            }
            code = rest;
        }
        let content = &self.content;
        let of_it = it.and_then(|id| content.entity_type(&self.entity(id)?.kind)).map(|kind| kind.pack());
        let highest = content.packs().filter(|pack| !content.is_dependency(&pack.id)).last().map(|pack| &*pack.id);
        Some(LuaCommand {
            names_pack: pack.is_some(),
            pack: pack.or(of_it).or(highest).unwrap_or_default().into(),
            entities: [("it", it), ("player", self.player().map(Player::id))],
            code,
        })
    }

    /// Runs it, and all that it sets off.
    pub fn run_lua(&mut self, runtime: &mut Runtime, LuaCommand { pack, entities, code, .. }: &LuaCommand) -> Reply {
        self.settle(runtime);
        if let Some(gone) = entities[0].1.filter(|id| self.entity(*id).is_none()) {
            return Err(HostError::new(format!("there is no entity with the id {gone}")));
        }
        let reply = if code.is_empty() { Err(usage("lua")) } else { runtime.eval(self, pack, code, entities) };
        self.settle(runtime);
        reply
    }
}
