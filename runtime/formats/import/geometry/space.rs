//! From a geometry file's space to model space.

use glam::Vec3;

/// A point of the file's space, where y is up from the feet, in model space.
pub(super) fn to_model(point: Vec3) -> Vec3 {
    Vec3::new(point.x, crate::model::GROUND.y - point.y, point.z)
}

pub fn radians(degrees: Vec3) -> Vec3 {
    degrees.map(f32::to_radians)
}
