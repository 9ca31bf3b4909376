//! An app with a pack on disk, whose clock moves a third of a tick in each frame.

use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_mobsmith::mobsmith::{HostModule, Runtime, Watch};
use bevy_mobsmith::{Mobs, MobsmithPlugin};
use std::time::{Duration, Instant};

/// A cube of half a block, whose `setupAnim` is `anim`, followed by `more`.
pub fn mob(anim: &str, more: &str) -> String {
    format!(
        "local Mob = Model:extend('Mob')
         function Mob:init() self.body = ModelPart.new(self, 0, 0):addBox(-4, -8, -4, 8, 8, 8):setPos(0, 24, 0):addLocator('nose', 0, -8, -4) end
         function Mob:setupAnim(time, r, bob, yRot, xRot, entity) {anim} end
         local model = Mob.new()
         local renderer = MobRenderer.new(model, 0.4)
         local function paint(name, colour) return Textures.paint(name, model, function(p) p:fill(colour, {{ grain = 0 }}) end) end
         {more}
         EntityRenderDispatcher.register('a', renderer)"
    )
}

pub struct Game {
    pub app: App,
    folder: tempfile::TempDir,
}

impl Game {
    pub fn new(mut app: App, script: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        std::fs::create_dir_all(folder.path().join("demo/scripts")).unwrap();
        std::fs::write(folder.path().join("demo/scripts/a.lua"), script).unwrap();
        let packs = Runtime::builder().pack(folder.path().join("demo")).watch(Watch::Events);
        app.add_plugins(MobsmithPlugin::from(packs.module(HostModule::new("game").action("shout"))));
        app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f64(1.0 / 60.0)));
        app.finish();
        app.cleanup();
        Self { app, folder }
    }

    pub fn mobs(&self) -> &Mobs {
        self.app.world().resource()
    }

    #[track_caller]
    pub fn run(&mut self, frames: usize) {
        (0..frames).for_each(|_| self.app.update());
        let errors: Vec<_> =
            self.mobs().runtime().diagnostics().filter(|problem| problem.is_error()).map(ToString::to_string).collect();
        assert!(errors.is_empty(), "{}", errors.join("\n"));
    }

    /// The deadline only turns a hang into a failure.
    #[track_caller]
    pub fn run_until(&mut self, what: &str, mut condition: impl FnMut(&mut Self) -> bool) {
        let start = Instant::now();
        while !condition(self) {
            assert!(start.elapsed() < Duration::from_secs(120), "gave up waiting for {what}");
            self.run(1);
        }
    }

    pub fn save(&self, script: &str) {
        std::fs::write(self.folder.path().join("demo/scripts/a.lua"), script).unwrap();
    }
}
