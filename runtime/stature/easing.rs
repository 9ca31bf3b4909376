//! Values that glide to their targets.

use glam::Vec3;
use serde::{Deserialize, Serialize};
use std::f32::consts::TAU;

/// An elastic overshoot may not shrink anything past this.
const MIN_VALUE: f32 = 1e-3;

/// The curve that a change follows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Easing {
    /// At an even pace.
    Linear,
    /// Quick at first, then settling.
    #[default]
    Cubic,
    /// Past the target and back, like a spring.
    Elastic,
}

impl Easing {
    pub(super) const NAMED: [(&str, Self); 3] =
        [("linear", Self::Linear), ("cubic", Self::Cubic), ("elastic", Self::Elastic)];

    /// How far along a change is at `t`, from 0 to 1 of its time.
    pub fn at(self, t: f32) -> f32 {
        match self {
            _ if t <= 0.0 => 0.0,
            _ if t >= 1.0 => 1.0,
            Self::Linear => t,
            Self::Cubic => 1.0 - (1.0 - t).powi(3),
            Self::Elastic => 1.0 + (-10.0 * t).exp2() * ((10.0 * t - 0.75) * TAU / 3.0).sin(),
        }
    }
}

/// How a change reaches its target. The default is at once.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Transition {
    /// How long it takes.
    pub ticks: u32,
    /// `None` takes the easing of the entity's frame, else cubic.
    pub easing: Option<Easing>,
}

impl Transition {
    /// With no time between.
    pub const AT_ONCE: Self = Self::over(0);

    /// Over this many ticks, on the easing of the entity's frame.
    pub const fn over(ticks: u32) -> Self {
        Self { ticks, easing: None }
    }
}

/// Three positive numbers on their way to a target. A single scale uses all three alike.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Eased {
    from: Vec3,
    pub now: Vec3,
    pub target: Vec3,
    elapsed: f32,
    ticks: f32,
    easing: Easing,
}

impl Default for Eased {
    fn default() -> Self {
        Self::at(Vec3::ONE)
    }
}

impl Eased {
    pub fn at(value: Vec3) -> Self {
        Self { from: value, now: value, target: value, elapsed: 0.0, ticks: 0.0, easing: Easing::Cubic }
    }

    /// Sets off from where it is now.
    pub fn aim(&mut self, target: Vec3, transition: Transition) {
        *self = match transition.ticks {
            0 => Self::at(target),
            ticks => Self {
                target,
                ticks: ticks as f32,
                easing: transition.easing.unwrap_or_default(),
                ..Self::at(self.now)
            },
        };
    }

    /// Whether its numbers are any that it could have come to by itself.
    pub fn is_sound(&self) -> bool {
        let sizes = [self.from, self.now, self.target].into_iter().flat_map(|each| each.to_array());
        sizes.into_iter().all(|size| size > 0.0 && size < 1e6)
            && [self.elapsed, self.ticks].iter().all(|time| (0.0..1e10).contains(time))
    }

    pub fn is_moving(&self) -> bool {
        self.ticks > 0.0
    }

    pub fn is_idle_at_one(&self) -> bool {
        !self.is_moving() && self.target == Vec3::ONE
    }

    pub fn advance(&mut self, ticks: f32) {
        if !self.is_moving() {
            return;
        }
        self.elapsed = (self.elapsed + ticks).max(0.0);
        if self.elapsed < self.ticks {
            let along = self.easing.at(self.elapsed / self.ticks);
            self.now = self.from.lerp(self.target, along).max(Vec3::splat(MIN_VALUE));
        } else if self.elapsed < self.ticks + 1.0 {
            // It has arrived, but drawing may still go back into its last tick.
            self.now = self.target;
        } else {
            *self = Self::at(self.target);
        }
    }
}
