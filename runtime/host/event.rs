//! An event, on its way between a host and its packs' handlers.

use crate::id::Id;
use crate::value::Value;
use serde::{Deserialize, Serialize};

/// What passes between a script and its host where an entity may stand as well as plain data.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum HostValue {
    /// Plain data.
    Plain(Value),
    /// An entity's id. Scripts hold a handle.
    Entity(u64),
}

impl HostValue {
    /// The data, when this is plain.
    pub fn as_plain(&self) -> Option<&Value> {
        if let Self::Plain(value) = self { Some(value) } else { None }
    }

    /// The id, when this is an entity.
    pub fn as_entity(&self) -> Option<u64> {
        if let Self::Entity(id) = self { Some(*id) } else { None }
    }
}

impl<T: Into<Value>> From<T> for HostValue {
    fn from(value: T) -> Self {
        Self::Plain(value.into())
    }
}

/// Something that has happened, or is about to. Handlers get it as a table, and each sees the changes of those before it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Event {
    /// A built-in one's is a bare word, a pack's has a namespace, and a host's starts with `host:`.
    pub name: Id,
    /// The entity that it is about, whose state and type may have handlers for it.
    pub entity: Option<u64>,
    /// `event.data` in Lua.
    pub data: Value,
    /// Whether a handler has asked for it to be undone.
    pub cancelled: bool,
    pub(crate) fields: Vec<(Id, HostValue)>,
}

impl Event {
    /// An event about no entity, with no data.
    pub fn new(name: impl Into<Id>) -> Self {
        Self { name: name.into(), entity: None, data: Value::Nil, cancelled: false, fields: Vec::new() }
    }

    /// Sets [`entity`](Self::entity).
    #[must_use]
    pub fn about(self, entity: u64) -> Self {
        Self { entity: Some(entity), ..self }
    }

    /// Sets [`data`](Self::data).
    #[must_use]
    pub fn with_data(self, data: impl Into<Value>) -> Self {
        Self { data: data.into(), ..self }
    }

    /// Adds a field. With the id of a `block` or an `item`, the event also reaches that thing's own handlers.
    #[must_use]
    pub fn with(mut self, key: &str, value: impl Into<HostValue>) -> Self {
        self.fields.retain(|(known, _)| **known != *key);
        self.fields
            .extend(Some(value.into()).filter(|value| *value != Value::Nil.into()).map(|value| (key.into(), value)));
        self
    }

    /// Adds a field that is an entity, such as `player`. `None` adds nothing.
    #[must_use]
    pub fn with_entity(self, key: &str, id: impl Into<Option<u64>>) -> Self {
        self.with(key, id.into().map_or(Value::Nil.into(), HostValue::Entity))
    }

    /// A field of plain data, as the handlers left it.
    pub fn get(&self, key: &str) -> Option<&Value> {
        self.field(key)?.as_plain()
    }

    /// Each field beyond `entity`, `data` and `cancelled`.
    pub fn fields(&self) -> impl Iterator<Item = (&str, &HostValue)> {
        self.fields.iter().map(|(key, value)| (key.as_str(), value))
    }

    pub(crate) fn field(&self, key: &str) -> Option<&HostValue> {
        self.fields().find(|(known, _)| *known == key).map(|(_, value)| value)
    }
}

/// What can have handlers of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Subject {
    Entity,
    Block,
    Item,
}

/// An event whose name is a bare word.
pub(crate) struct BuiltInEvent {
    pub name: &'static str,
    pub subjects: &'static [Subject],
    pub can_be_cancelled: bool,
}

impl BuiltInEvent {
    pub const ALL: &[Self] = {
        use Subject::{Block, Entity, Item};
        const fn row(name: &'static str, subjects: &'static [Subject], can_be_cancelled: bool) -> BuiltInEvent {
            BuiltInEvent { name, subjects, can_be_cancelled }
        }
        &[
            row("tick", &[], false),
            row("spawn", &[Entity], false),
            row("hurt", &[Entity], true),
            row("death", &[Entity], false),
            row("interact", &[Entity, Item], false),
            row("blockUse", &[Block], false),
            row("blockPlace", &[Block], true),
            row("blockBreak", &[Block], true),
            row("itemUse", &[Item], false),
            row("pickup", &[Item], true),
            row("arrive", &[Entity], false),
            row("stuck", &[Entity], false),
            row("impact", &[Entity, Block], false),
            row("cue", &[Entity], false),
            row("clipEnd", &[Entity], false),
        ]
    };

    pub fn find(name: &str) -> Option<&'static Self> {
        Self::ALL.iter().find(|event| event.name == name)
    }

    pub fn names() -> impl Iterator<Item = &'static str> {
        Self::ALL.iter().map(|event| event.name)
    }
}
