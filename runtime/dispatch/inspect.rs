//! One entity's pose, for a host or a test to read.

use crate::model::{Model, PartPose, PosePacket, rotation_matrix};
use glam::{Affine3A, Mat3, Vec3};
use std::sync::Arc;

/// The final pose of one entity's base model.
pub struct Posed {
    pub(crate) model: Arc<Model>,
    /// Shaped like the model's rest pose, root last.
    pub(crate) poses: Vec<PartPose>,
    placed: Vec<(Affine3A, bool)>,
    /// Blocks in one of the model's pixels.
    pixel: f32,
}

/// One part of a [`Posed`] model.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct PosedPart<'a> {
    /// Such as `head.beak`.
    pub path: &'a str,
    /// Relative to its parent, part factors included.
    pub pose: PartPose,
    /// From its own pixels to world blocks. The translation is its pivot.
    pub matrix: Affine3A,
    /// False when it, or a part above it, is hidden.
    pub visible: bool,
}

/// Where a ray meets a [`Posed`] model.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct PartHit<'a> {
    /// The part whose face it meets.
    pub part: PosedPart<'a>,
    /// Blocks along the ray.
    pub distance: f32,
    /// In world blocks.
    pub point: Vec3,
    /// The face's, of unit length, on the side that the ray comes from.
    pub normal: Vec3,
}

impl Posed {
    /// The first entity of `packet`.
    pub(super) fn new(model: Arc<Model>, packet: &PosePacket) -> Self {
        let (poses, placement) = (packet.poses(&model, 0), packet.placement(0));
        Self { placed: model.matrices(&poses, &placement), poses, model, pixel: placement.scale / 16.0 }
    }

    fn at(&self, index: usize) -> Option<PosedPart<'_>> {
        let &(matrix, visible) = self.placed.get(index)?;
        Some(PosedPart { path: &self.model.parts[index].path, pose: self.poses[index], matrix, visible })
    }

    /// Every part, parents first.
    pub fn parts(&self) -> impl Iterator<Item = PosedPart<'_>> {
        (0..).map_while(|index| self.at(index))
    }

    /// A part by its path, or by a name that only it has, in any letter case.
    pub fn part(&self, name_or_path: &str) -> Option<PosedPart<'_>> {
        self.at(self.model.find(name_or_path)?)
    }

    /// The first face that a ray meets within `range` blocks, of the parts that show. Clear texels stop it too.
    pub fn cast(&self, from: Vec3, direction: Vec3, range: f32) -> Option<PartHit<'_>> {
        let direction = direction.try_normalize()?;
        let hits = self.model.quads().filter_map(|(_, quad)| {
            let part = self.at(quad.part).filter(|part| part.visible && !part.pose.skip_draw())?;
            // From the pivot, so that the corners keep their digits far from the world's origin.
            let corners = quad.corners.map(|corner| part.matrix.transform_vector3(corner));
            let (distance, _) = quad.cast(corners, from - Vec3::from(part.matrix.translation), direction)?;
            let normal = (corners[2] - corners[0]).cross(corners[3] - corners[1]).try_normalize()?;
            let normal = if normal.dot(direction) > 0.0 { -normal } else { normal };
            (distance <= range).then_some(PartHit { part, distance, point: from + direction * distance, normal })
        });
        hits.min_by(|a, b| a.distance.total_cmp(&b.distance))
    }

    /// From a locator's own pixels to world blocks. The translation is where it is.
    pub fn locator(&self, name: &str) -> Option<Affine3A> {
        self.model.def.parts.iter().zip(&self.placed).find_map(|(part, (matrix, _))| {
            let locator = part.locators.iter().find(|locator| locator.name.eq_ignore_ascii_case(name))?;
            let placed = *matrix * Affine3A::from_mat3_translation(rotation_matrix(locator.rotation), locator.offset);
            if locator.inherits_scale {
                return Some(placed);
            }
            let [x, y, z] = [0, 1, 2].map(|axis| (placed.matrix3.col(axis).normalize_or_zero() * self.pixel).into());
            Some(Affine3A::from_mat3_translation(Mat3::from_cols(x, y, z), placed.translation.into()))
        })
    }
}
