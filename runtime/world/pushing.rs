//! Keeps mobs out of each other, by nudging their velocities.

use super::population::Population;
use super::steering::{GOLDEN_ANGLE, heading_of};
use super::traits::Role;
use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

/// Blocks along the side of a square of the grid that finds neighbours.
const SQUARE: f32 = 2.0;
const MAX_RADIUS: f32 = 8.0;
/// Each mob is tried against this many of its square, so that a heap costs no more for each than a crowd does.
const MAX_NEIGHBOURS: usize = 8;
/// Blocks a tick. It is below a walk, so that a mob can still force its way.
const MAX_NUDGE: f32 = 0.06;
/// Blocks of overlap that are let be, or a crowd would never come to rest.
const SLACK: f32 = 0.02;

/// An upright cylinder.
struct Pusher {
    index: usize,
    feet: Vec3,
    radius: f32,
    height: f32,
    /// Whether it gives way at all. A player does not, nor one with a `speed` of 0.
    yields: bool,
    nudge: Vec2,
}

/// Kept from tick to tick, so that it allocates nothing.
#[derive(Default)]
pub(super) struct Crowding {
    pushers: Vec<Pusher>,
    /// Each square that each pusher reaches into.
    squares: Vec<([i32; 2], usize)>,
}

impl Pusher {
    fn square_at(&self, reach: f32) -> IVec2 {
        ((self.feet.xz() + reach * self.radius) / SQUARE).floor().as_ivec2()
    }

    /// The shortest move that would take `other` out of it.
    fn overlap(&self, other: &Self) -> Option<Vec2> {
        let offset = (other.feet - self.feet).xz();
        let depth = self.radius + other.radius - offset.length();
        let is_level = other.feet.y < self.feet.y + self.height && self.feet.y < other.feet.y + other.height;
        (is_level && depth > SLACK).then_some(offset.normalize_or_zero() * depth)
    }

    fn bulk(&self) -> f32 {
        if self.yields { (self.radius * self.radius * self.height).max(1e-6) } else { 1e9 }
    }
}

impl Crowding {
    pub fn push_apart(&mut self, population: &mut Population, indices: &[usize]) {
        let Self { pushers, squares } = self;
        squares.clear();
        for &index in indices {
            let (state, mob) = (&population.states[index], &population.mobs[index]);
            let size = mob.traits.size_of(state);
            // Mobs on the very same spot would have no way to part, so each counts as being a hair to its own side.
            let feet = state.position + heading_of((state.id % 1024) as f32 * GOLDEN_ANGLE) * 0.002;
            let radius = ((size.x + size.z) / 4.0).min(MAX_RADIUS);
            let pusher = Pusher {
                index,
                feet,
                radius,
                height: size.y,
                yields: mob.traits.speed > 0.0 && mob.traits.role != Role::Player,
                nudge: Vec2::ZERO,
            };
            if state.is_alive() && !mob.removed && !mob.is_carried && feet.is_finite() {
                let (min, max, at) = (pusher.square_at(-1.0), pusher.square_at(1.0), pushers.len());
                squares.extend((min.x..=max.x).flat_map(|x| (min.y..=max.y).map(move |z| ([x, z], at))));
                pushers.push(pusher);
            }
        }
        squares.sort_unstable();
        for (at, &(square, one)) in squares.iter().enumerate() {
            for &(_, other) in squares[at + 1..].iter().take(MAX_NEIGHBOURS).take_while(|next| next.0 == square) {
                let (a, b) = (&pushers[one], &pushers[other]);
                // A pair may share several squares, and meets in the first.
                let is_first = || a.square_at(-1.0).max(b.square_at(-1.0)).to_array() == square;
                let Some(overlap) = a.overlap(b).filter(|_| is_first()) else { continue };
                let share = a.bulk() / (a.bulk() + b.bulk());
                pushers[one].nudge -= overlap * (1.0 - share);
                pushers[other].nudge += overlap * share;
            }
        }
        for pusher in pushers.drain(..).filter(|pusher| pusher.yields && pusher.nudge != Vec2::ZERO) {
            let nudge = (pusher.nudge * 0.5).clamp_length_max(MAX_NUDGE);
            population.edit(pusher.index).0.velocity += Vec3::new(nudge.x, 0.0, nudge.y);
        }
    }
}
