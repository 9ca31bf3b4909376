//! Pictures with no window.

mod camera;

pub(crate) use super::gpu::GpuError;
pub(crate) use camera::{Camera, ViewName};

use super::gpu::{Attachments, Gpu};
use super::{Renderer, Scene, Target};
use crate::dispatch::DrawList;
use crate::texture::Image;
use glam::{Mat4, UVec2, Vec2};
use parking_lot::Mutex;

/// The side of the largest picture that every device draws in one go.
const TILE: u32 = 2048;

/// A device and a renderer that threads take turns at.
pub(crate) struct Headless {
    gpu: Gpu,
    target: Target,
    renderer: Mutex<Renderer>,
}

impl Headless {
    pub fn new(gpu: Gpu) -> Self {
        let target = gpu.target(wgpu::TextureFormat::Rgba8Unorm, true);
        Self { renderer: Mutex::new(Renderer::new(&gpu.device, target)), gpu, target }
    }

    /// The process's one, opened on first use.
    #[cfg(feature = "cli")]
    pub fn shared() -> Result<&'static Self, GpuError> {
        use std::sync::OnceLock;
        static SHARED: OnceLock<Result<Headless, GpuError>> = OnceLock::new();
        SHARED.get_or_init(|| Gpu::open_headless(Self::new)).as_ref().map_err(GpuError::clone)
    }

    /// `list` on a clear background, with straight alpha and no shadows.
    pub fn picture(&self, list: &DrawList, camera: &Camera, (width, height): (u32, u32)) -> Result<Image, GpuError> {
        let size = UVec2::new(width, height).max(UVec2::ONE);
        let (view, projection) = camera.matrices(size.x as f32 / size.y as f32);
        let columns = size.x.div_ceil(TILE);
        let mut tiles = Vec::new();
        for index in 0..columns * size.y.div_ceil(TILE) {
            let corner = UVec2::new(index % columns, index / columns) * TILE;
            let extent = (size - corner).min(UVec2::splat(TILE));
            let scene = Scene::new(view, crop(size, corner, extent) * projection).without_shadows();
            tiles.push(self.tile(list, &scene, extent.into())?);
        }
        Ok(Image::from_fn(size.x, size.y, |x, y| {
            tiles[(y / TILE * columns + x / TILE) as usize].pixel(x % TILE, y % TILE)
        }))
    }

    fn tile(&self, list: &DrawList, scene: &Scene, size: (u32, u32)) -> Result<Image, GpuError> {
        let Gpu { device, queue, .. } = &self.gpu;
        let mut renderer = self.renderer.lock();
        renderer.prepare(device, queue, list, scene);
        let output = self.gpu.attachment(self.target.color, 1, size);
        let mut encoder = device.create_command_encoder(&Default::default());
        renderer.draw(&mut Attachments::new(&self.gpu, &self.target, size).begin(&mut encoder, &output));
        queue.submit([encoder.finish()]);
        self.gpu.read(output.texture())
    }
}

/// Stretches one rectangle of a picture's pixels over the whole of clip space.
fn crop(size: UVec2, corner: UVec2, extent: UVec2) -> Mat4 {
    let (size, corner, extent) = (size.as_vec2(), corner.as_vec2(), extent.as_vec2());
    let centre = ((2.0 * corner + extent) / size - 1.0) * Vec2::new(1.0, -1.0);
    Mat4::from_scale((size / extent).extend(1.0)) * Mat4::from_translation(-centre.extend(0.0))
}
