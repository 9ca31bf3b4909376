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

const EVERY_LANE: [u16; PACKET] = {
    let (mut lanes, mut lane) = ([0; PACKET], 0);
    while lane < PACKET {
        lanes[lane] = lane as u16;
        lane += 1;
    }
    lanes
};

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
    with_flash(overlay)
}

#[cold]
fn with_flash(overlay: [u8; 4]) -> [u8; 4] {
    let [under, over] = [overlay, HURT].map(|colour| Vec4::from_array(colour.map(f32::from)) / 255.0);
    let alpha = over.w + under.w * (1.0 - over.w);
    to_bytes((under.truncate().lerp(over.truncate(), over.w / alpha)).extend(alpha).to_array())
}

#[inline]
fn read<const N: usize>(columns: &[Column], first: usize, lane: usize) -> [f32; N] {
    std::array::from_fn(|offset| columns[first + offset][lane])
}

fn is_always_worn(pass: &Pass) -> bool {
    pass.when.is_none() && pass.paint.texture.is_some()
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
        self.add_instances(base, &EVERY_LANE[..self.crowd.len()], &mut batch.instances);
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
            let (mut picked, mut count) = (EVERY_LANE, self.crowd.len());
            if !is_always_worn(pass) {
                count = 0;
                for lane in 0..self.crowd.len() {
                    picked[count] = lane as u16;
                    count += usize::from(self.shows(pass, lane));
                }
            }
            if count > 0 {
                self.draw_pass(pass, self.draw_of(index), &picked[..count], poser, out);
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

    /// Appends an instance for each of these lanes. They start alike, and only what varies is then gone over again.
    fn add_instances(&self, pass: &Pass, lanes: &[u16], out: &mut Vec<Instance>) {
        let (paint, first) = (&pass.paint, out.len());
        let fixed = |colour: &Dynamic<[f32; 4]>| if let Dynamic::Fixed(own) = colour { to_bytes(*own) } else { [0; 4] };
        let usual = Instance {
            tint: fixed(&paint.tint),
            overlay: fixed(&paint.overlay),
            uv_offset: if let Dynamic::Fixed(offset) = paint.uv_offset { offset } else { [0.0; 2] },
            ..Instance::plain(0, paint.texture.unwrap_or_default())
        };
        out.extend(lanes.iter().map(|&lane| Instance { entity: self.crowd.picks[usize::from(lane)], ..usual }));
        let (added, lanes) = (&mut out[first..], || lanes.iter().map(|&lane| usize::from(lane)));
        if !paint.texture_columns.is_empty() {
            added
                .iter_mut()
                .zip(lanes())
                .for_each(|(own, lane)| own.texture = self.texture(paint, lane).unwrap_or_default());
        }
        if let Dynamic::Column(column) = paint.tint {
            added.iter_mut().zip(lanes()).for_each(|(own, lane)| own.tint = to_bytes(read(self.columns, column, lane)));
        }
        if let Dynamic::Column(column) = paint.overlay {
            added
                .iter_mut()
                .zip(lanes())
                .for_each(|(own, lane)| own.overlay = to_bytes(read(self.columns, column, lane)));
        }
        if let Dynamic::Column(column) = paint.uv_offset {
            added.iter_mut().zip(lanes()).for_each(|(own, lane)| own.uv_offset = read(self.columns, column, lane));
        }
        if pass.material.blend != Blend::Additive {
            added
                .iter_mut()
                .for_each(|own| own.overlay = flashed(own.overlay, &self.crowd.entities[own.entity as usize]));
        }
    }

    fn draw_pass(&self, pass: &Pass, draw: Draw, picked: &[u16], poser: &Poser, out: &mut Output) {
        let (base, lanes) = (&self.look.model, picked.iter().map(|&lane| usize::from(lane)));
        match &pass.shape {
            PassShape::Base { slot } if is_always_worn(pass) && self.base().is_some() => {
                let batch = out.batch(draw, base, *slot);
                batch.shares_matrices = true;
                self.add_instances(pass, picked, &mut batch.instances);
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
                self.add_instances(pass, picked, &mut batch.instances);
            }
            PassShape::Model { model, slot, anchors } => {
                let batch = out.batch(draw, model, *slot);
                for (row, lane) in batch.next_matrices(lanes.len()).chunks_exact_mut(anchors.len()).zip(lanes.clone()) {
                    for (matrix, anchor) in row.iter_mut().zip(anchors.iter()) {
                        *matrix = follow(anchor, poser, lane).unwrap_or_default();
                    }
                }
                self.add_instances(pass, picked, &mut batch.instances);
            }
            PassShape::Block { block, anchor, held } => {
                let index = |lane: usize| match block {
                    Dynamic::Fixed(id) => Some(self.assets.find_block(id).unwrap_or(0)),
                    Dynamic::Column(column) => {
                        Some(self.columns[*column][lane]).filter(|i| *i != NO_NAME).map(|i| i as usize)
                    }
                };
                let mut instances = std::mem::take(&mut out.spare_instances);
                self.add_instances(pass, picked, &mut instances);
                for (lane, instance) in lanes.zip(instances.drain(..)) {
                    let (Some(index), Some(matrix)) = (index(lane), follow(anchor, poser, lane)) else { continue };
                    let stature = self.crowd.get(lane).and_then(EntityState::stature).filter(|_| *held);
                    let matrix = stature.map_or(matrix, |stature| scaled_about_base(matrix, stature.held_item_scale()));
                    let look = &self.assets.block_looks[index];
                    let blend =
                        if pass.material.blend == Blend::Cutout { look.material().blend } else { pass.material.blend };
                    let material = Material { blend, emissive: pass.material.emissive, ..look.material() };
                    out.add_block(Draw { material, ..draw }, look, look.block.facing(), matrix, instance);
                }
                out.spare_instances = instances;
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
