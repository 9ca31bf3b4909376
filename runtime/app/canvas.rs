//! All that the window keeps on the device. When the device is lost, so is this, and a new one is made.

use super::AppError;
use super::backdrop::Backdrop;
use super::picture::Picture;
use crate::render::gpu::{Attachments, Gpu};
use crate::render::headless::Headless;
use crate::render::{Renderer, Target};
use std::cell::OnceCell;
use std::path::Path;

pub(super) struct Canvas {
    pub gpu: Gpu,
    pub renderer: Renderer,
    /// True until a screen has uploaded to it.
    pub is_new: bool,
    target: Target,
    backdrop: Backdrop,
    panels: egui_wgpu::Renderer,
    /// Textures that egui is done with once the last overlay has been drawn.
    spent: Vec<egui::TextureId>,
    attachments: Option<Attachments>,
    studio: OnceCell<Headless>,
}

/// The panels of one frame, as triangles.
#[derive(Default)]
pub(super) struct Overlay {
    primitives: Vec<egui::ClippedPrimitive>,
    pixels_per_point: f32,
}

impl Canvas {
    pub fn new(gpu: Gpu, format: wgpu::TextureFormat, multisampled: bool) -> Self {
        let target = gpu.target(format, multisampled);
        Self {
            renderer: Renderer::new(&gpu.device, target),
            is_new: true,
            backdrop: Backdrop::new(&gpu.device, &target),
            panels: egui_wgpu::Renderer::new(&gpu.device, format, Default::default()),
            spent: Vec::new(),
            attachments: None,
            studio: OnceCell::new(),
            target,
            gpu,
        }
    }

    /// Takes pictures of single things, on the same device.
    pub fn studio(&self) -> &Headless {
        self.studio.get_or_init(|| Headless::new(self.gpu.clone()))
    }

    /// Applies egui's changes to its textures, which must not be missed even when the frame is never drawn.
    pub fn take_overlay(
        &mut self,
        context: &egui::Context,
        shapes: Vec<egui::epaint::ClippedShape>,
        mut textures: egui::TexturesDelta,
    ) -> Overlay {
        self.spent.drain(..).for_each(|id| self.panels.free_texture(&id));
        self.spent.extend(textures.free.drain());
        for (id, changes) in textures.set.drain() {
            changes.iter().for_each(|change| self.panels.update_texture(&self.gpu.device, &self.gpu.queue, id, change));
        }
        let pixels_per_point = context.pixels_per_point();
        Overlay { primitives: context.tessellate(shapes, pixels_per_point), pixels_per_point }
    }

    pub fn paint(&mut self, picture: &Picture, overlay: &Overlay, output: &wgpu::TextureView) {
        let Gpu { device, queue, .. } = &self.gpu;
        let size = (output.texture().width(), output.texture().height());
        self.attachments.take_if(|attachments| attachments.size != size);
        let attachments = self.attachments.get_or_insert_with(|| Attachments::new(&self.gpu, &self.target, size));
        self.renderer.prepare(device, queue, picture.list, &picture.scene);

        let mut encoder = device.create_command_encoder(&Default::default());
        let mut pass = attachments.begin(&mut encoder, output);
        self.backdrop.draw(queue, &mut pass, &picture.scene, picture.backdrop);
        self.renderer.draw(&mut pass);
        drop(pass);

        let screen =
            egui_wgpu::ScreenDescriptor { size_in_pixels: size.into(), pixels_per_point: overlay.pixels_per_point };
        let uploads = self.panels.update_buffers(device, queue, &mut encoder, &overlay.primitives, &screen);
        let pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: output,
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store },
            })],
            ..Default::default()
        });
        self.panels.render(&mut pass.forget_lifetime(), &overlay.primitives, &screen);
        queue.submit(uploads.into_iter().chain([encoder.finish()]));
    }

    pub fn save_screenshot(
        &mut self,
        picture: &Picture,
        overlay: &Overlay,
        size: (u32, u32),
        path: &Path,
    ) -> Result<(), AppError> {
        let output = self.gpu.attachment(self.target.color, 1, size);
        self.paint(picture, overlay, &output);
        let png = self.gpu.read(output.texture())?.to_png();
        crate::file::replace(path, |out| out.write_all(&png))
            .map_err(|error| AppError::Screenshot(format!("cannot write {}: {error}", path.display())))
    }
}
