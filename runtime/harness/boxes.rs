//! A posed model's cubes as oriented boxes, and how deep two of them are in each other.

use crate::model::Model;
use glam::{Affine3A, Vec3};
use std::collections::BTreeMap;

/// A box that may be turned, scaled or flat.
#[derive(Clone, Copy)]
pub(super) struct OrientedBox {
    pub part: usize,
    centre: Vec3,
    /// Its edges' directions, and half of its size in multiples of each.
    axes: [Vec3; 3],
    half: Vec3,
}

impl OrientedBox {
    /// One round each cube or polygon, in the pixels of its part.
    pub fn all_of(model: &Model) -> Vec<Self> {
        let mut shapes = BTreeMap::<_, Vec<_>>::new();
        model
            .quads()
            .for_each(|(_, quad)| shapes.entry((quad.part, quad.face.is_some(), quad.shape)).or_default().push(quad));
        let around = |quads: Vec<&crate::Quad>| {
            let edge = (quads[0].corners[1] - quads[0].corners[0]).normalize_or_zero();
            let axes = [edge, quads[0].normal.cross(edge), quads[0].normal];
            let along =
                quads.iter().flat_map(|quad| quad.corners).map(|corner| Vec3::from(axes.map(|axis| axis.dot(corner))));
            let (low, high) = along.fold((Vec3::MAX, Vec3::MIN), |(low, high), at| (low.min(at), high.max(at)));
            let centre = (0..3).map(|axis| axes[axis] * (low + high)[axis] / 2.0).sum();
            Self { part: quads[0].part, centre, axes, half: (high - low) / 2.0 }
        };
        shapes.into_values().map(around).collect()
    }

    pub fn moved(self, matrix: Affine3A) -> Self {
        Self {
            centre: matrix.transform_point3(self.centre),
            axes: self.axes.map(|axis| matrix.transform_vector3(axis)),
            ..self
        }
    }

    pub fn corners(&self) -> [Vec3; 8] {
        let reach = |corner: usize, axis: usize| {
            self.axes[axis] * self.half[axis] * if corner >> axis & 1 == 0 { -1.0 } else { 1.0 }
        };
        std::array::from_fn(|corner| self.centre + (0..3).map(|axis| reach(corner, axis)).sum::<Vec3>())
    }

    /// Where it starts and ends along a direction.
    pub fn extent(&self, direction: Vec3) -> (f32, f32) {
        let reach = Vec3::from(self.axes.map(|axis| axis.dot(direction).abs())).dot(self.half);
        (self.centre.dot(direction) - reach, self.centre.dot(direction) + reach)
    }

    /// The shortest move that would part the two, by the separating axis theorem. Below 0 when they are apart.
    pub fn depth_in(&self, other: &Self) -> f32 {
        let across = self
            .axes
            .into_iter()
            .flat_map(|ours| other.axes.map(|theirs| ours.normalize_or_zero().cross(theirs.normalize_or_zero())));
        let directions =
            self.axes.into_iter().chain(other.axes).chain(across.filter(|axis| axis.length_squared() > 1e-6));
        let mut depth = f32::MAX;
        for direction in directions.filter_map(Vec3::try_normalize) {
            let (ours, theirs) = (self.extent(direction), other.extent(direction));
            depth = depth.min(ours.1 - theirs.0).min(theirs.1 - ours.0);
            if depth < 0.0 {
                break;
            }
        }
        depth
    }

    /// Whether a point is in it, or no further out than `margin`.
    pub fn is_near(&self, point: Vec3, margin: f32) -> bool {
        let is_within = |direction: Vec3| {
            (self.extent(direction).0 - margin..=self.extent(direction).1 + margin).contains(&point.dot(direction))
        };
        self.axes.into_iter().filter_map(Vec3::try_normalize).all(is_within)
    }
}
