//! What the shaders are told to draw.

use crate::defs::Material;
use bytemuck::{Pod, Zeroable};

/// Flags of `quad.wgsl`, above those of a material.
pub(super) const TERRAIN: u32 = 1 << Material::FLAG_BITS;
pub(super) const SOLID_TEXELS: u32 = TERRAIN << 1;
/// The next bit is the shader's own.
pub(super) const LIT: u32 = TERRAIN << 3;

/// Addresses of a quad, an instance and its matrices, with how to shade them.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Job {
    pub quad: u32,
    pub instance: u32,
    pub matrices: u32,
    pub flags: u32,
}

/// `Draw` in `common.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct DrawUniform {
    pub first: Job,
    pub stride: u32,
    pub entries: u32,
    pub padding: [u32; 2],
}
