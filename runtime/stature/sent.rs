//! A [`Stature`] as a client gets it: all of it, in the middle of any change.

use super::easing::Eased;
use super::state::Factor;
use super::{Catalog, MAX_FACTORS, Stature, channel};
use crate::id::Id;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(PartialEq, Serialize, Deserialize)]
pub(crate) struct SentStature {
    applied: Option<Id>,
    claimed: Option<Id>,
    /// Its scale, and its frame's scale, size and share.
    whole: [Eased; 4],
    factors: Vec<Factor>,
    overrides: BTreeMap<Id, f32>,
}

impl SentStature {
    pub fn of(stature: &Stature) -> Self {
        let Stature { applied, claimed, scale, frame_scale, frame_size, frame_share, factors, overrides, .. } =
            stature.clone();
        Self { applied, claimed, whole: [scale, frame_scale, frame_size, frame_share], factors, overrides }
    }

    /// `None` when it is out of range.
    pub fn restore(self, catalog: &Catalog) -> Option<Stature> {
        let Self { applied, claimed, whole, factors, overrides } = self;
        let eased = || whole.iter().chain(factors.iter().flat_map(|factor| [&factor.own, &factor.from_frame]));
        // Its own, its frame's, and those of the frames that it is leaving.
        let is_sound = factors.len() <= 8 * MAX_FACTORS
            && eased().all(Eased::is_sound)
            && overrides.values().all(|value| channel::OVERRIDES.contains(value));
        let [scale, frame_scale, frame_size, frame_share] = whole;
        let stature =
            Stature { applied, claimed, frame: None, scale, frame_scale, frame_size, frame_share, factors, overrides };
        is_sound.then(|| Stature { frame: stature.chosen_frame(catalog), ..stature })
    }
}
