//! The world's entities, in the order of their ids.

use super::physics::Footing;
use super::search::Search;
use super::steering::Steering;
use super::traits::{Role, Traits};
use crate::host::Previous;
use crate::memory::MemoryPool;
use crate::{Content, EntityState, HostError};
use std::cell::Cell;

/// Spawning past this many entities is refused.
pub const MAX_ENTITIES: usize = 250_000;

/// What the world keeps for an entity, beside its [`EntityState`].
#[derive(Default)]
pub(super) struct Mob {
    pub traits: Traits,
    pub steering: Steering,
    pub footing: Footing,
    pub previous: Previous,
    /// Whether the runtime has been told.
    pub has_died: bool,
    /// Set anew for each tick in which it rides another.
    pub is_carried: bool,
    /// It stays in the lists until the next sweep, so that indices hold while scripts run.
    pub removed: bool,
}

#[derive(Default)]
pub(super) struct Population {
    pub states: Vec<EntityState>,
    pub mobs: Vec<Mob>,
    pub last_id: u64,
    /// Changes whenever a state may have.
    pub revision: u64,
    removed: usize,
    /// Scripts visit entities in order, so the next lookup is nearly always just past the last.
    cursor: Cell<usize>,
    pub search: Search,
}

impl Population {
    pub fn len(&self) -> usize {
        self.states.len() - self.removed
    }

    pub fn iter(&self) -> impl Iterator<Item = (&EntityState, &Mob)> {
        self.states.iter().zip(&self.mobs).filter(|(_, mob)| !mob.removed)
    }

    #[inline]
    pub fn index_of(&self, id: u64) -> Option<usize> {
        let cursor = self.cursor.get();
        // Ids rise by one, but for those of entities that have gone.
        let guess = self.states.get(cursor).map_or(0, |last| cursor.wrapping_add(id.wrapping_sub(last.id) as usize));
        let near = [guess, cursor + 1].into_iter().find(|&i| self.states.get(i).is_some_and(|state| state.id == id));
        let index = near.or_else(|| self.states.binary_search_by_key(&id, |state| state.id).ok())?;
        self.cursor.set(index);
        (!self.mobs[index].removed).then_some(index)
    }

    pub fn require(&self, id: u64) -> Result<usize, HostError> {
        self.index_of(id).ok_or_else(|| HostError::new(format!("no entity has the id {id}")))
    }

    #[inline]
    pub fn edit(&mut self, index: usize) -> (&mut EntityState, &mut Mob) {
        self.revision += 1;
        self.search.touch(index);
        (&mut self.states[index], &mut self.mobs[index])
    }

    pub fn edit_all(&mut self) -> impl Iterator<Item = (&mut EntityState, &mut Mob)> {
        self.revision += 1;
        self.search.forget();
        self.states.iter_mut().zip(&mut self.mobs).filter(|(_, mob)| !mob.removed)
    }

    pub fn check_room(&self, count: usize) -> Result<(), HostError> {
        // Those removed since the last sweep still hold memory, so they have a bound too.
        if self.len().saturating_add(count) > MAX_ENTITIES || self.removed > MAX_ENTITIES {
            return Err(HostError::new(format!("that would pass the limit of {MAX_ENTITIES} entities in a world")));
        }
        Ok(())
    }

    /// `state.id` must be above every id here.
    pub fn add(&mut self, mut state: EntityState, content: &Content) {
        content.refresh(&mut state);
        let traits = Traits::of(content, &state.kind);
        self.last_id = self.last_id.max(state.id);
        self.mobs.push(Mob { traits, previous: Previous::of(&state), ..Mob::default() });
        self.states.push(state);
        self.edit(self.states.len() - 1);
    }

    pub fn remove(&mut self, index: usize) {
        self.edit(index).1.removed = true;
        self.removed += 1;
    }

    /// Drops the removed entities from the lists.
    pub fn sweep(&mut self) {
        if std::mem::take(&mut self.removed) > 0 {
            let mut mobs = self.mobs.iter();
            self.states.retain(|_| mobs.next().is_some_and(|mob| !mob.removed));
            self.mobs.retain(|mob| !mob.removed);
            self.search.forget();
        }
    }

    /// The same, once that is worth going through them all.
    pub fn sweep_if_many(&mut self) {
        if self.removed > self.states.len() / 8 {
            self.sweep();
        }
    }

    pub fn relink(&mut self, content: &Content, memory: &MemoryPool) {
        let mut refusal = None;
        for (state, mob) in self.edit_all() {
            let of = if mob.traits.role == Role::Player { Traits::of_player } else { Traits::of };
            mob.traits = of(content, &state.kind);
            refusal = state.change_within(memory, |state| content.refresh(state)).err().or(refusal);
            mob.steering.take_back_head(state);
        }
        if let Some(refusal) = refusal {
            tracing::warn!("some entities lack what their types have gained: {refusal}");
        }
    }
}

/// A copy of every state, kept from frame to frame so that only its numbers are written.
#[derive(Default)]
pub(super) struct Interpolated {
    pub states: Vec<EntityState>,
    /// The population's, when the rest of each state was last copied.
    pub revision: u64,
    /// The indices of the entities whose stature is changing.
    pub easing: Vec<usize>,
}
