//! The world's time, and what waits for the end of a tick.

use crate::Hit;

#[derive(Default)]
pub(super) struct WorldClock {
    pub ticks: u64,
    /// The share of the next tick that has passed.
    pub partial: f32,
    pub paused: bool,
    /// Ticks that `step` has asked for.
    pub steps: u32,
}

/// What needs the runtime, and so cannot happen while a script runs.
pub(super) enum Deferred {
    Hit(Hit),
    /// One that no hit caused.
    Death(u64),
    /// One that a pack registered.
    Command(String),
    Reload,
}
