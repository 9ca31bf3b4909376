//! Random numbers that depend only on what they are asked for, so that no order of calls can change them.

/// SplitMix64. It is spelt out here because a seed must give the same world in every release.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Random(u64);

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

    /// Moves to another stream, which depends on this one and on `salt`.
    pub fn stir(&mut self, salt: u64) {
        self.0 ^= salt.wrapping_mul(0x2545_f491_4f6c_dd1d);
    }

    /// A key that stands for some text.
    pub fn key_of(text: &str) -> u64 {
        text.bytes().fold(Self(0), |mut random, byte| Self(random.next() ^ u64::from(byte))).next()
    }

    /// From 0 up to 1, with all the digits that Lua has.
    pub fn fraction(&mut self) -> f64 {
        (self.next() >> 11) as f64 / (1u64 << 53) as f64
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
