//! Turns a posed packet into instances: the base model, armour, layers and attachments.

use super::list::Draw;
use super::output::Output;
use super::poser::Poser;
use super::{Instance, PartMatrix};
use crate::defs::{Anchor, Assets, Blend, Dynamic, Look, Material, NO_NAME, Paint, Pass, PassShape};
use crate::host::{Crowd, EntityState};
use crate::model::{Column, PACKET};
use crate::texture::TextureId;
use glam::{Affine3A, Vec3, Vec4};

/// The colour of a hurt entity's flash, and how far the entity is mixed toward it.
const HURT: [u8; 4] = [255, 0, 0, 77];

#[inline]
pub(super) fn to_bytes(colour: [f32; 4]) -> [u8; 4] {
    (Vec4::from_array(colour).clamp(Vec4::ZERO, Vec4::ONE) * 255.0 + 0.5).to_array().map(|channel| channel as u8)
}

/// An overlay with the red flash on top, when the entity is hurt or dying.
#[inline]
pub(super) fn flashed(overlay: [u8; 4], entity: &EntityState) -> [u8; 4] {
    if entity.hurt_time <= 0.0 && entity.death_time <= 0.0 {
        return overlay;
    }
    let [under, over] = [overlay, HURT].map(|colour| Vec4::from_array(colour.map(f32::from)) / 255.0);
    let alpha = over.w + under.w * (1.0 - over.w);
    to_bytes((under.truncate().lerp(over.truncate(), over.w / alpha)).extend(alpha).to_array())
}

#[inline]
fn read<const N: usize>(columns: &[Column], first: usize, lane: usize) -> [f32; N] {
    std::array::from_fn(|offset| columns[first + offset][lane])
}

/// A posed packet, and what its material functions gave.
pub(super) struct Passes<'a> {
    pub kind: usize,
    /// The number of its first pass among its type's draws.
    pub first_pass: usize,
    pub look: &'a Look,
    pub crowd: Crowd<'a>,
    pub columns: &'a [Column],
    pub assets: &'a Assets,
}

