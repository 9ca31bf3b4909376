//! The time of day.

use serde::{Deserialize, Serialize};

const TICKS_A_DAY: u32 = 24_000;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Day {
    /// Since midnight.
    tick: u32,
    pub runs: bool,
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
