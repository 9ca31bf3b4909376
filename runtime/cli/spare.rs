//! Keeps an output from replacing what it was made from.

use super::load::is_same;
use super::subject::{NamedSubject, models_of};
use crate::{Content, DrawList, EntityType, TextureId};
use anyhow::{Result, ensure};
use std::collections::BTreeSet;
use std::path::Path;

/// Refuses an `output` that is an image which the subject wears, or a file which gives its model a part or a shape.
/// `lists` are drawings of the subject.
pub fn spare_subject(content: &Content, subject: &NamedSubject, lists: &[DrawList], output: &Path) -> Result<()> {
    let pack = |id: &str| content.packs().find(|info| info.id == id).map(|info| &info.pack);
    let is_output = |id: &str, path: &str| {
        pack(id).and_then(|pack| pack.root.as_ref()).is_some_and(|root| is_same(&root.join(path), output))
    };
    let kind = match subject {
        NamedSubject::Model { kind, .. } => content.entity_type(kind),
        NamedSubject::Block { .. } => None,
    };
    let (shown, id) = (output.display(), subject.id());

    let mut worn: BTreeSet<TextureId> = kind.into_iter().flat_map(EntityType::textures).collect();
    worn.extend(lists.iter().flat_map(DrawList::batches).flat_map(|batch| batch.instances()).map(|own| own.texture));
    for name in worn.into_iter().map(|texture| content.textures().get(texture).name()) {
        // A frame of an animated texture is a copy, named after its file.
        let frame = name.path().rsplit_once("/first_frame").or(name.path().rsplit_once('#'));
        let paths = [name.path(), frame.map_or("", |(whole, _)| whole)];
        let file = paths.iter().find_map(|path| pack(name.namespace())?.files.get(&*format!("textures/{path}.png")));
        let is_worn = file.is_some_and(|file| is_output(&file.pack, &file.path));
        ensure!(!is_worn, "{shown} is the texture of `{id}`; choose another name for the output");
    }

    let spans = kind.into_iter().flat_map(models_of).flat_map(|model| {
        let parts = model.def.parts.iter().filter_map(|part| part.span.as_ref());
        parts.chain(&model.def.span).chain(model.quads().filter_map(|(_, quad)| model.span_of(quad)))
    });
    let files: BTreeSet<_> = spans.map(|span| (&span.file.pack, &span.file.path)).collect();
    let is_model = files.into_iter().any(|(pack, path)| is_output(pack, path));
    ensure!(!is_model, "{shown} defines the model of `{id}`; choose another name for the output");
    Ok(())
}
