//! A [`Stature`] as it is saved: what was set on it, at its targets.

use super::easing::Eased;
use super::rig::check_path;
use super::{MAX_FACTORS, SCALES, Stature, StatureError, channel, check_range};
use crate::id::Id;
use glam::Vec3;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::collections::BTreeMap;
use std::sync::Arc;

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct SavedStature {
    version: u32,
    frame: Option<Id>,
    scale: f32,
    factors: BTreeMap<Arc<str>, [f32; 3]>,
    channels: BTreeMap<Id, f32>,
}

impl Serialize for Stature {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let own = self.factors.iter().filter(|factor| factor.own.target != Vec3::ONE);
        SavedStature {
            version: VERSION,
            frame: self.applied.clone(),
            scale: self.scale.target.x,
            factors: own.map(|factor| (factor.path.clone(), factor.own.target.into())).collect(),
            channels: self.overrides.clone(),
        }
        .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Stature {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        SavedStature::deserialize(deserializer)?.restore().map_err(serde::de::Error::custom)
    }
}

impl SavedStature {
    fn restore(self) -> Result<Stature, StatureError> {
        if self.version > VERSION {
            let version = self.version;
            return Err(StatureError(format!("this stature has version {version}, and the newest known is {VERSION}")));
        }
        if self.factors.len() > MAX_FACTORS {
            return Err(StatureError(format!("this stature is past the limit of {MAX_FACTORS} part factors")));
        }
        let scale = Eased::at(Vec3::splat(check_range("a scale", self.scale, SCALES)?));
        let mut stature = Stature { scale, ..Stature::default() };
        for (path, factor) in &self.factors {
            check_path(path)?;
            factor.iter().try_for_each(|&value| check_range("a factor", value, SCALES).map(drop))?;
            stature.factor_mut(path).own = Eased::at(Vec3::from(*factor));
        }
        self.channels
            .values()
            .try_for_each(|&value| check_range("an override", value, channel::OVERRIDES).map(drop))?;
        (stature.applied, stature.overrides) = (self.frame, self.channels);
        Ok(stature)
    }
}
