//! Notes which line wrote each field of a pose. In a VM that traces, it exports `noteWrite` to `scripts/core`.

use crate::script::sandbox::context::context;
use crate::script::sandbox::environment::PoseWrite;
use crate::script::sandbox::errors::{calls, here};
use mlua::{Lua, Result, Table};

/// A loop that runs away is stopped by its deadline, and must not fill memory first.
const MAX_WRITES: usize = 1 << 16;

pub fn install(lua: &Lua, native: &Table) -> Result<()> {
    let Some(trace) = context(lua).env.settings.trace.clone() else { return Ok(()) };
    let note = move |lua: &Lua, (part, field, value, clip): (usize, usize, f32, Option<String>)| {
        let mut lines: Vec<_> = calls(lua).next().into_iter().chain(here(lua)).collect();
        lines.dedup();
        // With neither, it is the posing loop putting the field back to rest.
        let (is_a_scripts, mut writes) = (clip.is_some() || !lines.is_empty(), trace.lock());
        if is_a_scripts && writes.len() < MAX_WRITES {
            writes.push(PoseWrite { part, field, value, clip, lines });
        }
        Ok(())
    };
    native.set("noteWrite", lua.create_function(note)?)
}
