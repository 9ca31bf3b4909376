//! All that paths and rays need to know of a world.

use crate::block::Bounds;
use glam::{IVec3, Vec3};

/// Blocks. No ray is followed for longer.
const MAX_RAY_LENGTH: f32 = 1024.0;
/// Blocks from the origin. Further out, a 32-bit position cannot tell the parts of a cell apart.
pub(super) const MAX_COORDINATE: f32 = (1 << 22) as f32;

/// What fills one cell.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Voxel {
    /// Air, or something to walk through.
    Open,
    /// Something to swim in. Paths keep out of it.
    Fluid,
    /// Solid from the bottom of the cell up to this share of its height.
    Solid(f32),
}

impl Voxel {
    /// A whole block.
    pub const FULL: Self = Self::Solid(1.0);

    /// For a block with these collision boxes, in 0..1.
    pub fn of_boxes(boxes: &[Bounds]) -> Self {
        boxes.iter().map(|bounds| bounds.max.y).reduce(f32::max).map_or(Self::Open, Self::Solid)
    }
}

/// A world of blocks.
pub trait Voxels {
    /// What is in the cell whose least corner is `at`.
    fn voxel(&self, at: IVec3) -> Voxel;

    /// How far a ray of unit `direction` gets before something solid stops it, and in which cell. A world that knows
    /// its blocks' true shapes can do better than this default.
    fn cast(&self, from: Vec3, direction: Vec3, range: f32) -> Option<(f32, IVec3)> {
        cells_along(from, direction, range).find_map(|at| {
            let Voxel::Solid(top) = self.voxel(at) else { return None };
            let (enter, leave) =
                Bounds { min: Vec3::ZERO, max: Vec3::new(1.0, top, 1.0) }.moved(at.as_vec3()).ray(from, direction)?;
            (leave > 0.0 && enter <= range).then_some((enter, at))
        })
    }
}

/// The cells that a ray of unit `direction` passes through within `range` blocks, in order. It ends after 1,024 blocks.
pub fn cells_along(from: Vec3, direction: Vec3, range: f32) -> impl Iterator<Item = IVec3> {
    let (range, step) = (range.min(MAX_RAY_LENGTH), direction.signum().as_ivec3());
    let first = from.clamp(Vec3::splat(-MAX_COORDINATE), Vec3::splat(MAX_COORDINATE)).floor().as_ivec3();
    let (stride, to_wall) = (direction.abs().recip(), (first + step.max(IVec3::ZERO)).as_vec3() - from);
    let mut crossing = Vec3::select(stride.is_finite_mask(), to_wall.abs() * stride, Vec3::INFINITY);
    let next = move |at: &IVec3| {
        let axis = crossing.min_position();
        let is_within = crossing[axis] <= range;
        crossing[axis] += stride[axis];
        is_within.then(|| at + step * IVec3::AXES[axis])
    };
    std::iter::successors(Some(first), next).take(3 * (range as usize + 2))
}
