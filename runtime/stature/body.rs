//! Where a ray lands on an entity.

use super::{Region, Stature};
use crate::block::Bounds;
use glam::{Affine3A, Quat, Vec3};

/// Blocks. Regions that a ray enters this close together hold the same point, so file order decides.
const SAME_POINT: f32 = 1e-4;

/// An entity's box and hurt regions, standing in the world. They turn with its body.
#[derive(Clone, Copy, Debug)]
pub struct Body<'a> {
    position: Vec3,
    yaw: f32,
    size: Vec3,
    stature: Option<&'a Stature>,
}

/// Where a ray met a [`Body`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct BodyHit<'a> {
    /// Blocks along the ray to the entity's box. Of several entities, the one where this is least is hit.
    pub distance: f32,
    /// The first point of the ray in a region, else where it enters the box.
    pub point: Vec3,
    /// `None` for a normal hit.
    pub region: Option<&'a Region>,
}

impl<'a> Body<'a> {
    /// `position` is the feet, and `yaw` is in degrees. `size` is the box as it is now: see [`Stature::size`].
    pub fn new(position: Vec3, yaw: f32, size: Vec3, stature: Option<&'a Stature>) -> Self {
        Self { position, yaw, size, stature }
    }

    /// From the entity's own axes to the world. They start at its feet: +X is its left, +Y up and +Z forward.
    pub fn transform(&self) -> Affine3A {
        Affine3A::from_rotation_translation(Quat::from_rotation_y(-self.yaw.to_radians()), self.position)
    }

    /// Its box, in its own axes.
    pub fn bounds(&self) -> Bounds {
        Bounds { min: self.point_at(Vec3::ZERO), max: self.point_at(Vec3::ONE) }
    }

    /// Its regions in file order, each with its box in the entity's own axes.
    pub fn regions(&self) -> impl Iterator<Item = (&'a Region, Bounds)> + use<'a> {
        let body = *self;
        let regions = self.stature.and_then(Stature::frame).into_iter().flat_map(|frame| &frame.regions);
        regions.map(move |region| {
            let (min, max) = (body.point_at(region.bounds.min), body.point_at(region.bounds.max));
            let factor = body.stature.map_or(Vec3::ONE, |stature| stature.factor(&region.path));
            let growth = (max - min) * (factor - 1.0) / 2.0;
            (region, Bounds { min: min - growth, max: max + growth })
        })
    }

    fn point_at(&self, fractions: Vec3) -> Vec3 {
        (fractions - Vec3::new(0.5, 0.0, 0.5)) * self.size
    }

    /// Follows a ray of unit `direction` through the box, for at most `range` blocks. To let blocks clip it, give the
    /// distance to the first of them as the range.
    pub fn cast(&self, from: Vec3, direction: Vec3, range: f32) -> Option<BodyHit<'a>> {
        let to_own_axes = Quat::from_rotation_y(self.yaw.to_radians());
        let (start, along) = (to_own_axes * (from - self.position), to_own_axes * direction);
        let (enter, leave) = self.bounds().ray(start, along).filter(|&(enter, _)| enter <= range)?;
        let mut first: Option<(f32, &Region)> = None;
        for (region, bounds) in self.regions() {
            let Some((near, far)) = bounds.ray(start, along) else { continue };
            let at = near.max(enter);
            if at <= far.min(leave).min(range) && first.is_none_or(|(best, _)| at < best - SAME_POINT) {
                first = Some((at, region));
            }
        }
        let point = from + direction * first.map_or(enter, |(at, _)| at);
        Some(BodyHit { distance: enter, point, region: first.map(|(_, region)| region) })
    }
}
