//! Gathers the packs' sounds: their files, what scripts define, and Bedrock's events.

use super::data::Parsed;
use super::version::Version;
use crate::diagnostic::Diagnostic;
use crate::effects::{Sound, Sounds, Variant};
use crate::id::Id;
use foldhash::HashMap;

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
