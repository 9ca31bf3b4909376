//! Chunk meshes, and which of them an edit makes stale.

use super::stage::{Stage, places};
use crate::support::{png, seeded};
use mobsmith::block::{Block, BlockVertex, ChunkMesh, RenderMode, Side};
use mobsmith::glam::{IVec3, UVec3, Vec3};
use mobsmith::{Host, TextureId};
use proptest::prelude::*;
use std::collections::BTreeSet;

tests![
    culling_matches_a_naive_mesher,
    corners_beside_a_block_are_darker,
    faces_are_culled_across_chunks,
    a_changed_block_marks_only_the_chunks_that_it_touches,
    a_reload_marks_only_chunks_whose_blocks_changed,
    a_block_whose_pack_is_gone_is_a_placeholder_until_it_returns,
    the_meadow_loads_cleanly_and_has_every_block_that_it_places,
];

const BLOCKS: &str = "for _, name in ipairs({ 'one', 'two' }) do
  Blocks.define(name, { model = name, textures = { default = 'block/a' } })
end";

/// Its least and greatest corner, whether it is turned, and the faces that have a `cullface`.
#[derive(Clone, Copy)]
struct Cuboid([i32; 3], [i32; 3], bool, &'static [Side]);

const CUBE: Cuboid = Cuboid([0; 3], [16; 3], false, &Side::ALL);
const MODELS: [&[Cuboid]; 6] = [
    &[CUBE],
    &[Cuboid([0; 3], [16; 3], false, &[Side::Top, Side::East])],
    &[Cuboid([0, 0, 8], [16; 3], false, &Side::ALL)],
    &[Cuboid([0; 3], [16, 8, 16], false, &Side::ALL), Cuboid([0, 8, 8], [16; 3], false, &[Side::South])],
    &[Cuboid([0; 3], [16; 3], true, &Side::ALL)],
    &[Cuboid([1; 3], [15; 3], false, &Side::ALL)],
];

fn model_json(cuboids: &[Cuboid]) -> String {
    let element = |&Cuboid(min, max, turned, culled): &Cuboid| {
        let faces = Side::ALL.map(|side| {
            let cullface = culled.contains(&side).then_some(side.opposite().name());
            (side.name().to_owned(), serde_json::json!({ "texture": "a", "cullface": cullface }))
        });
        let (rotation, faces) = ([0, if turned { 15 } else { 0 }, 0], serde_json::Map::from_iter(faces));
        serde_json::json!({ "min": min, "max": max, "origin": [8, 8, 8], "rotation": rotation, "faces": faces })
    };
    serde_json::json!({ "textures": ["a"], "elements": cuboids.iter().map(element).collect::<Vec<_>>() }).to_string()
}

/// Where each side of a model ends up, by facing.
fn faced(facing: Side, side: Side) -> Side {
    use Side::*;
    let table = [
        [North, South, East, West, Top, Bottom],
        [South, North, West, East, Top, Bottom],
        [East, West, South, North, Top, Bottom],
        [West, East, North, South, Top, Bottom],
        [Bottom, Top, East, West, North, South],
        [Top, Bottom, East, West, South, North],
    ];
    table[facing as usize][side as usize]
}

/// The rule as it is written, from the model's own numbers.
fn covers(model: &[Cuboid], facing: Side, world: Side) -> bool {
    let side = Side::ALL.into_iter().find(|&side| faced(facing, side) == world).unwrap();
    model.iter().any(|&Cuboid(min, max, turned, culled)| {
        let spans = |axis: usize| match side.normal()[axis] {
            1 => max[axis] == 16,
            -1 => min[axis] == 0,
            _ => min[axis] == 0 && max[axis] == 16,
        };
        !turned && culled.contains(&side) && (0..3).all(spans)
    })
}

/// A quad's corners in any order, rounded.
fn key(corners: impl IntoIterator<Item = Vec3>) -> BTreeSet<[i32; 3]> {
    corners.into_iter().map(|corner| (corner * 200.0 + 0.123).round().as_ivec3().into()).collect()
}

fn culling_matches_a_naive_mesher() {
    let script = "for i = 0, 5 do for _, render in ipairs({ 'solid', 'cutout', 'translucent' }) do
      Blocks.define(render .. i, { model = 'm' .. i, render = render, textures = { default = 'block/a' } })
    end end";
    let models: Vec<_> = (0..6).map(|i| (format!("models/block/m{i}.json"), model_json(MODELS[i]))).collect();
    let files = models.iter().map(|(path, text)| (&**path, &**text)).chain([("scripts/b.lua", script)]);
    let stage = Stage::new(&files.collect::<Vec<_>>());
    let size = IVec3::new(3, 2, 4);
    let padded: Vec<_> = places(IVec3::NEG_ONE, size).collect();
    let modes = prop_oneof![3 => Just(0), 1 => 0..3usize].prop_map(|mode| RenderMode::ALL[mode]);
    let cell = prop::option::weighted(0.8, (0..6usize, modes, prop::sample::select(&Side::ALL[..])));

    let property = |cells: Vec<Option<(usize, RenderMode, Side)>>| {
        let cell_at = |at: IVec3| cells[padded.iter().position(|&place| place == at).unwrap()];
        let block = |model: usize, mode: RenderMode| -> &Block {
            stage.runtime.content().blocks().get(&format!("demo:{}{model}", mode.name())).unwrap()
        };
        let mut mesh = ChunkMesh::default();
        mesh.build(size.as_uvec3(), |at| cell_at(at).map(|(model, mode, facing)| (block(model, mode), facing)));
        for &mode in RenderMode::ALL {
            let mut expected = Vec::new();
            for at in places(IVec3::ZERO, size - 1) {
                let Some((model, _, facing)) = cell_at(at).filter(|cell| cell.1 == mode) else { continue };
                let faces =
                    MODELS[model].iter().flat_map(|cuboid| Side::ALL.map(|side| (side, cuboid.3.contains(&side))));
                for ((side, has_cullface), quad) in faces.zip(block(model, mode).shape(facing).quads()) {
                    let world = faced(facing, side);
                    let hidden = cell_at(at + world.normal()).is_some_and(|(other, other_mode, other_facing)| {
                        other_mode == mode && covers(MODELS[other], other_facing, world.opposite())
                    });
                    if !(has_cullface && hidden) {
                        expected.push(key(quad.corners.map(|corner| corner + at.as_vec3())));
                    }
                }
            }
            let quads = mesh.vertices(mode).chunks(4);
            let mut found: Vec<_> = quads.map(|quad| key(quad.iter().map(|vertex| vertex.position.into()))).collect();
            found.sort();
            expected.sort();
            prop_assert_eq!(found, expected);
        }
        Ok(())
    };
    seeded(60).run(&prop::collection::vec(cell, padded.len()), property).unwrap();
}

fn corners_beside_a_block_are_darker() {
    let mut mesh = ChunkMesh::default();
    let is_block = |at: IVec3| at.y == 0 || at == IVec3::new(1, 1, 0);
    mesh.build(UVec3::ONE, |at| is_block(at).then_some((&**Block::placeholder(), Side::North)));
    let top: Vec<_> = mesh.vertices(RenderMode::Solid).iter().filter(|vertex| vertex.position[1] == 1.0).collect();
    assert_eq!(top.len(), 4);
    assert!(top.iter().all(|vertex| vertex.light == if vertex.position[0] == 1.0 { 204 } else { 255 }), "{top:?}");
}

fn two_blocks() -> Stage {
    let cube = model_json(&[CUBE]);
    Stage::new(&[("scripts/b.lua", BLOCKS), ("models/block/one.json", &cube), ("models/block/two.json", &cube)])
}

fn solid_vertices(stage: &Stage, chunk: IVec3) -> Vec<BlockVertex> {
    let mut mesh = ChunkMesh::default();
    stage.world.mesh_chunk(chunk, &mut mesh);
    mesh.vertices(RenderMode::Solid).to_vec()
}

fn dirty(stage: &mut Stage) -> BTreeSet<[i32; 3]> {
    stage.world.take_dirty_chunks().into_iter().map(Into::into).collect()
}

fn faces_are_culled_across_chunks() {
    let mut stage = two_blocks();
    stage.fill([-1, 3, 3], [0, 3, 3], "demo:one");
    assert_eq!([IVec3::ZERO, IVec3::NEG_X].map(|chunk| solid_vertices(&stage, chunk).len()), [5 * 4; 2]);
}

fn a_changed_block_marks_only_the_chunks_that_it_touches() {
    let mut stage = two_blocks();
    stage.fill([-20, 0, 8], [20, 0, 8], "demo:one");
    assert_eq!(dirty(&mut stage).len(), 4);
    stage.run("setblock 5 0 8 demo:one");
    assert_eq!(dirty(&mut stage), [].into(), "the same block again");
    stage.run("setblock 5 0 8 air");
    assert_eq!(dirty(&mut stage), [[0, 0, 0]].into());
    stage.run("setblock 0 1 8 two");
    assert_eq!(dirty(&mut stage), [[-1, 0, 0], [0, 0, 0]].into());
}

fn a_reload_marks_only_chunks_whose_blocks_changed() {
    let mut stage = two_blocks();
    stage.fill([0, 0, 8], [63, 0, 8], "demo:one");
    stage.run("setblock 31 0 8 two");
    dirty(&mut stage);
    let before = solid_vertices(&stage, IVec3::X);

    stage.edit("textures/block/a.png", Some(&png(32, 32, |_, _| [255, 0, 0, 255])));
    stage.edit("scripts/b.lua", Some(format!("-- a comment\n{BLOCKS}").as_bytes()));
    stage.edit("models/block/one.json", Some(format!("\n\n{}", model_json(&[CUBE])).as_bytes()));
    assert_eq!(dirty(&mut stage), [].into());
    assert_eq!(solid_vertices(&stage, IVec3::X), before);

    stage.edit("models/block/two.json", Some(model_json(MODELS[2]).as_bytes()));
    assert_eq!(dirty(&mut stage), [[1, 0, 0], [2, 0, 0]].into());
    assert_ne!(solid_vertices(&stage, IVec3::X), before);
}

fn a_block_whose_pack_is_gone_is_a_placeholder_until_it_returns() {
    let mut stage = two_blocks();
    stage.run("setblock 1 1 1 one east");
    let before = solid_vertices(&stage, IVec3::ZERO);
    stage.edit("scripts/b.lua", None);
    assert_eq!(solid_vertices(&stage, IVec3::ZERO).iter().filter(|v| v.texture == TextureId::MISSING).count(), 24);
    assert_eq!(stage.world.block(IVec3::ONE), Ok(Some(("demo:one".into(), Side::East))));
    stage.edit("scripts/b.lua", Some(BLOCKS.as_bytes()));
    assert_eq!(solid_vertices(&stage, IVec3::ZERO), before);
}

fn the_meadow_loads_cleanly_and_has_every_block_that_it_places() {
    let stage = Stage::meadow(1, &[]);
    assert_eq!(stage.problems(), [""; 0]);
    let near_the_glade = places(IVec3::new(-40, -4, -40), IVec3::new(40, 12, 40));
    let placed: BTreeSet<_> = near_the_glade.filter_map(|at| Some(stage.world.block(at).unwrap()?.0)).collect();
    let hotbar = stage.world.player().unwrap().hotbar().iter().flatten().cloned();
    let used: BTreeSet<_> = placed.into_iter().chain(hotbar).collect();
    assert_eq!(used, stage.runtime.content().blocks().ids().cloned().collect());
}
