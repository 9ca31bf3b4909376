//! Sines and cosines with no branch and no call, which vector instructions can work out.

use std::f64::consts::{FRAC_1_PI, PI};

/// Beyond this the products of [`HALF_TURN`] are no longer exact.
const RADIANS_BELOW: f64 = 5e8;
const DEGREES_BELOW: f64 = 1e12;
/// Adding this rounds to a whole number, and leaves that number in the low bits.
const ROUNDER: f64 = 1.5 * (1u64 << 52) as f64;

/// Pi in three pieces, the first two of 24 bits. The last has what `PI` itself leaves out.
const HALF_TURN: [f64; 3] = {
    let first = PI as f32 as f64;
    let second = (PI - first) as f32 as f64;
    [first, second, PI - first - second + 1.224_646_799_147_353_2e-16]
};

/// The factors of x^15 down to x^3, fitted at Chebyshev points of a quarter turn. Its end is one of them.
const FACTORS: [f64; 7] = [
    -7.391_236_383_642_43e-13,
    1.604_972_711_649_916_6e-10,
    -2.505_193_835_259_828_4e-8,
    2.755_731_761_331_116_7e-6,
    -1.984_126_983_391_002_8e-4,
    8.333_333_333_320_519e-3,
    -0.166_666_666_666_666_3,
];

/// Within 1e-15, and exact at 0.
#[inline(always)]
fn sine(angle: f64, is_cosine: bool, can_fuse: bool) -> f64 {
    let mul_add = |a: f64, b: f64, c: f64| if can_fuse { a.mul_add(b, c) } else { a * b + c };
    let shifted = if is_cosine { mul_add(angle, FRAC_1_PI, 0.5) + ROUNDER } else { mul_add(angle, FRAC_1_PI, ROUNDER) };
    let half_turns = if is_cosine { shifted - ROUNDER - 0.5 } else { shifted - ROUNDER };
    let x = mul_add(half_turns, -HALF_TURN[1], mul_add(half_turns, -HALF_TURN[0], angle));
    let x = mul_add(half_turns, -HALF_TURN[2], x);
    let (x2, f) = (x * x, &FACTORS);
    let high = mul_add(mul_add(mul_add(f[0], x2, f[1]), x2, f[2]), x2, f[3]);
    let sum = mul_add(mul_add(mul_add(high, x2, f[4]), x2, f[5]), x2, f[6]);
    // Each half turn flips the sign.
    f64::from_bits(mul_add(x * x2, sum, x).to_bits() ^ shifted.to_bits() << 63)
}

/// For at most [`DEGREES_BELOW`].
#[inline(always)]
fn of_few_degrees(degrees: f64) -> f32 {
    let rounded = degrees * (1.0 / 180.0) + ROUNDER;
    let x = (degrees - (rounded - ROUNDER) * 180.0).to_radians();
    let (x2, x4) = (x * x, (x * x) * (x * x));
    let low = (1.0 - x2 * (1.0 / 6.0)) + x4 * (1.0 / 120.0 - x2 * (1.0 / 5040.0));
    let high = (1.0 / 362_880.0 - x2 * (1.0 / 39_916_800.0)) + x4 * (1.0 / 6_227_020_800.0);
    let odd_half_turn = rounded.to_bits() << 63;
    f64::from_bits((x * (low + x4 * x4 * high)).to_bits() ^ odd_half_turn) as f32 + 0.0
}

/// Exact at multiples of 90 degrees, the same on every platform, and quicker than the C library's.
#[inline]
pub(crate) fn sine_of_degrees(degrees: f64) -> f32 {
    of_few_degrees(if degrees.abs() < DEGREES_BELOW { degrees } else { degrees % 360.0 })
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Wave {
    /// Its last digit may differ from the C library's. So may the next one's.
    Sine,
    Cosine,
    SineOfDegrees,
}

impl Wave {
    #[inline(always)]
    pub fn apply_to_all(self, out: &mut [f64], angles: &[f64], can_fuse: bool) {
        match self {
            Self::Sine => each(out, angles, RADIANS_BELOW, |angle| sine(angle, false, can_fuse), f64::sin),
            Self::Cosine => each(out, angles, RADIANS_BELOW, |angle| sine(angle, true, can_fuse), f64::cos),
            Self::SineOfDegrees => each(
                out,
                angles,
                DEGREES_BELOW,
                |angle| of_few_degrees(angle).into(),
                |angle| sine_of_degrees(angle).into(),
            ),
        }
    }
}

/// Huge angles are mended afterwards, since a branch for them would keep the first loop from being vectorised.
#[inline(always)]
fn each(out: &mut [f64], angles: &[f64], limit: f64, quick: impl Fn(f64) -> f64, slow: impl Fn(f64) -> f64) {
    let mut huge = 0;
    for (out, &angle) in out.iter_mut().zip(angles) {
        huge |= u64::from(angle.abs() >= limit);
        *out = quick(angle);
    }
    if huge != 0 {
        for (out, &angle) in out.iter_mut().zip(angles).filter(|(_, angle)| angle.abs() >= limit) {
            *out = slow(angle);
        }
    }
}
