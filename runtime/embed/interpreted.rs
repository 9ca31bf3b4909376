//! Which entity types are posed by Lua and not by a compiled graph, and why.

use super::Runtime;
use crate::defs::{Appearance, EntityType};
use crate::diagnostic::printable;
use crate::id::Id;
use std::fmt;

/// An entity type whose drawing callbacks did not compile. It looks the same, and costs several times as much.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct Interpreted {
    /// The type's id.
    pub entity: Id,
    /// The pack that `file` is in.
    pub pack: String,
    /// The script with the first line that stopped the compiler.
    pub file: String,
    /// That line, from 1.
    pub line: usize,
    /// What the line does, such as "it sets a variable that outlives the call".
    pub reason: String,
}

impl fmt::Display for Interpreted {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { entity, pack, file, line, reason } = self;
        out.write_str(&printable(&format!("`{entity}` stays in Lua: {reason} ({pack}/{file}:{line})")))
    }
}

impl Runtime {
    /// The types whose drawing callbacks run in Lua, in id order. It compiles any that have not been drawn yet.
    pub fn interpreted(&self) -> Vec<Interpreted> {
        self.content().entity_ids().filter_map(|id| self.why_interpreted(self.content().entity_type(id)?)).collect()
    }

    pub(crate) fn why_interpreted(&self, kind: &EntityType) -> Option<Interpreted> {
        let look = match &kind.appearance {
            Appearance::Passes(look) => look,
            Appearance::Client(look) => look.additions.first()?,
        };
        let (reason, span) = look.programs.iter().find_map(|program| {
            let mut vm = self.load.scripts[program.pack].enter(0, program.def.index).ok()?;
            vm.why_interpreted(program.def.index, &self.content().assets)
        })?;
        Some(Interpreted {
            entity: kind.id().clone(),
            pack: span.file.pack.to_string(),
            file: span.file.path.to_string(),
            line: span.line_number(),
            reason,
        })
    }
}
