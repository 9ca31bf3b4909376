//! Draws Bedrock's client entities, a packet at a time.

use super::list::Draw;
use super::output::Output;
use super::passes::{flashed, to_bytes};
use super::poser::{Poser, placement};
use super::{Instance, PartMatrix};
use crate::defs::client::{Animator, ClientDraw, ClientLook, ClientStates, CompiledPose, Draws, PoseMemory};
use crate::defs::{ARMOR_LAYERS, AlphaUse, Blend, Material};
use crate::host::{Crowd, EntityState};
use crate::model::{Baby, Column, FIELD_COUNT, PACKET, PartPose, Placement};
use foldhash::HashMap;
use std::ops::Range;

/// Above the number of every pass that a render controller makes, so that scripts' layers are drawn after them.
pub(super) const FIRST_ADDED_PASS: usize = 1 << 28;

/// One thread's working memory.
#[derive(Default)]
pub(super) struct Clients {
    pub animator: Animator,
    /// Whether to try [`CompiledPose`], and what came of that, by type and geometry.
    compiles: bool,
    compiled: HashMap<(usize, usize), Option<CompiledPose>>,
    memory: PoseMemory,
    /// What a packet's entities draw, when that is not the same for all, and each entity's range of it.
    draws: Draws,
    ranges: Vec<Range<usize>>,
    poses: Vec<PartPose>,
    /// Each driven field's place in `poses`, taken as plain numbers, and its value at rest.
    fields: Vec<(usize, f32)>,
    columns: Vec<Column>,
}

/// The entities of a packet that show one geometry.
#[derive(Clone, Copy)]
pub(super) struct Group<'a> {
    pub kind: usize,
    pub look: &'a ClientLook,
    pub figure: usize,
    pub crowd: Crowd<'a>,
    /// Each one's lane in the whole packet.
    pub lanes: &'a [u16],
}

impl Clients {
    pub fn new(compiles: bool) -> Self {
        Self { compiles, ..Self::default() }
    }

    /// Runs the render controllers of a packet's entities.
    pub fn choose(&mut self, states: &ClientStates, look: &ClientLook, crowd: Crowd) {
        if look.fixed.is_some() {
            return;
        }
        self.draws.clear();
        self.ranges.clear();
        for entity in crowd.iter() {
            let start = self.draws.list.len();
            self.animator.begin(states, entity).draws(&mut self.draws);
            self.ranges.push(start..self.draws.list.len());
        }
    }

    /// After [`Clients::choose`]: what the entity in a lane draws.
    #[inline]
    pub fn chosen<'a>(&'a self, look: &'a ClientLook, lane: usize) -> &'a [ClientDraw] {
        look.fixed.as_ref().map_or_else(|| &self.draws.list[self.ranges[lane].clone()], |fixed| &fixed.list)
    }

    /// The first geometry from `from` on that any entity of the packet shows.
    pub fn next_figure(&self, look: &ClientLook, from: usize) -> Option<usize> {
        look.fixed
            .as_ref()
            .unwrap_or(&self.draws)
            .list
            .iter()
            .map(|draw| draw.figure)
            .filter(|figure| *figure >= from)
            .min()
    }

    /// Leaves the group's clips and controllers in the poser's packet.
    pub fn pose(&mut self, states: &ClientStates, group: Group, at_rest: bool, poser: &mut Poser) {
        let Group { kind, look, figure, crowd, .. } = group;
        let (model, driven) = (&*look.entity.figures[figure].model, look.entity.driven(figure));
        poser.packet.begin(model, crowd.len());
        for (lane, entity) in crowd.iter().enumerate().take(PACKET) {
            // The game halves a baby as a whole, and the entity's own clips and scale see to its proportions.
            let placed = placement(entity, poser.origin);
            let scale = placed.scale * if entity.young { Baby::BODY_SCALE } else { 1.0 };
            poser.packet.place(lane, &Placement { scale, young: false, ..placed });
        }
        self.columns.resize(self.columns.len().max(driven.len()), [0.0; PACKET]);
        let is_left = &mut [!driven.is_empty(); PACKET][..crowd.len()];
        if self.compiles && !at_rest && !driven.is_empty() {
            let known = self.compiled.entry((kind, figure));
            if let Some(compiled) = known.or_insert_with(|| CompiledPose::new(&look.entity, figure)) {
                compiled.run((states, figure), crowd, &mut self.memory, &mut self.columns, is_left);
            }
        }
        if is_left.contains(&true) {
            self.pose_one_by_one(states, group, at_rest, is_left);
        }
        for (&(part, field), column) in driven.iter().zip(&self.columns) {
            // Most of what an entity can play is idle, and a field with no column costs the matrices nothing.
            poser.packet.set_unless_at_rest(model, part, field, &column[..crowd.len()]);
        }
    }

