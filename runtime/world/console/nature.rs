//! The commands for what happens by itself: `daytime` and `wildlife`.

use super::Reply;
use crate::HostError;
use crate::world::World;
use crate::world::nature::Spawns;

impl World {
    pub(super) fn daytime_command(&mut self, word: Option<&str>) -> Reply {
        match word {
            None => {}
            Some(word @ ("run" | "stop")) => self.day.runs = word == "run",
            Some(word) => {
                let time = word.parse().ok().filter(|time| (0.0..=1.0).contains(time));
                let fault =
                    || format!("`{word}` is no time of day: write 0 to 1, where 0.5 is noon, or `run` or `stop`");
                self.day.set_time(time.ok_or_else(|| HostError::new(fault()))?);
            }
        }
        Ok(format!(
            "the time of day is {:.3}, and {}",
            self.day.time(),
            if self.day.runs { "runs" } else { "stands still" }
        ))
    }

    pub(super) fn set_spawning(&mut self, is_on: bool) -> String {
        self.spawning = if is_on { Spawns::AllPacks } else { Spawns::Nothing };
        format!("{} appear by themselves", if is_on { "mobs" } else { "no mobs" })
    }
}
