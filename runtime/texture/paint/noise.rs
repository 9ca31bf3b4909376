//! Seeded noise that gives the same picture on every machine.

use glam::{IVec3, Vec3};

/// A number in 0..1 for a cell of a grid.
pub(super) fn random(cell: IVec3, seed: u32) -> f32 {
    let stir = |state: u32, word: i32| {
        let state = (state ^ word as u32).wrapping_mul(0x9e37_79b1).wrapping_add(0x7f4a_7c15);
        let state = (state ^ state >> 15).wrapping_mul(0x85eb_ca6b);
        state ^ state >> 13
    };
    let bits = cell.to_array().into_iter().fold(stir(0, seed as i32), stir);
    (bits >> 8) as f32 / (1 << 24) as f32
}

/// Smooth blobs about `size` across, with values spread nearly evenly over 0..1. With a `period` they repeat.
pub(super) fn blobs(at: Vec3, size: Vec3, period: Option<Vec3>, seed: u32) -> f32 {
    let cells = period.map(|period| (period / size).round().max(Vec3::ONE));
    let at = at / period.zip(cells).map_or(size, |(period, cells)| period / cells);
    // A flat picture has one layer of cells, which must not be counted twice.
    let at = if period.is_some() { at.with_z(0.0) } else { at };
    let (low, within) = (at.floor(), at - at.floor());
    let (mut sum, mut spread) = (0.0, 0.0);
    for bits in 0..8 {
        let corner = IVec3::new(bits & 1, bits >> 1 & 1, bits >> 2).as_vec3();
        let weight = (1.0 - (within - corner).abs()).element_product();
        let cell = cells.map_or(low + corner, |cells| (low + corner).rem_euclid(cells));
        sum += weight * (random(cell.as_ivec3(), seed) - 0.5);
        spread += weight * weight;
    }
    // Averaging crowds values toward the middle. Undoing that lets a threshold of 0.3 cover about 30%.
    (0.5 + sum / f32::sqrt(spread)).clamp(0.0, 0.9999)
}
