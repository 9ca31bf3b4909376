//! What the fuzz targets share: a small valid pack with one file of every format, and a workout for whatever loads.

use mobsmith::block::Side;
use mobsmith::glam::{Affine3A, Vec3};
use mobsmith::pack::{MemoryFiles, PackSource};
use mobsmith::world::World;
use mobsmith::{DrawList, EntityState, Host, Limits, PlayingClip, Runtime, View};

macro_rules! fixture {
    ($($path:literal),* $(,)?) => {
        [$(($path, include_bytes!(concat!("../tests/fixtures/every-format/", $path)).as_slice())),*]
    };
}

const FILES: [(&str, &[u8]); 13] = fixture![
    "pack.json",
    "animation_controllers/newt.json",
    "animations/newt.json",
    "data/demo/stature/frames/newt.json",
    "data/demo/stature/rigs/newt.json",
    "entity/newt.json",
    "materials/entity.material",
    "models/block/post.json",
    "models/entity/newt.geo.json",
    "render_controllers/newt.json",
    "scripts/post.lua",
    "textures/entity/dry.png",
    "textures/entity/wet.tga",
];

/// Loads a pack under limits low enough that the fuzzer's own memory limit means a real blow-up.
pub fn load(source: PackSource) -> Option<Runtime> {
    let mut limits = Limits::default();
    (limits.texture_side, limits.archive_bytes) = (1024, 16 << 20);
    Runtime::builder().pack(source).limits(limits).threads(1).build().ok()
}

/// The valid pack. Only a block needs a script, and starting Lua would take most of every other run.
pub fn pack(with_script: bool) -> MemoryFiles {
    let files = MemoryFiles::new();
    for (path, bytes) in FILES.iter().filter(|(path, _)| with_script || !path.ends_with(".lua")) {
        files.write(path, bytes);
    }
    files
}

/// Loads the valid pack with one file replaced or added, and uses everything in it.
pub fn try_file(path: &str, bytes: &[u8]) {
    let files = pack(path.starts_with("models/block/"));
    files.write(path, bytes);
    exercise(&mut load(PackSource::memory("demo", files)).expect("a pack in memory is always found"));
}

/// Prints every diagnostic, then animates and draws every entity, geometry, clip, block and texture.
pub fn exercise(runtime: &mut Runtime) {
    runtime.diagnostics().for_each(|diagnostic| drop(diagnostic.to_string()));
    let content = runtime.content().clone();
    let geometries = content.geometry_ids().filter_map(|id| content.geometry_kind(id));
    let kinds = content.entity_ids().chain(geometries);
    let mut crowd: Vec<_> = (0..).zip(kinds).map(|(id, kind)| EntityState::new(id, kind.clone())).collect();
    let mut list = DrawList::default();
    for (step, seconds) in [0.0, 0.3, 0.05, 2.5].into_iter().enumerate() {
        for entity in &mut crowd {
            entity.walk(0.1 * step as f32);
            (entity.age, entity.young) = (entity.age + seconds * 20.0, step == 2);
            *entity.clips_mut() = content.clip_ids().map(|clip| PlayingClip::new(clip.clone(), seconds)).collect();
        }
        runtime.advance(seconds, &crowd);
        runtime.draw(&crowd, &View::all(), &mut list);
    }
    for block in content.blocks().ids() {
        Side::ALL.into_iter().for_each(|side| _ = runtime.draw_block(block, side, Affine3A::IDENTITY, &mut list));
    }
    list.batches()
        .flat_map(|batch| batch.instances())
        .for_each(|instance| _ = list.textures().get(instance.texture).image());
    let mut world = World::flat(content.clone());
    content.entity_ids().for_each(|kind| _ = world.spawn(kind, Vec3::ZERO));
    _ = world.command(runtime, "stature frame apply @e demo:newt 2");
    _ = world.command(runtime, "stature part @e head 2 2 2");
    live(&mut world, runtime);
}

/// Ticks a world and draws its entities.
pub fn live(world: &mut World, runtime: &mut Runtime) {
    (0..2).for_each(|_| world.tick(runtime));
    let crowd: Vec<_> = world.entities().cloned().collect();
    runtime.draw(&crowd, &View::all(), &mut DrawList::default());
}
