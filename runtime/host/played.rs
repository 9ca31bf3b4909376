//! A clip that a script has started on an entity.

use crate::id::Id;
use serde::{Deserialize, Serialize};

pub(crate) const TICK_SECONDS: f32 = 1.0 / 20.0;

/// Only names and numbers, so that it plays on through a reload and a save. Ticks move it on, and drawing reads it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct PlayedClip {
    pub clip: Id,
    /// Ticks since it started. Whole ones, so that no sum of fractions makes a cue late.
    pub ticks: u32,
    /// Seconds into the clip at which those ticks began.
    pub start: f32,
    pub speed: f32,
    pub weight: f32,
    /// `None` leaves it to the clip.
    pub loops: Option<bool>,
    /// Whether it takes the place of what its channels held.
    pub overrides: bool,
    /// How far it has faded in, 0 to 1, and what each tick adds to that. It is negative once the clip is stopping.
    pub level: f32,
    pub fade: f32,
    /// The entity's age at which the above hold. A host draws it at ages up to a tick before that.
    pub age: f64,
}

impl PlayedClip {
    pub fn seconds(&self) -> f32 {
        self.start + self.ticks as f32 / 20.0 * self.speed
    }

    /// Its seconds and weight, for an entity that is drawn at this age.
    pub fn at_age(&self, age: f64) -> (f32, f32) {
        let back = if self.ticks == 0 { 0.0 } else { (self.age - age).clamp(0.0, 1.0) as f32 };
        let level =
            if self.level == 1.0 && self.fade >= 0.0 { 1.0 } else { (self.level - back * self.fade).clamp(0.0, 1.0) };
        (self.seconds() - back * TICK_SECONDS * self.speed, self.weight * level)
    }
}
