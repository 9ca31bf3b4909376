//! Gives each clip its ids.

use super::super::Imported;
use super::table::Definitions;
use crate::anim::Clip;
use crate::diagnostic::Diagnostic;
use crate::id::{Id, IdMap};
use crate::pack::STANDARD;
use std::sync::Arc;

pub(super) fn gather<'a>(files: &[&'a Imported], out: &mut Vec<Diagnostic>) -> Definitions<'a, &'a Arc<Clip>> {
    let clips = |file: &'a Imported| file.clips.iter().map(|own| (&own.id, &own.span, own));
    Definitions::gather_or_rename("clip", files, clips, |_| true, out)
}

/// Each clip under its own id, and as `<file>.<name>`. The latter is listed for a clip that has lost its own to another.
pub(super) fn name(files: &[&Imported], named: &Definitions<&Arc<Clip>>) -> IdMap<Arc<Clip>> {
    let mut clips = IdMap::default();
    // The stand-ins are for entities that name them. They are nobody's content, to be listed or exported.
    for (id, clip) in named.iter().filter(|(_, clip)| *clip.span.file.pack != *STANDARD) {
        clips.insert(id.clone(), Arc::clone(clip));
    }
    for (file, ids) in files.iter().filter_map(|file| Some((file, file.ids.as_ref()?))) {
        for clip in file.clips.iter().filter(|_| *file.namespace != *STANDARD) {
            let name = clip.id.strip_prefix(&*ids.stem).and_then(|rest| rest.strip_prefix('.')).unwrap_or(&clip.id);
            let [by_stem, by_path, by_whole] =
                [&ids.stem, &ids.path, &ids.whole].map(|own| Id::new(format!("{own}.{name}")));
            let mut clip = clip.clone();
            if named.get(&clip.id).is_none_or(|winner| !Arc::ptr_eq(winner, &clip)) {
                let Some(id) = [&by_stem, &by_path, &by_whole].into_iter().find(|id| !clips.contains_key(id)) else {
                    continue;
                };
                let is_listed = named.has_rival(&clip.id, file);
                // What plays a clip keeps its id, so the copy must know the one that leads back to it.
                clip = Arc::new(Clip { id: id.clone(), ..Clip::clone(&clip) });
                clips.offer(id.clone(), clip.clone(), is_listed);
            }
            [by_stem, by_path].into_iter().for_each(|id| clips.offer(id, clip.clone(), false));
        }
    }
    clips
}
