//! Entity types: each one's definition and look, from whichever packs gave them.

use super::client::{ClientLinker, Suggestions};
use super::definitions::Definitions;
use super::looks::LookLinker;
use super::textures::name_of;
use super::version::Version;
use crate::defs::{Appearance, EntityDef, EntityType, RendererDef};
use crate::diagnostic::Diagnostic;
use crate::formats::import::{Geometry, Imports};
use crate::id::{Id, IdMap, did_you_mean};
use crate::limits::Limits;
use crate::model::{CubeDef, GROUND, Model, ModelDef, PartDef, SlotDef};
use crate::pack::{Pack, STANDARD, stem};
use crate::texture::{TextureId, Textures};
use glam::{Vec2, Vec3};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, LazyLock};

/// Blocks. A box thinner than this could not be hit.
const MIN_THICKNESS: f32 = 0.1;

/// What the packs said of one id. Each entry has the index of its pack.
#[derive(Default)]
struct Declarations<'a> {
    renderer: Option<(usize, &'a RendererDef)>,
    additions: Vec<(usize, &'a RendererDef)>,
    definitions: Definitions<'a>,
}

fn gather<'a>(versions: &'a [Version], out: &mut Vec<Diagnostic>) -> BTreeMap<&'a Id, Declarations<'a>> {
    let mut declared: BTreeMap<&Id, Declarations> = BTreeMap::new();
    for (pack, registrations) in versions.iter().map(|version| version.scripts.registrations()).enumerate() {
        for def in &registrations.renderers {
            let entry = declared.entry(&def.entity).or_default();
            if def.model.is_none() {
                entry.additions.push((pack, def));
            } else if entry.renderer.replace((pack, def)).is_some_and(|(earlier, _)| earlier == pack) {
                let message = format!("this replaces an earlier renderer of `{}` in the same pack", def.entity);
                out.push(Diagnostic::warning(message).at(&def.span));
            }
        }
        for options in &registrations.entities {
            declared.entry(&options.id).or_default().definitions.add(pack, options, versions, out);
        }
    }
    declared
}

/// In id order.
pub(super) fn entities(
    versions: &[Version],
    imports: &Imports,
    suggestions: &Suggestions,
    linker: &mut LookLinker,
) -> Vec<EntityType> {
    let (mut declared, mut clients) = (gather(versions, linker.out), ClientLinker::new(versions, suggestions));
    imports.entities.keys().for_each(|id| _ = declared.entry(id).or_default());
    let drawn: BTreeSet<&Id> = declared
        .iter()
        .filter(|(_, declared)| declared.renderer.is_some())
        .map(|(id, _)| *id)
        .chain(imports.entities.keys())
        .collect();
    let mut types = Vec::new();
    for (&id, Declarations { renderer, additions, definitions }) in &declared {
        let (pack, appearance, shadow) = match (renderer, &definitions.winner()) {
            (Some((pack, renderer @ RendererDef { model: Some(model), .. })), _) => {
                let defs: Vec<_> = std::iter::once((*pack, *renderer)).chain(additions.iter().copied()).collect();
                let look = linker.scripted(model, &defs, &default_textures(renderer, &versions[*pack].files.pack));
                (*pack, Appearance::Passes(look), renderer.shadow)
            }
            _ if let Some(client) = imports.entities.get(id) => {
                let pack = versions.iter().rposition(|version| version.files.pack.manifest.id == client.pack);
                (pack.unwrap_or(0), Appearance::Client(clients.look(client, additions, linker)), None)
            }
            (_, Some((pack, def))) => {
                let warning = Diagnostic::warning(format!("`{id}` has no renderer, so it is drawn as a placeholder"));
                let near = did_you_mean(id, drawn.iter().map(|id| id.as_str()));
                linker.out.push(
                    warning.at(&def.span).or_help(near).with_help("give it one with `EntityRenderDispatcher.register`"),
                );
                (*pack, placeholder(linker).appearance, None)
            }
            _ => {
                definitions.report_orphans(&Vec::from_iter(drawn.iter().copied()), versions, linker.out);
                continue;
            }
        };
        let hidden = matches!(&appearance, Appearance::Client(look) if !look.entity.listed);
        let plain = EntityDef { hidden: hidden && definitions.winner().is_none(), ..EntityDef::new(id.clone()) };
        let def = definitions.fold(plain, pack, versions, linker.out);
        types.push(assemble(def, versions[pack].files.pack.manifest.id.clone(), appearance, shadow));
    }
    types
}