impl Passes<'_> {
    pub fn draw(&self, poser: &mut Poser, out: &mut Output) {
        let model = &self.look.model;
        let Some(base) = self.base() else {
            poser.solve(model);
            return self.draw_from(0, poser, out);
        };
        let (draw, with_roots) =
            (self.draw_of(0), self.look.passes.iter().any(|pass| pass.shape.hangs_from_root_of(model)));
        let batch = out.batch(draw, model, 0);
        let (memory, first) = (std::mem::take(batch.matrices_mut()), batch.instances.len() * model.parts.len());
        let memory = poser.solve_in(model, memory, first, with_roots, |poser| self.draw_from(1, poser, out));
        let batch = out.batch(draw, model, 0);
        *batch.matrices_mut() = memory;
        batch.instances.extend(self.instances(base, 0..self.crowd.len()));
    }

    /// Additions to a client entity have no base pass: its render controllers draw that.
    fn base(&self) -> Option<&Pass> {
        self.look.passes.first().filter(|pass| pass.layer == 0)
    }

    fn draw_of(&self, pass: usize) -> Draw {
        let Pass { layer, material, .. } = self.look.passes[pass];
        Draw { kind: self.kind, pass: self.first_pass + pass, layer, material }
    }

    fn draw_from(&self, first: usize, poser: &Poser, out: &mut Output) {
        for (index, pass) in self.look.passes.iter().enumerate().skip(first) {
            let (mut picked, mut count) = ([0; PACKET], 0);
            for lane in 0..self.crowd.len() {
                picked[count] = lane as u16;
                count += usize::from(self.shows(pass, lane));
            }
            if count > 0 {
                self.draw_pass(
                    pass,
                    self.draw_of(index),
                    picked[..count].iter().map(|&lane| usize::from(lane)),
                    poser,
                    out,
                );
            }
        }
    }

    #[inline]
    fn shows(&self, pass: &Pass, lane: usize) -> bool {
        let has_texture = || matches!(pass.shape, PassShape::Block { .. }) || self.texture(&pass.paint, lane).is_some();
        pass.when.is_none_or(|column| self.columns[column][lane] != 0.0)
            && (pass.paint.texture.is_some() || has_texture())
    }

    #[inline]
    fn texture(&self, paint: &Paint, lane: usize) -> Option<TextureId> {
        let chosen =
            paint.texture_columns.iter().map(|&column| self.columns[column][lane]).find(|handle| *handle != NO_NAME);
        chosen.map(|handle| TextureId(handle as u32)).or(paint.texture)
    }

    #[inline]
    fn instances(&self, pass: &Pass, lanes: impl Iterator<Item = usize>) -> impl Iterator<Item = Instance> {
        let paint = &pass.paint;
        let fixed = |colour: &Dynamic<[f32; 4]>| match *colour {
            Dynamic::Fixed(colour) => Dynamic::Fixed(to_bytes(colour)),
            Dynamic::Column(column) => Dynamic::Column(column),
        };
        let (tint, overlay, flashes) =
            (fixed(&paint.tint), fixed(&paint.overlay), pass.material.blend != Blend::Additive);
        lanes.map(move |lane| {
            let colour = |colour: &Dynamic<[u8; 4]>| match *colour {
                Dynamic::Fixed(colour) => colour,
                Dynamic::Column(column) => to_bytes(read(self.columns, column, lane)),
            };
            let entity = self.crowd.picks[lane];
            Instance {
                tint: colour(&tint),
                overlay: if flashes {
                    flashed(colour(&overlay), &self.crowd.entities[entity as usize])
                } else {
                    colour(&overlay)
                },
                uv_offset: match paint.uv_offset {
                    Dynamic::Fixed(offset) => offset,
                    Dynamic::Column(column) => read(self.columns, column, lane),
                },
                ..Instance::plain(entity, self.texture(paint, lane).unwrap_or_default())
            }
        })
    }

    fn draw_pass(
        &self,
        pass: &Pass,
        draw: Draw,
        lanes: impl ExactSizeIterator<Item = usize> + Clone,
        poser: &Poser,
        out: &mut Output,
    ) {
        let base = &self.look.model;
        let is_always_worn = pass.when.is_none() && pass.paint.texture.is_some();
        match &pass.shape {
            PassShape::Base { slot } if is_always_worn && self.base().is_some() => {
                let batch = out.batch(draw, base, *slot);
                batch.shares_matrices = true;
                batch.instances.extend(self.instances(pass, lanes));
            }
            PassShape::Base { slot } => {
                let (batch, parts) = (out.batch(draw, base, *slot), base.parts.len());
                let matrices = batch.next_matrices(lanes.len());
                if lanes.len() == self.crowd.len() {
                    matrices.copy_from_slice(poser.matrices(0..lanes.len()));
                } else {
                    for (row, lane) in matrices.chunks_exact_mut(parts.max(1)).zip(lanes.clone()) {
                        row.copy_from_slice(poser.matrices(lane..lane + 1));
                    }
                }
                poser.hide(base, matrices, lanes.clone());
                batch.instances.extend(self.instances(pass, lanes));
            }
            PassShape::Model { model, slot, anchors } => {
                let batch = out.batch(draw, model, *slot);
                for (row, lane) in batch.next_matrices(lanes.len()).chunks_exact_mut(anchors.len()).zip(lanes.clone()) {
                    for (matrix, anchor) in row.iter_mut().zip(anchors.iter()) {
                        *matrix = follow(anchor, poser, lane).unwrap_or_default();
                    }
                }
                batch.instances.extend(self.instances(pass, lanes));
            }
            PassShape::Block { block, anchor, held } => {
                let index = |lane: usize| match block {
                    Dynamic::Fixed(id) => Some(self.assets.find_block(id).unwrap_or(0)),
                    Dynamic::Column(column) => {
                        Some(self.columns[*column][lane]).filter(|i| *i != NO_NAME).map(|i| i as usize)
                    }
                };
                for (lane, instance) in lanes.clone().zip(self.instances(pass, lanes)) {
                    let (Some(index), Some(matrix)) = (index(lane), follow(anchor, poser, lane)) else { continue };
                    let stature = self.crowd.get(lane).and_then(EntityState::stature).filter(|_| *held);
                    let matrix = stature.map_or(matrix, |stature| scaled_about_base(matrix, stature.held_item_scale()));
                    let look = &self.assets.block_looks[index];
                    let blend =
                        if pass.material.blend == Blend::Cutout { look.material().blend } else { pass.material.blend };
                    let material = Material { blend, emissive: pass.material.emissive, ..look.material() };
                    out.add_block(Draw { material, ..draw }, look, look.block.facing(), matrix, instance);
                }
            }
        }
    }
}

/// `None` while the part that it hangs from is hidden.
#[inline]
fn follow(anchor: &Anchor, poser: &Poser, lane: usize) -> Option<PartMatrix> {
    let shown = &poser.shown[anchor.part.min(poser.shown.len() - 1)];
    let matrix = poser.matrix(lane, anchor.part);
    match &anchor.local {
        _ if anchor.never_drawn => None,
        None => shown.cubes.has(lane).then_some(*matrix),
        Some(local) => shown.subtree.has(lane).then(|| (matrix.to_affine() * *local).into()),
    }
}

fn scaled_about_base(block: PartMatrix, scale: f32) -> PartMatrix {
    let base = Vec3::new(0.5, 0.0, 0.5);
    (block.to_affine() * Affine3A::from_translation(base * (1.0 - scale)) * Affine3A::from_scale(Vec3::splat(scale)))
        .into()
}
