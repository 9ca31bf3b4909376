//! What the user has picked, named so that it can be found again after a reload.

use crate::defs::{AlphaUse, Blend};
use crate::dispatch::{Batch, DrawList, Instance};
use crate::model::{Face, Quad};
use glam::{Vec2, Vec3};
use std::sync::Arc;

#[derive(Clone, PartialEq)]
pub(super) struct Selection {
    /// Empty for a block.
    pub path: Arc<str>,
    /// The layer, the cube or polygon, and the cube's face. `None` is the part as a whole.
    face: Option<(u32, usize, Option<Face>)>,
}

/// A quad as it is drawn this frame.
pub(super) struct DrawnQuad<'a> {
    pub batch: &'a Batch,
    pub instance: &'a Instance,
    pub quad: &'a Quad,
    pub corners: [Vec3; 4],
    /// Its place among all that are drawn.
    order: usize,
}

fn shown(list: &DrawList) -> impl Iterator<Item = DrawnQuad<'_>> {
    let quads = list.batches().flat_map(|batch| batch.world_quads().map(move |quad| (batch, quad)));
    quads.enumerate().map(|(order, (batch, (instance, quad, corners)))| DrawnQuad {
        batch,
        instance,
        quad,
        corners,
        order,
    })
}

impl Selection {
    pub fn of_part(path: &Arc<str>) -> Self {
        Self { path: path.clone(), face: None }
    }

    /// The nearest face that a ray meets, passing through clear texels. Of layers in one place it is the last.
    pub fn pick(list: &DrawList, from: Vec3, direction: Vec3) -> Option<Self> {
        let hits = shown(list).filter_map(|shown| {
            let (distance, uv) = shown.quad.cast(shown.corners, from, direction)?;
            let image = list.textures().get(shown.instance.texture).image();
            let uv = uv * Vec2::from(shown.instance.uv_scale) + Vec2::from(shown.instance.uv_offset);
            let texel = (uv.fract_gl() * Vec2::new(image.width() as f32, image.height() as f32)).as_uvec2();
            let alpha = image.pixel(texel.x.min(image.width() - 1), texel.y.min(image.height() - 1))[3];
            let material = shown.batch.material;
            let is_there = alpha > 0 || material.blend == Blend::Opaque || material.alpha == AlphaUse::Glow;
            // Of the two faces of a plane, the one that faces the ray.
            let behind = if shown.normal().dot(direction) > 0.0 { 1e-3 } else { 0.0 };
            is_there.then_some((distance + behind, shown))
        });
        let (_, nearest) = hits.reduce(|best, next| if next.0 <= best.0 { next } else { best })?;
        Some(Self { path: nearest.path().into(), face: Some(nearest.key()) })
    }

    /// Every quad of its part, in every layer.
    pub fn part_quads<'a>(&'a self, list: &'a DrawList) -> impl Iterator<Item = DrawnQuad<'a>> {
        shown(list).filter(|shown| shown.path() == &*self.path)
    }

    pub fn face<'a>(&'a self, list: &'a DrawList) -> Option<DrawnQuad<'a>> {
        self.part_quads(list).find(|shown| Some(shown.key()) == self.face)
    }
}

impl DrawnQuad<'_> {
    fn path(&self) -> &str {
        self.batch.model.as_ref().map_or("", |model| &model.parts[self.quad.part].path)
    }

    fn key(&self) -> (u32, usize, Option<Face>) {
        (self.batch.layer, if self.batch.model.is_some() { self.quad.shape } else { self.order }, self.quad.face)
    }

    fn normal(&self) -> Vec3 {
        (self.corners[2] - self.corners[0]).cross(self.corners[3] - self.corners[1])
    }
}
