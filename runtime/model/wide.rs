//! Eight affine matrices in vector registers, and the sines that turn them.

use fearless_simd::{Bytes, Simd, SimdBase, SimdFloat, SimdMask, SimdSplit, f32x4, f32x8, u32x8};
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

#[cfg(target_arch = "x86_64")]
fearless_simd::kernel!(
    /// The portable form would cross between the halves of its registers, which is slower and is not needed.
    #[inline(always)]
    fn transpose_avx2(avx2: Avx2, columns: [f32x8<fearless_simd::Avx2>; 4]) -> [f32x8<fearless_simd::Avx2>; 4] {
        use fearless_simd::SimdInto;
        use std::arch::x86_64::{_mm256_shuffle_ps, _mm256_unpackhi_ps, _mm256_unpacklo_ps};
        let [x, y, z, w] = [columns[0].into(), columns[1].into(), columns[2].into(), columns[3].into()];
        let (low, high) = (
            [_mm256_unpacklo_ps(x, y), _mm256_unpacklo_ps(z, w)],
            [_mm256_unpackhi_ps(x, y), _mm256_unpackhi_ps(z, w)],
        );
        [
            _mm256_shuffle_ps::<0x44>(low[0], low[1]).simd_into(avx2),
            _mm256_shuffle_ps::<0xEE>(low[0], low[1]).simd_into(avx2),
            _mm256_shuffle_ps::<0x44>(high[0], high[1]).simd_into(avx2),
            _mm256_shuffle_ps::<0xEE>(high[0], high[1]).simd_into(avx2),
        ]
    }
);

#[inline(always)]
fn transpose_four<S: Simd>(simd: S, [x, y, z, w]: [f32x4<S>; 4]) -> [f32x4<S>; 4] {
    let ((xz_low, xz_high), (yw_low, yw_high)) = (simd.interleave_f32x4(x, z), simd.interleave_f32x4(y, w));
    let (low, high) = (simd.interleave_f32x4(xz_low, yw_low), simd.interleave_f32x4(xz_high, yw_high));
    [low.0, low.1, high.0, high.1]
}

/// Turns four vectors on their side: for each of the first four lanes, its numbers and those of the lane four on.
#[inline(always)]
fn transpose<S: Simd>(simd: S, [x, y, z, w]: [f32x8<S>; 4]) -> [(f32x4<S>, f32x4<S>); 4] {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = simd.level().as_avx2() {
        let [a, b, c, d] = transpose_avx2(avx2, [recast(avx2, x), recast(avx2, y), recast(avx2, z), recast(avx2, w)]);
        return [recast(simd, a).split(), recast(simd, b).split(), recast(simd, c).split(), recast(simd, d).split()];
    }
    let [x, y, z, w] = [x.split(), y.split(), z.split(), w.split()];
    let (low, high) = (transpose_four(simd, [x.0, y.0, z.0, w.0]), transpose_four(simd, [x.1, y.1, z.1, w.1]));
    [(low[0], high[0]), (low[1], high[1]), (low[2], high[2]), (low[3], high[3])]
}

/// The same register under another name for its instructions.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn recast<From: Simd, To: Simd>(simd: To, vector: f32x8<From>) -> f32x8<To> {
    f32x8::load_array(simd, vector.to_array())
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
            self.0[3][row] = self.0[axis][row].mul_add(by, self.0[3][row]);
        }
    }

    #[inline(always)]
    pub fn turn(&mut self, axis: usize, sin: f32x8<S>, cos: f32x8<S>) {
        let (a, b) = ((axis + 1) % 3, (axis + 2) % 3);
        for row in 0..3 {
            let (u, v) = (self.0[a][row], self.0[b][row]);
            self.0[a][row] = u.mul_add(cos, v * sin);
            self.0[b][row] = v.mul_sub(cos, u * sin);
        }
    }

    #[inline(always)]
    pub fn scale(&mut self, axis: usize, by: f32x8<S>) {
        for row in 0..3 {
            self.0[axis][row] *= by;
        }
    }

    /// Writes each lane to this place of its own list.
    #[inline(always)]
    pub fn write(&self, simd: S, out: &mut [&mut [MatrixRows]; WIDTH], place: usize) {
        let Self([x, y, z, translation]) = self;
        for row in 0..3 {
            for (lane, (low, high)) in
                transpose(simd, [x[row], y[row], z[row], translation[row]]).into_iter().enumerate()
            {
                low.store_array(&mut out[lane][place][row]);
                high.store_array(&mut out[lane + 4][place][row]);
            }
        }
    }
}

/// The first eight lists of `length` matrices. Knowing that they are equally long saves a check on every store.
#[inline(always)]
pub(super) fn lists(mut all: &mut [MatrixRows], length: usize) -> [&mut [MatrixRows]; WIDTH] {
    let mut next = || all.split_off_mut(..length).expect("there is room for a whole group");
    [next(), next(), next(), next(), next(), next(), next(), next()]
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
    let shifted = angles.mul_add(std::f32::consts::FRAC_1_PI, ROUNDER);
    let half_turns = shifted - ROUNDER;
    let x = half_turns.mul_add(-PI[1], half_turns.mul_add(-PI[0], angles));
    let x2 = x * x;
    let sine = x2.mul_add(SINE[0], SINE[1]).mul_add(x2, SINE[2]).mul_add(x2, SINE[3]) * x2;
    let cosine = x2.mul_add(COSINE[0], COSINE[1]).mul_add(x2, COSINE[2]).mul_add(x2, COSINE[3]).mul_add(x2, COSINE[4]);
    // Each half turn flips both signs.
    let sign: u32x8<S> = shifted.to_bits() << 31;
    ((x.mul_add(sine, x).to_bits() ^ sign).bitcast(), (cosine.mul_add(x2, 1.0).to_bits() ^ sign).bitcast())
}
