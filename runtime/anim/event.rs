//! What an animation tells the host as it plays.

use crate::host::Event;
use crate::id::Id;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// A sound, a particle effect or a timeline entry that an entity's animation has just reached.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct AnimationEvent {
    /// The [`id`](crate::EntityState::id) of the entity.
    pub entity: u64,
    /// What sort of event it is.
    pub kind: EventKind,
    /// A timeline entry's text, or an effect's short name as the clip gives it.
    pub name: Arc<str>,
    /// The sound or particle that the entity maps `name` to, or else `name` again.
    pub effect: Arc<str>,
    /// The locator that the effect should come from.
    pub locator: Option<Arc<str>>,
    /// The clip or controller that holds it.
    pub source: Id,
}

/// The sorts of [`AnimationEvent`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum EventKind {
    /// An entry of a clip's `timeline`, or a command in a state's `on_entry` or `on_exit`. Any Molang in it has run.
    Timeline,
    /// An entry of `sound_effects`.
    Sound,
    /// An entry of `particle_effects`.
    Particle,
}

impl AnimationEvent {
    /// A timeline entry, as the built-in event `cue`.
    pub(crate) fn to_cue(&self) -> Event {
        Event::new("cue").about(self.entity).with("clip", self.source.as_str()).with("name", &*self.name)
    }
}

impl EventKind {
    /// `timeline`, `sound` or `particle`, as Lua sees it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Timeline => "timeline",
            Self::Sound => "sound",
            Self::Particle => "particle",
        }
    }
}
