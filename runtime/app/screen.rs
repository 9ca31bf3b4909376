//! What a window shows. A screen knows nothing of winit, so it also runs with no window and in tests.

use super::canvas::{Canvas, Overlay};
use super::picture::Picture;
use super::{AppError, theme};
use crate::render::gpu::Gpu;
use std::path::Path;

/// Pixels across and down, to start with.
pub(super) const SIZE: (u32, u32) = (1280, 720);

/// The world or the inspector.
pub trait Screen {
    /// Takes up reloads, whether or not anything is being drawn. True when there is something new to show.
    fn poll(&mut self) -> bool;

    /// Reads input, moves time on by `seconds`, poses the scene and lays out the panels.
    fn frame(&mut self, ui: &mut egui::Ui, seconds: f32);
}

/// The side of a screen that needs a device.
pub(super) trait GpuScreen: Screen {
    fn title(&self) -> String;

    /// Sends the device what lasts longer than a frame. A new canvas has none of it yet.
    fn upload(&mut self, _canvas: &mut Canvas, _context: &egui::Context) {}

    /// What the last frame posed.
    fn picture(&self) -> Picture<'_>;

    /// Whether the pointer should be hidden and held, for looking around.
    fn holds_pointer(&self) -> bool {
        false
    }

    /// Keeps whatever should outlive the window. A second call does nothing.
    fn close(&mut self) -> Result<(), AppError> {
        Ok(())
    }
}

/// Runs one frame of `screen`, however many times egui lays it out.
pub(super) fn run_frame(
    screen: &mut dyn GpuScreen,
    context: &egui::Context,
    input: egui::RawInput,
    mut seconds: f32,
) -> egui::FullOutput {
    context.run_ui(input, |ui| screen.frame(ui, std::mem::take(&mut seconds)))
}

pub(super) fn run_off_screen(
    screen: &mut dyn GpuScreen,
    seconds: f32,
    screenshot: Option<&Path>,
) -> Result<(), AppError> {
    const FRAME_SECONDS: f32 = 0.05;
    let mut canvas = Gpu::open_headless(|gpu| Canvas::new(gpu, wgpu::TextureFormat::Rgba8Unorm, true))?;
    let context = theme::context();
    let screen_rect = Some(egui::Rect::from_min_size(egui::Pos2::ZERO, egui::vec2(SIZE.0 as f32, SIZE.1 as f32)));
    let mut overlay = Overlay::default();
    for frame in 0..(seconds / FRAME_SECONDS).round() as u32 {
        screen.poll();
        let time = Some(f64::from(frame as f32 * FRAME_SECONDS));
        let output =
            run_frame(screen, &context, egui::RawInput { screen_rect, time, ..Default::default() }, FRAME_SECONDS);
        overlay = canvas.take_overlay(&context, output.shapes, output.textures_delta);
        screen.upload(&mut canvas, &context);
    }
    screenshot.map_or(Ok(()), |path| canvas.save_screenshot(&screen.picture(), &overlay, SIZE, path))?;
    screen.close()
}
