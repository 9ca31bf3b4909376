//! Resolves inheritance, bakes each geometry, and gives it its ids.

use super::super::Imported;
use super::super::geometry::{Skeleton, Source, UNNAMED};
use super::table::Definitions;
use crate::diagnostic::{Diagnostic, Span};
use crate::id::{Id, IdMap};
use crate::limits::Limits;
use crate::model::Model;
use foldhash::{HashMap, HashSet};
use std::sync::Arc;

/// One geometry, under any of its ids.
#[derive(Clone, Debug)]
#[cfg_attr(
    not(feature = "app"),
    expect(dead_code, reason = "only the window and the command line describe geometries")
)]
pub(crate) struct Geometry {
    /// The same for every id of this geometry.
    pub id: Id,
    /// The same `Arc` from link to link, while its file and its ancestors' files are unchanged.
    pub model: Arc<Model>,
    /// What to wear on a slot that came with no texture.
    pub texture: Option<Id>,
    /// That texture is only the likeliest: no file says so, and its name is not the geometry's.
    pub is_guess: bool,
    /// The id that says most to a person.
    pub name: Id,
    /// `<pack>:<path>` of its file, which may be no id of its own.
    pub file: Id,
    /// Its pack pairs it with a texture in code that is not read.
    pub is_geckolib: bool,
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
    Some((&file.ids.as_ref()?.stem, span, (file, first)))
}

/// Every id, in the order that decides which is a geometry's own, with whether it is listed.
fn all_ids<'a>(files: &[&'a Imported], named: &Definitions<'a, Defined<'a>>) -> Vec<(&'a Id, Defined<'a>, bool)> {
    // Files such as `cow.geo.json` and `cow.v2.geo.json` share a stem as a matter of course.
    let stems = Definitions::gather("geometry", files, |file| alias(file).into_iter(), &mut Vec::new());
    let mut all: Vec<_> = named.iter().chain(stems.iter()).map(|(id, defined)| (id, *defined, true)).collect();
    let mut taken: HashSet<_> = all.iter().map(|(id, ..)| *id).collect();
    let firsts = || files.iter().filter_map(|file| Some((file.ids.as_ref()?, alias(file)?.2)));
    let shared: HashSet<_> =
        firsts().filter(|(ids, (file, _))| stems.has_rival(&ids.stem, file)).map(|(ids, _)| &ids.stem).collect();
    for (ids, defined @ (file, _)) in firsts() {
        let has_stem = stems.get(&ids.stem).is_some_and(|(winner, _)| std::ptr::eq(*winner, file));
        let is_listed = shared.contains(&ids.stem) && (has_stem || stems.has_rival(&ids.stem, file));
        let whole = (!has_stem).then_some(&ids.whole);
        all.extend([&ids.path].into_iter().chain(whole).find(|id| taken.insert(id)).map(|id| (id, defined, is_listed)));
    }
    all
}

/// The geometries wear nothing yet.
pub(super) fn link(
    files: &[&Imported],
    previous: &Baked,
    repair: bool,
    limits: &Limits,
    out: &mut Vec<Diagnostic>,
) -> (IdMap<Geometry>, Baked) {
    let is_first = |(file, source): &Defined| source.is_none_or(|source| Arc::ptr_eq(source, &file.geometries[0]));
    let named = Definitions::gather_or_rename("geometry", files, own_ids, is_first, out);
    let (ids, mut baked) = (all_ids(files, &named), Baked::default());
    let place = |(file, source): Defined| (std::ptr::from_ref(file), source.map(Arc::as_ptr));
    let mut names: HashMap<_, &Id> = HashMap::default();
    for &(id, defined @ (file, _), _) in ids.iter().filter(|(.., is_listed)| *is_listed) {
        // The id inside a file that nothing asks for is often another model's, which this one was copied from.
        let name = names.entry(place(defined)).or_insert(id);
        if file.is_geckolib || name.as_str() == UNNAMED || !name.namespace().is_empty() {
            *name = id;
        }
    }
    let (mut geometries, mut by_place, mut sizes) = (IdMap::default(), HashMap::default(), HashMap::default());
    for (id, defined @ (file, source), is_listed) in ids {
        let geometry = by_place.entry(place(defined)).or_insert_with(|| {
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
            Some(Geometry {
                id: id.clone(),
                model,
                texture: None,
                is_guess: false,
                name: names.get(&place(defined)).copied().unwrap_or(id).clone(),
                file: file.ids.as_ref()?.path.clone(),
                is_geckolib: file.is_geckolib,
            })
        });
        geometry.clone().into_iter().for_each(|geometry| geometries.offer(id.clone(), geometry, is_listed));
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
