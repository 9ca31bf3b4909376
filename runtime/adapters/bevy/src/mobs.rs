//! The plugin's resource.

use crate::host::{BevyHost, Surroundings};
use crate::population::Population;
use bevy::prelude::*;
use mobsmith::navigation::Voxels;
use mobsmith::{Call, EntityState, Host, HostError, HostValue, ParticleSystem, Runtime};

/// The runtime, and the state of every mob.
#[derive(Resource)]
pub struct Mobs {
    pub(crate) runtime: Runtime,
    pub(crate) population: Population,
    pub(crate) surroundings: Surroundings,
    pub(crate) particles: ParticleSystem,
    /// The share of the next tick that has passed.
    pub(crate) partial: f32,
    /// The ticks in this frame, which may be a fraction of one.
    pub(crate) frame_ticks: f32,
}

impl Mobs {
    pub(crate) fn new(runtime: Runtime) -> Self {
        let (population, surroundings, particles) = Default::default();
        Self { runtime, population, surroundings, particles, partial: 0.0, frame_ticks: 0.0 }
    }

    /// For its content, diagnostics, settings and HUD.
    pub fn runtime(&self) -> &Runtime {
        &self.runtime
    }

    /// The same, to pose a mob or change a setting. The plugin ticks, advances and draws.
    pub fn runtime_mut(&mut self) -> &mut Runtime {
        &mut self.runtime
    }

    /// A mob's or a player's health, data and the rest.
    pub fn state(&self, entity: Entity) -> Option<&EntityState> {
        Some(&self.population.states[self.population.index_of(entity)?])
    }

    /// The same, to change. Its place, yaw and velocity come from its `Transform`, and its id must stay as it is.
    pub fn state_mut(&mut self, entity: Entity) -> Option<&mut EntityState> {
        self.population.index_of(entity).map(|index| &mut self.population.states[index])
    }

    /// The entity that scripts know by this id.
    pub fn entity(&self, id: u64) -> Option<Entity> {
        self.population.entity_of(id)
    }

    /// Where its script is sending it, for a game that gives it [`OwnMovement`](crate::OwnMovement).
    pub fn destination(&self, entity: Entity) -> Option<Vec3> {
        self.population.bodies[self.population.index_of(entity)?].destination
    }

    /// Gives paths, sight and projectiles the game's blocks, in place of flat ground at y = 0.
    pub fn set_terrain(&mut self, terrain: impl Voxels + Send + Sync + 'static) {
        self.surroundings.terrain = Box::new(terrain);
    }

    /// Answers the functions that [`HostModule::action`](mobsmith::HostModule::action) declares.
    pub fn on_call(
        &mut self,
        answer: impl FnMut(&Call, &mut Commands) -> Result<HostValue, HostError> + Send + Sync + 'static,
    ) {
        self.surroundings.on_call = Some(Box::new(answer));
    }

    pub(crate) fn with_host<R>(
        &mut self,
        commands: &mut Commands,
        work: impl FnOnce(&mut Runtime, &mut dyn Host) -> R,
    ) -> R {
        let (content, Self { runtime, population, surroundings, .. }) = (self.runtime.content().clone(), self);
        work(runtime, &mut BevyHost { population, surroundings, content: &content, commands })
    }
}
