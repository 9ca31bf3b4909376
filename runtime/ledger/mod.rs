//! What packs have under way in a world, as names and numbers: time, events, timers, data, settings, paths and rides.
//!
//! It holds no function and knows no Lua, which is why all of it lives through a reload and a save.

mod hud;
mod pending;
mod rides;
mod rolls;
mod routes;
mod saved;
mod timers;

pub use hud::HudItem;
pub(crate) use pending::{Pending, Queue};
pub(crate) use rides::{Ride, Rides};
pub(crate) use rolls::{Rolls, Stream};
pub(crate) use routes::{LongSearch, Need, Route, Routes, Target, TrailKey};
pub use saved::SavedState;
pub(crate) use timers::Timers;

use crate::anim::AnimationEvent;
use crate::id::Id;
use crate::memory::MemoryPool;
use crate::value::{EntityData, Value};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Ledger {
    /// Ticks since the world began.
    pub time: u64,
    pub queue: Queue,
    pub timers: Timers,
    /// They wait for the next tick, and then for their entity's `event`.
    pub animation_events: Vec<AnimationEvent>,
    /// Each pack's `world.data`, whether or not the pack is loaded.
    pub data: BTreeMap<Arc<str>, EntityData>,
    /// Only those that someone has set.
    pub settings: BTreeMap<Id, Value>,
    pub rolls: Rolls,
    pub routes: Routes,
    /// The name of the goal that each entity is pursuing.
    pub goals: BTreeMap<u64, Id>,
    /// By the projectile's id.
    pub flights: BTreeMap<u64, Flight>,
    pub rides: Rides,
    /// The latest tick after which riders were put in their seats.
    pub seated_in: u64,
    /// The entities that scripts play clips on. The clips are with each entity, since drawing needs them.
    #[serde(skip)]
    pub playing: BTreeSet<u64>,
    pub hud: BTreeMap<Id, HudItem>,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Flight {
    /// The entity that launched it, which it passes through and which its hit is from.
    pub owner: Option<u64>,
    pub ticks: u32,
}

impl Ledger {
    pub fn begin_tick(&mut self) {
        self.time = self.time.saturating_add(1);
        self.rolls.forget();
        self.hud.retain(|_, item| item.ends.is_none_or(|end| end > self.time));
    }

    /// Drops what ends with an entity.
    pub fn forget(&mut self, entity: u64) {
        self.timers.cancel(Some(entity), None);
        self.routes.by_entity.remove(&entity);
        self.goals.remove(&entity);
        self.flights.remove(&entity);
    }

    /// A generous estimate of the memory that a copy takes.
    pub fn bytes(&self) -> usize {
        /// For one entry of a map, with its share of the map.
        const ENTRY_BYTES: usize = 256;
        let waiting = self.queue.iter().chain(self.timers.iter()).map(Pending::bytes);
        let trails = self.routes.trails.values().map(|trail| trail.0.len() * ENTRY_BYTES / 4);
        let entries = self.routes.by_entity.len() + self.goals.len() + self.flights.len() + self.animation_events.len();
        waiting.chain(trails).chain(self.data.values().map(EntityData::size)).sum::<usize>() + entries * ENTRY_BYTES
    }

    /// Counts the memory of one that has been cloned or read.
    pub fn charge(&mut self, pool: &MemoryPool) {
        self.queue.iter_mut().chain(self.timers.iter_mut()).for_each(|pending| pending.charge(pool));
    }
}
