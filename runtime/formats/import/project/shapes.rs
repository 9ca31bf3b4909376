//! A project's cubes and meshes. Each is given the pivot of its part, in model space.

use super::super::geometry::{SIDES, face_uv, quarter_turns};
use super::super::reader::{Reader, as_numbers, field};
use super::space::{point, rotation, turned};
use super::textures::Sheets;
use crate::json::Json;
use crate::model::{CubeDef, CubeUv, Face, FaceUv, PolygonDef, rotation_matrix};
use foldhash::HashMap;
use glam::{Vec2, Vec3};

pub(super) fn cube(json: &Json, pivot: Vec3, sheets: &mut Sheets, reader: &mut Reader) -> CubeDef {
    let (from, to) = (point(json, "from", reader), point(json, "to", reader));
    let offset = reader.numbers(json, "uv_offset").unwrap_or_default();
    let mut cube = CubeDef::new(to.with_z(from.z) - pivot, turned(to - from), offset);
    cube.name = reader.text(json, "name").map(Into::into);
    cube.grow = Vec3::splat(reader.number(json, "inflate").unwrap_or(0.0));
    (cube.rotation, cube.pivot) = (rotation(json, reader), Some(point(json, "origin", reader) - pivot));
    cube.span = Some(json.get("name").unwrap_or(json).span.clone());
    if reader.flag(json, "rescale") == Some(true) && cube.rotation != Vec3::ZERO {
        reader.unsupported(&json.span, "`rescale`", "the cube keeps its size");
    }
    match field(json, "faces").filter(|faces| faces.members().iter().any(|face| face.value.get("uv").is_some())) {
        Some(faces) => cube.uv = CubeUv::Faces(Box::new(Face::ALL.map(|face| own_face(faces, face, sheets, reader)))),
        None => {
            // From 1.2 to 4.2 comes to just under 3, which the unwrap would take for 2.
            cube.size = cube.size.map(|side| if (side - side.round()).abs() < 1e-4 { side.round() } else { side });
            cube.uv = CubeUv::Box { offset, floor: true, flip_bottom: false };
            cube.mirror = reader.flag(json, "mirror_uv").unwrap_or(false);
        }
    }
    cube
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
    let (origin, turn) = (point(json, "origin", reader) - pivot, rotation_matrix(rotation(json, reader)));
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

/// The first three corners give the winding. The fourth goes wherever it makes the largest face, which has no twist.
fn ring([a, b, c, d]: [(Vec3, Vec2); 4]) -> [(Vec3, Vec2); 4] {
    let area = |ring: &[(Vec3, Vec2); 4]| (ring[2].0 - ring[0].0).cross(ring[3].0 - ring[1].0).length_squared();
    let orders = [[a, d, b, c], [a, b, d, c]].into_iter();
    orders.fold([a, b, c, d], |best, ring| if area(&ring) > area(&best) { ring } else { best })
}
