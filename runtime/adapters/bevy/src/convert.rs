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
pub fn yaw_of(direction: Vec3) -> f32 {
    (-direction.x).atan2(direction.z).to_degrees()
}

pub fn rotation_of(yaw: f32) -> Quat {
    Quat::from_rotation_y(-yaw.to_radians()) * ABOUT_TURN
}

/// Degrees from one yaw to another, the short way round.
pub fn turn_between(from: f32, to: f32) -> f32 {
    (to - from + 180.0).rem_euclid(360.0) - 180.0
}
