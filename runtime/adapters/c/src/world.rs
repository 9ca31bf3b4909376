//! The entities that the library holds for a game, and that game's callbacks, as a `Host`.

use crate::pointers::Callbacks;
use crate::status::c_text;
use crate::types::MobsmithEntity;
use mobsmith::glam::{IVec3, Vec3};
use mobsmith::navigation::{Voxel, Voxels};
use mobsmith::{Call, Content, EntityState, Hit, Host, HostError, HostValue, Id, Nearby, Value};
use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

pub struct World {
    pub content: Arc<Content>,
    pub states: Vec<EntityState>,
    /// Those of the states, for C to read.
    pub ids: Vec<u64>,
    by_id: HashMap<u64, usize>,
    players: BTreeSet<u64>,
    callbacks: Callbacks,
}

fn lacks(call: &str) -> HostError {
    HostError::new(format!("this host does not support `{call}`"))
}

impl World {
    pub fn new(content: Arc<Content>, callbacks: Callbacks) -> Self {
        Self {
            content,
            states: Vec::new(),
            ids: Vec::new(),
            by_id: HashMap::new(),
            players: BTreeSet::new(),
            callbacks,
        }
    }

    /// A game mostly lists its entities in the order that it spawned them, so `likely` is tried first.
    #[inline]
    pub fn index_of(&self, id: u64, likely: usize) -> Option<usize> {
        if self.ids.get(likely) == Some(&id) { Some(likely) } else { self.by_id.get(&id).copied() }
    }

    pub fn add(&mut self, state: EntityState) -> Result<(), HostError> {
        if !(1..=EntityState::MAX_ID).contains(&state.id) || self.by_id.contains_key(&state.id) {
            return Err(HostError::new(format!("the id {} is in use, or is not from 1 to below 2^53", state.id)));
        }
        self.by_id.insert(state.id, self.states.len());
        self.ids.push(state.id);
        self.states.push(state);
        Ok(())
    }

    pub fn forget(&mut self, id: u64) -> Option<()> {
        let index = self.by_id.remove(&id)?;
        self.states.swap_remove(index);
        self.ids.swap_remove(index);
        self.by_id.extend(self.ids.get(index).map(|moved| (*moved, index)));
        self.players.remove(&id);
        Some(())
    }

    #[inline]
    pub fn read(&self, index: usize) -> MobsmithEntity {
        let state = &self.states[index];
        let EntityState {
            id,
            yaw,
            head_yaw,
            head_pitch,
            limb_swing,
            limb_amount,
            attack_time,
            hurt_time,
            death_time,
            health,
            young,
            riding,
            on_ground,
            ..
        } = *state;
        let (position, velocity, age, is_player) =
            (state.position.into(), state.velocity.into(), state.exact_age(), self.players.contains(&id));
        MobsmithEntity {
            size: 0,
            id,
            age,
            position,
            velocity,
            yaw,
            head_yaw,
            head_pitch,
            limb_swing,
            limb_amount,
            attack_time,
            hurt_time,
            death_time,
            health,
            young,
            riding,
            on_ground,
            is_player,
        }
    }

    #[inline]
    pub fn write(&mut self, index: usize, given: &MobsmithEntity) {
        let state = &mut self.states[index];
        state.set_exact_age(given.age);
        (state.position, state.velocity) = (given.position.into(), given.velocity.into());
        (state.yaw, state.head_yaw, state.head_pitch) = (given.yaw, given.head_yaw, given.head_pitch);
        (state.limb_swing, state.limb_amount, state.attack_time) =
            (given.limb_swing, given.limb_amount, given.attack_time);
        (state.hurt_time, state.death_time, state.health) = (given.hurt_time, given.death_time, given.health);
        (state.young, state.riding, state.on_ground) = (given.young, given.riding, given.on_ground);
        _ = if given.is_player { self.players.insert(state.id) } else { self.players.remove(&state.id) };
    }
}

