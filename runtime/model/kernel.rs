//! Poses to matrices, eight entities at a time. It must agree with [`Model::matrices`].

use super::wide::{MatrixRows, Stored, WIDTH, Wide, lists, sin_cos};
use super::{Baby, Column, GROUND, Model, PACKET, PartPose, PosePacket};
use crate::simd::{prefetch, vectorized};
use fearless_simd::{Simd, SimdBase, SimdMask, f32x8};

/// A position, a rotation and a scale, each with three axes.
const FACTORS: usize = PartPose::VISIBLE;

/// Working memory, kept so that a frame allocates nothing.
#[derive(Default)]
pub(crate) struct Kernel {
    /// By part, then the root.
    plans: Vec<Plan>,
    /// What the plans multiply by. A turn has its sines here, and then its cosines.
    values: Vec<Aligned>,
    /// By part, then the body's root and the head's.
    placed: Vec<Stored>,
    /// Where a group of fewer than eight is written whole.
    spare: Vec<MatrixRows>,
}

#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct Aligned([f32; WIDTH]);

/// What one part's matrix is made of.
#[derive(Clone, Copy, Default)]
struct Plan {
    /// Its position, when that is the same for the whole packet, and otherwise 0. The axes always add up in one order, so
    /// that an entity's matrices do not depend on its neighbours.
    offset: [f32; 3],
    /// A bit for each other field of its pose, unless that is the identity for the whole packet.
    applies: u16,
    /// By field: where its values start, and a mask for the number of a group, which is 0 when all share one value.
    sources: [(u32, u32); FACTORS],
    /// Where its parent's matrices are.
    above: usize,
    is_parent: bool,
}

#[inline(always)]
fn lanes<S: Simd>(simd: S, column: &Column, group: usize) -> f32x8<S> {
    f32x8::load_array_ref(simd, &column.as_chunks().0[group])
}

impl Kernel {
    /// Writes a matrix for each part of each entity to `out`, whatever its visibility. `roots` is empty, or takes the two
    /// of [`Model::root_matrices`] for each entity.
    pub fn run(&mut self, model: &Model, packet: &PosePacket, out: &mut [MatrixRows], roots: &mut [MatrixRows]) {
        let parts = model.parts.len();
        self.placed.resize(self.placed.len().max(parts + 2), Stored::default());
        let mut spare = std::mem::take(&mut self.spare);
        spare.resize(spare.len().max(WIDTH * (parts + 2)), MatrixRows::default());
        vectorized!(simd => {
            self.plan(simd, model, packet);
            for group in 0..packet.count().div_ceil(WIDTH) {
                let (first, count) = (group * WIDTH, (packet.count() - group * WIDTH).min(WIDTH));
                prefetch(simd, packet.upcoming.address, group, WIDTH * packet.upcoming.stride);
                self.place_roots(simd, model, packet, group);
                self.place_parts(simd, parts, group, if count == WIDTH { &mut out[first * parts..] } else { &mut spare });
                if count < WIDTH {
                    out[first * parts..][..count * parts].copy_from_slice(&spare[..count * parts]);
                }
                if !roots.is_empty() {
                    for root in 0..2 {
                        Wide::load(simd, &self.placed[parts + root]).write(simd, &mut lists(&mut spare, 2), root);
                    }
                    roots[first * 2..][..count * 2].copy_from_slice(&spare[..count * 2]);
                }
            }
        });
        self.spare = spare;
    }

    /// The sines are all worked out here, in one plain loop, which leaves the registers to the matrices later.
    #[inline(always)]
    fn plan<S: Simd>(&mut self, simd: S, model: &Model, packet: &PosePacket) {
        const IDENTITY: [f32; FACTORS] = [0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0, 1.0, 1.0];
        let (groups, mut used) = (packet.count().div_ceil(WIDTH), 0);
        self.plans.clear();
        for (index, rest) in model.rest.iter().enumerate() {
            let part = model.parts.get(index);
            let root = model.parts.len() + usize::from(part.is_some_and(|part| part.is_head));
            let mut plan = Plan { above: part.and_then(|part| part.parent).unwrap_or(root), ..Plan::default() };
            let moves = (0..3).any(|axis| packet.column(index, PartPose::POSITION + axis).is_some());
            for (field, (&rest, identity)) in rest.fields().iter().zip(IDENTITY).enumerate() {
                let (fixed, column) = ([[rest; WIDTH]], packet.column(index, field));
                let given = match column {
                    Some(column) => &column.as_chunks().0[..groups],
                    None if rest == identity => continue,
                    None if field < PartPose::ROTATION && !moves => {
                        plan.offset[field] = rest;
                        continue;
                    }
                    None => &fixed,
                };
                plan.applies |= 1 << field;
                plan.sources[field] = (used as u32, if column.is_some() { u32::MAX } else { 0 });
                self.values.resize(self.values.len().max(used + 2 * PACKET / WIDTH), Aligned::default());
                if (PartPose::ROTATION..PartPose::SCALE).contains(&field) {
                    for (angles, [sines, cosines]) in given.iter().zip(self.values[used..].as_chunks_mut().0) {
                        let (sin, cos) = sin_cos(simd, f32x8::load_array_ref(simd, angles));
                        (sines.0, cosines.0) = (sin.to_array(), cos.to_array());
                    }
                    used += 2 * given.len();
                } else {
                    for (values, copy) in given.iter().zip(&mut self.values[used..]) {
                        copy.0 = *values;
                    }
                    used += given.len();
                }
            }
            if let Some(parent) = self.plans.get_mut(plan.above) {
                parent.is_parent = true;
            }
            self.plans.push(plan);
        }
    }

