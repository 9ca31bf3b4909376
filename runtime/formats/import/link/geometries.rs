//! Resolves inheritance, bakes each geometry, and gives it its ids.

use super::super::Imported;
use super::super::geometry::{Skeleton, Source};
use super::table::Definitions;
use crate::diagnostic::{Diagnostic, Span};
use crate::id::Id;
use crate::limits::Limits;
use crate::model::Model;
use crate::texture::{Image, Texture, Textures};
use foldhash::HashMap;
use std::collections::BTreeMap;
use std::sync::Arc;

/// One geometry, under any of its ids.
#[derive(Clone, Debug)]
pub(crate) struct Geometry {
    /// The same for every id of this geometry.
    pub id: Id,
    /// The same `Arc` from link to link, while its file and its ancestors' files are unchanged.
    pub model: Arc<Model>,
    /// What to wear on a slot that came with no texture: one named after its file, or one that an entity gives it.
    pub texture: Option<Id>,
}

const MAX_LINEAGE: usize = 32;
/// All the geometries of a pack may hold this many times the cubes of one model.
const FULL_MODELS_A_PACK: usize = 8;
/// Each part's path is held twice, so this much of them takes about the memory of a cube.
const PATH_BYTES_A_CUBE: usize = 256;

/// Models, by the addresses of the sources that they were made from.
#[derive(Default)]
pub(super) struct Baked(HashMap<Vec<usize>, Baking>);

#[derive(Clone)]
struct Baking {
    /// Held so that no other source can take their addresses.
    _lineage: Vec<Arc<Source>>,
    model: Option<Arc<Model>>,
    diagnostics: Vec<Diagnostic>,
}

/// A geometry by its file and its place in it. A project has no source.
type Defined<'a> = (&'a Imported, Option<&'a Arc<Source>>);

fn own_ids<'a>(file: &'a Imported) -> impl Iterator<Item = (&'a Id, &'a Span, Defined<'a>)> {
    let project = file
        .project
        .as_ref()
        .and_then(|project| Some((project.id.as_ref()?, project.model.def.span.as_ref()?, (file, None))));
    file.geometries.iter().map(move |source| (&source.id, &source.span, (file, Some(source)))).chain(project)
}

fn alias<'a>(file: &'a Imported) -> Option<(&'a Id, &'a Span, Defined<'a>)> {
    let first = file.geometries.first();
    let span = first.map(|source| &source.span).or_else(|| file.project.as_ref()?.model.def.span.as_ref())?;
    Some((file.alias.as_ref()?, span, (file, first)))
}

pub(super) fn link(
    files: &[&Imported],
    previous: &Baked,
    textures: &mut Textures,
    repair: bool,
    limits: &Limits,
    out: &mut Vec<Diagnostic>,
) -> (BTreeMap<Id, Geometry>, Baked) {
    let named = Definitions::gather("geometry", files, own_ids, out);
    // Files such as `cow.geo.json` and `cow.v2.geo.json` share a stem as a matter of course.
    let aliases = Definitions::gather("geometry", files, |file| alias(file).into_iter(), &mut Vec::new());
    let mut baked = Baked::default();
    let mut by_place: HashMap<(*const Imported, Option<*const Source>), Option<Geometry>> = HashMap::default();
    let (mut geometries, mut sizes) = (BTreeMap::new(), HashMap::default());
    for (id, &(file, source)) in named.iter().chain(aliases.iter()) {
        let geometry = by_place.entry((file, source.map(Arc::as_ptr))).or_insert_with(|| {
            let model = match source {
                Some(source) => {
                    let lineage = lineage(source, &named, out)?;
                    let size = sizes.entry(&file.namespace).or_default();
                    charge(size, || lineage.iter().map(|source| source.size()).sum(), source, limits, out)?;
                    let model = baked.model(lineage, previous, repair, limits, out)?;
                    let path_bytes: usize = model.parts.iter().map(|part| part.path.len()).sum();
                    charge(size, || path_bytes / PATH_BYTES_A_CUBE, source, limits, out)?;
                    model
                }
                None => file.project.as_ref()?.model.clone(),
            };
            let texture = texture_beside(file, textures).map(|name| first_frame(name, &model, textures, out));
            Some(Geometry { id: id.clone(), model, texture })
        });
        geometries.extend(geometry.clone().map(|geometry| (id.clone(), geometry)));
    }
    (geometries, baked)
}

