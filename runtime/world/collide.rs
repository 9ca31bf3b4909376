//! What boxes and rays meet in the terrain.

use super::terrain::{Fill, MAX_COORDINATE, Placed, Terrain};
use crate::block::{Bounds, Side};
use crate::navigation::{Voxel, Voxels, cells_along};
use glam::{IVec3, Vec3};

/// Blocks. No ground is looked for further down.
const MAX_DROP: f32 = 1024.0;

/// Where a ray met a block.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct BlockHit {
    /// The block.
    pub at: IVec3,
    /// The side that the ray came in by.
    pub side: Side,
    /// Blocks along the ray.
    pub distance: f32,
    /// The box that it met, in the world.
    pub bounds: Bounds,
}

/// The cell that holds `point`.
#[inline]
pub(super) fn cell_of(point: Vec3) -> IVec3 {
    let reach = glam::Vec3A::splat(2.0 * MAX_COORDINATE as f32);
    point.to_vec3a().clamp(-reach, reach).floor().as_ivec3()
}

impl Terrain {
    /// Replaces `out` with the boxes in the cells that `region` reaches into, and the floor.
    pub(super) fn obstacles(&self, region: Bounds, out: &mut Vec<Bounds>) {
        out.clear();
        let floor = self.floor as f32;
        if region.min.y <= floor {
            out.push(Bounds { min: region.min - 1.0, max: (region.max + 1.0).with_y(floor) });
        }
        self.each_block(cell_of(region.min), cell_of(region.max), |at, placed| match placed.fill {
            Fill::Full => out.push(Bounds::UNIT.moved(at.as_vec3())),
            Fill::Partial => out.extend(placed.shape().boxes().iter().map(|bounds| bounds.moved(at.as_vec3()))),
            Fill::Open | Fill::Fluid => {}
        });
    }

    /// Whether these columns all have a whole floor at height `y`, and `height` of open cells above it.
    pub(super) fn is_level(&self, [x0, z0, x1, z1]: [i32; 4], y: f32, height: f32) -> bool {
        let feet = y as i32;
        if feet as f32 != y || y.abs() > MAX_COORDINATE as f32 {
            return false;
        }
        let (mut floors, mut clear) = (0, true);
        self.each_block(IVec3::new(x0, feet - 1, z0), IVec3::new(x1, feet + height as i32, z1), |at, placed| {
            if at.y < feet {
                floors += i32::from(placed.fill == Fill::Full);
            } else {
                clear &= placed.fill == Fill::Open;
            }
        });
        clear && (feet == self.floor || feet > self.floor && floors == (x1 - x0 + 1) * (z1 - z0 + 1))
    }

    pub(super) fn is_fluid(&self, point: Vec3) -> bool {
        self.fill(cell_of(point)) == Fill::Fluid
    }

    /// The top of the box that `point` is inside, when there is one.
    pub(super) fn top_around(&self, point: Vec3) -> Option<f32> {
        let at = cell_of(point);
        let boxes = self.get(at)?.shape().boxes().iter().map(|bounds| bounds.moved(at.as_vec3()));
        let around = boxes.filter(|bounds| bounds.min.cmple(point).all() && point.cmplt(bounds.max).all());
        around.map(|bounds| bounds.max.y).reduce(f32::max)
    }

    /// The top of the highest box under or around `point`, within `max_drop`.
    pub(super) fn ground_below(&self, point: Vec3, max_drop: f32) -> Option<f32> {
        let (start, lowest) = (cell_of(point), point.y - max_drop.min(MAX_DROP));
        let top_in = |y| {
            let at = start.with_y(y);
            let (placed, inside) = (self.get(at)?, point - at.as_vec3());
            if placed.fill == Fill::Full {
                return Some((y + 1) as f32);
            }
            let under = |b: &&Bounds| b.min.cmple(inside).all() && inside.x <= b.max.x && inside.z <= b.max.z;
            placed.shape().boxes().iter().filter(under).map(|bounds| y as f32 + bounds.max.y).reduce(f32::max)
        };
        let last = cell_of(point.with_y(lowest)).y.max(self.floor + 1) - 1;
        let top = (last..start.y + 1).rev().find_map(top_in).unwrap_or(f32::MIN).max(self.floor as f32);
        (top >= lowest).then_some(top)
    }

    /// Where something put at `point` would come to stand: on top of what it is in, or on what is below it.
    pub(super) fn standing_place(&self, mut point: Vec3) -> Vec3 {
        while let Some(top) = self.top_around(point) {
            point.y = top;
        }
        point.with_y(self.ground_below(point, MAX_DROP).unwrap_or(point.y))
    }

    pub(super) fn clip(&self, from: Vec3, direction: Vec3, range: f32) -> f32 {
        self.cast(from, direction, range).map_or(range, |(distance, _)| distance)
    }

    /// The first block whose outline a ray meets. It passes through fluids.
    pub(super) fn aim(&self, from: Vec3, direction: Vec3, range: f32) -> Option<BlockHit> {
        self.first_box(from, direction, range, |placed| (placed.fill != Fill::Fluid).then(|| placed.shape().outline()))
    }

    /// Walks the cells along a ray, and tries the boxes that `boxes_of` gives for each block.
    fn first_box<'a, B: IntoIterator<Item = Bounds>>(
        &'a self,
        from: Vec3,
        direction: Vec3,
        range: f32,
        boxes_of: impl Fn(&'a Placed) -> B,
    ) -> Option<BlockHit> {
        cells_along(from, direction, range).find_map(|at| {
            let boxes = boxes_of(self.get(at)?).into_iter().map(|bounds| bounds.moved(at.as_vec3()));
            let met = boxes.filter_map(|bounds| Some((bounds.ray(from, direction)?, bounds)));
            // A ray that starts on a block's surface and leads away does not meet it.
            let met = met.filter(|&((enter, leave), _)| leave > 0.0 && enter <= range);
            let ((distance, _), bounds) = met.min_by(|a, b| a.0.0.total_cmp(&b.0.0))?;
            let half = ((bounds.max - bounds.min) / 2.0).max(Vec3::splat(1e-3));
            let side = Side::toward((from + direction * distance - bounds.centre()) / half);
            Some(BlockHit { at, side, distance, bounds })
        })
    }
}

impl Voxels for Terrain {
    #[inline]
    fn voxel(&self, at: IVec3) -> Voxel {
        let walls = -self.radius..self.radius;
        if at.y < self.floor || !walls.contains(&at.x) || !walls.contains(&at.z) {
            return Voxel::FULL;
        }
        self.get(at).map_or(Voxel::Open, |placed| match placed.fill {
            Fill::Open => Voxel::Open,
            Fill::Fluid => Voxel::Fluid,
            Fill::Full => Voxel::FULL,
            Fill::Partial => Voxel::of_boxes(placed.shape().boxes()),
        })
    }

    fn cast(&self, from: Vec3, direction: Vec3, range: f32) -> Option<(f32, IVec3)> {
        let to_floor = (direction.y < 0.0).then(|| (from.y - self.floor as f32).max(0.0) / -direction.y);
        let to_floor = to_floor.filter(|distance| *distance <= range);
        let range = to_floor.unwrap_or(range);
        let block = self.first_box(from, direction, range, |placed| placed.shape().boxes().iter().copied());
        let floor = to_floor.map(|distance| (distance, cell_of(from + direction * distance).with_y(self.floor - 1)));
        block.map(|hit| (hit.distance, hit.at)).or(floor)
    }
}