    #[inline(always)]
    fn place_parts<S: Simd>(&mut self, simd: S, parts: usize, group: usize, out: &mut [MatrixRows]) {
        // A crowd's matrices outgrow the cache, and a processor does not foresee writes that are this scattered.
        let next_group = out.as_ptr().addr() + WIDTH * parts * size_of::<MatrixRows>();
        let (plans, placed, mut out) = (&self.plans[..parts], &mut self.placed[..], lists(out, parts));
        for (index, plan) in plans.iter().enumerate() {
            prefetch(simd, next_group, index, WIDTH * size_of::<MatrixRows>());
            let mut matrix = Wide::load(simd, &placed[plan.above]);
            plan.apply(simd, &mut matrix, &self.values, group);
            if plan.is_parent {
                matrix.keep(&mut placed[index]);
            }
            matrix.write(simd, &mut out, index);
        }
    }

    #[inline(always)]
    fn place_roots<S: Simd>(&mut self, simd: S, model: &Model, packet: &PosePacket, group: usize) {
        let (placements, zero, one) = (&*packet.placements, f32x8::splat(simd, 0.0), f32x8::splat(simd, 1.0));
        let (sin, cos) = sin_cos(simd, lanes(simd, &placements.yaw, group));
        let [x, y, z] = &placements.position;
        let position = [lanes(simd, x, group), lanes(simd, y, group), lanes(simd, z, group)];
        let mut root = Wide([[cos, zero, sin], [zero, one, zero], [-sin, zero, cos], position]);
        let roll = lanes(simd, &placements.roll, group);
        if !roll.simd_eq(zero).all_true() {
            let (sin, cos) = sin_cos(simd, roll);
            root.turn(2, sin, cos);
        }
        let pixel = lanes(simd, &placements.scale, group) * (1.0 / 16.0);
        root.scale(0, pixel);
        root.scale(1, -pixel);
        root.scale(2, -pixel);
        self.plans[model.root()].apply(simd, &mut root, &self.values, group);
        root.move_along(1, f32x8::splat(simd, -GROUND.y));

        let young = lanes(simd, &placements.young, group);
        let proportions = [(Baby::BODY_SCALE, GROUND), (model.baby.head_scale, model.baby.head_offset)];
        for (stored, (scale, offset)) in self.placed[model.parts.len()..].iter_mut().zip(proportions) {
            let mut placed = root;
            if !young.simd_eq(zero).all_true() {
                for axis in 0..3 {
                    placed.scale(axis, one + young * (scale - 1.0));
                    placed.move_along(axis, young * offset[axis]);
                }
            }
            placed.keep(stored);
        }
    }
}

impl Plan {
    #[inline(always)]
    fn value<S: Simd>(&self, simd: S, values: &[Aligned], field: usize, offset: usize, group: usize) -> f32x8<S> {
        let (start, mask) = self.sources[field];
        f32x8::load_array_ref(simd, &values[start as usize + (group & mask as usize) + offset].0)
    }

    #[inline(always)]
    fn apply<S: Simd>(&self, simd: S, matrix: &mut Wide<S>, values: &[Aligned], group: usize) {
        // Written out, since a loop that the compiler chose not to unroll would move the matrix to memory.
        macro_rules! each_axis {
            ($first:expr, [$($axis:literal),*], |$own:ident, $field:ident| $step:expr) => {
                if self.applies >> $first & 0b111 != 0 {$({
                    let ($own, $field) = ($axis, $first + $axis);
                    if self.applies >> $field & 1 != 0 {
                        $step
                    }
                })*}
            };
        }
        for axis in 0..3 {
            matrix.move_along(axis, f32x8::splat(simd, self.offset[axis]));
        }
        each_axis!(PartPose::POSITION, [0, 1, 2], |axis, field| {
            matrix.move_along(axis, self.value(simd, values, field, 0, group));
        });
        each_axis!(PartPose::ROTATION, [2, 1, 0], |axis, field| {
            matrix.turn(
                axis,
                self.value(simd, values, field, 0, 2 * group),
                self.value(simd, values, field, 1, 2 * group),
            );
        });
        each_axis!(PartPose::SCALE, [0, 1, 2], |axis, field| {
            matrix.scale(axis, self.value(simd, values, field, 0, group));
        });
    }
}
