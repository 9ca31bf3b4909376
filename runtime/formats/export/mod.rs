//! Models as files for other tools: glTF, Bedrock geometry and Lua.

mod bedrock;
mod gltf;
mod lua;

pub(crate) use bedrock::to_geometry;
pub(crate) use gltf::{GlbSubject, Motion, to_glb};
pub(crate) use lua::to_lua;

use crate::model::{CubeDef, CubeUv, Face, FaceUv, Model, PartDef};
use foldhash::HashSet;
use glam::Vec2;

/// A file, and what its format could not hold.
pub(crate) struct Exported {
    pub bytes: Vec<u8>,
    pub warnings: Vec<String>,
}

/// Rounded to what an author would have typed: `f32` arithmetic leaves 0.30000001 where they wrote 0.3.
fn tidy(number: f32) -> f64 {
    let near = |scale: f64| (f64::from(number) * scale).round() / scale + 0.0;
    if (near(1e2) - f64::from(number)).abs() < 2e-5 { near(1e2) } else { near(1e5) }
}

/// What turns a part's texels on `slot` into texels of the first sheet, the only one that Lua and Bedrock have.
fn sheet_ratio(model: &Model, part: &PartDef, slot: usize) -> Vec2 {
    let slots = &model.def.slots;
    slots[0].sheet / part.sheet.unwrap_or(slots[slot.min(slots.len() - 1)].sheet)
}

/// The faces that a cube draws, on the first sheet.
fn faces(model: &Model, part: &PartDef, cube: &CubeDef) -> Vec<(Face, FaceUv)> {
    let scaled = |face| {
        let uv = cube.face_uv(face)?;
        let ratio = sheet_ratio(model, part, uv.slot);
        Some((face, FaceUv { from: uv.from * ratio, to: uv.to * ratio, ..uv }))
    };
    Face::ALL.into_iter().filter_map(scaled).collect()
}

/// A cube's offset, when the plain box unwrap gives its faces in a format that does or does not floor sizes.
fn box_offset(model: &Model, part: &PartDef, cube: &CubeDef, format_floors: bool) -> Option<Vec2> {
    let CubeUv::Box { offset, floor, flip_bottom: false } = cube.uv else { return None };
    let same_layout = floor == format_floors || cube.size == cube.size.floor();
    (same_layout && sheet_ratio(model, part, 0) == Vec2::ONE).then_some(offset)
}

fn warn_of_extra_textures(model: &Model, warnings: &mut Vec<String>) {
    let used = model.meshes.iter().filter(|mesh| !mesh.quads().is_empty()).count();
    if used > 1 {
        warnings.push(format!("the model has {used} textures and this format holds one; .glb holds them all"));
    }
}

fn warn_of_unscaled_locators(model: &Model, warnings: &mut Vec<String>) {
    for locator in model.def.parts.iter().flat_map(|part| &part.locators).filter(|locator| !locator.inherits_scale) {
        warnings
            .push(format!("the locator `{}` loses `ignore_inherited_scale`, which this format lacks", locator.name));
    }
}

/// `name`, or the first of `name_2`, `name_3`... that has not been given out in any letter case.
fn unique(name: &str, taken: &mut HashSet<String>) -> String {
    let numbered = (2..).map(|number| format!("{name}_{number}"));
    std::iter::once(name.to_owned()).chain(numbered).find(|name| taken.insert(name.to_lowercase())).unwrap_or_default()
}
