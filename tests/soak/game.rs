//! The packs' files, and a game that runs a copy of them.

use fastrand::Rng;
use mobsmith::pack::{MemoryFiles, PackSource};
use mobsmith::world::{Action, SaveFile, World};
use mobsmith::{Diagnostic, DrawList, EntityState, Event, Runtime, Value, View};
use std::collections::BTreeMap;
use std::path::Path;

/// The ground, the adventure, and the pack that extends it.
const PACKS: [&str; 3] = ["meadow", "barrow", "barrow_frost"];
/// What an author might tune while playing: a file, and the text before a number in it.
const TUNINGS: [(&str, &str); 5] = [
    ("barrow/scripts/king.lua", "SLAM_DAMAGE = "),
    ("barrow/scripts/king.lua", "SLAM_RADIUS = "),
    ("barrow/scripts/king.lua", "king.stateTicks < "),
    ("barrow/scripts/brambuck.lua", "MEALS_TO_TAME = "),
    ("barrow/scripts/brambuck.lua", "distance = "),
];

/// The files as they were last saved without a mistake, by their paths in `packs/`.
pub struct Sources(pub BTreeMap<String, Vec<u8>>);

impl Sources {
    pub fn bundled() -> Self {
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("packs");
        let entries = PACKS.iter().flat_map(|pack| walkdir::WalkDir::new(root.join(pack))).map(Result::unwrap);
        let files = entries.filter(|entry| entry.file_type().is_file()).map(|entry| {
            let path = entry.path().strip_prefix(&root).unwrap().to_str().unwrap().replace('\\', "/");
            (path, std::fs::read(entry.path()).unwrap())
        });
        Self(files.filter(|(path, _)| !path.contains("/tests/")).collect())
    }

    fn any(&self, random: &mut Rng, ends: &[&str]) -> String {
        random
            .choice(Vec::from_iter(self.0.keys().filter(|path| ends.iter().any(|end| path.ends_with(end)))))
            .unwrap()
            .clone()
    }

    /// Changes a number that matters, or a comment in any script.
    pub fn edit(&mut self, random: &mut Rng) -> (String, Vec<u8>) {
        let (path, before) = match TUNINGS.get(random.usize(..2 * TUNINGS.len())) {
            Some(&(path, before)) => (path.into(), before),
            None => (self.any(random, &[".lua"]), "-- edit "),
        };
        let mut text = String::from_utf8(self.0[&path].clone()).unwrap();
        if before.starts_with("--") && !text.contains(before) {
            text += "-- edit 0\n";
        }
        let at = text.find(before).expect(before) + before.len();
        text.replace_range(at..=at, &random.u8(1..10).to_string());
        self.0.insert(path.clone(), text.clone().into());
        (path, text.into())
    }

    /// A file with a mistake that loading finds.
    pub fn breakage(&self, random: &mut Rng) -> (String, Vec<u8>) {
        let path = self.any(random, &[".lua", ".json"]);
        let good = &self.0[&path];
        let bytes = match random.u8(..3) {
            _ if path.ends_with(".json") => good[..random.usize(1..good.trim_ascii_end().len())].into(),
            0 => [&good[..random.usize(..good.len())], b"\n)("].concat(),
            1 => [b"local missing = nil; missing.field = 1\n", &good[..]].concat(),
            _ => [b"require('absent')\n", &good[..]].concat(),
        };
        (path, bytes)
    }
}

pub struct Game {
    pub world: World,
    runtime: Runtime,
    packs: BTreeMap<&'static str, MemoryFiles>,
    reloads: u32,
    list: DrawList,
    folder: tempfile::TempDir,
}

fn start<'a>(packs: impl Iterator<Item = (&'a &'static str, &'a MemoryFiles)>, threads: usize) -> Runtime {
    let sources = packs.map(|(name, files)| PackSource::memory(*name, files.clone()));
    sources.fold(Runtime::builder(), |builder, source| builder.pack(source)).threads(threads).build().unwrap()
}

