//! The colours of each time of day. All are sRGB.

use glam::{Quat, Vec3};
use std::f32::consts::TAU;

/// Where the sun is at noon, and the axis that it goes round.
const NOON_SUN: Vec3 = Vec3::new(0.45, 0.7, -0.55);
const SUN_AXIS: Vec3 = Vec3::new(0.45, -0.72, -0.55);

#[derive(Clone, Copy)]
pub(super) struct Daylight {
    /// Multiplies all that does not glow.
    pub light: Vec3,
    /// Fog is the same, so that far land melts into the sky.
    pub horizon: Vec3,
    pub zenith: Vec3,
    /// Toward the sun. The moon is opposite.
    pub sun: Vec3,
    /// How much the stars show, 0 to 1.
    pub stars: f32,
}

/// Light, horizon and zenith. The night is bright enough to work by.
const DAY: [[f32; 3]; 3] = [[1.0, 1.0, 1.0], [0.78, 0.88, 0.98], [0.33, 0.58, 0.95]];
const DUSK: [[f32; 3]; 3] = [[0.86, 0.70, 0.62], [0.96, 0.64, 0.46], [0.28, 0.34, 0.62]];
const NIGHT: [[f32; 3]; 3] = [[0.36, 0.41, 0.60], [0.10, 0.13, 0.25], [0.02, 0.03, 0.10]];

impl Daylight {
    /// 0 is midnight, and 0.5 noon.
    pub fn at(time: f32) -> Self {
        let angle = (time - 0.5) * TAU;
        let (height, other) = (angle.cos(), if angle.cos() > 0.0 { DAY } else { NIGHT });
        let share = (height.abs() / 0.3).min(1.0);
        let [light, horizon, zenith] = [0, 1, 2].map(|at| Vec3::from(DUSK[at]).lerp(other[at].into(), share));
        let sun = Quat::from_axis_angle(SUN_AXIS.normalize(), angle) * NOON_SUN.normalize();
        Self { light, horizon, zenith, sun, stars: if height < 0.0 { share } else { 0.0 } }
    }
}
