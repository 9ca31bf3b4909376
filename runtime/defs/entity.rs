//! What `Entities.define`, `Entities.extend` and `Commands.register` say.

use super::{Behaviour, Callback};
use crate::diagnostic::Span;
use crate::id::Id;
use crate::value::EntityData;

/// One call of `Entities.define` or `Entities.extend`. What it leaves out is `None` or empty.
#[derive(Clone, Debug)]
pub(crate) struct EntityOptions {
    pub id: Id,
    pub extends: bool,
    pub width: Option<f32>,
    pub height: Option<f32>,
    pub health: Option<f32>,
    pub speed: Option<f32>,
    pub gravity: Option<f32>,
    pub hidden: Option<bool>,
    pub tags: Vec<String>,
    pub data: EntityData,
    pub properties: EntityData,
    pub behaviour: Behaviour,
    pub span: Option<Span>,
}

/// A type's definition, with every extension applied.
#[derive(Clone, Debug)]
pub(crate) struct EntityDef {
    pub id: Id,
    /// Blocks. `None` takes it from the model.
    pub width: Option<f32>,
    pub height: Option<f32>,
    pub health: f32,
    /// Blocks a tick.
    pub speed: f32,
    /// Multiplies the world's gravity.
    pub gravity: f32,
    pub hidden: bool,
    pub tags: Vec<String>,
    pub data: EntityData,
    pub properties: EntityData,
    pub behaviour: Behaviour,
}

impl EntityDef {
    pub fn new(id: Id) -> Self {
        Self {
            id,
            width: None,
            height: None,
            health: 20.0,
            speed: 0.08,
            gravity: 1.0,
            hidden: false,
            tags: Vec::new(),
            data: EntityData::default(),
            properties: EntityData::default(),
            behaviour: Behaviour::default(),
        }
    }

    /// Values replace, and the rest adds up. `pack` is the index of the pack that gave the options.
    pub fn apply(&mut self, options: &EntityOptions, pack: usize) {
        self.width = options.width.or(self.width);
        self.height = options.height.or(self.height);
        self.health = options.health.unwrap_or(self.health);
        self.speed = options.speed.unwrap_or(self.speed);
        self.gravity = options.gravity.unwrap_or(self.gravity);
        self.hidden = options.hidden.unwrap_or(self.hidden);
        let new_tags: Vec<_> = options.tags.iter().filter(|tag| !self.tags.contains(tag)).cloned().collect();
        self.tags.extend(new_tags);
        for (own, added) in [(&mut self.data, &options.data), (&mut self.properties, &options.properties)] {
            let earlier = std::mem::replace(own, added.clone());
            own.fill_from(&earlier);
        }
        self.behaviour.absorb(&options.behaviour, pack);
    }
}

#[derive(Clone, Debug)]
pub(crate) struct CommandDef {
    pub name: String,
    pub help: String,
    pub run: Callback,
    pub span: Option<Span>,
}
