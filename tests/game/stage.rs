//! A runtime over a pack in memory, and a world to run it in.

use crate::support::{mob, png};
use mobsmith::glam::{IVec3, Vec3};
use mobsmith::pack::{MemoryFiles, PackSource};
use mobsmith::stature::Stature;
use mobsmith::world::World;
use mobsmith::{EntityState, Hit, Host, Runtime, Shot};

/// `demo:giant` is a humanoid in a box of 1 by 2, with 100 health.
pub const GIANT: (&str, &str) = (
    "scripts/giant.lua",
    r#"Entities.define("giant", { width = 1, height = 2, health = 100, tags = { "big" } })
       EntityRenderDispatcher.register("giant", HumanoidMobRenderer.new(require("std:humanoid").new(0), 0.5))"#,
);

pub struct Stage {
    pub files: MemoryFiles,
    pub runtime: Runtime,
    pub world: World,
}

pub fn meadow_pack() -> PackSource {
    PackSource::path(concat!(env!("CARGO_MANIFEST_DIR"), "/packs/meadow"))
}

impl Stage {
    /// A flat world with the pack `demo`, which has the textures `block/a` and `block/t`, and these files.
    pub fn new(files: &[(&str, &str)]) -> Self {
        Self::beside(None, files)
    }

    /// The same with the meadow's pack, and a player at the origin.
    pub fn with_player(files: &[(&str, &str)]) -> Self {
        let mut stage = Self::beside(Some(meadow_pack()), files);
        stage.world.add_player(Vec3::new(0.5, 0.0, 0.5));
        stage.world.player_mut().unwrap().look(0.0, -4.0);
        stage.tick(1);
        stage
    }

    /// The generated world.
    pub fn meadow(seed: u64, files: &[(&str, &str)]) -> Self {
        let stage = Self::beside(Some(meadow_pack()), files);
        Self { world: World::meadow(stage.runtime.content().clone(), seed), ..stage }
    }

    fn beside(other: Option<PackSource>, texts: &[(&str, &str)]) -> Self {
        let files = MemoryFiles::new();
        files.write("pack.json", r#"{"id": "demo", "version": "1.0.0"}"#);
        files.write("textures/block/a.png", png(16, 16, |_, _| [90, 90, 90, 255]));
        files.write("textures/block/t.png", png(16, 16, |_, _| [0, 200, 0, 255]));
        for (path, text) in texts {
            files.write(path, text);
        }
        let sources = other.into_iter().chain([PackSource::memory("demo", files.clone())]);
        let runtime = sources.fold(Runtime::builder(), |builder, source| builder.pack(source)).build().unwrap();
        Self { files, world: World::flat(runtime.content().clone()), runtime }
    }

    /// Each diagnostic as `severity file:line message (help)`.
    pub fn problems(&self) -> Vec<String> {
        let show = |problem: &mobsmith::Diagnostic| {
            let (file, line) = (problem.file().unwrap_or(""), problem.line().unwrap_or(0));
            let severity = if problem.is_error() { "error" } else { "warning" };
            format!("{severity} {file}:{line} {} ({})", problem.message(), problem.help().unwrap_or(""))
        };
        self.runtime.diagnostics().map(show).collect()
    }

    /// Requires a diagnostic that holds all of `words`.
    #[track_caller]
    pub fn reports(&self, words: &[&str]) {
        let problems = self.problems();
        assert!(problems.iter().any(|text| words.iter().all(|word| text.contains(word))), "{words:?}: {problems:#?}");
    }

    /// Changes or removes a file, and reloads.
    #[track_caller]
    pub fn edit(&mut self, path: &str, contents: Option<&[u8]>) {
        match contents {
            Some(contents) => self.files.write(path, contents),
            None => self.files.remove(path),
        };
        let reload = self.runtime.reload().expect("the edit changed nothing");
        assert!(reload.refused.is_empty(), "{:#?}", self.problems());
        self.world.settle(&mut self.runtime);
    }

    pub fn tick(&mut self, count: usize) {
        (0..count).for_each(|_| self.world.tick(&mut self.runtime));
    }

    #[track_caller]
    pub fn run(&mut self, command: &str) -> String {
        self.world.command(&mut self.runtime, command).unwrap()
    }

    #[track_caller]
    pub fn refuses(&mut self, command: &str, words: &str) {
        let error = self.world.command(&mut self.runtime, command).expect_err(command).to_string();
        assert!(error.contains(words), "`{command}` said: {error}");
    }

    #[track_caller]
    pub fn spawn(&mut self, name: &str, position: [f32; 3]) -> u64 {
        let spawned = self.world.spawn(&format!("demo:{name}").into(), position.into());
        spawned.unwrap_or_else(|error| panic!("{error}: {:#?}", self.problems()))
    }

    #[track_caller]
    pub fn fill(&mut self, min: [i32; 3], max: [i32; 3], block: &str) {
        for at in places(min.into(), max.into()) {
            self.world.set_block(at, Some(&block.into()), None).unwrap();
        }
    }

    #[track_caller]
    pub fn entity(&self, id: u64) -> &EntityState {
        self.world.entity(id).unwrap()
    }

    #[track_caller]
    pub fn stature(&self, id: u64) -> &Stature {
        self.entity(id).stature().unwrap()
    }

    /// A shot of 2 damage toward -Z.
    pub fn shoot(&mut self, x: f32, y: f32) -> Option<Hit> {
        self.world.shoot(&mut self.runtime, &Shot::new(Vec3::new(x, y, 9.0), Vec3::NEG_Z, 2.0))
    }
}

/// A script for a mob of one cube, half a block on each side, with these fields in its definition.
pub fn cube_mob(name: &str, fields: &str) -> String {
    format!("{}Entities.define('{name}', {{ {fields} }})\n", mob(name, "", ""))
}

pub fn places(min: IVec3, max: IVec3) -> impl Iterator<Item = IVec3> {
    let columns = (min.x..=max.x).flat_map(move |x| (min.z..=max.z).map(move |z| (x, z)));
    columns.flat_map(move |(x, z)| (min.y..=max.y).map(move |y| IVec3::new(x, y, z)))
}

#[track_caller]
pub fn assert_near(actual: impl Into<Vec3>, expected: [f32; 3]) {
    let actual = actual.into();
    assert!(actual.abs_diff_eq(expected.into(), 1e-3), "{actual} is not {expected:?}");
}
