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

/// `world.NAME`, the method `entity:NAME` or the field `entity.NAME`; what it touches; and its function. One of an
/// entity's takes its id first.
pub type Binding = (&'static str, Touches, fn(&Lua) -> Result<Function>);

macro_rules! bindings {
    ($($name:literal, $touches:ident, $function:expr;)*) => {
        pub const BINDINGS: &[$crate::script::api::bindings::Binding] =
            &[$(($name, $crate::script::api::bindings::Touches::$touches, |lua| lua.create_function($function)),)*];
    };
}
pub(super) use bindings;

/// The names that entities have from bindings, each with whether it is a method.
pub struct Members(pub Vec<(&'static str, bool)>);

/// Makes `native.bindings`.
pub fn export(lua: &Lua, native: &Table, bindings: impl Iterator<Item = &'static Binding>) -> Result<()> {
    let (list, mut members) = (lua.create_table()?, Vec::new());
    for (name, touches, make) in bindings {
        let is_method = name.contains(':');
        let (owner, name) = name.split_once(['.', ':']).expect("each name has its owner");
        members.extend((owner == "entity").then_some((name, is_method)));
        let touches = match touches {
            Touches::Queue if context(lua).is_test => Touches::Anything,
            Touches::Queue => Touches::Nothing,
            other => *other,
        };
        let entry = lua.create_table_from([("owner", owner), ("name", name), ("touches", &format!("{touches:?}"))])?;
        entry.raw_set("isMethod", is_method)?;
        entry.raw_set("call", make(lua)?)?;
        list.raw_push(entry)?;
    }
    lua.set_app_data(Members(members));
    native.raw_set("bindings", list)
}