    /// Fills the lanes of `columns` that are left.
    fn pose_one_by_one(&mut self, states: &ClientStates, group: Group, at_rest: bool, is_left: &[bool]) {
        let Group { look, figure, crowd, .. } = group;
        let (model, driven) = (&*look.entity.figures[figure].model, look.entity.driven(figure));
        self.poses.clone_from(&model.rest);
        self.fields.clear();
        self.fields
            .extend(driven.iter().map(|&(part, field)| (part * FIELD_COUNT + field, model.rest[part].fields()[field])));
        for (lane, entity) in crowd.iter().enumerate().take(PACKET).filter(|(lane, _)| is_left[*lane]) {
            let mut performance = self.animator.begin(states, entity);
            performance.scale(&mut self.poses);
            if !at_rest {
                performance.animate(figure, &mut self.poses);
            }
            let numbers: &mut [f32] = bytemuck::cast_slice_mut(&mut self.poses);
            for (&(field, rest), column) in self.fields.iter().zip(&mut self.columns) {
                column[lane] = std::mem::replace(&mut numbers[field], rest);
            }
        }
    }

    /// Turns a posed group into instances.
    pub fn emit(&self, group: Group, poser: &mut Poser, out: &mut Output) {
        let Group { look, figure, crowd, lanes, .. } = group;
        let model = &look.entity.figures[figure].model;
        if let (Some(Draws { list, .. }), 1) = (&look.fixed, model.meshes.len())
            && let [only] = &list[..]
            && only.hidden.is_empty()
        {
            let (draw, instance) = group.dress(only, 0);
            let batch = out.batch(draw, model, 0);
            poser.solve_into(model, batch.next_matrices(crowd.len()));
            let own = |(&index, entity)| Instance {
                entity: index,
                overlay: overlay(only, instance.overlay, entity),
                ..instance
            };
            return batch.instances.extend(crowd.picks.iter().zip(crowd.iter()).map(own));
        }
        poser.solve(model);
        let hidden = &look.fixed.as_ref().unwrap_or(&self.draws).hidden;
        for (row, (&lane, entity)) in lanes.iter().zip(crowd.iter()).enumerate() {
            for chosen in self.chosen(look, lane.into()).iter().filter(|draw| draw.figure == figure) {
                for slot in 0..if chosen.overlay_index == 0 { model.meshes.len() } else { 1 } {
                    let (draw, instance) = group.dress(chosen, slot);
                    let batch = out.batch(draw, model, slot);
                    let matrices = batch.next_matrices(1);
                    matrices.copy_from_slice(poser.matrices(row..row + 1));
                    poser.hide(model, matrices, row..row + 1);
                    hidden[chosen.hidden.clone()].iter().for_each(|&part| matrices[part] = PartMatrix::default());
                    let overlay = overlay(chosen, instance.overlay, entity);
                    batch.instances.push(Instance { entity: crowd.picks[row], overlay, ..instance });
                }
            }
        }
    }
}

#[inline]
fn overlay(draw: &ClientDraw, usual: [u8; 4], entity: &EntityState) -> [u8; 4] {
    match draw.hurt {
        Some(own) if entity.hurt_time > 0.0 => to_bytes(own),
        _ if draw.surface.material.blend == Blend::Additive => usual,
        _ => flashed(usual, entity),
    }
}

impl Group<'_> {
    /// The batch that a draw of one of the geometry's slots goes to, and its instance, less what each entity adds.
    #[inline]
    fn dress(&self, chosen: &ClientDraw, slot: usize) -> (Draw, Instance) {
        let given = chosen.texture.filter(|_| slot == 0).map(|texture| self.look.textures[texture]);
        let (texture, is_tga) = given.unwrap_or((self.look.bare_textures[self.figure][slot], false));
        let mut material = chosen.surface.material;
        if is_tga && !chosen.surface.is_known {
            material.alpha = AlphaUse::Presence;
        }
        if chosen.overlay_index > 0 && material.blend != Blend::Additive {
            (material.blend, material.cull) = (Blend::Translucent, true);
            material.alpha = AlphaUse::Opacity;
        }
        let order = chosen.pass << 8 | chosen.overlay_index.min(255);
        // Within one texture of one render controller, what blends is listed after what does not.
        let shading = (material.blend as usize) << Material::FLAG_BITS | material.flags() as usize;
        let layer = if order == 0 { 0 } else { ARMOR_LAYERS + (chosen.pass + chosen.overlay_index) as u32 };
        let (tint, overlay) = (to_bytes(chosen.tint), to_bytes(chosen.overlay));
        let instance = Instance {
            tint,
            overlay,
            uv_scale: chosen.uv_scale,
            uv_offset: chosen.uv_offset,
            ..Instance::plain(0, texture)
        };
        (Draw { kind: self.kind, pass: order << (Material::FLAG_BITS + 2) | shading, layer, material }, instance)
    }
}
