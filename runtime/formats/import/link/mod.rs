//! Joins what the files of all the packs say.

mod clips;
mod dress;
mod entities;
mod geometries;
mod table;
mod vanilla;

pub(crate) use geometries::Geometry;

use super::{Imported, PackImports};
use crate::anim::Clip;
use crate::defs::client::ClientEntity;
use crate::diagnostic::Diagnostic;
use crate::id::{Id, IdMap};
use crate::limits::{Limits, show_bytes};
use crate::texture::Textures;
use std::collections::BTreeMap;
use std::sync::Arc;
use table::Definitions;

/// All the Bedrock and Blockbench content of a set of packs.
#[derive(Default)]
pub(crate) struct Imports {
    /// A geometry may be here under several ids.
    pub geometries: IdMap<Geometry>,
    pub clips: IdMap<Arc<Clip>>,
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
    let (geometries, baked) = geometries::link(&files, &previous.baked, repair, limits, out);
    let library = entities::Library {
        geometries: &geometries,
        names: Default::default(),
        clips: clips::gather(&files, out),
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
    let clips = clips::name(&files, &library.clips);
    let entities = library.compile_all(chosen, limits, out);
    let geometries = dress::dress(&geometries, &entities, packs, textures, out);
    warn_of_misspelt_bones(&files, &geometries, out);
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

/// A GeckoLib mod keeps a model's clips in a file of the same path, and nothing else here says that they go together.
fn warn_of_misspelt_bones(files: &[&Imported], geometries: &IdMap<Geometry>, out: &mut Vec<Diagnostic>) {
    for file in files.iter().filter(|file| file.is_geckolib && file.project.is_none()) {
        let Some(geometry) = file.ids.as_ref().and_then(|ids| geometries.get(&ids.path)) else { continue };
        out.extend(file.clips.iter().filter_map(|clip| clip.misspelt_bones(&[&geometry.model])));
    }
}
