//! Warnings for a model that loads but will look wrong.

use super::{Model, Placement, Quad, Sides};
use crate::diagnostic::Diagnostic;
use glam::{Affine3A, Vec2, Vec3};
use std::collections::BTreeMap;

/// Warnings of one kind for one model. More would only bury the others.
const MAX_WARNINGS: usize = 10;
/// Pairs of faces compared, so that a model of thousands of stacked cubes still loads at once.
const MAX_PAIRS: usize = 200_000;
/// Blocks. A hundredth of a pixel is enough to stop flicker.
const HAIR: f32 = 0.004 / 16.0;

/// A face in the rest pose, in blocks.
struct PlacedQuad<'a> {
    quad: &'a Quad,
    corners: [Vec3; 4],
    normal: Vec3,
}

impl Model {
    /// Looks at the faces for which `authored` is true.
    pub fn lint(&self, authored: impl Fn(&Quad) -> bool, out: &mut Vec<Diagnostic>) {
        self.warn_of_faces_off_the_sheet(&authored, out);
        self.warn_of_flicker(&authored, out);
    }

    fn describe(&self, quad: &Quad) -> String {
        let face = quad.face.map_or("a polygon".into(), |face| format!("the {} face", face.name()));
        format!("{face} of `{}`", self.parts[quad.part].path)
    }

    fn warn_of_faces_off_the_sheet(&self, authored: impl Fn(&Quad) -> bool, out: &mut Vec<Diagnostic>) {
        let is_off = |uv: &Vec2| uv.min_element() < -1e-4 || uv.max_element() > 1.0 + 1e-4;
        let mut off: Vec<_> = self.quads().filter(|(_, quad)| authored(quad) && quad.uvs.iter().any(is_off)).collect();
        off.dedup_by_key(|(_, quad)| (quad.part, quad.shape));
        out.extend(Diagnostic::first_few(MAX_WARNINGS, off.into_iter(), |(slot, quad)| {
            let sheet = self.def.parts[quad.part].sheet.unwrap_or(self.def.slots[slot].sheet);
            let same_box = self.quads().filter(|(_, other)| (other.part, other.shape) == (quad.part, quad.shape));
            let reach = (same_box.flat_map(|(_, other)| other.uvs).fold(Vec2::ONE, Vec2::max) * sheet - 1e-3).ceil();
            let message =
                format!("{} leaves the {}x{} sheet, so its texture wraps", self.describe(quad), sheet.x, sheet.y);
            let help = if reach.cmpgt(sheet).any() {
                format!(
                    "it needs {}x{}: move its texture offset, or raise `texWidth` and `texHeight`",
                    reach.x, reach.y
                )
            } else {
                "move its texture offset so that it starts at 0 or more".into()
            };
            Diagnostic::warning(message).at(self.span_of(quad)).with_help(help)
        }));
    }

    fn warn_of_flicker(&self, authored: impl Fn(&Quad) -> bool, out: &mut Vec<Diagnostic>) {
        let matrices = self.matrices(&self.rest, &Placement::default());
        let drawn = |part: usize| matrices[part].1 && !self.rest[part].skip_draw();
        let mut planes: BTreeMap<[i64; 4], Vec<PlacedQuad>> = BTreeMap::new();
        for (_, quad) in self.quads().filter(|(_, quad)| drawn(quad.part) && quad.sides != Sides::FrontOnly) {
            let corners = quad.corners.map(|corner| matrices[quad.part].0.transform_point3(corner));
            let normal = (corners[2] - corners[0]).cross(corners[3] - corners[1]).normalize_or_zero();
            let on_the_ground = normal.y < -0.999 && corners[0].y.abs() < HAIR;
            if !on_the_ground {
                let plane = (normal * 500.0).extend(normal.dot(corners[0]) / HAIR).round();
                planes.entry(plane.to_array().map(|n| n as i64)).or_default().push(PlacedQuad {
                    quad,
                    corners,
                    normal,
                });
            }
        }
        // With the authored faces last, no pair that lacks one need be counted.
        planes.values_mut().for_each(|faces| faces.sort_by_cached_key(|face| authored(face.quad)));
        let mut pairs = planes.values().flat_map(|faces| {
            let own = faces.iter().enumerate().filter(|(_, later)| authored(later.quad));
            own.flat_map(|(index, later)| faces[..index].iter().map(move |early| (early, later)))
        });
        let mut overlapping =
            pairs.by_ref().take(MAX_PAIRS).filter_map(|(early, later)| Some((early, later, overlap(early, later)?)));
        // Each overlap is tried against every cube.
        let most = (MAX_PAIRS / self.def.shape_count().max(1)).max(20 * MAX_WARNINGS);
        let mut warned = foldhash::HashSet::default();
        let showing = overlapping.by_ref().take(most).filter(|(early, later, at)| {
            let boxes = [early.quad.part, early.quad.shape, later.quad.part, later.quad.shape];
            let buried =
                |part| drawn(part) && self.has_cube_around(part, matrices[part].0, at + early.normal * HAIR * 4.0);
            !warned.contains(&boxes) && !(0..self.parts.len()).any(buried) && warned.insert(boxes)
        });
        out.extend(Diagnostic::first_few(MAX_WARNINGS, showing, |(early, later, _)| {
            let (one, other) = (self.describe(later.quad), self.describe(early.quad));
            let warning =
                Diagnostic::warning(format!("{one} and {other} are coplanar and overlap, so they will flicker"));
            let help = "grow one of the boxes by 0.01, move it, or leave the face out with a mask";
            warning.at(self.span_of(later.quad)).with_help(help)
        }));
        if overlapping.next().is_some() || pairs.next().is_some() {
            let message =
                format!("`{}` has so many coplanar faces that not all were checked for flicker", self.def.name);
            out.push(Diagnostic::warning(message).at(&self.def.span));
        }
    }

    fn has_cube_around(&self, part: usize, matrix: Affine3A, point: Vec3) -> bool {
        let part = &self.def.parts[part];
        let local = super::rotation_matrix(part.bind_rotation).transpose() * matrix.inverse().transform_point3(point);
        part.cubes.iter().any(|cube| {
            let pivot = cube.pivot_or_centre();
            let inside = pivot + super::rotation_matrix(cube.rotation).transpose() * (local - pivot);
            inside.cmpgt(cube.corner - cube.grow).all() && inside.cmplt(cube.corner + cube.size + cube.grow).all()
        })
    }
}

/// A point near the middle of what two coplanar faces share, unless an edge of one separates them.
fn overlap(a: &PlacedQuad, b: &PlacedQuad) -> Option<Vec3> {
    let separates = |face: &PlacedQuad, other: &PlacedQuad| {
        (0..4).any(|edge| {
            let start = face.corners[edge];
            let inward = face.normal.cross(face.corners[(edge + 1) % 4] - start).try_normalize();
            inward.is_some_and(|inward| other.corners.iter().all(|corner| inward.dot(*corner - start) < HAIR))
        })
    };
    if separates(a, b) || separates(b, a) {
        return None;
    }
    let [low_a, low_b] = [a, b].map(|face| face.corners.into_iter().fold(Vec3::MAX, Vec3::min));
    let [high_a, high_b] = [a, b].map(|face| face.corners.into_iter().fold(Vec3::MIN, Vec3::max));
    Some((low_a.max(low_b) + high_a.min(high_b)) / 2.0)
}
