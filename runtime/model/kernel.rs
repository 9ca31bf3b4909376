//! Poses to matrices, eight entities at a time. It must agree with [`Model::matrices`].

use super::{Baby, Column, GROUND, Model, PartPose, PosePacket};
use std::f64::consts::TAU;
use wide::{f32x4, f32x8, u32x8};

const WIDTH: usize = 8;
/// Radians.
const ACCURATE_BELOW: f32 = 1024.0;

/// The three rows of a matrix.
type MatrixRows = [[f32; 4]; 3];

/// Working memory, kept so that a frame allocates nothing.
#[derive(Default)]
pub(crate) struct Kernel {
    steps: Vec<PartStep>,
    /// By part, where its steps end; the root's come first.
    ends: Vec<usize>,
    /// By part, then the body's root and the head's.
    placed: Vec<Wide>,
}

/// One factor of a part's matrix. Factors that are the identity for the whole packet get no step.
#[derive(Clone, Copy)]
enum PartStep {
    Move { axis: usize, by: f32 },
    Turn { axis: usize, sin: f32, cos: f32 },
    Scale { axis: usize, by: f32 },
    MoveByColumn { axis: usize },
    TurnByColumn { axis: usize },
    ScaleByColumn { axis: usize },
}

/// Eight affine matrices: the x, y and z axes, then the translation.
#[derive(Clone, Copy, Default)]
struct Wide([[f32x8; 3]; 4]);

impl Wide {
    /// Adding zero keeps this from becoming a call to `memcpy`, which costs more than the copy.
    #[inline(always)]
    fn copy_from(&mut self, other: &Self) {
        for (own, other) in self.0.as_flattened_mut().iter_mut().zip(other.0.as_flattened()) {
            *own = *other + f32x8::ZERO;
        }
    }

    #[inline(always)]
    fn move_along(&mut self, axis: usize, by: f32x8) {
        for row in 0..3 {
            self.0[3][row] += self.0[axis][row] * by;
        }
    }

    #[inline(always)]
    fn turn(&mut self, axis: usize, (sin, cos): (f32x8, f32x8)) {
        let (a, b) = [(1, 2), (2, 0), (0, 1)][axis];
        for row in 0..3 {
            let (u, v) = (self.0[a][row], self.0[b][row]);
            self.0[a][row] = u * cos + v * sin;
            self.0[b][row] = v * cos - u * sin;
        }
    }

    #[inline(always)]
    fn scale(&mut self, axis: usize, by: f32x8) {
        for row in 0..3 {
            self.0[axis][row] *= by;
        }
    }

    /// Writes lane `i` to `out[i * stride]`, for as many lanes as `out` has room for.
    #[inline(always)]
    fn store(&self, out: &mut [MatrixRows], stride: usize) {
        let halves: &[[[f32x4; 2]; 3]; 4] = bytemuck::cast_ref(&self.0);
        let [x, y, z, translation] = halves;
        for half in 0..2 {
            let row = |row: usize| f32x4::transpose([x[row][half], y[row][half], z[row][half], translation[row][half]]);
            let (first, second, third) = (row(0), row(1), row(2));
            for lane in 0..4 {
                if let Some(matrix) = out.get_mut((half * 4 + lane) * stride) {
                    *matrix = [first[lane].to_array(), second[lane].to_array(), third[lane].to_array()];
                }
            }
        }
    }
}

#[inline(always)]
fn lanes(column: &Column, group: usize) -> f32x8 {
    f32x8::from_array(column.as_chunks().0[group])
}

impl Kernel {
    /// Writes a matrix for each part of each entity to `out`, whatever its visibility. `roots` is empty, or takes the two
    /// of [`Model::root_matrices`] for each entity.
    pub fn run(&mut self, model: &Model, packet: &PosePacket, out: &mut [MatrixRows], roots: &mut [MatrixRows]) {
        let parts = model.parts.len();
        self.plan(model, packet);
        self.placed.resize(parts + 2, Wide::default());
        for group in 0..packet.count().div_ceil(WIDTH) {
            self.place_roots(model, packet, group);
            let out = &mut out[group * WIDTH * parts..packet.count() * parts];
            for (index, part) in model.parts.iter().enumerate() {
                let above = part.parent.unwrap_or(parts + usize::from(part.is_head));
                let [matrix, above] = self.placed.get_disjoint_mut([index, above]).expect("no part is its own parent");
                matrix.copy_from(above);
                apply(&self.steps[self.ends[index]..self.ends[index + 1]], matrix, packet, index, group);
                matrix.store(&mut out[index..], parts);
            }
            for root in 0..roots.len().min(2) {
                self.placed[parts + root].store(&mut roots[group * WIDTH * 2 + root..packet.count() * 2], 2);
            }
        }
    }

