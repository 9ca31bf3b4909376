//! Reading and writing an entity's fields from Lua. `host/fields.rs` has the table of them.
//!
//! Exports `getField`, `setField`, `fields`, `offsets` and `fieldCount` to `scripts/core`.

use super::bindings::Members;
use super::scope::{in_scope, with_entity};
use crate::defs::Assets;
use crate::diagnostic::{Diagnostic, printable};
use crate::host::{Access, EntityState, Field};
use crate::id::did_you_mean;
use crate::script::sandbox::args;
use crate::script::sandbox::raise::{raise, refuse};
use crate::value::widen;
use mlua::{IntoLua, Lua, Result, Table, Value};

const MAX_NAME_BYTES: usize = 256;

pub fn install(lua: &Lua, native: &Table) -> Result<()> {
    native.set("getField", lua.create_function(get_field)?)?;
    native.set("setField", lua.create_function(set_field)?)?;
    // In a tick's row of fields. A flag's is negative.
    let offset = |(name, field): (_, Field)| match field.access() {
        _ if field as usize >= Field::IN_ROW => None,
        Access::Number(..) | Access::Wide(_) => Some((name, field as i32 * 8)),
        Access::Flag(..) => Some((name, field as i32 * -8)),
        Access::Text(..) | Access::OfType(_) | Access::Table => None,
    };
    native.set("offsets", lua.create_table_from(Field::in_lua().filter_map(offset))?)?;
    native.set("fieldCount", Field::IN_ROW)?;
    native.set("fields", lua.create_table_from(Field::in_lua().map(|(name, field)| (name, field as usize)))?)
}

fn get_field(lua: &Lua, (id, key): (u64, Value)) -> Result<Value> {
    match Field::find(lua, &key)? {
        Field::Anim => refuse("`entity.anim` belongs to `advance` and the drawing callbacks; use `entity.data` here"),
        field => in_scope(|scope| {
            let assets = scope.assets();
            scope.host().entity(id).map_or(Ok(Value::Nil), |entity| field.get(lua, entity, &assets))
        }),
    }
}

fn set_field(lua: &Lua, (id, key, value): (u64, Value, Value)) -> Result<()> {
    with_entity(id, |entity| Field::find(lua, &key)?.set(entity, &value)).map(drop)
}

impl Field {
    pub fn name(self) -> &'static str {
        self.lua_name().unwrap_or_default()
    }

    /// By its name, or by its place in [`Field::ALL`], which is quicker to pass.
    pub fn find(lua: &Lua, key: &Value) -> Result<Self> {
        let numbered = key.as_usize().and_then(|index| Self::ALL[..Self::IN_LUA].get(index));
        numbered.map_or_else(|| Self::named(lua, key), |field| Ok(*field))
    }

    /// For a key of a script's own, to which the fields' order must not matter.
    pub fn named(lua: &Lua, key: &Value) -> Result<Self> {
        let Some(name) = key.as_string().and_then(|name| name.to_str().ok()) else {
            return args::wrong("the name of an entity's field", "a string", key);
        };
        if let Some((_, field)) = Self::in_lua().find(|(known, _)| **known == *name) {
            return Ok(field);
        }
        let members = &lua.app_data_ref::<Members>().expect("the bindings are made first").0;
        match members.iter().find(|(member, _)| **member == *name) {
            Some((_, true)) => {
                refuse(format!("`entity:{name}` is a method, which cannot be replaced, nor called while drawing"))
            }
            Some((_, false)) => refuse(format!("`entity.{name}` can only be read, and not while drawing")),
            None => {
                let known = Self::in_lua().map(|(name, _)| name).chain(members.iter().map(|(name, _)| *name));
                let error =
                    Diagnostic::error(format!("an entity has no field `{name}`")).or_help(did_you_mean(&name, known));
                raise(error.with_help(format!("keep values of your own in `entity.data.{name}`")))
            }
        }
    }

    pub fn get(self, lua: &Lua, entity: &EntityState, assets: &Assets) -> Result<Value> {
        match self.access() {
            Access::OfType(read) => widen(read(assets.facts(&entity.kind))).into_lua(lua),
            Access::Text(read, _) => read(entity).into_lua(lua),
            Access::Flag(read, _) => Ok(Value::Boolean(read(entity))),
            access => Ok(Value::Number(access.as_f64(entity))),
        }
    }

    pub fn set(self, entity: &mut EntityState, value: &Value) -> Result<()> {
        // Only an error needs this text, and making it would cost more than the write.
        let what = || format!("`entity.{}`", self.name());
        match self.access() {
            Access::Number(_, Some(write)) => {
                write(entity, args::number(value, "").or_else(|_| args::number(value, &what()))?);
            }
            Access::Flag(_, Some(write)) => {
                write(entity, value.as_boolean().map_or_else(|| args::flag(value, &what()), Ok)?)
            }
            Access::Text(_, Some(write)) if value.is_nil() => write(entity, None),
            Access::Text(_, Some(write)) => {
                // A name tag that is too long is no reason to stop a tick, and the mark shows that it was cut.
                let text = printable(&args::text(value, &what())?);
                let cut = || format!("{}…", &text[..text.floor_char_boundary(MAX_NAME_BYTES - '…'.len_utf8())]);
                write(entity, Some(&if text.len() > MAX_NAME_BYTES { cut() } else { text }));
            }
            _ if self == Self::State => return refuse("`entity.state` can only be read; use `entity:setState`"),
            _ => return refuse(format!("{} can only be read", what())),
        }
        Ok(())
    }
}
