//! The part of a look that a whole draw call shares.

/// How a surface combines with what is behind it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Blend {
    /// Every texel is drawn.
    Opaque,
    /// A texel is drawn whole or not at all, as its [`AlphaUse`] says.
    #[default]
    Cutout,
    /// Mixed with what is behind it, by the texel's alpha times the tint's.
    Translucent,
    /// Added to what is behind it.
    Additive,
}

/// What a texture's alpha channel means. Bedrock textures often use it for something other than opacity.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum AlphaUse {
    /// Opacity. A cutout drops texels below one half.
    #[default]
    Opacity,
    /// Nothing, except that a cutout drops texels whose alpha is 0.
    Presence,
    /// The lower the alpha, the more a texel glows. A cutout drops transparent black.
    Glow,
    /// How much of the tint a texel takes. A cutout drops texels whose alpha is 0.
    TintMask,
}

/// How a batch is shaded.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Material {
    /// How it combines with what is behind it.
    pub blend: Blend,
    /// What the texture's alpha means.
    pub alpha: AlphaUse,
    /// True ignores lighting.
    pub emissive: bool,
    /// True leaves out the backs of faces.
    pub cull: bool,
}

impl Material {
    /// How many of the low bits of [`Material::flags`] are in use.
    pub(crate) const FLAG_BITS: u32 = 6;

    /// The whole material as `shaders/quad.wgsl` reads it. Two materials with the same flags are equal.
    #[inline]
    pub(crate) fn flags(self) -> u32 {
        let Self { blend, alpha, emissive, cull } = self;
        blend as u32 | (alpha as u32) << 2 | u32::from(emissive) << 4 | u32::from(cull) << 5
    }
}
