//! Gathers the packs' sounds: their files, what scripts define, and Bedrock's events.

use super::data::Parsed;
use super::version::Version;
use crate::diagnostic::{Diagnostic, SourceFile};
use crate::effects::{Sound, Sounds, Variant};
use crate::id::Id;
use crate::json::Json;
use crate::limits::Limits;
use foldhash::HashMap;
use std::sync::Arc;

pub(super) const EVENTS_FILE: &str = "sounds/sound_definitions.json";

/// Each event's name and variants. A variant's `sound` is still its path in a pack, without an extension.
pub(super) type SoundEvents = Vec<(Id, Vec<Variant>)>;

/// A pack loads without this file, so whatever is wrong with it is a warning.
pub(super) fn read_events(file: &Arc<SourceFile>, limits: &Limits, out: &mut Vec<Diagnostic>) -> Option<SoundEvents> {
    let json = Json::parse(file, limits).map_err(|error| out.push(error.into_warning())).ok()?;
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

pub(super) fn link(versions: &[Version], out: &mut Vec<Diagnostic>) -> Sounds {
    let (mut sounds, mut by_path) = (Sounds::default(), HashMap::default());
    for Version { files, scripts, .. } in versions {
        for (id, sound) in &scripts.registrations().sounds {
            if sounds.by_id.insert(id.clone(), sound.clone()).is_some() && id.namespace() == &*files.pack.manifest.id {
                out.push(
                    Diagnostic::warning(format!("`{id}` is defined twice, and the later sound holds"))
                        .in_pack(id.namespace()),
                );
            }
        }
        // A file wins over a defined sound of its name, so that one can be replaced by a recording.
        for (key, file) in
            files.pack.files.iter().filter(|(key, _)| key.starts_with("sounds/") && !key.ends_with(".json"))
        {
            let path = key.rsplit_once('.').map_or(&**key, |(path, _)| path);
            let id = Id::new(format!("{}:{}", files.pack.manifest.id, &path["sounds/".len()..]));
            by_path.insert(path.to_lowercase(), id.clone());
            sounds.by_id.insert(id, Sound::from_file(file.clone()));
        }
    }
    let parsed = versions.iter().flat_map(|version| version.files.data.parsed());
    for (event, variants) in
        parsed.filter_map(|parsed| if let Parsed::SoundEvents(events) = parsed { Some(events) } else { None }).flatten()
    {
        // Most packs lean on the game's own files for some events. Those stay silent here.
        let with_file = |variant: &Variant| {
            Some(Variant { sound: by_path.get(&variant.sound.to_lowercase())?.clone(), ..*variant })
        };
        let variants: Vec<_> = variants.iter().filter_map(with_file).collect();
        sounds.events.extend((!variants.is_empty()).then(|| (event.clone(), variants)));
    }
    sounds
}
