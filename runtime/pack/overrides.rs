//! `overrides/<pack id>/**`: one pack's files standing in for a lower pack's.

use super::{Pack, PackFile, STANDARD};
use crate::diagnostic::Diagnostic;
use crate::id::did_you_mean;
use std::sync::Arc;

/// The arranged packs as loaders should see them. An overriding file keeps its own pack and path, for messages.
/// The keys under `overrides/` stay in the pack that holds them.
pub(crate) fn with_overrides(packs: &[Arc<Pack>], out: &mut Vec<Diagnostic>) -> Vec<Arc<Pack>> {
    let mut result = packs.to_vec();
    for (rank, pack) in packs.iter().enumerate() {
        let overrides = pack.files.range(Arc::from("overrides/")..);
        let overrides =
            overrides.map_while(|(key, file)| Some((key.strip_prefix("overrides/")?.split_once('/')?, file)));
        let mut last_absent = "";
        for ((id, key), file) in overrides {
            let warning = match packs.iter().position(|other| *other.manifest.id == *id) {
                Some(target) if target < rank && id != STANDARD => {
                    replace(Arc::make_mut(&mut result[target]), key, file)
                }
                // One warning for a whole folder is enough.
                _ if std::mem::replace(&mut last_absent, id) == id => None,
                Some(_) if id == STANDARD => Some(Diagnostic::warning("the standard library cannot be overridden")),
                Some(_) => Some(
                    Diagnostic::warning(format!(
                        "this overrides nothing, because `{id}` does not rank below this pack"
                    ))
                    .with_help(format!("name `{id}` under `depends` or `optional` in pack.json")),
                ),
                None if pack.manifest.uses(id) => None,
                None => Some(
                    Diagnostic::warning(format!("this overrides nothing, because the pack `{id}` is not loaded"))
                        .or_help(did_you_mean(id, packs.iter().map(|other| &*other.manifest.id)))
                        .with_help(format!("if that may be so, name `{id}` under `optional` in pack.json")),
                ),
            };
            out.extend(warning.filter(|_| !pack.quiet).map(|warning| warning.in_file(&file.pack, &file.path)));
        }
    }
    result
}

fn replace(target: &mut Pack, key: &str, file: &PackFile) -> Option<Diagnostic> {
    // An image stands for its id, whichever format the original has.
    let image = key.strip_suffix("png").or(key.strip_suffix("tga"));
    let originals = image.map_or(vec![key.into()], |name| vec![format!("{name}png"), format!("{name}tga")]);
    let replaced = originals.iter().filter_map(|original| target.files.remove(original.as_str())).count() > 0;
    let near = if replaced { None } else { did_you_mean(key, target.files.keys().map(|key| &**key)) };
    // A mob that is painted, or has no texture, may be given one, and a texture may be given frames.
    let may_be_new = image.is_some() || key.ends_with(".mcmeta");
    if replaced || may_be_new {
        target.files.insert(key.into(), file.clone());
    }
    let message = || format!("`{}` has no file `{key}` to override", target.manifest.id);
    (!replaced && (!may_be_new || near.is_some())).then(|| Diagnostic::warning(message()).or_help(near))
}
