//! From Blockbench's space to model space.

use super::super::geometry::radians;
use super::super::reader::Reader;
use crate::json::Json;
use crate::model::GROUND;
use glam::Vec3;

/// A direction or a rotation of Blockbench's space, in model space. The two differ by a half turn about z.
pub(super) fn turned(vector: Vec3) -> Vec3 {
    vector * Vec3::new(-1.0, -1.0, 1.0)
}

pub(super) fn point(json: &Json, key: &str, reader: &mut Reader) -> Vec3 {
    turned(reader.numbers(json, key).unwrap_or_default()) + GROUND
}

pub(super) fn rotation(json: &Json, reader: &mut Reader) -> Vec3 {
    let degrees = reader.numbers(json, "rotated").or_else(|| reader.numbers(json, "rotation"));
    radians(turned(degrees.unwrap_or_default()))
}