impl Game {
    pub fn new(sources: &Sources, seed: u64) -> Self {
        let packs = BTreeMap::from(PACKS.map(|name| (name, MemoryFiles::new())));
        for (path, bytes) in &sources.0 {
            let (pack, path) = path.split_once('/').unwrap();
            packs[pack].write(path, bytes);
        }
        let mut runtime = start(packs.iter(), 1);
        let mut world = World::meadow(runtime.content().clone(), seed);
        world.settle(&mut runtime);
        let played = Value::Map([("packs".into(), Value::List(PACKS.map(Value::from).into()))].into());
        runtime.emit(&mut world, &mut Event::new("host:newWorld").with_data(played));
        Self { world, runtime, packs, reloads: 0, list: DrawList::default(), folder: tempfile::tempdir().unwrap() }
    }

    fn under_way(&self) -> (Vec<EntityState>, String) {
        (
            self.world.entities().cloned().collect(),
            serde_json::to_string(&self.runtime.save(self.world.entities())).unwrap(),
        )
    }

    /// A reload takes back the heads that scripts have turned, so both games must reload at the same moments.
    pub fn reload_in_vain(&mut self) {
        self.reloads += 1;
        self.save("meadow/lib/unused.lua", format!("return {}", self.reloads).as_bytes());
    }

    fn reload_with(&mut self, path: &str, bytes: &[u8]) -> Option<&Diagnostic> {
        let (pack, path) = path.split_once('/').unwrap();
        self.packs[pack].write(path, bytes);
        let before = self.under_way();
        self.runtime.reload();
        self.world.settle(&mut self.runtime);
        assert_eq!(self.under_way(), before, "after a reload of {path}");
        self.runtime.diagnostics().find(|diagnostic| diagnostic.is_error())
    }

    pub fn save(&mut self, path: &str, bytes: &[u8]) {
        assert_eq!(self.reload_with(path, bytes), None, "{path}");
    }

    pub fn save_broken(&mut self, path: &str, bytes: &[u8]) {
        assert!(self.reload_with(path, bytes).is_some(), "no error in {path}:\n{}", String::from_utf8_lossy(bytes));
    }

    /// Through a real file. With `a_pack_is_away`, the world is opened and saved without the adventure in between.
    pub fn restart(&mut self, a_pack_is_away: bool, threads: usize) {
        let mut file = SaveFile::new(self.folder.path().join("world"));
        file.save(&self.world, &self.runtime).unwrap();
        if a_pack_is_away {
            let mut bare = start(self.packs.iter().filter(|(name, _)| **name == PACKS[0]), 1);
            let world = file.load(&mut bare).unwrap().unwrap();
            file.save(&world, &bare).unwrap();
        }
        self.runtime = start(self.packs.iter(), threads);
        let mut world = file.load(&mut self.runtime).unwrap().unwrap();
        world.carry_on_from(&self.world);
        self.world = world;
    }

    /// Acts, ticks and draws a frame. No script may fail in any of it.
    pub fn play(&mut self, actions: &[Action], ticks: u32) {
        let Self { world, runtime, list, .. } = self;
        let errors = |runtime: &Runtime| runtime.diagnostics().filter(|diagnostic| diagnostic.is_error()).count();
        let before = errors(runtime);
        // An action may be refused, as when there is nothing to kill.
        actions.iter().for_each(|action| drop(world.act(runtime, action)));
        (0..ticks).for_each(|_| world.tick(runtime));
        runtime.advance(ticks as f32 / 20.0, world.settled());
        runtime.draw(world.settled(), &View::all(), list);
        drop((runtime.take_effects(), world.take_dirty_chunks()));
        assert_eq!(errors(runtime), before, "{:#?}", runtime.diagnostics().last());
    }

    /// Each entity's type and state.
    pub fn states(&self) -> impl Iterator<Item = String> {
        self.world
            .entities()
            .map(|entity| format!("{} {}", entity.kind.path(), entity.state().map_or("", |state| state)).trim().into())
    }

    pub fn to_json(&self) -> Vec<u8> {
        self.world.to_json(&self.runtime).unwrap()
    }
}
