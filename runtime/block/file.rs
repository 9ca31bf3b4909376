//! A block model as its JSON file spells it. The comments here become the descriptions in its schema.

use super::Side;
use schemars::JsonSchema;
use serde::Deserialize;
use std::collections::BTreeMap;

/// The shape of a block, in `models/block/<name>.json`.
#[derive(Deserialize, JsonSchema)]
#[serde(expecting = "an object with `textures` and `elements`")]
#[schemars(title = "Block model")]
pub(crate) struct ModelFile {
    /// The names of its texture slots. `Blocks.define` gives each a texture.
    pub textures: Vec<String>,
    /// Its cuboids.
    // Each is read by itself, so that one fault does not hide the next.
    #[schemars(with = "Vec<CuboidFile>")]
    pub elements: Vec<serde::de::IgnoredAny>,
}

/// One box of a model.
#[derive(Deserialize, JsonSchema)]
#[serde(expecting = "an object with `min`, `max` and `faces`")]
pub(super) struct CuboidFile {
    /// Its least corner, in sixteenths of a block.
    pub min: [f32; 3],
    /// Its greatest corner, in sixteenths of a block.
    pub max: [f32; 3],
    /// The point that `rotation` turns it about, in sixteenths of a block.
    #[serde(default)]
    pub origin: [f32; 3],
    /// Degrees about X, then Y, then Z. Each is held to ±180 and rounded to a multiple of 15.
    #[serde(default)]
    pub rotation: [f32; 3],
    /// Squeezes it into the block where it sticks out, and stretches the whole texture over each face without `uv`.
    #[serde(default = "on")]
    pub rescale: bool,
    /// Darkens each face by the way that it points.
    #[serde(default = "on")]
    pub shade: bool,
    /// The faces to draw, by side.
    #[schemars(extend("propertyNames" = { "enum": Side::ALL }))]
    pub faces: BTreeMap<String, FaceFile>,
}

/// One face of a cuboid.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(expecting = "an object with `texture`")]
pub(super) struct FaceFile {
    /// One of the model's slots.
    pub texture: String,
    /// u1, v1, u2, v2 in sixteenths of the texture. With it, the picture turns with the block.
    pub uv: Option<[f32; 4]>,
    /// Turns the picture clockwise.
    #[serde(default)]
    #[schemars(extend("enum" = [0, 90, 180, 270]))]
    pub uv_rotation: f32,
    /// Leaves the face out when the neighbour on its side covers it. Name that side, or the opposite one.
    #[schemars(extend("enum" = Side::ALL))]
    pub cullface: Option<String>,
    /// The id of a colour that multiplies the texture, such as `builtin:grass`.
    pub tint: Option<String>,
}

fn on() -> bool {
    true
}

pub(super) const MODEL_KEYS: &[&str] = &["textures", "elements", "comment", "$schema"];
pub(super) const CUBOID_KEYS: &[&str] = &["min", "max", "origin", "rotation", "rescale", "shade", "faces", "comment"];
pub(super) const FACE_KEYS: &[&str] = &["texture", "uv", "uv_rotation", "cullface", "tint", "comment"];
