//! Sines and cosines with no branch and no call, which vector instructions can work out.

use std::f64::consts::{FRAC_2_PI, FRAC_PI_2};

/// Radians. Beyond this the products of [`QUARTER_TURN`] are no longer exact.
const ACCURATE_BELOW: f64 = 5e8;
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

#[inline(always)]
pub(super) fn apply_to_all(is_cosine: bool, out: &mut [f64], angles: &[f64]) {
    let mut are_small = true;
    for (out, &angle) in out.iter_mut().zip(angles) {
        are_small &= angle.abs() < ACCURATE_BELOW;
        *out = sine(angle, is_cosine.into());
    }
    if !are_small {
        for (out, angle) in out.iter_mut().zip(angles).filter(|(_, angle)| angle.abs() >= ACCURATE_BELOW) {
            *out = if is_cosine { angle.cos() } else { angle.sin() };
        }
    }
}