impl Voxels for World {
    fn voxel(&self, at: IVec3) -> Voxel {
        let host = &self.callbacks.0;
        host.solid
            .map(|solid| solid(host.user, at.x, at.y, at.z))
            .filter(|top| *top > 0.0)
            .map_or(Voxel::Open, |top| Voxel::Solid(top.min(1.0)))
    }
}

impl Host for World {
    fn entity(&self, id: u64) -> Option<&EntityState> {
        Some(&self.states[*self.by_id.get(&id)?])
    }

    fn entity_mut(&mut self, id: u64) -> Option<&mut EntityState> {
        Some(&mut self.states[*self.by_id.get(&id)?])
    }

    fn spawn(&mut self, kind: &Id, at: Vec3) -> Result<u64, HostError> {
        let mut state =
            self.content.spawn(0, kind).ok_or_else(|| HostError::new(format!("no pack has the type `{kind}`")))?;
        let host = &self.callbacks.0;
        let id = host.spawn.ok_or_else(|| lacks("world.spawn"))?(host.user, c_text(kind).as_ptr(), at.x, at.y, at.z);
        (state.id, state.position) = (id, at);
        if id == 0 {
            Err(HostError::new(format!("the game refused to spawn `{kind}`")))
        } else {
            self.add(state).map(|()| id)
        }
    }

    fn remove(&mut self, id: u64) -> Result<(), HostError> {
        let may = self.callbacks.0.remove.ok_or_else(|| lacks("entity:remove"))?(self.callbacks.0.user, id);
        may.then(|| self.forget(id)).map(drop).ok_or_else(|| HostError::new("the game refused to remove this entity"))
    }

    fn wander(&mut self, id: u64) -> Result<(), HostError> {
        self.callbacks.0.wander.map(|wander| wander(self.callbacks.0.user, id)).ok_or_else(|| lacks("entity:wander"))
    }

    fn move_to(&mut self, id: u64, to: Vec3) -> Result<(), HostError> {
        self.callbacks
            .0
            .move_to
            .map(|move_to| move_to(self.callbacks.0.user, id, to.x, to.y, to.z))
            .ok_or_else(|| lacks("entity:moveTo"))
    }

    fn damage(&mut self, hit: Hit) -> Result<(), HostError> {
        let host = &self.callbacks.0;
        host.damage
            .map(|damage| damage(host.user, hit.entity, hit.damage, hit.attacker.unwrap_or(0)))
            .ok_or_else(|| lacks("entity:damage"))
    }

    fn search(&mut self, wanted: &Nearby) -> Result<Vec<u64>, HostError> {
        Ok(wanted.among(&self.states))
    }

    fn players(&self) -> Result<Vec<u64>, HostError> {
        Ok(self.players.iter().copied().collect())
    }

    fn voxels(&self) -> Option<&dyn Voxels> {
        self.callbacks.0.solid.map(|_| self as &dyn Voxels)
    }

    fn call(&mut self, call: &Call) -> Result<HostValue, HostError> {
        let plain =
            |value: &HostValue| value.as_plain().cloned().or(value.as_entity().map(|id| Value::Number(id as f64)));
        let (action, arguments) =
            (format!("{}.{}", call.module, call.name), Vec::from_iter(call.arguments.iter().map(plain)));
        let texts = [&*action, call.pack, &serde_json::to_string(&arguments).unwrap_or_default()].map(c_text);
        let answer = self.callbacks.call(texts.each_ref().map(|text| &**text));
        let answer = answer.ok_or_else(|| HostError::new(format!("the game refused `{action}`")))?;
        let value = serde_json::from_str::<Value>(&answer)
            .map_err(|error| HostError::new(format!("the game's answer to `{action}` is not JSON: {error}")));
        value.map(HostValue::Plain)
    }

    fn has_command(&self, _: &str) -> bool {
        false
    }
}
