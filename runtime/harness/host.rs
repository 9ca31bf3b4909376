//! The world as a test reaches it. A test runs outside the packs' VMs, so what it sets off runs at once.

use crate::block::Side;
use crate::world::{CHUNK, World};
use crate::{DrawList, EntityState, Hit, Host, HostError, Id, Runtime, Shot, View};
use glam::{Affine3A, IVec3, Vec3};

const TICK_SECONDS: f32 = 1.0 / 20.0;

pub(super) struct TestHost {
    pub runtime: Runtime,
    pub world: World,
}

impl TestHost {
    pub fn tick(&mut self) {
        self.world.tick(&mut self.runtime);
        self.runtime.advance(TICK_SECONDS, self.world.settled());
    }

    /// The runtime, once the entities that were spawned since the last tick have their animation state.
    pub fn caught_up(&mut self) -> &mut Runtime {
        self.runtime.advance(0.0, self.world.settled());
        &mut self.runtime
    }

    /// Every entity, and every block that the test has placed.
    pub fn scene(&mut self) -> DrawList {
        self.caught_up();
        let (Self { runtime, world }, mut list) = (self, DrawList::default());
        runtime.draw(world.settled(), &View::all(), &mut list);
        let mut chunks: Vec<_> = world.chunks().collect();
        chunks.sort_by_key(IVec3::to_array);
        let cells = |chunk: IVec3| {
            (0..CHUNK.pow(3)).map(move |at| chunk * CHUNK + IVec3::new(at, at / CHUNK, at / CHUNK.pow(2)) % CHUNK)
        };
        for at in chunks.into_iter().flat_map(cells) {
            if let Ok(Some((id, facing))) = world.block(at) {
                runtime.draw_block(&id, facing, Affine3A::from_translation(at.as_vec3()), &mut list);
            }
        }
        list
    }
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
