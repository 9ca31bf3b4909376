//! Which lines of Lua have run. Luau counts them in the chunks that were compiled to, and each VM adds its counts up.

use super::code::LuaFile;
use super::context::context;
use mlua::{Function, Lua};
use std::collections::BTreeMap;

/// Each with its file's name and hash.
#[derive(Default)]
struct Chunks(Vec<((String, u64), Function)>);

/// Keeps a chunk that counts its lines, until [`collect`].
pub fn keep(lua: &Lua, file: &LuaFile, chunk: &Function) {
    let mut chunks = lua.remove_app_data::<Chunks>().unwrap_or_default();
    chunks.0.push(((file.chunk_name(), file.file.hash), chunk.clone()));
    lua.set_app_data(chunks);
}

/// Call once the VM's scripts have done all that is to be counted.
pub fn collect(lua: &Lua) {
    let Some(coverage) = context(lua).env.settings.coverage.clone() else { return };
    for (file, chunk) in lua.remove_app_data::<Chunks>().unwrap_or_default().0 {
        add_runs(&chunk, coverage.0.lock().entry(file).or_default());
    }
}

fn add_runs(chunk: &Function, lines: &mut BTreeMap<usize, u64>) {
    chunk.coverage(|function| {
        // A line with no code has -1.
        let counted =
            function.hits.iter().enumerate().filter_map(|(line, runs)| Some((line, u64::try_from(*runs).ok()?)));
        counted.for_each(|(line, runs)| *lines.entry(line).or_default() += runs);
    });
}

#[cfg(feature = "cli")]
impl super::environment::Coverage {
    /// The runs of each line of a file that has code, even when nothing ever loaded it.
    pub fn of(&self, file: &LuaFile, limits: &crate::limits::Limits) -> BTreeMap<usize, u64> {
        let unloaded = || {
            let (lua, mut lines) = (Lua::new(), BTreeMap::new());
            lua.set_app_data(super::code::LoadedChunks::default());
            add_runs(&file.code(limits).ok()?.counting_lines()?.load(&lua, "", None).ok()?, &mut lines);
            Some(lines)
        };
        self.0.lock().get(&(file.chunk_name(), file.file.hash)).cloned().or_else(unloaded).unwrap_or_default()
    }
}
