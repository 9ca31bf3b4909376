//! Bevy's world, as scripts reach it.

use crate::components::Mob;
use crate::convert::to_bevy;
use crate::population::{Body, Population};
use bevy::prelude::*;
use mobsmith::navigation::{Voxel, Voxels};
use mobsmith::{Call, Content, EntityState, Hit, Host, HostError, HostValue, Id, Nearby, glam};
use std::hash::BuildHasher;

/// Blocks that a stroll goes at most, and ticks that it may take with the rest after it.
const STROLL: (f32, f64) = (4.0, 140.0);

pub type Action = Box<dyn FnMut(&Call, &mut Commands) -> Result<HostValue, HostError> + Send + Sync>;

/// What a game has given scripts to reach.
pub struct Surroundings {
    pub terrain: Box<dyn Voxels + Send + Sync>,
    pub on_call: Option<Action>,
    /// Those that scripts have dealt, which land once they have returned.
    pub hits: Vec<Hit>,
}

struct FlatGround;

impl Voxels for FlatGround {
    fn voxel(&self, at: glam::IVec3) -> Voxel {
        if at.y < 0 { Voxel::FULL } else { Voxel::Open }
    }
}

impl Default for Surroundings {
    fn default() -> Self {
        Self { terrain: Box::new(FlatGround), on_call: None, hits: Vec::new() }
    }
}

pub struct BevyHost<'a, 'w, 's> {
    pub population: &'a mut Population,
    pub surroundings: &'a mut Surroundings,
    pub content: &'a Content,
    pub commands: &'a mut Commands<'w, 's>,
}

impl BevyHost<'_, '_, '_> {
    fn find(&mut self, id: u64) -> Result<(&EntityState, &mut Body), HostError> {
        let index = self.population.index_of_id(id).ok_or_else(|| HostError::new("this entity is gone"))?;
        Ok((&self.population.states[index], &mut self.population.bodies[index]))
    }
}

impl Host for BevyHost<'_, '_, '_> {
    fn entity(&self, id: u64) -> Option<&EntityState> {
        Some(&self.population.states[self.population.index_of_id(id)?])
    }

    fn entity_mut(&mut self, id: u64) -> Option<&mut EntityState> {
        self.population.index_of_id(id).map(|index| &mut self.population.states[index])
    }

    fn spawn(&mut self, kind: &Id, position: glam::Vec3) -> Result<u64, HostError> {
        let mut state =
            self.content.spawn(0, kind).ok_or_else(|| HostError::new(format!("no pack has the type `{kind}`")))?;
        state.position = position;
        let index = self.population.add(self.commands.spawn(Mob(kind.clone())).id(), state);
        self.population.bodies[index].awaits_transform = true;
        Ok(self.population.states[index].id)
    }

    fn remove(&mut self, id: u64) -> Result<(), HostError> {
        let &mut Body { entity, is_player, .. } = self.find(id)?.1;
        if is_player {
            return Err(HostError::new("a player cannot be removed"));
        }
        self.commands.entity(entity).try_despawn();
        self.population.index_of_id(id).into_iter().for_each(|index| self.population.remove(index));
        Ok(())
    }

    fn wander(&mut self, id: u64) -> Result<(), HostError> {
        let (state, body) = self.find(id)?;
        if body.age >= body.rests_until {
            let roll = bevy::platform::hash::FixedHasher
                .hash_one((id, body.age as u64))
                .to_le_bytes()
                .map(|byte| f32::from(byte) / 255.0);
            let way = Vec2::from_angle(roll[0] * std::f32::consts::TAU) * STROLL.0 * (0.5 + roll[1] / 2.0);
            body.destination = Some(to_bevy(state.position) + Vec3::new(way.x, 0.0, way.y));
            body.rests_until = body.age + STROLL.1 * f64::from(0.4 + 0.6 * roll[2]);
        }
        Ok(())
    }

    fn move_to(&mut self, id: u64, target: glam::Vec3) -> Result<(), HostError> {
        self.find(id).map(|(_, body)| body.destination = Some(to_bevy(target)))
    }

    fn damage(&mut self, hit: Hit) -> Result<(), HostError> {
        self.surroundings.hits.push(hit);
        Ok(())
    }

    fn search(&mut self, wanted: &Nearby) -> Result<Vec<u64>, HostError> {
        Ok(wanted.among(&self.population.states))
    }

    fn players(&self) -> Result<Vec<u64>, HostError> {
        let all = self.population.bodies.iter().zip(&self.population.states);
        Ok(all.filter(|(body, _)| body.is_player).map(|(_, state)| state.id).collect())
    }

    fn voxels(&self) -> Option<&dyn Voxels> {
        Some(&*self.surroundings.terrain)
    }

    fn call(&mut self, call: &Call) -> Result<HostValue, HostError> {
        let unanswered = || HostError::new(format!("this game does not answer `{}.{}`", call.module, call.name));
        self.surroundings.on_call.as_mut().ok_or_else(unanswered)?(call, self.commands)
    }

    fn has_command(&self, _: &str) -> bool {
        false
    }
}
