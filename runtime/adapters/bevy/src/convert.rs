//! Between Bevy's glam and mobsmith's, which are different versions, and between their ways of facing.

use bevy::prelude::*;
use mobsmith::glam;

/// A mob's front is +Z, and Bevy's forward is -Z.
pub const ABOUT_TURN: Quat = Quat::from_xyzw(0.0, 1.0, 0.0, 0.0);

pub fn to_mobsmith(point: Vec3) -> glam::Vec3 {
    point.to_array().into()
}

pub fn to_bevy(point: glam::Vec3) -> Vec3 {
    point.to_array().into()
}

/// In degrees, where 0 faces +Z and 90 faces -X.
#[inline]
pub fn yaw_of(direction: Vec3) -> f32 {
    // `atan2` would be a sixth of a turning crowd's frame. This series for the first 45 degrees is as exact in `f32`.
    const SERIES: [f32; 8] = [
        -0.004_054_058,
        0.021_861_23,
        -0.055_909_887,
        0.096_420_04,
        -0.139_085_33,
        0.199_465_36,
        -0.333_298_56,
        0.999_999_3,
    ];
    let (across, ahead) = (direction.x.abs(), direction.z.abs());
    let tangent = across.min(ahead) / across.max(ahead).max(f32::MIN_POSITIVE);
    let angle = (tangent * SERIES.iter().fold(0.0, |sum, term| sum * (tangent * tangent) + term)).to_degrees();
    let angle = if across > ahead { 90.0 - angle } else { angle };
    (if direction.z < 0.0 { 180.0 - angle } else { angle }).copysign(-direction.x)
}

pub fn rotation_of(yaw: f32) -> Quat {
    Quat::from_rotation_y(-yaw.to_radians()) * ABOUT_TURN
}

/// Degrees from one yaw to another, the short way round.
pub fn turn_between(from: f32, to: f32) -> f32 {
    (to - from + 180.0).rem_euclid(360.0) - 180.0
}
