//! A window's surface and device, which may be resized, hidden or lost at any time.

use super::canvas::Canvas;
use super::screen::SIZE;
use super::{AppError, theme};
use crate::render::gpu::Gpu;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use wgpu::CurrentSurfaceTexture;
use winit::event_loop::ActiveEventLoop;
use winit::window::Window;

/// All that is made afresh after a lost surface or device. That includes egui, whose fonts were on the device.
pub(super) struct WindowSurface {
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    is_stale: bool,
    pub canvas: Canvas,
    pub input: egui_winit::State,
    lost: Arc<AtomicBool>,
}

impl WindowSurface {
    pub fn open(event_loop: &ActiveEventLoop, window: &Arc<Window>) -> Result<Self, AppError> {
        Ok(Gpu::open(
            || wgpu::InstanceDescriptor::new_with_display_handle(Box::new(event_loop.owned_display_handle())),
            |instance| instance.create_surface(window.clone()).ok(),
            |gpu, surface| {
                surface
                    .and_then(|surface| Self::on(gpu, surface, window))
                    .ok_or("it cannot draw to this display".into())
            },
        )?)
    }

    fn on(gpu: Gpu, surface: wgpu::Surface<'static>, window: &Window) -> Option<Self> {
        let mut config = surface.get_default_config(&gpu.adapter, SIZE.0, SIZE.1)?;
        // egui and the backdrop write sRGB values themselves.
        let formats = surface.get_capabilities(&gpu.adapter).formats;
        let plain = [wgpu::TextureFormat::Bgra8Unorm, wgpu::TextureFormat::Rgba8Unorm];
        config.format = formats.into_iter().find(|format| plain.contains(format))?;
        config.present_mode = wgpu::PresentMode::AutoVsync;
        // Now, so that a back end which cannot present still gives way.
        surface.configure(&gpu.device, &config);

        let lost = Arc::new(AtomicBool::new(false));
        let (on_loss, on_error) = (lost.clone(), lost.clone());
        gpu.device.set_device_lost_callback(move |_, _| on_loss.store(true, Ordering::Relaxed));
        gpu.device.on_uncaptured_error(Arc::new(move |error| {
            if !on_error.swap(true, Ordering::Relaxed) {
                tracing::error!("the graphics device reported: {error}");
            }
        }));

        let side = Some(gpu.device.limits().max_texture_dimension_2d as usize);
        let scale = Some(window.scale_factor() as f32);
        let input = egui_winit::State::new(theme::context(), egui::ViewportId::ROOT, window, scale, None, side);
        let in_hardware = gpu.adapter.get_info().device_type != wgpu::DeviceType::Cpu;
        let canvas = Canvas::new(gpu, config.format, in_hardware);
        Some(Self { surface, config, is_stale: false, canvas, input, lost })
    }

    /// Pixels across and down, when it last had any.
    pub fn size(&self) -> (u32, u32) {
        (self.config.width, self.config.height)
    }

    pub fn is_lost(&self) -> bool {
        // A loss is only reported from within a call to the device.
        let _ = self.canvas.gpu.device.poll(wgpu::PollType::Poll);
        self.lost.load(Ordering::Relaxed)
    }

    /// The texture to draw this frame in, when the window has one.
    pub fn acquire(&mut self, (width, height): (u32, u32)) -> Option<wgpu::SurfaceTexture> {
        if width == 0 || height == 0 {
            return None;
        }
        let side = self.canvas.gpu.device.limits().max_texture_dimension_2d;
        let size = (width.min(side), height.min(side));
        if std::mem::take(&mut self.is_stale) || (self.config.width, self.config.height) != size {
            (self.config.width, self.config.height) = size;
            self.surface.configure(&self.canvas.gpu.device, &self.config);
        }
        if self.lost.load(Ordering::Relaxed) {
            return None;
        }
        match self.surface.get_current_texture() {
            CurrentSurfaceTexture::Success(texture) => return Some(texture),
            CurrentSurfaceTexture::Suboptimal(texture) => {
                self.is_stale = true;
                return Some(texture);
            }
            CurrentSurfaceTexture::Outdated => self.is_stale = true,
            CurrentSurfaceTexture::Lost | CurrentSurfaceTexture::Validation => self.lost.store(true, Ordering::Relaxed),
            CurrentSurfaceTexture::Timeout | CurrentSurfaceTexture::Occluded => {}
        }
        None
    }
}
