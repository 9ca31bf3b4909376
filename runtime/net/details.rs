//! All of an entity that is no plain number. Each is sent only when it has changed.

use super::numbers::ticks_between;
use crate::content::Content;
use crate::host::{EntityState, HeldPart, PlayedClip, PlayingClip};
use crate::id::Id;
use crate::message::DecodeError;
use crate::model::{FIELD_COUNT, PartPose};
use crate::stature::SentStature;
use crate::value::Value;
use glam::Quat;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// The most entries in any of an entity's lists.
const MAX_ENTRIES: usize = 4096;

/// Their order is part of the format.
#[derive(Serialize, Deserialize)]
pub(super) enum Detail {
    /// It starts an entity afresh.
    Kind(Id),
    State(Option<Id>),
    Name(Option<String>),
    LastHit(Option<String>),
    /// One key, and its value as JSON, since postcard cannot tell a value's kind by itself.
    Data(String, String),
    Variable(String, String),
    Stature(Option<Box<SentStature>>),
    Clips(Vec<(Id, f32, f32)>),
    Played(Vec<PlayedClip>),
    Parts(Vec<(Arc<str>, [f32; FIELD_COUNT], f32)>),
    Rotation(Option<Quat>),
    Pace(f32),
}

/// Its clips as they would be by the time of `new`, had no script touched them. Mostly none has, and nothing is sent.
pub(super) fn played_on(old: &EntityState, new: &EntityState) -> Vec<PlayedClip> {
    let later = |played: &PlayedClip| {
        let ticks = ticks_between(old, new);
        PlayedClip { ticks: played.ticks.saturating_add(ticks), age: played.age + f64::from(ticks), ..played.clone() }
    };
    old.played().iter().map(later).collect()
}

/// The keys whose values differ, each with the new one. Both lists are in key order.
fn changed_keys<'a>(old: Vec<(&'a str, &'a Value)>, new: Vec<(&'a str, &'a Value)>) -> Vec<(String, String)> {
    let find = |list: &[(&str, &'a Value)], key: &str| {
        list.binary_search_by_key(&key, |entry| entry.0).ok().map(|at| list[at].1)
    };
    let gone = old.iter().filter(|(key, _)| find(&new, key).is_none()).map(|(key, _)| (*key, &Value::Nil));
    let changed = new.iter().copied().filter(|(key, value)| find(&old, key) != Some(value));
    gone.chain(changed).map(|(key, value)| (key.into(), serde_json::to_string(value).unwrap_or_default())).collect()
}

/// What turns `old` into `new`, which is of the same kind.
pub(super) fn changes(old: &EntityState, new: &EntityState, out: &mut Vec<Detail>) {
    fn variables(entity: &EntityState) -> Vec<(&str, &Value)> {
        entity.variables().iter().map(|(name, value)| (name.as_str(), value)).collect()
    }
    out.extend((old.state() != new.state()).then(|| Detail::State(new.state().cloned())));
    if old.data != new.data {
        let keys = changed_keys(old.data.iter().collect(), new.data.iter().collect());
        out.extend(keys.into_iter().map(|(key, json)| Detail::Data(key, json)));
    }
    if !old.has_extras() && !new.has_extras() {
        return;
    }
    out.extend((old.name() != new.name()).then(|| Detail::Name(new.name().map(Into::into))));
    out.extend((old.last_hit() != new.last_hit()).then(|| Detail::LastHit(new.last_hit().map(Into::into))));
    out.extend(
        changed_keys(variables(old), variables(new)).into_iter().map(|(name, json)| Detail::Variable(name, json)),
    );
    out.extend(
        (old.stature() != new.stature()).then(|| Detail::Stature(new.stature().map(SentStature::of).map(Box::new))),
    );
    let clips = new.clips().iter().map(|playing| (playing.clip.clone(), playing.seconds, playing.weight));
    out.extend((old.clips() != new.clips()).then(|| Detail::Clips(clips.collect())));
    out.extend((played_on(old, new) != new.played()).then(|| Detail::Played(new.played().to_vec())));
    let parts = new.held_parts().iter().map(|held| (held.path.clone(), *held.pose.fields(), held.weight));
    out.extend((old.held_parts() != new.held_parts()).then(|| Detail::Parts(parts.collect())));
    out.extend((old.rotation() != new.rotation()).then(|| Detail::Rotation(new.rotation())));
    out.extend((old.pace() != new.pace()).then(|| Detail::Pace(new.pace())));
}

fn require_finite(numbers: impl IntoIterator<Item = f32>) -> Result<(), DecodeError> {
    if numbers.into_iter().all(f32::is_finite) { Ok(()) } else { Err(DecodeError::damaged("a number is not finite")) }
}

impl Detail {
    pub fn apply(self, entity: &mut EntityState, content: &Content) -> Result<(), DecodeError> {
        let value = |json: &str| serde_json::from_str::<Value>(json).map_err(DecodeError::damaged);
        match self {
            Self::Kind(_) => return Err(DecodeError::damaged("an entity has two kinds")),
            Self::State(name) => entity.set_state(name.as_ref(), entity.state_ticks()),
            Self::Name(name) => entity.set_name(name.as_deref()),
            Self::LastHit(tag) => entity.set_last_hit(tag.as_deref()),
            Self::Data(key, json) => entity.data.set(&key, value(&json)?),
            Self::Variable(name, json) => entity.set_variable(&name, value(&json)?),
            Self::Stature(None) => entity.clear_stature(),
            Self::Stature(Some(sent)) => {
                *entity.stature_mut() =
                    sent.restore(content.stature()).ok_or(DecodeError::damaged("a stature is out of range"))?;
            }
            Self::Clips(clips) => {
                require_finite(clips.iter().flat_map(|(_, seconds, weight)| [*seconds, *weight]))?;
                *entity.clips_mut() =
                    clips.into_iter().map(|(clip, seconds, weight)| PlayingClip { clip, seconds, weight }).collect();
            }
            Self::Played(clips) => {
                require_finite(
                    clips
                        .iter()
                        .flat_map(|own| [own.start, own.speed, own.weight, own.level, own.fade, own.age as f32]),
                )?;
                *entity.played_mut() = clips;
            }
            Self::Parts(parts) => {
                require_finite(parts.iter().flat_map(|(_, fields, weight)| fields.iter().copied().chain([*weight])))?;
                let hold = |(path, fields, weight): (_, _, f32)| HeldPart {
                    path,
                    pose: bytemuck::cast::<_, PartPose>(fields),
                    weight: weight.clamp(0.0, 1.0),
                };
                *entity.held_parts_mut() = parts.into_iter().map(hold).collect();
            }
            Self::Rotation(rotation) => {
                require_finite(rotation.iter().flat_map(|rotation| rotation.normalize().to_array()))?;
                entity.set_rotation(rotation);
            }
            Self::Pace(pace) => entity.set_pace(pace),
        }
        let lists = [entity.variables().len(), entity.clips().len(), entity.played().len(), entity.held_parts().len()];
        match lists.into_iter().any(|length| length > MAX_ENTRIES) {
            true => Err(DecodeError::TooLarge(format!("{MAX_ENTRIES} variables, clips or parts for one entity"))),
            false => Ok(()),
        }
    }
}
