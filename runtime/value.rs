//! Plain data: all that crosses between Lua VMs, hosts and saves.

use crate::memory::{Charge, MemoryPool};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, LazyLock};

/// A value that Lua, JSON and Rust can all hold.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Value {
    /// Lua's `nil`, JSON's `null`.
    #[default]
    Nil,
    /// True or false.
    Bool(bool),
    /// A finite number.
    Number(f64),
    /// Text.
    String(String),
    /// A table with the keys 1 to n.
    List(Vec<Value>),
    /// A table with string keys.
    Map(BTreeMap<String, Value>),
}

impl Value {
    /// The number, when this is one.
    pub fn as_number(&self) -> Option<f64> {
        if let Self::Number(number) = self { Some(*number) } else { None }
    }

    /// The boolean, when this is one.
    pub fn as_bool(&self) -> Option<bool> {
        if let Self::Bool(flag) = self { Some(*flag) } else { None }
    }

    /// The text, when this is a string.
    pub fn as_str(&self) -> Option<&str> {
        if let Self::String(text) = self { Some(text) } else { None }
    }

    /// Bytes as [`Limits::entity_data`](crate::Limits::entity_data) counts them: 8 a value, plus text and keys.
    pub(crate) fn size(&self) -> usize {
        8 + match self {
            Self::Nil | Self::Bool(_) | Self::Number(_) => 0,
            Self::String(text) => text.len(),
            Self::List(items) => items.iter().map(Self::size).sum(),
            Self::Map(entries) => entries_size(entries),
        }
    }

    /// About the bytes of memory that it takes beyond its own, which can be 20 times its [size](Value::size).
    pub(crate) fn footprint(&self) -> usize {
        match self {
            Self::Nil | Self::Bool(_) | Self::Number(_) => 0,
            Self::String(text) => ALLOCATION_BYTES + text.len(),
            Self::List(items) => {
                items.iter().map(|item| size_of::<Self>() + item.footprint()).sum::<usize>() + ALLOCATION_BYTES
            }
            Self::Map(entries) => entries_footprint(entries),
        }
    }
}

/// What the allocator adds to each request.
const ALLOCATION_BYTES: usize = 24;

fn entries_footprint(entries: &BTreeMap<String, Value>) -> usize {
    // A B-tree's node has room for 11 entries, however few it holds, and is at least half full when there are several.
    let nodes = entries.len().div_ceil(6) * (11 * size_of::<(String, Value)>() + ALLOCATION_BYTES);
    nodes + entries.iter().map(|(key, value)| ALLOCATION_BYTES + key.len() + value.footprint()).sum::<usize>()
}

fn entries_size(entries: &BTreeMap<String, Value>) -> usize {
    entries.iter().map(|(key, value)| key.len() + value.size()).sum()
}

/// The shortest decimal that means the same 32-bit number, where that is short: 0.1 stays 0.1 in Lua.
#[inline]
pub(crate) fn widen(number: f32) -> f64 {
    // Adding and taking away 1.5 * 2^52 rounds to a whole number without a call into the maths library.
    const ROUNDER: f64 = 6_755_399_441_055_744.0;
    let short = ((f64::from(number) * 1e4 + ROUNDER) - ROUNDER) / 1e4;
    if short as f32 == number { short } else { f64::from(number) }
}

impl From<bool> for Value {
    fn from(flag: bool) -> Self {
        Self::Bool(flag)
    }
}

impl From<f64> for Value {
    fn from(number: f64) -> Self {
        Self::Number(number)
    }
}

/// 0.1 stays 0.1, and does not become 0.10000000149.
impl From<f32> for Value {
    fn from(number: f32) -> Self {
        Self::Number(widen(number))
    }
}

/// A list of x, y and z, as scripts write a point.
impl From<glam::Vec3> for Value {
    fn from(point: glam::Vec3) -> Self {
        Self::List(point.to_array().map(Self::from).into())
    }
}

impl From<i32> for Value {
    fn from(number: i32) -> Self {
        Self::Number(number.into())
    }
}

impl From<Vec<Value>> for Value {
    fn from(items: Vec<Value>) -> Self {
        Self::List(items)
    }
}

