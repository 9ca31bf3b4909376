//! A test's runtime and world.

use crate::world::{CHUNK, World};
use crate::{DrawList, Host, Runtime, View};
use glam::{Affine3A, IVec3};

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

    /// Saves the world in memory, and opens that in a new runtime, whose scripts have forgotten their variables.
    pub fn restart(&mut self) -> Result<(), String> {
        let mut runtime = self.runtime.fork_again();
        let mut world = World::from_json(&self.world.to_json(&self.runtime)?, &mut runtime)?;
        world.carry_on_from(&self.world);
        runtime.set_animation(&self.runtime.animation());
        let old = std::mem::replace(self, Self { runtime, world });
        // An error from before the restart must still fail the test.
        old.runtime.callback_diagnostics().iter().for_each(|problem| self.runtime.report(problem.clone()));
        Ok(())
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
