//! The world as a test reaches it. A test runs outside the packs' VMs, so what it sets off runs at once.

use crate::block::Side;
use crate::world::World;
use crate::{EntityState, Hit, Host, HostError, Id, Runtime, Shot};
use glam::{IVec3, Vec3};

pub(super) struct TestHost {
    pub runtime: Runtime,
    pub world: World,
}

impl Host for TestHost {
    fn entity(&self, id: u64) -> Option<&EntityState> {
        self.world.entity(id)
    }

    fn entity_mut(&mut self, id: u64) -> Option<&mut EntityState> {
        self.world.entity_mut(id)
    }

    fn spawn(&mut self, kind: &Id, position: Vec3) -> Result<u64, HostError> {
        Host::spawn(&mut self.world, kind, position)
    }

    fn remove(&mut self, id: u64) -> Result<(), HostError> {
        Host::remove(&mut self.world, id).map(|()| self.world.settle(&mut self.runtime))
    }

    fn wander(&mut self, id: u64) -> Result<(), HostError> {
        self.world.wander(id)
    }

    fn move_to(&mut self, id: u64, target: Vec3) -> Result<(), HostError> {
        self.world.move_to(id, target)
    }

    fn damage(&mut self, hit: Hit) -> Result<(), HostError> {
        Host::damage(&mut self.world, hit).map(|()| self.world.settle(&mut self.runtime))
    }

    fn near(&mut self, id: u64, radius: f32) -> Result<Vec<u64>, HostError> {
        self.world.near(id, radius)
    }

    fn shoot(&mut self, shot: &Shot) -> Result<Option<Hit>, HostError> {
        Ok(World::shoot(&mut self.world, &mut self.runtime, shot))
    }

    fn block(&self, at: IVec3) -> Result<Option<(Id, Side)>, HostError> {
        self.world.block(at)
    }

    fn set_block(&mut self, at: IVec3, block: Option<&Id>, facing: Option<Side>) -> Result<(), HostError> {
        self.world.set_block(at, block, facing)
    }

    fn command(&mut self, text: &str) -> Result<String, HostError> {
        World::command(&mut self.world, &mut self.runtime, text)
    }
}
