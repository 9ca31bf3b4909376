//! What packs have under way in a world, as names and numbers: time, events, timers, data and settings.
//!
//! It holds no function and knows no Lua, which is why all of it lives through a reload and a save.

mod pending;
mod rolls;
mod saved;
mod timers;

pub(crate) use pending::{Pending, Queue};
pub(crate) use rolls::{Rolls, Stream};
pub use saved::SavedState;
pub(crate) use timers::Timers;

use crate::anim::AnimationEvent;
use crate::id::Id;
use crate::memory::MemoryPool;
use crate::value::{EntityData, Value};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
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
}

impl Ledger {
    pub fn begin_tick(&mut self) {
        self.time = self.time.saturating_add(1);
        self.rolls.forget();
    }

    /// Drops what ends with an entity.
    pub fn forget(&mut self, entity: u64) {
        self.timers.cancel(Some(entity), None);
    }

    /// Counts the memory of one that has been cloned or read.
    pub fn charge(&mut self, pool: &MemoryPool) {
        self.queue.iter_mut().chain(self.timers.iter_mut()).for_each(|pending| pending.charge(pool));
    }
}
