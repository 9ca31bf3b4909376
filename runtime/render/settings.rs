//! What a host says about its pass and its camera.

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec3, Vec4};

/// The attachments of the pass that a [`Renderer`](super::Renderer) draws in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Target {
    /// Of no account when `has_color` is false.
    pub(crate) color: wgpu::TextureFormat,
    pub(crate) has_color: bool,
    pub(crate) depth: wgpu::TextureFormat,
    pub(crate) samples: u32,
    pub(crate) reversed_depth: bool,
}

impl Target {
    /// One colour attachment and a depth attachment, with one sample a pixel and depth 0 nearest.
    ///
    /// An sRGB or floating-point colour format is given linear colour. Any other is given sRGB values.
    pub fn new(color: wgpu::TextureFormat, depth: wgpu::TextureFormat) -> Self {
        Self { color, has_color: true, depth, samples: 1, reversed_depth: false }
    }

    /// A depth attachment alone, for a shadow map. Clear and translucent texels cast no shadow.
    pub fn depth_only(depth: wgpu::TextureFormat) -> Self {
        Self { has_color: false, ..Self::new(wgpu::TextureFormat::Rgba8Unorm, depth) }
    }

    /// For attachments with this many samples a pixel.
    #[must_use]
    pub fn with_samples(self, samples: u32) -> Self {
        Self { samples: samples.max(1), ..self }
    }

    /// For a projection that puts depth 1 nearest.
    #[must_use]
    pub fn with_reversed_depth(self) -> Self {
        Self { reversed_depth: true, ..self }
    }

    pub(crate) fn takes_linear_color(&self) -> bool {
        use wgpu::TextureFormat::{Rg11b10Ufloat, Rgba16Float, Rgba32Float};
        self.color.is_srgb() || matches!(self.color, Rg11b10Ufloat | Rgba16Float | Rgba32Float)
    }
}

/// One frame's camera, light and fog.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scene {
    pub(crate) view: Mat4,
    pub(crate) projection: Mat4,
    light: Vec3,
    fog_color: Vec3,
    fog_start: f32,
    fog_scale: f32,
    pub(crate) shadows: bool,
}

/// `Scene` in `common.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct SceneUniform {
    view_projection: Mat4,
    eye: Vec3,
    linear_output: f32,
    fog_color: Vec3,
    fog_start: f32,
    light: Vec3,
    fog_scale: f32,
    viewer: Vec4,
}

impl Scene {
    /// White light, shadows and no fog. The matrices are right-handed, in blocks, with depth in 0..1.
    pub fn new(view: Mat4, projection: Mat4) -> Self {
        Self {
            view,
            projection,
            light: Vec3::ONE,
            fog_color: Vec3::ZERO,
            fog_start: 0.0,
            fog_scale: 0.0,
            shadows: true,
        }
    }

    /// Multiplies all that does not glow by an sRGB colour, for dusk or a cave.
    #[must_use]
    pub fn with_light(self, color: [f32; 3]) -> Self {
        Self { light: color.into(), ..self }
    }

    /// Fades things into an sRGB colour, from `start` blocks away to `end`.
    #[must_use]
    pub fn with_fog(self, color: [f32; 3], start: f32, end: f32) -> Self {
        Self { fog_color: color.into(), fog_start: start, fog_scale: (end - start).max(1e-3).recip(), ..self }
    }

    /// Leaves out the round shadows, for a host that has its own.
    #[must_use]
    pub fn without_shadows(self) -> Self {
        Self { shadows: false, ..self }
    }

    /// The matrix from world blocks to clip space, for culling with the same camera.
    pub fn view_projection(&self) -> Mat4 {
        self.projection * self.view
    }

    pub(crate) fn eye(&self) -> Vec3 {
        self.view.inverse().w_axis.truncate()
    }

    /// The eye with a w of 1 or, for an orthographic camera, the direction toward it with a w of 0.
    fn viewer(&self) -> Vec4 {
        if self.projection.z_axis.w == 0.0 { self.view.row(2).with_w(0.0) } else { self.eye().extend(1.0) }
    }

    /// A measure that grows with distance from the camera.
    pub(super) fn remoteness(&self) -> impl Fn(Vec3) -> f32 + Copy {
        let viewer = self.viewer();
        move |point| {
            if viewer.w == 0.0 { -point.dot(viewer.truncate()) } else { point.distance_squared(viewer.truncate()) }
        }
    }

    /// False when none of a box can show.
    pub(super) fn may_show(&self) -> impl Fn(Vec3, Vec3) -> bool {
        let [x, y, w] = [0, 1, 3].map(|row| self.view_projection().row(row));
        let planes = [w + x, w - x, w + y, w - y];
        move |low, high| {
            planes
                .iter()
                .all(|plane| plane.dot(Vec3::select(plane.truncate().cmpgt(Vec3::ZERO), high, low).extend(1.0)) >= 0.0)
        }
    }

    pub(super) fn uniform(&self, target: &Target) -> SceneUniform {
        SceneUniform {
            view_projection: self.view_projection(),
            eye: self.eye(),
            linear_output: target.takes_linear_color().into(),
            fog_color: self.fog_color,
            fog_start: self.fog_start,
            light: self.light,
            fog_scale: self.fog_scale,
            viewer: self.viewer(),
        }
    }
}
