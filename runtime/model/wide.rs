//! Eight affine matrices in vector registers, and the sines that turn them.

use fearless_simd::{Bytes, Simd, SimdBase, SimdFloat, SimdMask, f32x8, u32x8};
use std::f64::consts::TAU;

pub(super) const WIDTH: usize = 8;
/// Radians.
const ACCURATE_BELOW: f32 = 1024.0;

/// The three rows of a matrix.
pub(super) type MatrixRows = [[f32; 4]; 3];

/// Eight matrices in memory.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub(super) struct Stored([[[f32; WIDTH]; 3]; 4]);

/// The x, y and z axes, then the translation. Every index into it is a constant once inlined, or it could not stay in
/// registers.
#[derive(Clone, Copy)]
pub(super) struct Wide<S: Simd>(pub [[f32x8<S>; 3]; 4]);

/// Some lanes of `a`, and those from 8 up of `b`. The compiler makes one instruction of it.
macro_rules! shuffle {
    ($simd:expr, $a:expr, $b:expr, [$($lane:literal),*]) => {{
        let both = [$a.to_array(), $b.to_array()];
        f32x8::load_array($simd, [$(both[$lane / WIDTH][$lane % WIDTH]),*])
    }};
}

impl<S: Simd> Wide<S> {
    #[inline(always)]
    pub fn load(simd: S, stored: &Stored) -> Self {
        let mut wide = Self([[f32x8::splat(simd, 0.0); 3]; 4]);
        for axis in 0..4 {
            for row in 0..3 {
                wide.0[axis][row] = f32x8::load_array_ref(simd, &stored.0[axis][row]);
            }
        }
        wide
    }

    #[inline(always)]
    pub fn keep(&self, stored: &mut Stored) {
        for axis in 0..4 {
            for row in 0..3 {
                self.0[axis][row].store_array(&mut stored.0[axis][row]);
            }
        }
    }

    #[inline(always)]
    pub fn move_along(&mut self, axis: usize, by: f32x8<S>) {
        for row in 0..3 {
            self.0[3][row] += self.0[axis][row] * by;
        }
    }

    #[inline(always)]
    pub fn turn(&mut self, axis: usize, sin: f32x8<S>, cos: f32x8<S>) {
        let (a, b) = ((axis + 1) % 3, (axis + 2) % 3);
        for row in 0..3 {
            let (u, v) = (self.0[a][row], self.0[b][row]);
            self.0[a][row] = u * cos + v * sin;
            self.0[b][row] = v * cos - u * sin;
        }
    }

    #[inline(always)]
    pub fn scale(&mut self, axis: usize, by: f32x8<S>) {
        for row in 0..3 {
            self.0[axis][row] *= by;
        }
    }

    /// Writes lane `i` to `out[i * stride]`.
    #[inline(always)]
    pub fn write(&self, simd: S, out: &mut [MatrixRows], stride: usize) {
        let (Self([x, y, z, translation]), out) = (self, &mut out[..=(WIDTH - 1) * stride]);
        for row in 0..3 {
            // Each half of the vectors is a matrix of four by four, which is turned on its side.
            let xy_low = shuffle!(simd, x[row], y[row], [0, 8, 1, 9, 4, 12, 5, 13]);
            let xy_high = shuffle!(simd, x[row], y[row], [2, 10, 3, 11, 6, 14, 7, 15]);
            let zt_low = shuffle!(simd, z[row], translation[row], [0, 8, 1, 9, 4, 12, 5, 13]);
            let zt_high = shuffle!(simd, z[row], translation[row], [2, 10, 3, 11, 6, 14, 7, 15]);
            let rows = [
                shuffle!(simd, xy_low, zt_low, [0, 1, 8, 9, 4, 5, 12, 13]),
                shuffle!(simd, xy_low, zt_low, [2, 3, 10, 11, 6, 7, 14, 15]),
                shuffle!(simd, xy_high, zt_high, [0, 1, 8, 9, 4, 5, 12, 13]),
                shuffle!(simd, xy_high, zt_high, [2, 3, 10, 11, 6, 7, 14, 15]),
            ];
            for (lane, both) in rows.into_iter().enumerate() {
                let (low, high) = simd.split_f32x8(both);
                low.store_array(&mut out[lane * stride][row]);
                high.store_array(&mut out[(lane + 4) * stride][row]);
            }
        }
    }
}

#[cold]
fn wrapped(angles: [f32; WIDTH]) -> [f32; WIDTH] {
    angles.map(|angle| if angle.abs() < ACCURATE_BELOW { angle } else { (f64::from(angle) % TAU) as f32 })
}

/// Within 3e-7, and exact at 0.
#[inline(always)]
pub(super) fn sin_cos<S: Simd>(simd: S, mut angles: f32x8<S>) -> (f32x8<S>, f32x8<S>) {
    // Adding 1.5 * 2^23 rounds to a whole number, and leaves that number in the low bits.
    const ROUNDER: f32 = 12_582_912.0;
    // Pi in two pieces, the first short enough that its products are exact.
    const PI: [f32; 2] = [3.140_625, 9.676_536e-4];
    const SINE: [f32; 4] = [2.608_316e-6, -1.981_069e-4, 8.333_079e-3, -0.166_666_6];
    const COSINE: [f32; 5] = [-2.605_161_5e-7, 2.476_049_5e-5, -1.388_837_8e-3, 4.166_664e-2, -0.5];

    // Accuracy falls away on huge angles, which a part that spins with its age does reach.
    if !angles.abs().simd_lt(ACCURATE_BELOW).all_true() {
        angles = f32x8::load_array(simd, wrapped(angles.to_array()));
    }
    let shifted = angles * std::f32::consts::FRAC_1_PI + ROUNDER;
    let half_turns = shifted - ROUNDER;
    let x = angles - half_turns * PI[0] - half_turns * PI[1];
    let x2 = x * x;
    let sine = (((x2 * SINE[0] + SINE[1]) * x2 + SINE[2]) * x2 + SINE[3]) * x2;
    let cosine = ((((x2 * COSINE[0] + COSINE[1]) * x2 + COSINE[2]) * x2 + COSINE[3]) * x2 + COSINE[4]) * x2;
    // Each half turn flips both signs.
    let sign: u32x8<S> = shifted.to_bits() << 31;
    (((x + x * sine).to_bits() ^ sign).bitcast(), ((cosine + 1.0).to_bits() ^ sign).bitcast())
}
