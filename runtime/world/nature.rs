//! What happens in a world by itself: the time of day, and whose mobs appear.

use serde::{Deserialize, Serialize};

const TICKS_A_DAY: u32 = 24_000;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Day {
    /// Since midnight.
    tick: u32,
    pub runs: bool,
}

/// Whose types may appear.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Spawns {
    Nothing,
    /// Not those of dependencies, which would get in the way of the user's own.
    OwnPacks,
    AllPacks,
}

impl Default for Day {
    fn default() -> Self {
        Self { tick: TICKS_A_DAY / 2, runs: false }
    }
}

impl Day {
    /// 0 is midnight, and 0.5 noon.
    pub fn time(self) -> f32 {
        (self.tick % TICKS_A_DAY) as f32 / TICKS_A_DAY as f32
    }

    pub fn set_time(&mut self, time: f32) {
        self.tick = (time * TICKS_A_DAY as f32).round() as u32;
    }

    pub fn pass_tick(&mut self) {
        self.tick = self.tick % TICKS_A_DAY + u32::from(self.runs);
    }
}
