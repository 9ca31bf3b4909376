//! Reading and baking block models.

use super::stage::{Stage, assert_near};
use mobsmith::TextureId;
use mobsmith::block::{Block, BlockQuad, Side};
use mobsmith::glam::{Vec2, Vec3};
use std::sync::Arc;

tests![
    each_facing_puts_the_south_half_where_it_belongs,
    a_face_without_uv_wears_the_side_that_it_points_to,
    a_face_with_uv_turns_with_the_block,
    without_rescale_a_face_shows_its_share_of_the_texture,
    uv_rotation_turns_the_picture_clockwise,
    rotation_snaps_and_clamps,
    rescale_squeezes_only_what_sticks_out,
    shade_follows_the_normal,
    tints_come_from_scripts,
    a_missing_slot_falls_back_then_warns,
    flat_cuboids_draw_and_do_not_collide,
    errors_point_at_their_lines,
    every_fault_in_a_model_is_reported,
    doubtful_models_load_with_warnings,
];

const ALL_FACES: &str = r#""faces": {"north": {"texture": "a"}, "south": {"texture": "a"}, "east": {"texture": "a"},
  "west": {"texture": "a"}, "top": {"texture": "t"}, "bottom": {"texture": "a"}}"#;
const MODEL: &str = "models/block/b.json";

/// The block `demo:b`, of one cuboid whose fields start on line 2.
fn stage_with(cuboid: &str, script: &str) -> Stage {
    let model = format!("{{\"textures\": [\"a\", \"t\"], \"elements\": [{{\n{cuboid}}}]}}");
    let script =
        format!("{script} Blocks.define('b', {{ model = 'b', textures = {{ default = 'block/a', t = 'block/t' }} }})");
    Stage::new(&[(MODEL, &model), ("scripts/b.lua", &script)])
}

#[track_caller]
fn block_of(stage: &Stage) -> Arc<Block> {
    stage.runtime.content().blocks().get("demo:b").unwrap_or_else(|| panic!("{:#?}", stage.problems())).clone()
}

#[track_caller]
fn block(cuboid: &str) -> Arc<Block> {
    block_of(&stage_with(cuboid, ""))
}

