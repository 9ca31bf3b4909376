//! Sines and cosines with no branch and no call, which vector instructions can work out.

use std::f64::consts::{FRAC_2_PI, FRAC_PI_2};

/// Beyond this the products of [`QUARTER_TURN`] are no longer exact.
const RADIANS_BELOW: f64 = 5e8;
const DEGREES_BELOW: f64 = 1e12;
/// Adding this rounds to a whole number, and leaves that number in the low bits.
const ROUNDER: f64 = 1.5 * (1u64 << 52) as f64;

/// Pi over 2 in three pieces, the first two of 24 bits. The last has what `FRAC_PI_2` itself leaves out.
const QUARTER_TURN: [f64; 3] = {
    let first = FRAC_PI_2 as f32 as f64;
    let second = (FRAC_PI_2 - first) as f32 as f64;
    [first, second, FRAC_PI_2 - first - second + 6.123_233_995_736_766e-17]
};

/// The factor of each power in Taylor's series: a cosine has the even ones, and a sine the odd.
const TAYLOR: [f64; 17] = {
    let (mut terms, mut power) = ([1.0; 17], 2);
    while power < terms.len() {
        terms[power] = -terms[power - 2] / (power * (power - 1)) as f64;
        power += 1;
    }
    terms
};

/// The sine of `angle` plus some quarter turns. It is within 3e-16, and exactly 0 or 1 where the C library's is.
#[inline(always)]
fn sine(angle: f64, quarter_turns: u64) -> f64 {
    let shifted = angle * FRAC_2_PI + ROUNDER;
    let (whole, quadrant) = (shifted - ROUNDER, shifted.to_bits().wrapping_add(quarter_turns));
    let x = angle - whole * QUARTER_TURN[0] - whole * QUARTER_TURN[1] - whole * QUARTER_TURN[2];
    let (x2, t) = (x * x, &TAYLOR);
    let (x4, x8) = (x2 * x2, (x2 * x2) * (x2 * x2));
    // Summed in pairs, so that the processor need not wait for one term before it starts on the next.
    let odd = (t[3] + t[5] * x2) + (t[7] + t[9] * x2) * x4 + ((t[11] + t[13] * x2) + t[15] * x4) * x8;
    let even = (t[2] + t[4] * x2) + (t[6] + t[8] * x2) * x4 + ((t[10] + t[12] * x2) + (t[14] + t[16] * x2) * x4) * x8;
    let value = if quadrant & 1 == 0 { x + x * x2 * odd } else { 1.0 + x2 * even };
    f64::from_bits(value.to_bits() ^ (quadrant & 2) << 62)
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
    pub fn apply_to_all(self, out: &mut [f64], angles: &[f64]) {
        match self {
            Self::Sine => each(out, angles, RADIANS_BELOW, |angle| sine(angle, 0), f64::sin),
            Self::Cosine => each(out, angles, RADIANS_BELOW, |angle| sine(angle, 1), f64::cos),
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
