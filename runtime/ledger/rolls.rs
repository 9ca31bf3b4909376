//! The numbers behind `math.random`. Each pack has a stream for each entity in each tick, which nothing else moves.

use crate::random::Random;
use foldhash::HashMap;
use serde::{Deserialize, Serialize};

/// Whose numbers a callback draws.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Stream {
    Entity(u64),
    /// Handlers of events that are about no entity.
    World,
    Commands,
}

/// The streams that have been drawn from in this tick, by a key of the pack and one of the [`Stream`].
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(from = "Saved", into = "Saved")]
pub(crate) struct Rolls(HashMap<[u64; 2], Random>);

type Saved = Vec<([u64; 2], Random)>;

impl Rolls {
    /// From 0 up to 1.
    pub fn next(&mut self, seed: u64, time: u64, pack: &str, stream: Stream) -> f64 {
        let owner = match stream {
            Stream::Entity(id) => id,
            Stream::World => u64::MAX,
            Stream::Commands => u64::MAX - 1,
        };
        let pack = Random::key_of(pack);
        self.0.entry([pack, owner]).or_insert_with(|| Random::keyed(seed, [time, pack, owner])).fraction()
    }

    pub(super) fn forget(&mut self) {
        self.0.clear();
    }
}

impl From<Saved> for Rolls {
    fn from(saved: Saved) -> Self {
        Self(saved.into_iter().collect())
    }
}

impl From<Rolls> for Saved {
    fn from(rolls: Rolls) -> Self {
        let mut saved = Self::from_iter(rolls.0);
        saved.sort_unstable_by_key(|(key, _)| *key);
        saved
    }
}
