//! Sounds and particles, as plain data. Playing and drawing them is a host's affair.

mod particles;
mod sound;
mod synth;

pub(crate) use particles::ParticleDef;
pub use sound::Sound;
pub(crate) use sound::{Sounds, Variant};
pub(crate) use synth::{Synth, Wave};

use crate::id::Id;
use glam::Vec3;
use serde::{Deserialize, Serialize};

/// A sound or a burst of particles that has just started.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Effect {
    /// Which of the two it is.
    pub kind: EffectKind,
    /// For [`Content::sound`](crate::Content::sound), or a [`ParticleSystem`](crate::ParticleSystem).
    pub id: Id,
    /// Where it starts, in blocks.
    pub position: Vec3,
    /// The entity that it comes from, for a sound to follow.
    pub entity: Option<u64>,
}

/// The sorts of [`Effect`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum EffectKind {
    /// Both are 1 for the sound as it is.
    #[non_exhaustive]
    Sound {
        /// Multiplies its amplitude.
        volume: f32,
        /// Multiplies its speed.
        pitch: f32,
    },
    /// A burst.
    #[non_exhaustive]
    Particles {
        /// How many there are.
        count: u32,
    },
}
