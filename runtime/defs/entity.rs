//! What `Entities.define`, `Entities.extend` and `Commands.register` say.

use super::{Behaviour, Callback};
use crate::diagnostic::Span;
use crate::id::Id;
use crate::value::EntityData;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Projectile {
    pub damage: f32,
    /// Ticks.
    pub lifetime: u32,
}

/// When and where a type appears by itself. It is for a host to carry out.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Spawning {
    /// From and to, where 0 is midnight and 0.5 noon. It runs through midnight when the first is the greater.
    pub daytime: [f32; 2],
    /// The blocks that it may stand on. Any, when this is empty.
    pub on: Vec<Id>,
    /// The fewest and the most that appear together.
    pub group: [u32; 2],
    /// No more appear while there are this many.
    pub limit: u32,
}

impl Spawning {
    /// Whether this is its time of day.
    pub fn is_due(&self, daytime: f32) -> bool {
        let [from, to] = self.daytime;
        if from <= to { (from..=to).contains(&daytime) } else { daytime >= from || daytime <= to }
    }
}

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
    pub pushes: Option<bool>,
    pub seats: Option<Vec<Id>>,
    pub projectile: Option<Projectile>,
    pub spawning: Option<Spawning>,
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
    pub pushes: Option<bool>,
    pub seats: Option<Vec<Id>>,
    pub projectile: Option<Projectile>,
    pub spawning: Option<Spawning>,
    pub tags: Vec<String>,
    pub data: EntityData,
    pub properties: EntityData,
    pub behaviour: Behaviour,
    /// The item that it is, when that lies in the world.
    pub item: Option<Id>,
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
            pushes: None,
            seats: None,
            projectile: None,
            spawning: None,
            item: None,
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
        self.pushes = options.pushes.or(self.pushes);
        self.seats = options.seats.clone().or(self.seats.take());
        self.projectile = options.projectile.or(self.projectile);
        self.spawning = options.spawning.clone().or(self.spawning.take());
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
