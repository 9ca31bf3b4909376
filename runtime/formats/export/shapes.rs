//! What the writers share in putting cubes into another format's terms.

use super::losses::Losses;
use crate::model::{CubeDef, CubeUv, Face, FaceUv, Model, PartDef, rotation_matrix};
use glam::{EulerRot, Vec2, Vec3};

/// Rounded to what an author would have typed: `f32` arithmetic leaves 0.30000001 where they wrote 0.3.
pub(super) fn tidy(number: f32) -> f64 {
    let near = |scale: f64| (f64::from(number) * scale).round() / scale + 0.0;
    if (near(1e2) - f64::from(number)).abs() < 2e-5 { near(1e2) } else { near(1e5) }
}

/// What turns a part's texels on `slot` into texels of the first sheet, the only one that Lua and Bedrock have.
pub(super) fn sheet_ratio(model: &Model, part: &PartDef, slot: usize) -> Vec2 {
    let slots = &model.def.slots;
    slots[0].sheet / part.sheet.unwrap_or(slots[slot.min(slots.len() - 1)].sheet)
}

/// The faces that a cube draws, on the first sheet.
pub(super) fn faces(model: &Model, part: &PartDef, cube: &CubeDef) -> Vec<(Face, FaceUv)> {
    let scaled = |face| {
        let uv = cube.face_uv(face)?;
        let ratio = sheet_ratio(model, part, uv.slot);
        Some((face, FaceUv { from: uv.from * ratio, to: uv.to * ratio, ..uv }))
    };
    Face::ALL.into_iter().filter_map(scaled).collect()
}

/// A cube's offset, when the plain box unwrap gives its faces in a format that does or does not floor sizes.
pub(super) fn box_offset(model: &Model, part: &PartDef, cube: &CubeDef, format_floors: bool) -> Option<Vec2> {
    let CubeUv::Box { offset, floor, flip_bottom: false } = cube.uv else { return None };
    let same_layout = floor == format_floors || cube.size == cube.size.floor();
    (same_layout && sheet_ratio(model, part, 0) == Vec2::ONE).then_some(offset)
}

/// The game and Blockbench ignore `bind_pose_rotation` in this format, so each cube takes the turn itself.
pub(super) fn with_bind_rotation(cube: &CubeDef, bind: Vec3) -> CubeDef {
    if bind == Vec3::ZERO {
        return cube.clone();
    }
    if cube.rotation == Vec3::ZERO {
        return CubeDef { rotation: bind, pivot: Some(Vec3::ZERO), ..cube.clone() };
    }
    let (turn, pivot) = (rotation_matrix(bind), cube.pivot_or_centre());
    let (z, y, x) = (turn * rotation_matrix(cube.rotation)).to_euler(EulerRot::ZYX);
    let corner = cube.corner + turn * pivot - pivot;
    CubeDef { corner, rotation: Vec3::new(x, y, z), pivot: Some(turn * pivot), ..cube.clone() }
}

/// A cube's corner and size with an uneven `grow` taken into them, and the even one that is left.
pub(super) fn inflated(cube: &CubeDef) -> (Vec3, Vec3, Option<f32>) {
    match cube.grow == Vec3::splat(cube.grow.x) {
        true => (cube.corner, cube.size, Some(cube.grow.x)),
        false => (cube.corner - cube.grow, cube.size + 2.0 * cube.grow, None),
    }
}

/// A face by its side's name. Bedrock ignores `mirror` beside per-face UVs, so the reflection goes into the rectangle.
pub(super) fn bedrock_face(face: Face, mut uv: FaceUv, mirror: bool) -> (&'static str, FaceUv) {
    let name = match (face, mirror) {
        (Face::Left, false) | (Face::Right, true) => "west",
        (Face::Right, false) | (Face::Left, true) => "east",
        (Face::Top, _) => "up",
        (Face::Bottom, _) => "down",
        (Face::Front, _) => "north",
        (Face::Back, _) => "south",
    };
    if mirror {
        std::mem::swap(&mut uv.from.x, &mut uv.to.x);
    }
    if face == Face::Bottom {
        std::mem::swap(&mut uv.from.y, &mut uv.to.y);
    }
    (name, FaceUv { quarter_turns: if mirror { 4 - uv.quarter_turns % 4 } else { uv.quarter_turns } % 4, ..uv })
}

pub(super) fn warn_of_extra_textures(model: &Model, losses: &mut Losses) {
    let used = model.meshes.iter().filter(|mesh| !mesh.quads().is_empty()).count();
    if used > 1 {
        losses.note(format!("the model has {used} textures and this format holds one; .glb holds them all"));
    }
}

pub(super) fn warn_of_unscaled_locators(model: &Model, losses: &mut Losses) {
    for locator in model.def.parts.iter().flat_map(|part| &part.locators).filter(|locator| !locator.inherits_scale) {
        losses.add("a locator loses `ignore_inherited_scale`, which this format lacks", &locator.name);
    }
}