/// The ids that a renderer's texture has when no script names one, best first.
fn default_textures(renderer: &RendererDef, pack: &Pack) -> Vec<Id> {
    let (own, entity) = (&*pack.manifest.id, &renderer.entity);
    let mut names =
        vec![format!("{own}:entity/{}", entity.path()), format!("{}:entity/{}", entity.namespace(), entity.path())];
    if let Some(span) = renderer.span.as_ref().filter(|_| pack.single_file) {
        let beside = format!("entity/{}", stem(&span.file.path));
        names.extend(
            pack.files
                .keys()
                .filter_map(|key| name_of(key))
                .find(|name| *name == beside)
                .map(|name| format!("{own}:{name}")),
        );
    }
    names.into_iter().map(Id::from).collect()
}

fn assemble(def: EntityDef, pack: Arc<str>, appearance: Appearance, shadow: Option<f32>) -> EntityType {
    let mut kind = EntityType { def, pack, appearance, size: Vec3::ONE, shadow: 0.0, reach: 0.0 };
    let bounds = match &kind.appearance {
        Appearance::Passes(look) => look.model.rest_bounds(),
        Appearance::Client(look) => look.bounds,
    };
    let (low, high) = bounds.unwrap_or((Vec3::splat(-0.25), Vec3::splat(0.25)));
    let extent = low.abs().max(high.abs());
    let (width, depth) = kind.def.width.map_or((2.0 * extent.x, 2.0 * extent.z), |width| (width, width));
    kind.size = Vec3::new(width, kind.def.height.unwrap_or(high.y), depth).max(Vec3::splat(MIN_THICKNESS));
    kind.shadow = shadow.unwrap_or((kind.size.x + kind.size.z) / 4.0);
    // Limbs swing out, and layers and attachments stand off, so the rest pose is only a start.
    kind.reach = extent.length().max(kind.size.length()) * 1.5 + 1.0;
    kind
}

/// Adds a type for each geometry, and gives the index of that type for each of the geometry's ids.
pub(super) fn add_geometries(types: &mut Vec<EntityType>, imports: &Imports, linker: &mut LookLinker) -> IdMap<usize> {
    let mut by_own_id = BTreeMap::new();
    let index_of = |Geometry { id, model, texture, .. }: &Geometry| {
        *by_own_id.entry(id.clone()).or_insert_with(|| {
            let pack = model.def.span.as_ref().map_or_else(|| id.namespace().into(), |span| span.file.pack.clone());
            let guess = texture.clone().filter(|_| model.def.slots[0].texture.is_none());
            let look = linker.bare(&Id::new(format!("{pack}:geometry/{}", id.path())), model, guess.as_slice());
            let def = EntityDef { hidden: true, ..EntityDef::new(Id::new(format!("geometry/{id}"))) };
            types.push(assemble(def, pack, Appearance::Passes(look), None));
            types.len() - 1
        })
    };
    imports.geometries.map(index_of)
}

/// What an entity whose type is gone is drawn as.
pub(super) fn placeholder(linker: &mut LookLinker) -> EntityType {
    static MODEL: LazyLock<Arc<Model>> = LazyLock::new(|| {
        let cube = CubeDef::new(GROUND - Vec3::new(6.0, 12.0, 6.0), Vec3::splat(12.0), Vec2::ZERO);
        let texture = Some(Textures::default().get(TextureId::MISSING).name().clone());
        let parts = vec![PartDef { name: "body".into(), cubes: vec![cube], ..PartDef::default() }];
        let def = ModelDef {
            name: "placeholder".into(),
            slots: vec![SlotDef { sheet: Vec2::splat(12.0), texture }],
            parts,
            ..ModelDef::default()
        };
        Arc::new(def.bake(&Limits::default()).expect("one cube is a valid model"))
    });
    let id = Id::new("std:placeholder");
    let look = linker.bare(&id, &MODEL, &[]);
    assemble(EntityDef { hidden: true, ..EntityDef::new(id) }, STANDARD.into(), Appearance::Passes(look), None)
}
