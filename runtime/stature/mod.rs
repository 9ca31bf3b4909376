//! Rigs, frames, part factors and hurt regions, for any host.
//!
//! A [`Catalog`] holds what the packs declare, and a [`Stature`] what one entity has. A host calls
//! [`Stature::refresh`] at spawn, after a reload and after loading a save, and [`Stature::advance`] each tick. It finds
//! where a shot lands with [`Body::cast`], and gives its console the `stature` commands through [`Command`].

mod body;
mod catalog;
pub mod channel;
mod command;
mod complete;
mod easing;
mod frame;
mod report;
mod rig;
mod saved;
mod sent;
mod source;
mod state;

pub use body::{Body, BodyHit};
pub use catalog::Catalog;
pub use command::Command;
pub use easing::{Easing, Transition};
#[cfg(feature = "cli")]
pub(crate) use frame::FrameFile;
pub use frame::{Frame, Region};
#[cfg(feature = "cli")]
pub(crate) use rig::RigFile;
pub(crate) use sent::SentStature;
pub(crate) use source::StatureFile;
pub use state::Stature;

use std::ops::RangeInclusive;

/// What a scale or a part factor may be.
const SCALES: RangeInclusive<f32> = 0.0625..=16.0;
/// Paths that a frame may scale, and as many again for commands, so that an entity cannot grow without bound.
const MAX_FACTORS: usize = 1024;

/// Why a change to a [`Stature`], or a `stature` command, was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct StatureError(String);

impl StatureError {
    fn unknown<'a>(what: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        Self(crate::id::unknown(what, name, known))
    }
}

fn check_range(what: &str, value: f32, range: RangeInclusive<f32>) -> Result<f32, StatureError> {
    if range.contains(&value) {
        return Ok(value);
    }
    Err(StatureError(format!("{what} must be from {} to {}, not {value}", range.start(), range.end())))
}
