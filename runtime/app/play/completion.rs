//! Finishes what is being typed into the console, Lua included.

use crate::Runtime;
use crate::world::{LuaCommand, World};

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
