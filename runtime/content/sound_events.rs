//! Reads Bedrock's `sound_definitions.json`.

use crate::diagnostic::{Diagnostic, SourceFile};
use crate::effects::Variant;
use crate::id::Id;
use crate::json::Json;
use crate::limits::Limits;
use std::sync::Arc;

pub(super) const EVENTS_FILE: &str = "sounds/sound_definitions.json";

/// Each event's name and variants. A variant's `sound` is still its path in a pack, without an extension.
pub(super) type SoundEvents = Vec<(Id, Vec<Variant>)>;

/// A pack loads without this file, so whatever is wrong with it is a warning.
pub(super) fn read_events(file: &Arc<SourceFile>, limits: &Limits, out: &mut Vec<Diagnostic>) -> Option<SoundEvents> {
    let json = Json::parse(file, limits, out).map_err(|error| out.push(error.into_warning())).ok()?;
    let mut variant = |entry: &Json| {
        let Some(path) = entry.as_str().or_else(|| entry.get("name")?.as_str()) else {
            out.push(entry.warning("a sound must be a path, or have one as its `name`"));
            return None;
        };
        let number = |key| entry.get(key).and_then(Json::as_f32).unwrap_or(1.0);
        Some(Variant { sound: path.into(), volume: number("volume"), pitch: number("pitch") })
    };
    let events = json.get("sound_definitions").unwrap_or(&json).members().iter();
    let read =
        |event: &Json| event.get("sounds").iter().flat_map(|list| list.items()).filter_map(&mut variant).collect();
    Some(
        events.clone().map(|event| event.key.as_str().into()).zip(events.map(|event| &event.value).map(read)).collect(),
    )
}
