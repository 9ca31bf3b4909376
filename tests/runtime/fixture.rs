//! Packs in memory, and ways to look at what a runtime makes of them.

use mobsmith::pack::{MemoryFiles, PackSource};
use mobsmith::{Diagnostic, DrawList, EntityState, Host, Limits, Runtime, RuntimeBuilder, View};

/// The pack `id`, version 1.0.0. `manifest` is more members for its pack.json.
pub fn files_of(id: &str, manifest: &str, files: &[(&str, &str)]) -> MemoryFiles {
    let pack = MemoryFiles::new();
    pack.write("pack.json", format!(r#"{{"id": "{id}", "version": "1.0.0", {manifest}}}"#));
    for (path, text) in files {
        pack.write(path, text);
    }
    pack
}

pub fn demo(files: &[(&str, &str)]) -> MemoryFiles {
    files_of("demo", "", files)
}

pub fn builder(packs: &[&MemoryFiles]) -> RuntimeBuilder {
    let add = |builder: RuntimeBuilder, (index, pack): (usize, &&MemoryFiles)| {
        builder.pack(PackSource::memory(format!("pack{index}"), (*pack).clone()))
    };
    packs.iter().enumerate().fold(Runtime::builder(), add)
}

pub fn load(packs: &[&MemoryFiles]) -> Runtime {
    builder(packs).build().unwrap()
}

/// A runtime of one script, which must load without an error.
#[track_caller]
pub fn script(text: &str) -> Runtime {
    let runtime = load(&[&demo(&[("scripts/a.lua", text)])]);
    assert_no_errors(&runtime);
    runtime
}

pub fn errors(runtime: &Runtime) -> Vec<&Diagnostic> {
    runtime.diagnostics().filter(|diagnostic| diagnostic.is_error()).collect()
}

#[track_caller]
pub fn assert_no_errors(runtime: &Runtime) {
    assert!(errors(runtime).is_empty(), "{}", report(runtime));
}

pub fn report(runtime: &Runtime) -> String {
    runtime.diagnostics().map(|diagnostic| format!("{diagnostic}\n")).collect()
}

pub fn entities(runtime: &Runtime) -> Vec<String> {
    runtime.content().entity_ids().map(ToString::to_string).collect()
}

#[track_caller]
pub fn spawn(runtime: &Runtime, id: u64, kind: &str) -> EntityState {
    runtime.content().spawn(id, kind).unwrap_or_else(|| panic!("no {kind}\n{}", report(runtime)))
}

pub fn draw(runtime: &mut Runtime, crowd: &[EntityState]) -> DrawList {
    let mut list = DrawList::default();
    runtime.draw(crowd, &View::all(), &mut list);
    list
}

/// One drawn layer of one entity: its number, texture, tint and matrices.
pub type Drawn = (u32, String, [u8; 4], Vec<mobsmith::PartMatrix>);

/// By index in the crowd: all that draws each entity.
pub fn by_entity(list: &DrawList, count: usize) -> Vec<Vec<Drawn>> {
    let mut drawn = vec![Vec::new(); count];
    for batch in list.batches() {
        for (instance, matrices) in batch.instances().iter().zip(batch.matrices().chunks(batch.mesh().part_count())) {
            let texture = list.textures().get(instance.texture).name().to_string();
            drawn[instance.entity as usize].push((batch.layer(), texture, instance.tint, matrices.to_vec()));
        }
    }
    drawn
}

/// `body.x` of a new entity of this type, which the tests' scripts use to show a value.
#[track_caller]
pub fn body_x(runtime: &mut Runtime, kind: &str) -> f32 {
    let entity = spawn(runtime, 1, kind);
    runtime.pose(&entity).unwrap().part("body").unwrap().pose.position.x
}

pub fn limits(change: impl FnOnce(&mut Limits)) -> Limits {
    let mut limits = Limits::default();
    change(&mut limits);
    limits
}

/// A host that has only a list of entities, each at the place of its id.
pub struct List(pub Vec<EntityState>);

impl Host for List {
    fn entity(&self, id: u64) -> Option<&EntityState> {
        self.0.get(id as usize)
    }

    fn entity_mut(&mut self, id: u64) -> Option<&mut EntityState> {
        self.0.get_mut(id as usize)
    }
}

#[track_caller]
pub fn assert_reports(runtime: &Runtime, words: &str) {
    assert!(report(runtime).contains(words), "no `{words}` in:\n{}", report(runtime));
}
