//! Reading and writing an entity's fields from Lua. `host/fields.rs` has the table of them.

use crate::diagnostic::{Diagnostic, printable};
use crate::host::{Access, EntityState, Field};
use crate::id::did_you_mean;
use crate::script::sandbox::args;
use crate::script::sandbox::raise::{raise, refuse};
use mlua::{IntoLua, Lua, Result, Value};

const METHODS: [&str; 6] = ["wander", "moveTo", "damage", "remove", "setVariable", "channel"];
const MAX_NAME_BYTES: usize = 256;

impl Field {
    pub fn name(self) -> &'static str {
        self.lua_name().unwrap_or_default()
    }

    /// By its name, or by its place in [`Field::ALL`], which is quicker to pass.
    pub fn find(key: &Value) -> Result<Self> {
        if let Some(field) = key.as_usize().and_then(|index| Self::ALL[..Self::IN_LUA].get(index)) {
            return Ok(*field);
        }
        let Some(name) = key.as_string().and_then(|name| name.to_str().ok()) else {
            return args::wrong("the name of an entity's field", "a string", key);
        };
        match Self::in_lua().find(|(known, _)| **known == *name) {
            Some((_, field)) => Ok(field),
            None if METHODS.contains(&&*name) => refuse(format!("`entity:{name}` cannot be called while drawing")),
            None => {
                let near = did_you_mean(&name, Self::in_lua().map(|(name, _)| name).chain(METHODS));
                let error = Diagnostic::error(format!("an entity has no field `{name}`")).or_help(near);
                raise(error.with_help(format!("keep values of your own in `entity.data.{name}`")))
            }
        }
    }

    pub fn get(self, lua: &Lua, entity: &EntityState) -> Result<Value> {
        match self.access() {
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
                let text = printable(&args::text(value, &what())?);
                write(entity, Some(&text[..text.floor_char_boundary(MAX_NAME_BYTES)]));
            }
            _ => return refuse(format!("{} can only be read", what())),
        }
        Ok(())
    }
}
