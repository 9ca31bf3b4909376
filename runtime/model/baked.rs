//! A baked model: flat arrays with parents first, which never change.

use super::{Mesh, ModelDef, PartPose, Placement, Quad};
use crate::diagnostic::Span;
use crate::id::did_you_mean;
use foldhash::HashMap;
use glam::Vec3;
use std::sync::Arc;

#[derive(Debug)]
pub(crate) struct Model {
    /// What it was baked from, with its parts in the order of [`Model::parts`].
    pub def: ModelDef,
    pub parts: Vec<Part>,
    /// One pose for each part, then the root's.
    pub rest: Vec<PartPose>,
    /// One for each of [`ModelDef::slots`].
    pub meshes: Vec<Arc<Mesh>>,
    pub baby: Baby,
    /// Lower-case paths, and lower-case names that only one part has.
    pub(super) lookup: HashMap<String, usize>,
    /// Paths as they are written.
    pub(super) by_path: HashMap<Arc<str>, usize>,
    /// The first part of each name, with ASCII letters in lower case.
    pub(super) by_name: HashMap<String, usize>,
}

#[derive(Debug)]
pub(crate) struct Part {
    /// Unique in its model, such as `head.beak`.
    pub path: Arc<str>,
    /// Always less than this part's own index.
    pub parent: Option<usize>,
    pub never_render: bool,
    /// A top-level part that takes a baby's head proportions.
    pub is_head: bool,
}

#[derive(Debug)]
pub(crate) struct Baby {
    pub head_scale: f32,
    /// Pixels, added before `head_scale` multiplies.
    pub head_offset: Vec3,
}

impl Baby {
    pub const BODY_SCALE: f32 = 0.5;
}

impl Model {
    /// The root's index in a row of poses.
    pub fn root(&self) -> usize {
        self.parts.len()
    }

    /// A part by its path, or by a name that only it has, in any letter case. The empty path is [`Model::root`].
    pub fn find(&self, name_or_path: &str) -> Option<usize> {
        if name_or_path.is_empty() {
            return Some(self.root());
        }
        let exact = self.lookup.get(name_or_path).or_else(|| self.by_path.get(name_or_path));
        exact.or_else(|| self.lookup.get(&name_or_path.to_lowercase())).copied()
    }

    /// The first part of this name, however many share it.
    pub fn first_named(&self, name: &str) -> Option<usize> {
        self.by_name.get(&name.to_ascii_lowercase()).copied()
    }

    pub fn suggest_part(&self, name_or_path: &str) -> Option<String> {
        let names = self.def.parts.iter().map(|part| part.name.as_str());
        did_you_mean(name_or_path, self.parts.iter().map(|part| &*part.path).chain(names))
    }

    /// Every quad, with its slot.
    pub fn quads(&self) -> impl Iterator<Item = (usize, &Quad)> {
        self.meshes.iter().enumerate().flat_map(|(slot, mesh)| mesh.quads().iter().map(move |quad| (slot, quad)))
    }

    /// The Lua line or JSON value that made a quad.
    pub fn span_of(&self, quad: &Quad) -> Option<&Span> {
        let part = &self.def.parts[quad.part];
        let own = if quad.face.is_some() { &part.cubes[quad.shape].span } else { &part.polygons[quad.shape].span };
        own.as_ref().or(part.span.as_ref())
    }

    /// The least and greatest corner of the rest pose, in blocks from the feet. `None` when nothing shows.
    pub fn rest_bounds(&self) -> Option<(Vec3, Vec3)> {
        self.bounds(&self.rest)
    }

    /// The same for any pose.
    pub fn bounds(&self, poses: &[PartPose]) -> Option<(Vec3, Vec3)> {
        let placed = self.matrices(poses, &Placement::default());
        self.quads()
            .filter(|(_, quad)| placed[quad.part].1 && !poses[quad.part].skip_draw())
            .flat_map(|(_, quad)| quad.corners.map(|corner| placed[quad.part].0.transform_point3(corner)))
            .filter(|point| point.is_finite())
            .map(|point| (point, point))
            .reduce(|(low, high), (point, _)| (low.min(point), high.max(point)))
    }
}

/// Whether a part's name or path fits `pattern`, in which `*` stands for any run of characters. Both are lower-case.
pub(crate) fn fits_pattern(pattern: &str, name: &str) -> bool {
    let mut pieces = pattern.split('*');
    let rest = name.strip_prefix(pieces.next().unwrap_or_default());
    let Some(last) = pieces.next_back() else { return rest == Some("") };
    let rest = rest.and_then(|rest| pieces.try_fold(rest, |rest, piece| Some(rest.split_once(piece)?.1)));
    rest.is_some_and(|rest| rest.ends_with(last))
}
