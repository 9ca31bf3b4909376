//! One pose's matrices, worked out plainly. The kernel is held to these.

use super::{Baby, GROUND, Model, PartPose, Placement};
use glam::{Affine3A, Vec3};

impl Model {
    /// The matrices that top-level parts hang from: the body's, then the head's, which differs only for a baby.
    pub fn root_matrices(&self, root: &PartPose, placement: &Placement) -> [Affine3A; 2] {
        let placed = Affine3A::from_translation(placement.position)
            * Affine3A::from_rotation_y(-placement.yaw)
            * Affine3A::from_rotation_z(placement.roll)
            * Affine3A::from_scale(Vec3::new(1.0, -1.0, -1.0) * placement.scale / 16.0)
            * root.matrix()
            * Affine3A::from_translation(-GROUND);
        let grown =
            |scale, offset| placed * Affine3A::from_scale(Vec3::splat(scale)) * Affine3A::from_translation(offset);
        if placement.young {
            [grown(Baby::BODY_SCALE, GROUND), grown(self.baby.head_scale, self.baby.head_offset)]
        } else {
            [placed; 2]
        }
    }

    /// For each part, the matrix from its pixels to world blocks, and whether it and all above it are visible.
    /// `poses` is shaped like [`Model::rest`].
    pub fn matrices(&self, poses: &[PartPose], placement: &Placement) -> Vec<(Affine3A, bool)> {
        let root = &poses[self.root()];
        let roots = self.root_matrices(root, placement);
        let mut placed: Vec<(Affine3A, bool)> = Vec::with_capacity(self.parts.len());
        for (part, pose) in self.parts.iter().zip(poses) {
            let (above, shown) = part.parent.map_or((roots[usize::from(part.is_head)], root.visible()), |p| placed[p]);
            placed.push((above * pose.matrix(), shown && pose.visible() && !part.never_render));
        }
        placed
    }
}
