//! The ledger as a host stores it.

use super::Ledger;
use crate::host::PlayedClip;
use crate::id::Id;
use serde::{Deserialize, Serialize};

/// A release drops the keys that it does not know, so even a new key needs a new version.
const VERSION: u32 = 1;

/// All that packs have under way: timers, waiting events, `world.data`, settings and the HUD, and entities' states,
/// paths, clips and seats.
///
/// [`Runtime::save`](crate::Runtime::save) makes one. Store it with your world, in a format that describes itself, such
/// as JSON or CBOR. It carries a version, and every later release reads it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct SavedState {
    version: Version,
    pub(crate) ledger: Ledger,
    /// An entity's id, the name of its state, and the ticks that it has been in it.
    pub(crate) states: Vec<(u64, Id, u32)>,
    /// An entity's id, and the clips that scripts play on it.
    pub(crate) clips: Vec<(u64, Vec<PlayedClip>)>,
    /// An entity's id, and its `pace` where that is not 1.
    pub(crate) paces: Vec<(u64, f32)>,
}

impl SavedState {
    /// Nothing under way, in a world that has already run for this many ticks.
    pub fn at_time(ticks: u64) -> Self {
        Self::new(Ledger { time: ticks, ..Ledger::default() })
    }

    pub(crate) fn new(ledger: Ledger) -> Self {
        Self { ledger, ..Self::default() }
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(try_from = "u32", into = "u32")]
struct Version;

impl TryFrom<u32> for Version {
    type Error = String;

    fn try_from(version: u32) -> Result<Self, String> {
        let refusal = || format!("this saved state is of version {version}, and this mobsmith reads version {VERSION}");
        (version == VERSION).then_some(Self).ok_or_else(refusal)
    }
}

impl From<Version> for u32 {
    fn from(_: Version) -> Self {
        VERSION
    }
}
