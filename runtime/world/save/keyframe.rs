//! A world at one moment, in memory, to go back to.

use super::format::SavedWorld;
use crate::Runtime;
use crate::world::World;

/// All that a save holds. It shares blocks and data with the world, for as long as those stay the same.
#[derive(Clone)]
pub struct Keyframe {
    saved: SavedWorld,
    bytes: usize,
}

impl Keyframe {
    /// The world's ticks when it was taken.
    pub fn ticks(&self) -> u64 {
        self.saved.ticks
    }

    /// A generous estimate of the memory that it keeps.
    pub fn bytes(&self) -> usize {
        self.bytes
    }
}

impl World {
    /// The world as it is now, with what this runtime's scripts have under way.
    pub fn keyframe(&self, runtime: &Runtime) -> Keyframe {
        /// For an entity's fields, its steering and its animation state.
        const ENTITY_BYTES: usize = 1024;
        let saved = SavedWorld::of(self, runtime);
        let entities: usize = self.entities().map(|state| ENTITY_BYTES + state.charged()).sum();
        Keyframe { bytes: entities + saved.unshared_bytes(), saved }
    }

    /// Becomes the world of a keyframe. The packs may have been reloaded since.
    pub fn go_back(&mut self, keyframe: &Keyframe, runtime: &mut Runtime) -> Result<(), String> {
        let mut old = std::mem::replace(self, keyframe.saved.clone().restore(runtime)?);
        self.terrain.take_meshes_from(&mut old.terrain);
        self.clock.paused = old.clock.paused;
        Ok(())
    }
}
