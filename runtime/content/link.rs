//! Joins what every pack's files and scripts gave into one [`Content`].

use super::data::Parsed;
use super::imports::LinkedImports;
use super::looks::LookLinker;
use super::version::{Files, Version};
use super::{Content, LoadOptions, PackInfo, hooks, sounds, spelling, types};
use crate::block::Blocks;
use crate::defs::{Assets, Dynamic, LayerShape};
use crate::diagnostic::Diagnostic;
use crate::id::Id;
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
    for block in registered().flat_map(|registrations| &registrations.blocks) {
        let is_animated = |name: &&Id| textures.find(name).is_some_and(|id| textures.get(id).is_animated());
        out.extend(block.textures.values().find(is_animated).map(|name| {
            let message =
                format!("textures do not play on terrain, so `{}` shows the first frame of `{name}`", block.id);
            Diagnostic::warning(message).at(&block.span)
        }));
    }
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

    let mut clips = imports.clips.clone();
    for clip in registered().flat_map(|registrations| &registrations.clips) {
        if clips.insert(clip.id.clone(), clip.clone()).is_some() {
            out.push(Diagnostic::warning(format!("this replaces an earlier clip `{}`", clip.id)).at(&clip.span));
        }
    }
    let items: foldhash::HashMap<_, _> =
        registered().flat_map(|own| &own.items).map(|(item, kind)| (kind, &item.id)).collect();
    types.iter_mut().for_each(|kind| kind.def.item = items.get(kind.id()).copied().cloned());
    let mut assets = Assets::new(textures, blocks, clips, stature, options.settings.limits.clone());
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
    assets.types = types[..types.len() - 1].iter().map(|kind| (kind.id().clone(), kind.facts())).collect();
    assets.sounds = sounds::link(versions, out);
    for def in registered().flat_map(|own| &own.particles) {
        if assets.particles.insert(def.id.clone(), def.clone()).is_some() {
            let warning = Diagnostic::warning(format!("`{}` is defined twice, and the later particles hold", def.id));
            out.push(warning.in_pack(def.id.namespace()));
        }
    }
    assets.items = types.iter().filter_map(|kind| Some((kind.item()?.clone(), kind.id().clone()))).collect();
    let info = |Version { files: Files { pack, .. }, .. }: &Version| PackInfo {
        id: pack.manifest.id.to_string(),
        version: pack.manifest.version.to_string(),
        pack: pack.clone(),
    };
    let kinds = types[..types.len() - 1].iter().enumerate().map(|(index, kind)| (kind.id().clone(), index));
    let kinds: foldhash::HashMap<_, _> = kinds.collect();
    let content = Content {
        digest: Default::default(),
        packs: versions.iter().map(info).collect(),
        is_dependency: versions.iter().map(|own| (own.files.pack.manifest.id.clone(), own.files.pack.quiet)).collect(),
        has_cues: assets.clips.values().any(|clip| !clip.cues.is_empty()),
        assets: Arc::new(assets),
        kinds_by_address: kinds.iter().map(|(id, index)| (id.address(), *index)).collect(),
        kinds,
        types,
        entity_count,
        geometries,
        imports: imports.clone(),
        hooks,
        program_count,
    };
    spelling::check(versions, &content, out);
    content
}
