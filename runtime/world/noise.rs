//! Smooth noise, for the shape of the land.

use crate::random::Random;
use glam::Vec2;

/// Smooth noise from -1 to 1, whose features are about one unit across. Each `layer` is another pattern.
pub(super) fn noise(seed: u64, layer: u64, at: Vec2) -> f32 {
    let cell = at.floor();
    let corner = |x: f32, y: f32| {
        Random::keyed(seed, [layer, (cell.x + x) as i64 as u64, (cell.y + y) as i64 as u64]).between(-1.0, 1.0)
    };
    let share = (at - cell).map(|t| t * t * (3.0 - 2.0 * t));
    let row = |y| corner(0.0, y) * (1.0 - share.x) + corner(1.0, y) * share.x;
    row(0.0) * (1.0 - share.y) + row(1.0) * share.y
}
