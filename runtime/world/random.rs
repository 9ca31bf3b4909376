//! Random numbers that depend only on what they are asked for, so that no order of calls can change them.

use glam::Vec2;

/// SplitMix64. It is spelt out here because a seed must give the same world in every release.
pub(super) struct Random(u64);

impl Random {
    /// The stream that belongs to these keys.
    pub fn keyed<const N: usize>(seed: u64, keys: [u64; N]) -> Self {
        keys.into_iter().fold(Self(seed), |mut random, key| Self(random.next() ^ key))
    }

    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ mixed >> 31
    }

    /// From `low` up to `high`.
    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * (self.next() >> 40) as f32 / (1 << 24) as f32
    }

    /// From 0 up to, but not including, `count`.
    pub fn below(&mut self, count: u32) -> u32 {
        (((self.next() >> 32) * u64::from(count)) >> 32) as u32
    }

    pub fn chance(&mut self, share: f32) -> bool {
        self.between(0.0, 1.0) < share
    }
}

/// Smooth noise from -1 to 1, whose features are about one unit across. Each `layer` is another pattern.
pub(super) fn noise(seed: u64, layer: u64, at: Vec2) -> f32 {
    let cell = at.floor();
    let corner = |x: f32, y: f32| {
        Random::keyed(seed, [layer, (cell.x + x) as i64 as u64, (cell.y + y) as i64 as u64]).between(-1.0, 1.0)
    };
    let share = (at - cell).map(|t| t * t * (3.0 - 2.0 * t));
    let row = |y| corner(0.0, y) * (1.0 - share.x) + corner(1.0, y) * share.x;
    row(0.0) * (1.0 - share.y) + row(1.0) * share.y
}