impl From<BTreeMap<String, Value>> for Value {
    fn from(entries: BTreeMap<String, Value>) -> Self {
        Self::Map(entries)
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::String(text.into())
    }
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        Self::String(text)
    }
}

/// What scripts see as `entity.data`. Clones share their storage until one of them changes.
#[derive(Clone, Debug)]
pub struct EntityData {
    entries: Arc<Entries>,
    /// Unique to these contents within the process, so a VM can keep the table that it built from them.
    revision: u64,
}

#[derive(Clone, Debug, PartialEq)]
struct Entries {
    map: BTreeMap<String, Value>,
    charge: Charge,
}

/// A number that this process has not given out before. Never 0.
pub(crate) fn next_revision() -> u64 {
    next_revisions(1).start
}

/// Several at once, which costs no more than one.
pub(crate) fn next_revisions(count: usize) -> std::ops::Range<u64> {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    let first = NEXT.fetch_add(count as u64, Ordering::Relaxed);
    first..first + count as u64
}

impl EntityData {
    /// The value under `key`.
    pub fn get(&self, key: &str) -> Option<&Value> {
        self.entries.map.get(key)
    }

    /// Stores `value` under `key`. [`Value::Nil`] removes the key.
    pub fn set(&mut self, key: &str, value: impl Into<Value>) {
        let value = value.into();
        if *self.get(key).unwrap_or(&Value::Nil) == value {
            return;
        }
        let entries = &mut Arc::make_mut(&mut self.entries).map;
        if value == Value::Nil {
            entries.remove(key);
        } else {
            entries.insert(key.into(), value);
        }
        self.revision = next_revision();
    }

    /// What a tick usually does, at the least cost: gives a new value to a number in data that is the entity's own, and
    /// whose memory has been counted. False, with nothing changed, in any other case.
    #[inline]
    pub(crate) fn replace_number(&mut self, key: &str, value: f64, revision: u64) -> bool {
        let own = Arc::get_mut(&mut self.entries).filter(|entries| entries.charge.bytes() > 0);
        let Some(Value::Number(slot)) = own.and_then(|entries| entries.map.get_mut(key)) else { return false };
        (*slot, self.revision) = (value, revision);
        true
    }

    /// Every key and value, in key order.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.entries.map.iter().map(|(key, value)| (key.as_str(), value))
    }

    /// Copies the keys of `defaults` that are missing here. Call it at spawn and after a reload.
    pub fn fill_from(&mut self, defaults: &Self) {
        if self.entries.map.is_empty() {
            return self.clone_from(defaults);
        }
        for (key, value) in defaults.iter() {
            if self.get(key).is_none() {
                self.set(key, value.clone());
            }
        }
    }

    /// Counts its memory, unless it shares that.
    pub(crate) fn charge(&mut self, pool: &MemoryPool) {
        if let Some(own) = Arc::get_mut(&mut self.entries) {
            own.charge = pool.charge(entries_footprint(&own.map));
        }
    }

    /// The bytes that it has been charged.
    pub(crate) fn charged(&self) -> usize {
        self.entries.charge.bytes()
    }

    pub(crate) fn revision(&self) -> u64 {
        self.revision
    }

    /// Its bytes, as [`Limits::entity_data`](crate::Limits::entity_data) counts them.
    pub fn size(&self) -> usize {
        entries_size(&self.entries.map)
    }
}

impl Default for EntityData {
    fn default() -> Self {
        static EMPTY: LazyLock<EntityData> = LazyLock::new(|| BTreeMap::new().into());
        EMPTY.clone()
    }
}

impl From<BTreeMap<String, Value>> for EntityData {
    fn from(entries: BTreeMap<String, Value>) -> Self {
        Self { entries: Arc::new(Entries { map: entries, charge: Charge::default() }), revision: next_revision() }
    }
}

impl PartialEq for EntityData {
    fn eq(&self, other: &Self) -> bool {
        self.revision == other.revision || self.entries == other.entries
    }
}

impl Serialize for EntityData {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.entries.map.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for EntityData {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        BTreeMap::deserialize(deserializer).map(Self::from)
    }
}
