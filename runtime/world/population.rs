//! The world's entities, in the order of their ids.

use super::mind::Mind;
use super::nearby::Nearby;
use super::physics::{Build, Footing};
use super::shown::Previous;
use crate::stature::{Body, Catalog, Stature, channel};
use crate::{Content, EntityState, HostError};
use glam::Vec3;
use std::cell::Cell;

/// Spawning past this many entities is refused.
pub const MOST_ENTITIES: usize = 250_000;
/// Blocks that an entity of scale 1 walks up without jumping.
const STEP_HEIGHT: f32 = 0.6;

/// What a tick needs of an entity's type, copied so that it looks nothing up.
#[derive(Clone, Copy, Debug)]
pub(super) struct Traits {
    /// False while no pack defines the type. Such an entity stays just as it is.
    pub known: bool,
    pub has_tick: bool,
    pub size: Vec3,
    pub speed: f32,
    pub gravity: f32,
}

/// What the world keeps for an entity, beside its [`EntityState`].
#[derive(Default)]
pub(super) struct Mob {
    pub traits: Traits,
    pub mind: Mind,
    pub footing: Footing,
    pub previous: Previous,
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
    /// Scripts visit entities in order, so the next lookup is nearly always here or one on.
    cursor: Cell<usize>,
    nearby: Nearby,
}

impl Default for Traits {
    fn default() -> Self {
        Self { known: false, has_tick: false, size: Vec3::ONE, speed: 0.0, gravity: 1.0 }
    }
}

impl Traits {
    fn of(content: &Content, kind: &str) -> Self {
        content.entity_type(kind).map_or_else(Self::default, |kind| Self {
            known: true,
            has_tick: kind.has_tick(),
            size: kind.size(),
            speed: kind.speed(),
            gravity: kind.gravity(),
        })
    }

    /// The entity's box as it is now. A baby's is half the size.
    #[inline]
    pub fn size_of(&self, state: &EntityState) -> Vec3 {
        state.stature().map_or(self.size, |stature| stature.size(self.size)) * if state.young { 0.5 } else { 1.0 }
    }

    pub fn eye_height(&self, state: &EntityState) -> f32 {
        state.stature().unwrap_or(&Stature::default()).eye_height(self.size) * if state.young { 0.5 } else { 1.0 }
    }

    pub fn body<'a>(&self, state: &'a EntityState) -> Body<'a> {
        Body::new(state.position, state.yaw, self.size_of(state), state.stature())
    }

    #[inline]
    pub fn build(&self, state: &EntityState, catalog: &Catalog) -> Build {
        Build::new(self.size_of(state), STEP_HEIGHT * channel_of(state, catalog, channel::STEP_HEIGHT), self.gravity)
    }
}

#[inline]
pub(super) fn channel_of(state: &EntityState, catalog: &Catalog, id: &str) -> f32 {
    state.stature().and_then(|stature| stature.channel(catalog, id)).unwrap_or(1.0)
}

#[inline]
pub(super) fn is_alive(state: &EntityState) -> bool {
    state.health > 0.0 && state.death_time == 0.0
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
        let near = [cursor, cursor + 1].into_iter().find(|&i| self.states.get(i).is_some_and(|state| state.id == id));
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
        self.nearby.touch(index);
        (&mut self.states[index], &mut self.mobs[index])
    }

    pub fn edit_all(&mut self) -> impl Iterator<Item = (&mut EntityState, &mut Mob)> {
        self.revision += 1;
        self.nearby.forget();
        self.states.iter_mut().zip(&mut self.mobs).filter(|(_, mob)| !mob.removed)
    }

    pub fn check_room(&self, count: usize) -> Result<(), HostError> {
        // Those removed since the last sweep still hold memory, so they have a bound too.
        if self.len().saturating_add(count) > MOST_ENTITIES || self.removed > MOST_ENTITIES {
            return Err(HostError::new(format!("that would pass the limit of {MOST_ENTITIES} entities in a world")));
        }
        Ok(())
    }

    /// `state.id` must be above every id here.
    pub fn add(&mut self, mut state: EntityState, content: &Content) {
        let traits = link(&mut state, content);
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
            self.nearby.forget();
        }
    }

    pub fn relink(&mut self, content: &Content) {
        for (state, mob) in self.edit_all() {
            mob.traits = link(state, content);
            mob.mind.take_back_head(state);
        }
    }

    /// The living entities within `radius` of this one, nearest first.
    pub fn near(&mut self, index: usize, radius: f32) -> Vec<u64> {
        let (states, mobs) = (&self.states, &self.mobs);
        let (centre, mut found) = (states[index].position, Vec::new());
        self.nearby.visit(states, centre, radius, |other| {
            let distance = states[other].position.distance(centre);
            if distance <= radius && other != index && is_alive(&states[other]) && !mobs[other].removed {
                found.push((distance, states[other].id));
            }
        });
        found.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        found.into_iter().map(|(_, id)| id).collect()
    }
}

/// Gives an entity what its type and the frames now say.
fn link(state: &mut EntityState, content: &Content) -> Traits {
    let (catalog, kind) = (content.stature(), content.entity_type(&state.kind));
    let tags = kind.map_or(&[][..], |kind| kind.tags());
    if let Some(kind) = kind {
        state.data.fill_from(kind.data());
    }
    if state.stature().is_some() || catalog.claim(&state.kind, tags).is_some() {
        let id = state.kind.clone();
        state.stature_mut().refresh(catalog, &id, tags);
    }
    Traits::of(content, &state.kind)
}
