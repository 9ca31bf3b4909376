//! Joins what every pack's files and scripts gave into one [`Content`].

use super::data::Parsed;
use super::imports::LinkedImports;
use super::looks::LookLinker;
use super::version::{Files, Version};
use super::{Content, LoadOptions, PackInfo, hooks, spelling, types};
use crate::block::Blocks;
use crate::defs::{Assets, Dynamic, EntityType, LayerShape};
use crate::diagnostic::Diagnostic;
use crate::host::TypeFacts;
use crate::stature::Catalog;
use crate::texture::Textures;
use std::sync::Arc;

pub(super) fn content(
    versions: &[Version],
    LinkedImports { imports, suggestions, .. }: &LinkedImports,
    mut textures: Textures,
    options: &LoadOptions,
    out: &mut Vec<Diagnostic>,
) -> Content {
    let registered = || versions.iter().map(|version| version.scripts.registrations());
    let parsed = || versions.iter().flat_map(|version| version.files.data.parsed());

    // An image file wins over a painted texture of its name, so that one can be finished in an editor.
    let painted: Vec<_> = registered()
        .flat_map(|registrations| &registrations.textures)
        .filter(|painted| textures.find(painted.name()).is_none())
        .collect();
    painted.into_iter().for_each(|texture| _ = textures.insert(texture.clone()));
    let blocks = Blocks::link(
        parsed().filter_map(|parsed| if let Parsed::BlockModel(model) = parsed { Some(model) } else { None }),
        registered().flat_map(|registrations| &registrations.blocks),
        registered().flat_map(|registrations| &registrations.tints).map(|(id, colour)| (id, *colour)),
        &mut textures,
        out,
    );
    let stature = Catalog::link(
        parsed().filter_map(|parsed| if let Parsed::Stature(file) = parsed { Some(file) } else { None }),
        registered().flat_map(|registrations| &registrations.channels).map(|(id, exponent)| (id, *exponent)),
        out,
    );

    let mut linker = LookLinker::new(&mut textures, &options.settings.limits, out);
    let mut types = types::entities(versions, imports, suggestions, &mut linker);
    let entity_count = types.len();
    let geometries = types::add_geometries(&mut types, imports, &mut linker);
    types.push(types::placeholder(&mut linker));
    let program_count = linker.program_count;

    let mut assets = Assets::new(textures, blocks, imports.clips.clone(), stature, options.settings.limits.clone());
    for kind in &types[..entity_count] {
        out.extend(kind.model().and_then(|model| assets.stature.check_model(kind.id(), kind.tags(), model)));
    }
    for layer in registered().flat_map(|registrations| &registrations.renderers).flat_map(|def| &def.layers) {
        if let LayerShape::Block(Dynamic::Fixed(id)) = &layer.shape {
            assets.block_index(id, layer.material.span.as_ref(), out);
        }
    }
    let hooks;
    (hooks, assets.settings) = hooks::link(versions, out);
    let facts = |kind: &EntityType| {
        (
            kind.id().clone(),
            TypeFacts { health: kind.health(), tags: kind.tags().into(), states: kind.states().cloned().collect() },
        )
    };
    assets.types = types[..types.len() - 1].iter().map(facts).collect();
    let info = |Version { files: Files { pack, .. }, .. }: &Version| PackInfo {
        id: pack.manifest.id.to_string(),
        version: pack.manifest.version.to_string(),
        pack: pack.clone(),
    };
    let kinds = types[..types.len() - 1].iter().enumerate().map(|(index, kind)| (kind.id().clone(), index));
    let kinds: foldhash::HashMap<_, _> = kinds.collect();
    let content = Content {
        packs: versions.iter().map(info).collect(),
        is_dependency: versions.iter().map(|own| (own.files.pack.manifest.id.clone(), own.files.pack.quiet)).collect(),
        assets: Arc::new(assets),
        kinds_by_address: kinds.iter().map(|(id, index)| (id.address(), *index)).collect(),
        kinds,
        types,
        entity_count,
        geometries,
        hooks,
        program_count,
    };
    spelling::check(versions, &content, out);
    content
}
