//! A project's cubes and meshes. Each is given the pivot of its part, in model space.

use super::super::geometry::{SIDES, face_uv, quarter_turns};
use super::super::reader::{Reader, as_numbers, field};
use super::format::Format;
use super::space::{point, rotation, turned};
use super::textures::Sheets;
use crate::json::Json;
use crate::model::{CubeDef, CubeUv, Face, FaceUv, PolygonDef};
use foldhash::HashMap;
use glam::{EulerRot, Mat3, Vec2, Vec3, Vec3Swizzles};

pub(super) fn cube(json: &Json, pivot: Vec3, format: Format, sheets: &mut Sheets, reader: &mut Reader) -> CubeDef {
    let from = point(json, "from", reader);
    let to = reader.numbers(json, "size").map_or_else(|| point(json, "to", reader), |size| from + turned(size));
    let offset = reader.numbers(json, "uv_offset").unwrap_or_default();
    let mut cube = CubeDef::new(to.with_z(from.z) - pivot, turned(to - from), offset);
    cube.name = reader.text(json, "name").map(Into::into);
    cube.grow = Vec3::splat(reader.number(json, "inflate").unwrap_or(0.0));
    (cube.rotation, cube.pivot) = (rotation(json, reader), Some(point(json, "origin", reader) - pivot));
    cube.span = Some(json.get("name").unwrap_or(json).span.clone());
    match field(json, "faces").filter(|faces| faces.members().iter().any(|face| face.value.get("uv").is_some())) {
        Some(faces) => cube.uv = CubeUv::Faces(Box::new(Face::ALL.map(|face| own_face(faces, face, sheets, reader)))),
        None => {
            // From 1.2 to 4.2 comes to just under 3, which the unwrap would take for 2.
            cube.size = cube.size.map(|side| if (side - side.round()).abs() < 1e-4 { side.round() } else { side });
            cube.uv = CubeUv::Box { offset, floor: format.floors_box_uv, flip_bottom: false };
            let was_unshaded = reader.format < [4, 5, 0] && reader.flag(json, "shade") == Some(false);
            cube.mirror = reader.flag(json, "mirror_uv").unwrap_or(false) || was_unshaded && format.has_bones;
        }
    }
    if let Some(factors) = reader.numbers(json, "stretch").filter(|factors| *factors != Vec3::ONE) {
        stretch(&mut cube, factors);
    }
    if reader.flag(json, "rescale") == Some(true) && cube.rotation != Vec3::ZERO {
        rescale(&mut cube);
    }
    cube
}

/// Scales a cube about its centre. It goes into `grow`, so that the box unwrap stays as it is.
fn stretch(cube: &mut CubeDef, mut factors: Vec3) {
    // A reflection would turn the faces inside out, and `mirror` is the one that does not.
    if factors.element_product() < 0.0 {
        (factors.x, cube.mirror) = (-factors.x, !cube.mirror);
    }
    cube.grow = (cube.size / 2.0 + cube.grow) * factors - cube.size / 2.0;
}

/// Scales a turned cube about its pivot, so that it spans as much as it did before the turn.
fn rescale(cube: &mut CubeDef) {
    let by_axis = cube.rotation.map(|angle| angle.cos().abs().max(angle.sin().abs()).recip());
    let factors = by_axis.yxx() * by_axis.zzy();
    cube.corner += (cube.corner + cube.size / 2.0 - cube.pivot_or_centre()) * (factors - 1.0);
    stretch(cube, factors);
}

fn own_face(faces: &Json, face: Face, sheets: &mut Sheets, reader: &mut Reader) -> Option<FaceUv> {
    let json = field(faces, SIDES[face as usize])?;
    let [u1, v1, u2, v2] = reader.numbers::<4, [f32; 4]>(json, "uv")?;
    let (mut from, mut to) = (Vec2::new(u1, v1), Vec2::new(u2, v2));
    if matches!(face, Face::Top | Face::Bottom) {
        std::mem::swap(&mut from, &mut to);
    }
    Some(face_uv(face, from, to, quarter_turns(json, "rotation", reader), sheets.slot_of(json)?))
}

pub(super) fn mesh(json: &Json, pivot: Vec3, sheets: &mut Sheets, reader: &mut Reader) -> Vec<PolygonDef> {
    let (origin, angles) = (point(json, "origin", reader) - pivot, rotation(json, reader));
    // Unlike a cube or a group, a mesh turns about z first and about x last.
    let turn = Mat3::from_euler(EulerRot::XYZ, angles.x, angles.y, angles.z);
    let vertices: HashMap<&str, Vec3> = (reader.members(json, "vertices").iter())
        .filter_map(|vertex| Some((&*vertex.key, origin + turn * turned(as_numbers(&vertex.value)?.into()))))
        .collect();
    let mut polygons = Vec::new();
    for face in reader.members(json, "faces").iter().map(|member| &member.value) {
        let keys = reader.list(face, "vertices");
        // A face of fewer corners is an edge that the author has not closed yet.
        let Some(slot) = sheets.slot_of(face).filter(|_| keys.len() >= 3) else { continue };
        let corner = |key: &Json| {
            let uv = face.get("uv").and_then(|uvs| as_numbers(uvs.get(key.as_str()?)?));
            Some((*vertices.get(key.as_str()?)?, uv.map_or(Vec2::ZERO, Vec2::from)))
        };
        let corners: Option<Vec<_>> = if keys.len() <= 4 { keys.iter().map(corner).collect() } else { None };
        let corners = match corners.as_deref() {
            Some(&[a, b, c]) => [a, b, c, c],
            Some(&[a, b, c, d]) => ring([a, b, c, d]),
            _ => {
                reader.report(face.error("a mesh's face must list 3 or 4 of its `vertices`, each of 3 numbers"));
                continue;
            }
        };
        let span = Some(face.span.clone());
        polygons.push(PolygonDef {
            corners: corners.map(|corner| corner.0),
            uvs: corners.map(|corner| corner.1),
            slot,
            span,
        });
    }
    polygons
}

/// A face may list its corners in any order. Blockbench's way of sorting them decides the side that it faces, and the
/// diagonal that a bent one folds along.
fn ring([a, b, c, d]: [(Vec3, Vec2); 4]) -> [(Vec3, Vec2); 4] {
    let is_across = |start: Vec3, end: Vec3, other: Vec3| {
        let away = (start - other).reject_from(end - start);
        away.dot(d.0 - end) > 0.0
    };
    if is_across(b.0, c.0, a.0) {
        [c, a, b, d]
    } else if is_across(a.0, b.0, c.0) {
        [a, c, b, d]
    } else {
        [a, b, c, d]
    }
}
