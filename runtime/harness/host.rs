//! A test's runtime and world.

use crate::host::TICK_SECONDS;
use crate::pack::{Pack, WORLDS};
use crate::world::{CHUNK, SaveFile, World};
use crate::{DrawList, Effect, Host, Runtime, View};
use glam::{Affine3A, IVec3};

pub(crate) struct TestHost {
    pub runtime: Runtime,
    pub world: World,
    /// The runtime keeps them for a tick, and a test may ask after many.
    effects: Vec<Effect>,
}

impl TestHost {
    pub fn new(runtime: Runtime) -> Self {
        Self { world: World::flat(runtime.content().clone()), runtime, effects: Vec::new() }
    }

    pub fn tick(&mut self) {
        self.tick_world();
        self.runtime.advance(TICK_SECONDS, self.world.settled());
    }

    pub fn tick_world(&mut self) {
        self.effects.extend(self.runtime.take_effects());
        self.world.tick(&mut self.runtime);
    }

    pub fn take_effects(&mut self) -> Vec<Effect> {
        self.effects.extend(self.runtime.take_effects());
        std::mem::take(&mut self.effects)
    }

    /// Saves the world in memory, and opens that in a new runtime, whose scripts have forgotten their variables.
    pub fn restart(&mut self) -> Result<(), String> {
        let mut runtime = self.runtime.fork_again();
        let mut world = World::from_json(&self.world.to_json(&self.runtime)?, &mut runtime)?;
        world.carry_on_from(&self.world);
        runtime.set_animation(&self.runtime.animation());
        let effects = self.take_effects();
        let old = std::mem::replace(self, Self { runtime, world, effects });
        // An error from before the restart must still fail the test.
        old.runtime.callback_diagnostics().iter().for_each(|problem| self.runtime.report(problem.clone()));
        Ok(())
    }

    /// Takes the world from a save in `pack`, with the bundled packs that the window has. Gives its player.
    pub fn load(&mut self, pack: &Pack, name: &str) -> Result<Option<u64>, String> {
        let file = format!("{WORLDS}{name}.world");
        super::snapshots::check_name(name).map_err(|_| format!("`{name}` cannot name a save in {WORLDS}"))?;
        let root = pack.root.as_ref().ok_or("`world.load` needs the pack as a folder; unzip it")?;
        let path = super::snapshots::inside(root, &file)?;
        self.runtime.add_bundled_packs();
        let world = SaveFile::new(path).load(&mut self.runtime).map_err(|error| error.to_string())?;
        self.world = world.ok_or_else(|| format!("this pack has no {file}"))?;
        Ok(self.world.player().map(|player| player.id()))
    }

    /// The runtime, once the entities that were spawned since the last tick have their animation state.
    pub fn caught_up(&mut self) -> &mut Runtime {
        self.runtime.advance(0.0, self.world.settled());
        &mut self.runtime
    }

    /// Every entity, and every block that the test has placed.
    pub fn scene(&mut self) -> DrawList {
        self.caught_up();
        let (Self { runtime, world, .. }, mut list) = (self, DrawList::default());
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
