//! A test's runtime and world.

use super::own_world::{self, TestWorld};
use crate::host::TICK_SECONDS;
use crate::pack::{Pack, WORLDS};
use crate::world::{LuaCommand, SaveFile, World};
use crate::{Effect, Hit, Host, HostError, Runtime, Shot};

pub(crate) struct TestHost {
    pub runtime: Runtime,
    pub world: Stage,
    /// The runtime keeps them for a tick, and a test may ask after many.
    effects: Vec<Effect>,
}

/// The world that a test acts on.
pub(crate) enum Stage {
    #[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only the command line runs tests in it"))]
    Bundled(Box<World>),
    Own(Box<dyn TestWorld>),
}

impl Stage {
    pub fn host(&mut self) -> &mut dyn Host {
        match self {
            Self::Bundled(world) => &mut **world,
            Self::Own(world) => &mut **world,
        }
    }

    /// For a call that only the bundled world can serve.
    pub fn bundled(&mut self, call: &str) -> Result<&mut World, String> {
        match self {
            Self::Bundled(world) => Ok(world),
            Self::Own(_) => Err(format!("`{call}` needs mobsmith's own world, and this test is running in a host's")),
        }
    }
}

impl TestHost {
    pub fn new(runtime: Runtime, world: Stage) -> Self {
        Self { runtime, world, effects: Vec::new() }
    }

    pub fn tick(&mut self) {
        self.tick_world();
        self.advance(TICK_SECONDS);
    }

    pub fn tick_world(&mut self) {
        self.effects.extend(self.runtime.take_effects());
        match &mut self.world {
            Stage::Bundled(world) => world.tick(&mut self.runtime),
            Stage::Own(world) => world.tick(&mut self.runtime),
        }
    }

    fn advance(&mut self, seconds: f32) {
        match &mut self.world {
            Stage::Bundled(world) => self.runtime.advance(seconds, world.settled()),
            Stage::Own(world) => self.runtime.advance(seconds, &world.entities()),
        }
    }

    pub fn settle(&mut self) {
        match &mut self.world {
            Stage::Bundled(world) => world.settle(&mut self.runtime),
            Stage::Own(world) => {
                world.settle(&mut self.runtime);
                _ = (0..Runtime::ROUNDS).all(|_| self.runtime.deliver(&mut **world));
            }
        }
    }

    pub fn shoot(&mut self, shot: &Shot) -> Result<Option<Hit>, HostError> {
        match &mut self.world {
            Stage::Bundled(world) => Ok(world.shoot(&mut self.runtime, shot)),
            Stage::Own(world) => world.shoot(shot),
        }
    }

    /// Gives the reply, and the ticks that a `step` leaves to the caller. `own` is the test's pack.
    pub fn command(&mut self, text: &str, own: &str) -> (Result<String, HostError>, u32) {
        let world = match &mut self.world {
            Stage::Bundled(world) => world,
            Stage::Own(world) => return (own_world::command(&mut **world, &mut self.runtime, text), 0),
        };
        let reply = match world.lua_command(text, None) {
            // A test is a pack's code too, and must not act as another pack.
            Some(lua) if lua.names_pack && lua.pack != own => {
                Err(HostError::new(format!("a test can only run Lua in its own pack, `{own}`")))
            }
            Some(lua) => world.run_lua(&mut self.runtime, &LuaCommand { pack: own.into(), ..lua }),
            None => world.command_without_steps(&mut self.runtime, text),
        };
        (reply, world.take_steps())
    }

    pub fn take_effects(&mut self) -> Vec<Effect> {
        self.effects.extend(self.runtime.take_effects());
        std::mem::take(&mut self.effects)
    }

    /// Saves the world in memory, and opens that in a new runtime, whose scripts have forgotten their variables.
    pub fn restart(&mut self) -> Result<(), String> {
        let (old, mut runtime) = (self.world.bundled("world.restart")?, self.runtime.fork_again());
        let mut world = World::from_json(&old.to_json(&self.runtime)?, &mut runtime)?;
        world.carry_on_from(old);
        *old = world;
        runtime.set_animation(&self.runtime.animation());
        self.effects.extend(self.runtime.take_effects());
        let old = std::mem::replace(&mut self.runtime, runtime);
        // An error from before the restart must still fail the test.
        old.callback_diagnostics().iter().for_each(|problem| self.runtime.report(problem.clone()));
        Ok(())
    }

    /// Takes the world from a save in `pack`, with the bundled packs that the window has. Gives its player.
    pub fn load(&mut self, pack: &Pack, name: &str) -> Result<Option<u64>, String> {
        let (world, file) = (self.world.bundled("world.load")?, format!("{WORLDS}{name}.world"));
        super::files::check_name(name, "a save", WORLDS)?;
        let root = pack.root.as_ref().ok_or("`world.load` needs the pack as a folder; unzip it")?;
        let path = super::files::inside(root, &file)?;
        self.runtime.add_bundled_packs();
        let loaded = SaveFile::new(path).load(&mut self.runtime).map_err(|error| error.to_string())?;
        *world = loaded.ok_or_else(|| format!("this pack has no {file}"))?;
        Ok(world.player().map(|player| player.id()))
    }

    /// The runtime, once the entities that were spawned since the last tick have their animation state.
    pub fn caught_up(&mut self) -> &mut Runtime {
        self.advance(0.0);
        &mut self.runtime
    }
}
