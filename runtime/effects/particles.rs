//! What `Particles.define` says, and where that puts each particle of a burst.

use crate::id::Id;
use crate::random::Random;
use glam::{Vec3, Vec4};

/// Blocks a tick, each tick.
const GRAVITY: f32 = 0.04;

/// Lengths are in blocks, and times in ticks.
#[derive(Clone, Debug)]
pub(crate) struct ParticleDef {
    pub id: Id,
    pub count: u32,
    /// sRGB, at the start of a life and at its end.
    pub colours: [Vec4; 2],
    pub size: f32,
    /// The longest that one lives.
    pub lifetime: f32,
    /// How far from the burst's place one may start, on each axis.
    pub spread: Vec3,
    /// The most that one is thrown with, in any direction, on top of `velocity`.
    pub speed: f32,
    pub velocity: Vec3,
    pub gravity: f32,
    /// The share of its speed that one loses in a tick.
    pub drag: f32,
    pub emissive: bool,
}

pub(crate) struct Particle {
    /// From the burst's place.
    pub offset: Vec3,
    pub size: f32,
    pub colour: Vec4,
}

impl ParticleDef {
    /// The next particle of a burst, `age` ticks after that began. Nothing is stored for one: its whole flight follows
    /// from the numbers that it draws. `None` once it has gone.
    #[inline]
    pub fn particle(&self, random: &mut Random, age: f32) -> Option<Particle> {
        let mut triple = || Vec3::from_array([(); 3].map(|()| random.between(-1.0, 1.0)));
        let (start, throw, own) = (triple(), triple(), triple());
        let life = age / (self.lifetime * (0.8 + 0.2 * own.x));
        if life >= 1.0 {
            return None;
        }
        let velocity = self.velocity + throw.normalize_or_zero() * self.speed * (0.65 + 0.35 * own.y);
        let drag = self.drag.max(1e-2);
        let coasted = (1.0 - (-drag * age).exp()) / drag;
        let fallen = GRAVITY * self.gravity * (age - coasted) / drag;
        Some(Particle {
            offset: start * self.spread + velocity * coasted - Vec3::Y * fallen,
            size: self.size * (1.0 + 0.3 * own.z) * (3.0 * (1.0 - life)).min(1.0),
            colour: self.colours[0].lerp(self.colours[1], life) * (1.0 + 0.1 * own.y),
        })
    }
}
