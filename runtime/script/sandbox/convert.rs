//! Plain values between Lua and Rust.

use super::args::describe;
use super::context::context;
use super::errors::here;
use super::hints::line_that_sets;
use super::raise::{Raised, refuse};
use crate::diagnostic::Diagnostic;
use crate::limits::show_bytes;
use crate::value::{EntityData, Value};
use mlua::{Lua, Table};
use std::collections::BTreeMap;

/// Also what ends a table that holds itself.
const MAX_DEPTH: usize = 32;

pub fn to_lua(lua: &Lua, value: &Value, frozen: bool) -> mlua::Result<mlua::Value> {
    let table = match value {
        Value::Nil => return Ok(mlua::Nil),
        Value::Bool(flag) => return Ok(mlua::Value::Boolean(*flag)),
        Value::Number(number) => return Ok(mlua::Value::Number(*number)),
        Value::String(text) => return lua.create_string(text).map(mlua::Value::String),
        Value::List(items) => {
            let list = lua.create_table_with_capacity(items.len(), 0)?;
            for (index, item) in items.iter().enumerate() {
                list.raw_set(index + 1, to_lua(lua, item, frozen)?)?;
            }
            list
        }
        Value::Map(entries) => {
            let map = lua.create_table_with_capacity(0, entries.len())?;
            fill(lua, &map, entries.iter().map(|(key, value)| (key.as_str(), value)), frozen)?;
            map
        }
    };
    table.set_readonly(frozen);
    Ok(mlua::Value::Table(table))
}

pub fn fill<'a>(
    lua: &Lua,
    table: &Table,
    mut entries: impl Iterator<Item = (&'a str, &'a Value)>,
    frozen: bool,
) -> mlua::Result<()> {
    entries.try_for_each(|(key, value)| table.raw_set(key, to_lua(lua, value, frozen)?))
}

/// Why a Lua value is not plain data.
enum Unfit {
    TooLarge,
    /// The keys that lead to the fault, and what is there.
    At(String, String),
}

struct ValueReader {
    bytes_left: usize,
}

impl ValueReader {
    fn spend(&mut self, bytes: usize) -> Result<(), Unfit> {
        self.bytes_left = self.bytes_left.checked_sub(bytes).ok_or(Unfit::TooLarge)?;
        Ok(())
    }

    fn text(&mut self, text: &mlua::LuaString) -> Result<String, Unfit> {
        let bytes = text.as_bytes();
        self.spend(bytes.len())?;
        String::from_utf8(bytes.to_vec()).map_err(|_| Unfit::At(String::new(), "is a string that is not UTF-8".into()))
    }

    fn read(&mut self, value: &mlua::Value, depth: usize) -> Result<Value, Unfit> {
        self.spend(8)?;
        match value {
            mlua::Value::Nil => Ok(Value::Nil),
            mlua::Value::Boolean(flag) => Ok(Value::Bool(*flag)),
            mlua::Value::Integer(number) => Ok(Value::Number(*number as f64)),
            mlua::Value::Number(number) if number.is_finite() => Ok(Value::Number(*number)),
            mlua::Value::String(text) => self.text(text).map(Value::String),
            mlua::Value::Table(_) if depth == MAX_DEPTH => Err(Unfit::At(
                String::new(),
                format!("holds itself, or is nested past the limit of {MAX_DEPTH} levels"),
            )),
            mlua::Value::Table(table) if table.has_metatable() => {
                Err(Unfit::At(String::new(), "is an object; for an entity, keep its `id`".into()))
            }
            mlua::Value::Table(table) => self.table(table, depth),
            other => Err(Unfit::At(String::new(), format!("is {}", describe(other)))),
        }
    }

    fn table(&mut self, table: &Table, depth: usize) -> Result<Value, Unfit> {
        let (mut named, mut listed) = (BTreeMap::new(), Vec::new());
        let mixed = || Unfit::At(String::new(), "must be a list with no gaps, or have only string keys".into());
        let within = |step: String, unfit| match unfit {
            Unfit::At(path, fault) => Unfit::At(step + &path, fault),
            Unfit::TooLarge => Unfit::TooLarge,
        };
        let mut take = |key: mlua::Value, value: mlua::Value| match key {
            mlua::Value::String(key) => {
                let key = self.text(&key)?;
                let value = self.read(&value, depth + 1).map_err(|unfit| within(format!(".{key}"), unfit))?;
                named.insert(key, value);
                Ok(())
            }
            mlua::Value::Integer(index) => {
                listed
                    .push((index, self.read(&value, depth + 1).map_err(|unfit| within(format!("[{index}]"), unfit))?));
                Ok(())
            }
            _ => Err(mixed()),
        };
        let mut outcome = Ok(());
        let walked = table.for_each(|key, value| {
            outcome = take(key, value);
            if outcome.is_ok() { Ok(()) } else { Err(mlua::Error::StackError) }
        });
        outcome?;
        walked.map_err(|_| Unfit::TooLarge)?;
        if listed.is_empty() {
            return Ok(Value::Map(named));
        }
        listed.sort_unstable_by_key(|(index, _)| *index);
        if !named.is_empty() || !listed.iter().zip(1..).all(|((index, _), wanted)| *index == wanted) {
            return Err(mixed());
        }
        Ok(Value::List(listed.into_iter().map(|(_, value)| value).collect()))
    }
}

/// Why a value was refused.
pub struct NotPlain {
    pub message: String,
    /// The innermost name that leads to the fault.
    pub key: Option<String>,
}

impl NotPlain {
    /// A value is checked long after it was written, so the error goes to the line that seems to have written it.
    pub fn into_error(self, lua: &Lua) -> mlua::Error {
        mlua::Error::external(Raised(self.diagnose(lua)))
    }

    pub fn diagnose(self, lua: &Lua) -> Diagnostic {
        let running = context(lua).running.clone();
        let start = running.or_else(|| here(lua));
        let line = start.zip(self.key).and_then(|(start, key)| line_that_sets(&start, &key));
        Diagnostic::error(self.message).at(&line)
    }
}

/// `name` is what an error calls the value, such as `entity.data`.
pub fn from_lua(value: &mlua::Value, name: &str, limit: usize) -> Result<Value, NotPlain> {
    ValueReader { bytes_left: limit.saturating_add(8) }.read(value, 0).map_err(|unfit| match unfit {
        Unfit::TooLarge => {
            NotPlain { message: format!("`{name}` is past the limit of {}", show_bytes(limit as u64)), key: None }
        }
        Unfit::At(path, fault) => NotPlain {
            message: format!(
                "`{name}{path}` {fault}: only booleans, finite numbers, strings and tables of them can be kept"
            ),
            key: path.rsplit_once('.').and_then(|(_, last)| last.split('[').next()).map(Into::into),
        },
    })
}

pub fn data_from_lua(value: &mlua::Value, name: &str, limit: usize) -> Result<EntityData, NotPlain> {
    match from_lua(value, name, limit)? {
        Value::Map(entries) => Ok(entries.into()),
        _ => Err(NotPlain { message: format!("`{name}` must be a table with string keys"), key: Some("data".into()) }),
    }
}

/// The arguments of a function that is written in Rust.
pub fn arguments(values: &[mlua::Value], limit: usize) -> mlua::Result<Vec<Value>> {
    values.iter().map(|value| from_lua(value, "an argument", limit).or_else(|unfit| refuse(unfit.message))).collect()
}
