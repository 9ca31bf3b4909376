//! How a function of `world`, or a method of entities, is declared. `scripts/core/handles.lua` makes the call.

use crate::script::sandbox::context::context;
use mlua::{Function, Lua, Result, Table};

/// What a call may read or change among entities, which decides how much Lua must sync around it.
#[derive(Clone, Copy, Debug)]
pub enum Touches {
    /// It changes no entity, and reads no `data`.
    Nothing,
    /// It may change the fields of the entity that it is a method of.
    ItsFields,
    /// It queues something, which only a test runs at once.
    Queue,
    /// Always right, and the slowest.
    Anything,
}

/// `world.NAME` or `entity:NAME`, what it touches, and its function. A method's takes its entity's id first.
pub type Binding = (&'static str, Touches, fn(&Lua) -> Result<Function>);

macro_rules! bindings {
    ($($name:literal, $touches:ident, $function:expr;)*) => {
        pub const BINDINGS: &[$crate::script::api::bindings::Binding] =
            &[$(($name, $crate::script::api::bindings::Touches::$touches, |lua| lua.create_function($function)),)*];
    };
}
pub(super) use bindings;

/// Adds to `native.bindings`.
pub fn export(lua: &Lua, native: &Table, bindings: &[Binding]) -> Result<()> {
    let list = native.raw_get::<Option<Table>>("bindings")?.map_or_else(|| lua.create_table(), Ok)?;
    for (name, touches, make) in bindings {
        let (owner, name) = name.split_once(['.', ':']).expect("each name has its owner");
        let touches = match touches {
            Touches::Queue if context(lua).is_test => Touches::Anything,
            Touches::Queue => Touches::Nothing,
            other => *other,
        };
        let entry = lua.create_table_from([("owner", owner), ("name", name), ("touches", &format!("{touches:?}"))])?;
        entry.raw_set("call", make(lua)?)?;
        list.raw_push(entry)?;
    }
    native.raw_set("bindings", list)
}