/// Adds a geometry to the size of its pack. Inheritance copies, so a small file could otherwise fill the memory.
fn charge(
    size: &mut usize,
    cost: impl Fn() -> usize,
    own: &Source,
    limits: &Limits,
    out: &mut Vec<Diagnostic>,
) -> Option<()> {
    let limit = limits.cubes.saturating_mul(FULL_MODELS_A_PACK);
    if *size <= limit {
        *size += cost();
        out.extend((*size > limit).then(|| {
            let fault = format!("`{}` takes its pack past the limit of {limit} cubes and bones", own.id);
            Diagnostic::error(format!("{fault}, so it and the geometries after it are left out")).at(&own.span)
        }));
    }
    (*size <= limit).then_some(())
}

fn texture_beside(file: &Imported, textures: &Textures) -> Option<Id> {
    let alias = file.alias.as_ref()?;
    let folders = ["entity/", "block/", "blocks/", "item/", "items/", "item/armor/", "armor/", ""];
    let mut names = folders.iter().map(|folder| format!("{}:{folder}{}", alias.namespace(), alias.path()));
    names.find(|name| textures.find(name).is_some()).map(Id::from)
}

/// GeckoLib stacks the frames of an animated texture in one tall image.
fn first_frame(name: Id, model: &Model, textures: &mut Textures, out: &mut Vec<Diagnostic>) -> Id {
    let (texture, sheet) = (textures.get(textures.find(&name).unwrap_or_default()), model.def.slots[0].sheet);
    let (width, height) = (texture.image().width(), texture.image().height());
    let frames = height as f32 * sheet.x / (width as f32 * sheet.y);
    if frames < 2.0 || frames.fract() != 0.0 || frames > height as f32 {
        return name;
    }
    let message =
        format!("`{name}` is {frames} sheets tall; animated textures are not supported, so the top one is worn");
    out.push(Diagnostic::warning(message).at(&model.def.span));
    // Geometries share the copy, unless their sheets cut the image at different heights.
    let height = height / frames as u32;
    let height_of = |name: &str| textures.find(name).map(|cut| textures.get(cut).image().height());
    let mut name = Id::new(format!("{name}/first_frame"));
    if height_of(&name).is_some_and(|other| other != height) {
        name = Id::new(format!("{name}_of_{frames}"));
    }
    if height_of(&name) != Some(height) {
        let frame = Image::from_fn(width, height, |x, y| texture.image().pixel(x, y));
        textures.insert(Texture::new(name.clone(), frame));
    }
    name
}

/// A geometry, then its parent, and so on up.
fn lineage(source: &Arc<Source>, named: &Definitions<Defined>, out: &mut Vec<Diagnostic>) -> Option<Vec<Arc<Source>>> {
    let (mut lineage, mut child) = (vec![source.clone()], source);
    while let Some(id) = &child.parent {
        let Some(parent) = named.get(id).and_then(|defined| defined.1) else {
            if lineage.len() == 1 {
                let message = format!("`{}` inherits from `{id}`, which no geometry file defines", source.id);
                out.push(Diagnostic::warning(message).at(&source.span).or_help(named.suggest(id)));
            }
            break;
        };
        let is_cycle = lineage.iter().any(|seen| Arc::ptr_eq(seen, parent));
        if is_cycle || lineage.len() > MAX_LINEAGE {
            let fault = if is_cycle {
                format!("in a circle, through `{id}`")
            } else {
                format!("through more than {MAX_LINEAGE} geometries")
            };
            out.push(Diagnostic::error(format!("`{}` inherits {fault}", source.id)).at(&source.span));
            return None;
        }
        lineage.push(parent.clone());
        child = parent;
    }
    Some(lineage)
}

impl Baked {
    fn model(
        &mut self,
        lineage: Vec<Arc<Source>>,
        previous: &Self,
        repair: bool,
        limits: &Limits,
        out: &mut Vec<Diagnostic>,
    ) -> Option<Arc<Model>> {
        let key: Vec<_> = lineage.iter().map(|source| Arc::as_ptr(source).addr()).collect();
        let outcome = previous.0.get(&key).cloned().unwrap_or_else(|| {
            let (mut skeleton, mut diagnostics) = (Skeleton::default(), Vec::new());
            for source in lineage.iter().rev() {
                diagnostics = skeleton.add(source, repair); // An ancestor reports its own repairs.
            }
            let model = skeleton.build(&lineage[0], &mut diagnostics).bake(limits);
            let model = model.map(Arc::new).map_err(|error| diagnostics.push(error)).ok();
            Baking { _lineage: lineage, model, diagnostics }
        });
        out.extend_from_slice(&outcome.diagnostics);
        self.0.entry(key).or_insert(outcome).model.clone()
    }
}