    fn plan(&mut self, model: &Model, packet: &PosePacket) {
        self.steps.clear();
        self.ends.clear();
        for part in std::iter::once(model.root()).chain(0..model.parts.len()) {
            let rest = &model.rest[part];
            let varies = |field: usize| packet.column(part, field).is_some();
            for axis in 0..3 {
                match rest.position[axis] {
                    _ if varies(PartPose::POSITION + axis) => self.steps.push(PartStep::MoveByColumn { axis }),
                    0.0 => {}
                    by => self.steps.push(PartStep::Move { axis, by }),
                }
            }
            for axis in (0..3).rev() {
                match rest.rotation[axis] {
                    _ if varies(PartPose::ROTATION + axis) => self.steps.push(PartStep::TurnByColumn { axis }),
                    0.0 => {}
                    angle => {
                        // By the same routine as a column, so a pose is the same to the bit in any crowd.
                        let (sin, cos) = sin_cos(f32x8::splat(angle));
                        self.steps.push(PartStep::Turn { axis, sin: sin.to_array()[0], cos: cos.to_array()[0] });
                    }
                }
            }
            for axis in 0..3 {
                match rest.scale[axis] {
                    _ if varies(PartPose::SCALE + axis) => self.steps.push(PartStep::ScaleByColumn { axis }),
                    1.0 => {}
                    by => self.steps.push(PartStep::Scale { axis, by }),
                }
            }
            self.ends.push(self.steps.len());
        }
    }

    #[inline(always)]
    fn place_roots(&mut self, model: &Model, packet: &PosePacket, group: usize) {
        let (placements, zero) = (&*packet.placements, f32x8::ZERO);
        let (sin, cos) = sin_cos(lanes(&placements.yaw, group));
        let [x, y, z] = &placements.position;
        let position = [lanes(x, group), lanes(y, group), lanes(z, group)];
        let mut root = Wide([[cos, zero, sin], [zero, f32x8::ONE, zero], [-sin, zero, cos], position]);
        let roll = lanes(&placements.roll, group);
        if !roll.simd_eq(zero).all() {
            root.turn(2, sin_cos(roll));
        }
        let pixel = lanes(&placements.scale, group) * (1.0 / 16.0);
        for (axis, by) in [pixel, -pixel, -pixel].into_iter().enumerate() {
            root.scale(axis, by);
        }
        apply(&self.steps[..self.ends[0]], &mut root, packet, model.root(), group);
        root.move_along(1, f32x8::splat(-GROUND.y));

        let young = lanes(&placements.young, group);
        let proportions = [(Baby::BODY_SCALE, GROUND), (model.baby.head_scale, model.baby.head_offset)];
        for (placed, (scale, offset)) in self.placed[model.parts.len()..].iter_mut().zip(proportions) {
            placed.copy_from(&root);
            if !young.simd_eq(zero).all() {
                for axis in 0..3 {
                    placed.scale(axis, f32x8::ONE + young * (scale - 1.0));
                    placed.move_along(axis, young * offset[axis]);
                }
            }
        }
    }
}

#[inline(always)]
fn apply(steps: &[PartStep], matrix: &mut Wide, packet: &PosePacket, part: usize, group: usize) {
    let column = |field: usize| packet.column(part, field).map_or(f32x8::ZERO, |column| lanes(column, group));
    for step in steps {
        match *step {
            PartStep::Move { axis, by } => matrix.move_along(axis, f32x8::splat(by)),
            PartStep::Turn { axis, sin, cos } => matrix.turn(axis, (f32x8::splat(sin), f32x8::splat(cos))),
            PartStep::Scale { axis, by } => matrix.scale(axis, f32x8::splat(by)),
            PartStep::MoveByColumn { axis } => matrix.move_along(axis, column(PartPose::POSITION + axis)),
            PartStep::TurnByColumn { axis } => matrix.turn(axis, sin_cos(column(PartPose::ROTATION + axis))),
            PartStep::ScaleByColumn { axis } => matrix.scale(axis, column(PartPose::SCALE + axis)),
        }
    }
}

#[inline(always)]
fn sin_cos(angles: f32x8) -> (f32x8, f32x8) {
    // Accuracy falls away on huge angles, which a part that spins with its age does reach.
    let is_small = angles.abs().simd_lt(f32x8::splat(ACCURATE_BELOW)).all();
    small_sin_cos(if is_small { angles } else { wrapped(angles) })
}

#[cold]
fn wrapped(angles: f32x8) -> f32x8 {
    let wrap = |angle: f32| if angle.abs() < ACCURATE_BELOW { angle } else { (f64::from(angle) % TAU) as f32 };
    f32x8::from_array(angles.to_array().map(wrap))
}

/// Within 3e-7, and exact at 0. `wide`'s own takes twice as long, on care for inputs that cannot come here.
#[inline(always)]
fn small_sin_cos(angles: f32x8) -> (f32x8, f32x8) {
    // Adding 1.5 * 2^23 rounds to a whole number, and leaves that number in the low bits.
    const ROUNDER: f32 = 12_582_912.0;
    // Pi in two pieces, the first short enough that its products are exact.
    const PI: [f32; 2] = [3.140_625, 9.676_536e-4];
    const SINE: [f32; 4] = [2.608_316e-6, -1.981_069e-4, 8.333_079e-3, -0.166_666_6];
    const COSINE: [f32; 5] = [-2.605_161_5e-7, 2.476_049_5e-5, -1.388_837_8e-3, 4.166_664e-2, -0.5];

    let shifted = angles * std::f32::consts::FRAC_1_PI + ROUNDER;
    let half_turns = shifted - ROUNDER;
    let x = angles - half_turns * PI[0] - half_turns * PI[1];
    let squared = x * x;
    let series =
        |terms: &[f32]| terms[1..].iter().fold(f32x8::splat(terms[0]), |sum, term| sum * squared + *term) * squared;
    // Each half turn flips both signs.
    let sign: f32x8 = bytemuck::cast(bytemuck::cast::<_, u32x8>(shifted) << 31);
    ((x + x * series(&SINE)) ^ sign, (series(&COSINE) + 1.0) ^ sign)
}
