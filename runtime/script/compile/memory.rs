//! What is known about one renderer, and is kept when it is compiled again.

use super::ports::{Key, Kind, Site};
use crate::script::sandbox::args;
use crate::value::{EntityData, Value as Plain};
use foldhash::{HashMap, HashSet};
use mlua::{Lua, Value};
use std::sync::Arc;

/// Bytes in a text that the compiler looks at.
pub const MAX_TEXT_BYTES: usize = 1024;
/// Each is a column for every entity of the type.
pub const MAX_ANIM_KEYS: usize = 256;

/// Texts, numbered from 1, so that a graph can compare them and pass them on.
#[derive(Default)]
pub struct Texts {
    list: Vec<Arc<[u8]>>,
    numbers: HashMap<Arc<[u8]>, u32>,
    /// About the memory that they take.
    pub bytes: usize,
}

/// A value that is no table, as a graph holds it.
#[derive(Clone, Copy, Default)]
pub struct Cell {
    pub kind: Kind,
    /// A number itself, or the number of a text.
    pub content: f64,
}

/// How a value is read from the VM.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Read {
    Entry,
    Metatable,
    Length,
    NextKey,
    Upvalue,
}

/// A place in the VM that holds a value: how it is read, the address of its table or function, and its key.
pub type Location = (Read, usize, Key);

#[derive(Default)]
pub struct Memory {
    pub texts: Texts,
    pub anim_keys: Vec<Key>,
    /// Where the compiler needs to know a value, as it does to join texts: those that entities have had there.
    pub seen: HashMap<Site, Vec<Key>>,
    /// The places whose value has changed since it was taken for a constant.
    pub changing: HashSet<Location>,
    /// Whether a callback names a clip or a channel, which a reload can change without making a new VM.
    pub uses_assets: bool,
    /// The steps of its longest compilation.
    pub most_steps: usize,
}

impl Texts {
    pub fn number(&mut self, text: &[u8]) -> u32 {
        const ENTRY_BYTES: usize = 64;
        if let Some(number) = self.numbers.get(text) {
            return *number;
        }
        let text: Arc<[u8]> = text.into();
        self.bytes += ENTRY_BYTES + text.len();
        self.list.push(text.clone());
        self.numbers.insert(text, self.list.len() as u32);
        self.list.len() as u32
    }

    pub fn get(&self, number: u32) -> &[u8] {
        self.list.get((number as usize).wrapping_sub(1)).map_or(&[], |text| text)
    }

    /// What some keys lead to.
    pub fn follow<'a>(&self, data: &'a EntityData, keys: &[Key]) -> Option<&'a Plain> {
        let name = |key: &Key| if let Key::Text(number) = key { str::from_utf8(self.get(*number)).ok() } else { None };
        let (first, rest) = keys.split_first()?;
        rest.iter().try_fold(data.get(name(first)?)?, |value, key| match (value, key) {
            (Plain::Map(entries), _) => entries.get(name(key)?),
            (Plain::List(items), &Key::Number(bits)) => {
                let position = f64::from_bits(bits);
                items.get((position as usize).checked_sub(1).filter(|_| position.fract() == 0.0)?)
            }
            _ => None,
        })
    }

    pub fn to_lua(&self, lua: &Lua, number: u32) -> mlua::Result<Value> {
        lua.create_string(self.get(number)).map(Value::String)
    }
}

impl Cell {
    pub fn number(content: f64) -> Self {
        Self { kind: Kind::Number, content }
    }

    pub fn flag(is_set: bool) -> Self {
        Self { kind: if is_set { Kind::True } else { Kind::False }, content: 0.0 }
    }

    pub fn text(text: &[u8], texts: &mut Texts) -> Self {
        Self { kind: Kind::Text, content: texts.number(text).into() }
    }

    /// `None` for a table, a function or a long text.
    pub fn from_lua(value: &Value, texts: &mut Texts) -> Option<Self> {
        match value {
            Value::Nil => Some(Self::default()),
            Value::Boolean(is_set) => Some(Self::flag(*is_set)),
            Value::String(text) if text.as_bytes().len() <= MAX_TEXT_BYTES => Some(Self::text(&text.as_bytes(), texts)),
            _ => args::as_f64(value).map(Self::number),
        }
    }

    pub fn to_lua(self, lua: &Lua, texts: &Texts) -> mlua::Result<Value> {
        Ok(match self.kind {
            Kind::Nil | Kind::Table => Value::Nil,
            Kind::False | Kind::True => Value::Boolean(self.kind == Kind::True),
            Kind::Number => Value::Number(self.content),
            Kind::Text => texts.to_lua(lua, self.content as u32)?,
        })
    }

    pub fn as_key(self) -> Option<Key> {
        match self.kind {
            Kind::Number => Some(Key::Number(self.content.to_bits())),
            Kind::Text => Some(Key::Text(self.content as u32)),
            _ => None,
        }
    }
}

impl From<Key> for Cell {
    fn from(key: Key) -> Self {
        match key {
            Key::Text(number) => Self { kind: Kind::Text, content: number.into() },
            Key::Number(bits) => Self::number(f64::from_bits(bits)),
        }
    }
}

impl Memory {
    /// The place of a key of `entity.anim`. `None` for a new one that there is no room for.
    pub fn anim_key(&mut self, key: Key) -> Option<usize> {
        let known = self.anim_keys.iter().position(|known| *known == key);
        if known.is_some() || self.anim_keys.len() == MAX_ANIM_KEYS {
            return known;
        }
        self.anim_keys.push(key);
        Some(self.anim_keys.len() - 1)
    }
}
