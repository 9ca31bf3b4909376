//! Entities as arguments and results. Lua holds a handle where Rust has an id.
//!
//! Exports `ids`, `remains` and `useHandles` to `scripts/core`.

use super::scope::in_scope;
use crate::host::{EntityState, HostValue};
use crate::ledger::Stream;
use crate::script::sandbox::context::context;
use crate::script::sandbox::raise::refuse;
use crate::script::sandbox::{args, convert};
use crate::senses;
use glam::Vec3;
use mlua::{Function, IntoLua, Lua, Result, Table, Value};

struct Tables {
    /// From each handle to its id.
    ids: Table,
    /// From the handle of an entity that a script removed to its last fields, which the rest of that script may read.
    remains: Table,
}

/// Those of `scripts/core/handles.lua`.
struct Makers {
    one: Function,
    list: Function,
    /// `core.bind`.
    bind: Function,
    /// Gives the id of the entity whose tick is running.
    ticked: Function,
}

pub fn install(lua: &Lua, native: &Table) -> Result<()> {
    let (ids, remains, weak) = (lua.create_table()?, lua.create_table()?, lua.create_table_from([("__mode", "k")])?);
    for (name, table) in [("ids", &ids), ("remains", &remains)] {
        table.set_metatable(Some(weak.clone()))?;
        native.set(name, table)?;
    }
    lua.set_app_data(Tables { ids, remains });
    // The app data is made now, because none can be added while any is borrowed.
    lua.set_app_data(None::<Makers>);
    let use_handles = |lua: &Lua, (one, list, bind, ticked)| {
        *lua.app_data_mut().expect("it was just set") = Some(Makers { one, list, bind, ticked });
        Ok(())
    };
    native.set("useHandles", lua.create_function(use_handles)?)
}

fn maker(lua: &Lua, pick: fn(&Makers) -> &Function) -> Function {
    let makers = lua.app_data_ref::<Option<Makers>>().expect("`install` has run");
    pick(makers.as_ref().expect("`handles.lua` has run")).clone()
}

/// Makes a function that scripts can call of one that may touch anything.
pub fn bind(lua: &Lua, function: Function) -> Result<Function> {
    maker(lua, |makers| &makers.bind).call((function, "Anything"))
}

/// The entity whose tick or event is running.
pub fn running_entity(lua: &Lua) -> Result<Option<u64>> {
    let stream = context(lua).stream;
    match stream {
        Some(Stream::Entity(id)) => Ok(Some(id)),
        Some(_) => Ok(None),
        None => maker(lua, |makers| &makers.ticked).call(()),
    }
}

/// Why scripts cannot be given this id, if they cannot.
pub fn check_id(id: u64) -> std::result::Result<u64, String> {
    let refusal = || format!("the host's entity id {id} is past the limit of 2^53, so scripts cannot act on it");
    (id <= EntityState::MAX_ID).then_some(id).ok_or_else(refusal)
}

/// An entity's id, on its way to Lua.
#[derive(Clone, Copy)]
pub struct Handle(pub u64);

impl IntoLua for Handle {
    fn into_lua(self, lua: &Lua) -> Result<Value> {
        maker(lua, |makers| &makers.one).call(check_id(self.0).or_else(refuse)?)
    }
}

/// A list of them.
pub struct Handles(pub Vec<u64>);

impl IntoLua for Handles {
    fn into_lua(self, lua: &Lua) -> Result<Value> {
        check_id(self.0.iter().copied().max().unwrap_or(0)).or_else(refuse)?;
        maker(lua, |makers| &makers.list).call(self.0)
    }
}

impl IntoLua for &HostValue {
    fn into_lua(self, lua: &Lua) -> Result<Value> {
        match self {
            HostValue::Plain(value) => convert::to_lua(lua, value, false),
            HostValue::Entity(id) => Handle(*id).into_lua(lua),
        }
    }
}

/// An entity or plain data. `name` is what an error calls it.
pub fn host_value(lua: &Lua, value: &Value, name: &str) -> Result<HostValue> {
    if let Some(id) = id_of(lua, value)? {
        return Ok(HostValue::Entity(id));
    }
    let limit = context(lua).env.settings.limits.entity_data;
    convert::from_lua(value, name, limit).map(HostValue::Plain).or_else(|unfit| refuse(unfit.message))
}

/// The id of a value that is an entity.
pub fn id_of(lua: &Lua, value: &Value) -> Result<Option<u64>> {
    if !value.is_table() {
        return Ok(None);
    }
    lua.app_data_ref::<Tables>().expect("`install` has run").ids.raw_get(value)
}

/// The same for an argument that must be one.
pub fn entity(lua: &Lua, value: &Value, what: &str) -> Result<u64> {
    id_of(lua, value)?.map_or_else(|| args::wrong(what, "an entity", value), Ok)
}

/// An argument that is an entity or `{x, y, z}`: where it is, and the entity's id. `None` for an entity that is gone.
pub fn place(lua: &Lua, value: &Value, what: &str) -> Result<Option<(Vec3, Option<u64>)>> {
    match id_of(lua, value)? {
        Some(id) => in_scope(|scope| Ok(scope.host().entity(id).map(|entity| (entity.position, Some(id))))),
        None if value.as_table().is_some_and(|list| list.raw_len() == 3) => Ok(Some((args::vec3(value, what)?, None))),
        None => args::wrong(what, "an entity or a list of three numbers, such as {0, 1, 0}", value),
    }
}

/// The same, but for an entity it gives the middle of its body.
pub fn middle(lua: &Lua, value: &Value, what: &str) -> Result<Option<(Vec3, Option<u64>)>> {
    let Some((_, Some(id))) = place(lua, value, what)? else { return place(lua, value, what) };
    in_scope(|scope| {
        let assets = scope.assets();
        Ok(scope.host().entity(id).map(|entity| (senses::middle(entity, &assets), Some(id))))
    })
}

pub fn keep_remains(lua: &Lua, id: u64, fields: Table) -> Result<()> {
    let handle = Handle(id).into_lua(lua)?;
    lua.app_data_ref::<Tables>().expect("`install` has run").remains.raw_set(handle, fields)
}