fn cube(fields: &str) -> String {
    format!(r#""min": [0, 0, 0], "max": [16, 16, 16], {fields}"#)
}

fn face(block: &Block, facing: Side, side: Side) -> &BlockQuad {
    block.shape(facing).quads().iter().find(|quad| Side::toward(quad.normal) == side).unwrap()
}

fn uv_at(quad: &BlockQuad, corner: [f32; 3]) -> Vec2 {
    quad.uvs[quad.corners.iter().position(|at| at.abs_diff_eq(corner.into(), 1e-4)).unwrap()]
}

fn each_facing_puts_the_south_half_where_it_belongs() {
    let slab = block(&format!(r#""min": [0, 0, 8], "max": [16, 16, 16], {ALL_FACES}"#));
    let halves = [Side::South, Side::North, Side::West, Side::East, Side::Top, Side::Bottom];
    for (facing, half) in Side::ALL.into_iter().zip(halves) {
        let bounds = slab.shape(facing).boxes()[0];
        assert_near(bounds.min + bounds.max - 1.0, (half.normal().as_vec3() / 2.0).into());
        for quad in slab.shape(facing).quads() {
            assert!(quad.normal.dot(quad.corners[0] - bounds.min.midpoint(bounds.max)) > 0.0, "{quad:?} faces in");
        }
    }
}

fn a_face_without_uv_wears_the_side_that_it_points_to() {
    let grass = block(&cube(ALL_FACES));
    for facing in Side::ALL {
        let top = face(&grass, facing, Side::Top);
        assert_eq!(top.texture_name.as_str(), "demo:block/t");
        assert_eq!(uv_at(top, [1.0, 1.0, 0.0]), Vec2::X);
        assert_eq!(uv_at(face(&grass, facing, Side::North), [1.0, 1.0, 0.0]), Vec2::ZERO);
    }
}

fn a_face_with_uv_turns_with_the_block() {
    let log = block(&cube(r#""faces": {"north": {"texture": "t", "uv": [16, 0, 0, 8]}, "east": {"texture": "a"}}"#));
    assert_eq!(uv_at(face(&log, Side::North, Side::North), [1.0, 1.0, 0.0]), Vec2::ZERO);
    let turned = face(&log, Side::East, Side::East);
    assert_eq!(turned.texture_name.as_str(), "demo:block/t");
    assert_eq!(uv_at(turned, [1.0, 0.0, 0.0]), Vec2::new(1.0, 0.5));
}

fn without_rescale_a_face_shows_its_share_of_the_texture() {
    let slab = |rescale| block(&format!(r#""min": [0, 0, 0], "max": [16, 4, 16], "rescale": {rescale}, {ALL_FACES}"#));
    assert_eq!(uv_at(face(&slab(false), Side::North, Side::South), [0.0, 0.25, 1.0]), Vec2::new(0.0, 0.75));
    assert_eq!(uv_at(face(&slab(true), Side::North, Side::South), [0.0, 0.25, 1.0]), Vec2::ZERO);
}

fn uv_rotation_turns_the_picture_clockwise() {
    let turned = block(&cube(r#""faces": {"south": {"texture": "a", "uv_rotation": 90}}"#));
    // The picture's top left is now at the face's top right.
    assert_eq!(uv_at(face(&turned, Side::North, Side::South), [1.0, 1.0, 1.0]), Vec2::ZERO);
}

fn rotation_snaps_and_clamps() {
    for (written, snapped) in [(7.4, 0.0), (7.5, 15.0), (-22.5, -30.0), (50.0, 45.0), (700.0, 180.0f32)] {
        let fields = format!(r#""origin": [8, 8, 8], "rotation": [0, {written}, 0], "rescale": false"#);
        let turned = block(&cube(&format!(r#"{fields}, "faces": {{"south": {{"texture": "a"}}}}"#)));
        let (sin, cos) = snapped.to_radians().sin_cos();
        assert_near(turned.shape(Side::North).quads()[0].normal, [sin, 0.0, cos]);
    }
}

fn rescale_squeezes_only_what_sticks_out() {
    let squeezed = block(&format!(r#""min": [-8, 4, 8], "max": [8, 12, 40], {ALL_FACES}"#));
    let corners = || squeezed.shape(Side::North).quads().iter().flat_map(|quad| quad.corners);
    assert_near(corners().reduce(Vec3::min).unwrap(), [0.0, 0.25, 0.5]);
    assert_near(corners().reduce(Vec3::max).unwrap(), [0.5, 0.75, 1.0]);
}

fn shade_follows_the_normal() {
    let (shaded, flat) = (block(&cube(ALL_FACES)), block(&cube(&format!(r#""shade": false, {ALL_FACES}"#))));
    assert_eq!(Side::ALL.map(|side| face(&shaded, Side::East, side).shade), [0.8, 0.8, 0.6, 0.6, 1.0, 0.4]);
    assert_eq!(Side::ALL.map(|side| face(&flat, Side::East, side).shade), [1.0; 6]);
}

fn tints_come_from_scripts() {
    let tinted = |tint, script| {
        let stage = stage_with(&cube(&format!(r#""faces": {{"top": {{"texture": "a", "tint": "{tint}"}}}}"#)), script);
        (block_of(&stage).shape(Side::North).quads()[0].tint, stage)
    };
    let [r, g, b] = tinted("builtin:foliage", "").0;
    assert!(g > r && g > b);
    assert_eq!(tinted("builtin:grass", "Tints.define('builtin:grass', { 1, 0, 0.2 })").0, [255, 0, 51]);
    let (colour, stage) = tinted("builtin:gras", "");
    assert_eq!(colour, [255; 3]);
    stage.reports(&["warning models/block/b.json:2", "did you mean `builtin:grass`"]);
}

fn a_missing_slot_falls_back_then_warns() {
    let stage =
        Stage::new(&[("scripts/b.lua", "\nBlocks.define('b', { textures = { top = 'block/a', nroth = 'block/a' } })")]);
    let block = block_of(&stage);
    assert_eq!(face(&block, Side::North, Side::Top).texture_name.as_str(), "demo:block/a");
    assert_eq!(face(&block, Side::North, Side::West).texture, TextureId::MISSING);
    stage.reports(&["warning scripts/b.lua:2", "no texture", "`west`"]);
    stage.reports(&["no slot `nroth`", "did you mean `north`"]);
    Stage::new(&[("scripts/b.lua", "Blocks.define('b', { model = 'std:cub' })")]).reports(&["error", "`std:cube`?"]);
}

fn flat_cuboids_draw_and_do_not_collide() {
    let plane = block(&format!(
        r#""min": [0, 0, 8], "max": [16, 16, 8], "origin": [8, 8, 8], "rotation": [0, 45, 0], {ALL_FACES}"#
    ));
    assert_eq!(plane.shape(Side::North).quads().len(), 2);
    assert_eq!(plane.shape(Side::North).boxes(), []);
}

fn errors_point_at_their_lines() {
    let faces = |face: &str| cube(&format!("\"faces\": {{\n{face}}}"));
    for (cuboid, line, words) in [
        (r#""max": [1, 1, 1], "faces": {}"#.into(), 1, "`min`"),
        (r#""min": [1, 1, 1], "faces": {}"#.into(), 1, "`max`"),
        (r#""min": [1, 1, 1], "max": [2, 2, 2]"#.into(), 1, "`faces`"),
        ("\"max\": [1, 1, 1], \"faces\": {},\n\"min\": [0, 2, 0]".into(), 3, "`min` is above `max` on y"),
        ("\"max\": [1, 1, 1], \"faces\": {},\n\"min\": [0, 0]".into(), 3, "`min`"),
        ("\"min\": [1, 1, 1], \"faces\": {},\n\"max\": [1e300, 2, 2]".into(), 3, "`max` must lie between"),
        (r#""min": [16, 0, 0], "max": [20, 1, 1], "faces": {}"#.into(), 1, "wholly outside"),
        (faces(r#""up": {"texture": "a"}"#), 3, "did you mean `top`"),
        (faces(r#""top": {}"#), 3, "`texture`"),
        (faces(r#""top": {"texture": "a", "uv_rotation": 45}"#), 3, "`uv_rotation` is 45"),
        (faces(r#""top": {"texture": "a", "tint": "grass"}"#), 3, "no namespace"),
    ] {
        let stage = stage_with(&cuboid, "");
        stage.reports(&[&format!("error {MODEL}:{line} "), words]);
        assert!(stage.runtime.content().blocks().get("demo:b").is_none());
    }
    Stage::new(&[(MODEL, r#"{"elements": []}"#)]).reports(&["error", "`textures`"]);
    Stage::new(&[(MODEL, r#"{"textures": []}"#)]).reports(&["error", "`elements`"]);
    let crowded = format!(r#"{{"textures": [], "elements": [{}]}}"#, "{},".repeat(257));
    Stage::new(&[(MODEL, &crowded)]).reports(&["error", "limit of 256"]);
}

fn every_fault_in_a_model_is_reported() {
    let stage = stage_with(&cube("\"faces\": {\"top\": {\"texture\": \"a\", \"uv_rotation\": 1}}},\n{\"min\": 3"), "");
    stage.reports(&["b.json:2", "`uv_rotation`"]);
    stage.reports(&["b.json:3", "`min`"]);
}

fn doubtful_models_load_with_warnings() {
    let stage = stage_with(&cube(r#""shaed": true, "faces": {"top": {"texture": "x", "cullface": "east"}}"#), "");
    stage.reports(&["warning", "did you mean `shade`"]);
    stage.reports(&["warning", "does not declare the slot `x`"]);
    stage.reports(&["warning", "write `top` or `bottom`"]);
    assert_eq!(block_of(&stage).shape(Side::North).quads()[0].cull, Some(Side::Top));
}
