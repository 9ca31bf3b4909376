//! Colours as a pixel artist mixes them: in sRGB, with cool shadows and warm lights.

use glam::{Vec3, Vec4};

/// sRGB with straight alpha, each in 0..1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Colour(Vec4);

impl Colour {
    pub const CLEAR: Self = Self(Vec4::ZERO);

    pub fn new(rgba: Vec4) -> Self {
        Self(rgba.clamp(Vec4::ZERO, Vec4::ONE))
    }

    pub fn from_bytes(bytes: [u8; 4]) -> Self {
        Self(Vec4::from_array(bytes.map(f32::from)) / 255.0)
    }

    pub fn to_bytes(self) -> [u8; 4] {
        (self.0 * 255.0).round().to_array().map(|channel| channel as u8)
    }

    pub fn mix(self, other: Self, share: f32) -> Self {
        Self::new(self.0.lerp(other.0, share))
    }

    /// Darker and bluer below 0, down to black at -1; lighter and yellower above, up to white at 1.
    pub fn shaded(self, amount: f32) -> Self {
        const COOL: Vec3 = Vec3::new(1.0, 1.12, 0.72);
        const WARM: Vec3 = Vec3::new(1.0, 0.95, 0.65);
        let (rgb, depth) = (self.0.truncate(), amount.abs().min(1.0));
        let (goal, hue) = if amount < 0.0 { (Vec3::ZERO, COOL) } else { (Vec3::ONE, WARM) };
        // The hue fades out toward the ends, so that they are reached exactly.
        Self::new((rgb + (goal - rgb) * hue.lerp(Vec3::ONE, depth) * depth).extend(self.0.w))
    }

    pub fn over(self, below: Self) -> Self {
        let showing = below.0.w * (1.0 - self.0.w);
        let alpha = self.0.w + showing;
        if alpha <= 0.0 {
            return Self::CLEAR;
        }
        Self::new(((self.0.truncate() * self.0.w + below.0.truncate() * showing) / alpha).extend(alpha))
    }
}
