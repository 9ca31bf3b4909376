//! A geometry's cubes.

use super::super::reader::{Reader, field};
use super::space::{radians, to_model};
use crate::diagnostic::Span;
use crate::json::Json;
use crate::model::{CubeDef, CubeUv, Face, FaceUv};
use glam::{Vec2, Vec3, Vec3Swizzles};

/// Bedrock's and Blockbench's names for the faces, in the order of [`Face::ALL`].
pub const SIDES: [&str; 6] = ["west", "east", "up", "down", "north", "south"];

#[derive(Clone)]
pub(super) struct Cube {
    pub origin: Vec3,
    pub size: Vec3,
    pub rotation: Vec3,
    pivot: Option<Vec3>,
    inflate: Option<f32>,
    mirror: Option<bool>,
    uv: CubeUv,
    span: Span,
}

/// A face whose picture runs from the texel `from` to the texel `to`, as a Bedrock file gives them.
pub fn face_uv(face: Face, from: Vec2, to: Vec2, quarter_turns: u8, slot: usize) -> FaceUv {
    match face {
        Face::Bottom => FaceUv { from: from.with_y(to.y), to: to.with_y(from.y), quarter_turns, slot },
        _ => FaceUv { from, to, quarter_turns, slot },
    }
}

pub fn quarter_turns(json: &Json, key: &str, reader: &mut Reader) -> u8 {
    let turns = reader.number(json, key).unwrap_or(0.0) / 90.0;
    if turns.fract() != 0.0 {
        reader.report(json.get(key).unwrap_or(json).warning(format!("`{key}` is rounded to a multiple of 90")));
    }
    turns.round().rem_euclid(4.0) as u8
}

/// The game and Blockbench ignore `mirror` on a cube whose faces have their own UVs. GeckoLib moves them about.
pub(super) fn warn_of_mirrored_faces(bone: &Json, reader: &mut Reader) {
    for cube in field(bone, "cubes").map_or(&[][..], Json::items) {
        let mirror = field(cube, "mirror").or(field(bone, "mirror")).filter(|mirror| mirror.as_bool() == Some(true));
        if let Some(mirror) = mirror.filter(|_| cube.get("uv").is_some_and(Json::is_object)) {
            reader.unsupported(&mirror.span, "`mirror` with per-face UV", "the cube is drawn as Blockbench shows it");
        }
    }
}

impl Cube {
    pub fn read(json: &Json, reader: &mut Reader) -> Option<Self> {
        reader.object(json, "a cube").then_some(())?;
        reader.known_keys(json, &["origin", "size", "rotation", "pivot", "inflate", "mirror", "uv", "name"]);
        let size = reader.numbers(json, "size").unwrap_or_default();
        let uv = match json.get("uv").filter(|uv| uv.is_object()) {
            Some(faces) => {
                reader.known_keys(faces, &SIDES);
                CubeUv::Faces(Box::new(Face::ALL.map(|face| own_face(faces, face, size, reader))))
            }
            None => {
                CubeUv::Box { offset: reader.numbers(json, "uv").unwrap_or_default(), floor: true, flip_bottom: false }
            }
        };
        Some(Self {
            origin: reader.numbers(json, "origin").unwrap_or_default(),
            size,
            rotation: reader.numbers(json, "rotation").unwrap_or_default(),
            // The game turns a cube with no pivot about its centre.
            pivot: reader.numbers(json, "pivot").or(reader.is_geckolib.then_some(Vec3::ZERO)),
            inflate: reader.number(json, "inflate"),
            mirror: reader.flag(json, "mirror"),
            uv,
            span: json.span.clone(),
        })
    }

    /// The arguments are its bone's. `pivot` is in model space.
    pub fn build(&self, pivot: Vec3, inflate: Option<f32>, mirror: Option<bool>) -> CubeDef {
        CubeDef {
            name: None,
            corner: to_model(self.origin + Vec3::Y * self.size.y) - pivot,
            size: self.size,
            grow: Vec3::splat(self.inflate.or(inflate).unwrap_or(0.0)),
            mirror: self.mirror.or(mirror).unwrap_or(false) && matches!(self.uv, CubeUv::Box { .. }),
            mask: CubeDef::ALL_FACES,
            rotation: radians(self.rotation),
            pivot: self.pivot.map(|own| to_model(own) - pivot),
            uv: self.uv.clone(),
            span: Some(self.span.clone()),
        }
    }
}

fn own_face(faces: &Json, face: Face, size: Vec3, reader: &mut Reader) -> Option<FaceUv> {
    let json = field(faces, SIDES[face as usize]).filter(|json| reader.object(json, "a face"))?;
    reader.known_keys(json, &["uv", "uv_size", "uv_rotation", "material_instance"]);
    let own_size = match face {
        Face::Left | Face::Right => size.zy(),
        Face::Top | Face::Bottom => size.xz(),
        Face::Front | Face::Back => size.xy(),
    };
    let from: Vec2 = reader.numbers(json, "uv").unwrap_or_default();
    let to = from + reader.numbers::<2, Vec2>(json, "uv_size").unwrap_or(own_size);
    Some(face_uv(face, from, to, quarter_turns(json, "uv_rotation", reader), 0))
}
