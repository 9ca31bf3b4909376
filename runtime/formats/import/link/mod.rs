//! Joins what the files of all the packs say.

mod entities;
mod geometries;
mod table;
mod vanilla;

pub(crate) use geometries::Geometry;

use super::{Imported, PackImports};
use crate::anim::Clip;
use crate::defs::client::ClientEntity;
use crate::diagnostic::Diagnostic;
use crate::id::Id;
use crate::limits::{Limits, show_bytes};
use crate::texture::Textures;
use std::collections::BTreeMap;
use std::sync::Arc;
use table::Definitions;

/// All the Bedrock and Blockbench content of a set of packs.
#[derive(Default)]
pub(crate) struct Imports {
    /// A geometry may be here under two ids.
    pub geometries: BTreeMap<Id, Geometry>,
    pub clips: BTreeMap<Id, Arc<Clip>>,
    pub entities: BTreeMap<Id, Arc<ClientEntity>>,
    baked: geometries::Baked,
}

/// Links `packs`, lowest rank first. `textures` must already hold their image files, and gains the embedded ones.
/// `previous` is the last link made with the same `repair` and `limits`, whose models are used again.
pub(crate) fn link(
    packs: &[PackImports],
    previous: &Imports,
    textures: &mut Textures,
    repair: bool,
    limits: &Limits,
    out: &mut Vec<Diagnostic>,
) -> Imports {
    let files: Vec<&Imported> = packs.iter().flat_map(|pack| pack.files.iter().copied()).collect();
    packs.iter().for_each(|pack| embed_textures(pack, textures, limits, out));
    let chosen = entities::chosen(packs, out);
    let (mut geometries, baked) = geometries::link(&files, &previous.baked, textures, repair, limits, out);
    let library = entities::Library {
        geometries: &geometries,
        names: Default::default(),
        clips: Definitions::gather("clip", &files, |file| file.clips.iter().map(|own| (&own.id, &own.span, own)), out),
        controllers: Definitions::gather(
            "controller",
            &files,
            |file| file.controllers.iter().map(|own| (&own.id, &own.span, own)),
            out,
        ),
        render_controllers: Definitions::gather(
            "render controller",
            &files,
            |file| file.render_controllers.iter().map(|own| (&own.id, &own.span, own)),
            out,
        ),
        materials: Definitions::gather(
            "material",
            &files,
            |file| file.materials.iter().map(|own| (&own.id, &own.span, own)),
            out,
        ),
    };
    // The stand-ins are for entities that name them. They are nobody's content, to be listed or exported.
    let own_clips = library.clips.iter().filter(|(_, clip)| *clip.span.file.pack != *crate::pack::STANDARD);
    let clips = own_clips.map(|(id, clip)| (id.clone(), Arc::clone(clip))).collect();
    let entities = library.compile_all(chosen, limits, out);
    borrow_textures(&mut geometries, &entities, textures);
    Imports { geometries, clips, entities, baked }
}

fn embed_textures(pack: &PackImports, textures: &mut Textures, limits: &Limits, out: &mut Vec<Diagnostic>) {
    let mut room = limits.texture_bytes;
    for own in pack.files.iter().flat_map(|file| &file.textures) {
        // An image file of the same name wins, so that a texture can be replaced without opening the project.
        if textures.find(own.texture.name()).is_some() {
            continue;
        }
        let Some(left) = room.checked_sub(own.bytes) else {
            let limit = show_bytes(limits.texture_bytes as u64);
            let message = format!("this texture takes its pack's projects past the limit of {limit} of pixels");
            out.push(Diagnostic::error(message).at(&own.span));
            continue;
        };
        room = left;
        own.texture.image(); // Here, and not on the thread that draws.
        textures.insert(own.texture.clone());
    }
}

/// Dresses each geometry that has no texture of its own as the first entity that has it as its default.
fn borrow_textures(
    geometries: &mut BTreeMap<Id, Geometry>,
    entities: &BTreeMap<Id, Arc<ClientEntity>>,
    textures: &Textures,
) {
    let worn = |entity: &Arc<ClientEntity>| {
        let name = format!("{}:{}", entity.pack, entity.textures.first()?.path);
        Some((Arc::as_ptr(&entity.figures.first()?.model), textures.get(textures.find(&name)?).name().clone()))
    };
    let worn: foldhash::HashMap<_, _> = entities.values().rev().filter_map(worn).collect();
    for geometry in geometries.values_mut().filter(|geometry| geometry.texture.is_none()) {
        geometry.texture = worn.get(&Arc::as_ptr(&geometry.model)).cloned();
    }
}
