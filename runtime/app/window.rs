//! The event loop. Reloads are taken up between events, so they go on while nothing is drawn.

use super::notices::log;
use super::output::WindowSurface;
use super::screen::{GpuScreen, SIZE, run_frame};
use super::{AppError, GpuError, interruption};
use crate::render::gpu::Gpu;
use std::panic::AssertUnwindSafe;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};
use winit::application::ApplicationHandler;
use winit::event::{DeviceEvent, DeviceId, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::keyboard::NamedKey;
use winit::window::{CursorGrabMode, Window, WindowId};

/// The longest that a reload waits when nothing is being drawn.
const POLL: Duration = Duration::from_millis(15);
/// Devices that may be lost one after another, with no frame shown between them.
const ATTEMPTS: u32 = 5;

pub(super) fn run(screen: &mut dyn GpuScreen, frames: Option<u32>, screenshot: Option<&Path>) -> Result<(), AppError> {
    if !has_display() {
        return Err(AppError::Display("neither DISPLAY nor WAYLAND_DISPLAY is set".into()));
    }
    // winit panics when a library that it loads at run time is absent.
    let event_loop = std::panic::catch_unwind(EventLoop::new)
        .map_err(|_| AppError::Display("a library that it needs is missing".into()))?
        .map_err(display_error)?;
    let now = Instant::now();
    let mut shell = Shell {
        screen,
        frames,
        frames_run: 0,
        screenshot,
        window: None,
        output: None,
        losses: 0,
        last_frame: now,
        next_frame: Some(now),
        holds_pointer: false,
        confines_pointer: false,
        closing: false,
        interrupted: interruption::listen(),
        result: Ok(()),
    };
    event_loop.run_app(&mut shell).map_err(display_error)?;
    shell.result
}

/// winit puts its own source file before the reason.
fn display_error(error: impl ToString) -> AppError {
    let text = error.to_string();
    let reason = text.strip_prefix("os error at ").and_then(|rest| rest.split_once(": ")).map(|(_, reason)| reason);
    AppError::Display(reason.unwrap_or(&text).into())
}

struct Shell<'a> {
    screen: &'a mut dyn GpuScreen,
    frames: Option<u32>,
    frames_run: u32,
    screenshot: Option<&'a Path>,
    window: Option<Arc<Window>>,
    output: Option<WindowSurface>,
    losses: u32,
    last_frame: Instant,
    /// `None` while nothing on screen is changing.
    next_frame: Option<Instant>,
    holds_pointer: bool,
    confines_pointer: bool,
    closing: bool,
    interrupted: Arc<AtomicBool>,
    result: Result<(), AppError>,
}

impl Shell<'_> {
    /// wgpu and egui can panic when the device goes in the middle of a frame. Only that is forgiven.
    fn redraw_through_loss(&mut self, event_loop: &ActiveEventLoop) -> Result<(), AppError> {
        std::panic::catch_unwind(AssertUnwindSafe(|| self.redraw(event_loop))).unwrap_or_else(|panic| {
            if !self.output.as_ref().is_some_and(WindowSurface::is_lost) {
                std::panic::resume_unwind(panic);
            }
            self.next_frame = Some(Instant::now());
            Ok(())
        })
    }

    fn redraw(&mut self, event_loop: &ActiveEventLoop) -> Result<(), AppError> {
        let Some(window) = self.window.clone() else { return Ok(()) };
        if self.output.take_if(|output| output.is_lost()).is_some() {
            self.losses += 1;
            if self.losses > ATTEMPTS {
                return Err(GpuError::Failed("it was lost again each time that it was opened".into()).into());
            }
            log("the graphics device or surface was lost; opening it again");
        }
        let output = match &mut self.output {
            Some(output) => output,
            absent => match WindowSurface::open(event_loop, &window) {
                Ok(output) => absent.insert(output),
                // A driver that is being reset takes a moment to come back.
                Err(_) if (1..ATTEMPTS).contains(&self.losses) => {
                    self.losses += 1;
                    self.next_frame = Some(Instant::now() + Duration::from_secs(1));
                    return Ok(());
                }
                Err(error) => return Err(error),
            },
        };

        let now = Instant::now();
        let seconds = (now - std::mem::replace(&mut self.last_frame, now)).as_secs_f32();
        // The first two frames follow opening the device and filling it, which is no part of the screen's time.
        let seconds = if self.frames_run < 2 { 0.0 } else { seconds };
        self.frames_run = self.frames_run.saturating_add(1);
        let context = output.input.egui_ctx().clone();
        let frame = run_frame(self.screen, &context, output.input.take_egui_input(&window), seconds);
        output.input.handle_platform_output(&window, frame.platform_output);
        let overlay = output.canvas.take_overlay(&context, frame.shapes, frame.textures_delta);
        self.screen.upload(&mut output.canvas, &context);
        let root = frame.viewport_output.get(&egui::ViewportId::ROOT);
        let mut delay = root.filter(|_| self.frames.is_none()).map_or(Duration::ZERO, |root| root.repaint_delay);
        self.closing |= root.is_some_and(|root| root.commands.contains(&egui::ViewportCommand::Close));

        let size: (u32, u32) = window.inner_size().into();
        if let Some(texture) = output.acquire(size) {
            output.canvas.paint(&self.screen.picture(), &overlay, &texture.texture.create_view(&Default::default()));
            window.pre_present_notify();
            output.canvas.gpu.queue.present(texture);
            self.losses *= u32::from(output.is_lost());
        } else {
            delay = POLL;
        }
        self.next_frame = now.checked_add(delay);

        if self.closing || self.frames.is_some_and(|frames| self.frames_run >= frames) {
            event_loop.exit();
            if let Some(path) = self.screenshot.take() {
                let size = output.size();
                output.canvas.save_screenshot(&self.screen.picture(), &overlay, size, path)?;
            }
        }
        self.hold_pointer(&window, self.screen.holds_pointer());
        Ok(())
    }

    fn hold_pointer(&mut self, window: &Window, hold: bool) {
        if std::mem::replace(&mut self.holds_pointer, hold) == hold {
            return;
        }
        if hold {
            // A locked pointer stays where it is, and a click outside the window would go to another program.
            let size = window.inner_size();
            let _ = window.set_cursor_position(winit::dpi::PhysicalPosition::new(size.width / 2, size.height / 2));
        }
        // Only X11 cannot lock a pointer. With neither mode, looking around still works within the window.
        let grabbed = window.set_cursor_grab(if hold { CursorGrabMode::Locked } else { CursorGrabMode::None });
        self.confines_pointer = hold && grabbed.is_err() && window.set_cursor_grab(CursorGrabMode::Confined).is_ok();
        window.set_cursor_visible(!hold);
    }

    fn stop_on_error(&mut self, event_loop: &ActiveEventLoop, result: Result<(), AppError>) {
        if result.is_err() {
            self.result = result;
            event_loop.exit();
        }
    }
}

impl ApplicationHandler for Shell<'_> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.window.is_none() {
            let size = winit::dpi::LogicalSize::<u32>::from(SIZE);
            let attributes = Window::default_attributes().with_title(self.screen.title()).with_inner_size(size);
            let made = event_loop.create_window(attributes).map(|window| self.window = Some(Arc::new(window)));
            self.stop_on_error(event_loop, made.map_err(display_error));
        }
    }

    fn suspended(&mut self, _: &ActiveEventLoop) {
        self.output = None;
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match event {
            _ if event_loop.exiting() => {}
            WindowEvent::Destroyed => event_loop.exit(),
            WindowEvent::RedrawRequested | WindowEvent::CloseRequested => {
                self.closing |= event == WindowEvent::CloseRequested;
                let drawn = self.redraw_through_loss(event_loop);
                self.stop_on_error(event_loop, drawn);
            }
            WindowEvent::KeyboardInput { event, .. }
                if event.logical_key == NamedKey::F9 && event.state.is_pressed() =>
            {
                if let Some(Gpu { device, .. }) = self.output.as_ref().map(|output| &output.canvas.gpu) {
                    device.destroy();
                    let _ = device.poll(wgpu::PollType::wait_indefinitely());
                    self.next_frame = Some(Instant::now());
                }
            }
            _ => {
                if let (Some(window), Some(output)) = (&self.window, &mut self.output) {
                    let _ = output.input.on_window_event(window, &event);
                    window.request_redraw();
                }
            }
        }
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        // It is passed on even while the pointer is free, since a key that is still waiting may take the pointer.
        if let (DeviceEvent::MouseMotion { delta: (x, y) }, Some(output)) = (event, &mut self.output) {
            // X11 reports each move of a confined pointer twice: https://github.com/rust-windowing/winit/issues/2846
            let counts = egui::vec2(x as f32, y as f32) / if self.confines_pointer { 2.0 } else { 1.0 };
            let events = &mut output.input.egui_input_mut().events;
            match events.last_mut() {
                Some(egui::Event::MouseMoved(so_far)) => *so_far += counts,
                _ => events.push(egui::Event::MouseMoved(counts)),
            }
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        if self.interrupted.load(Ordering::Relaxed) {
            event_loop.exit();
        }
        let now = Instant::now();
        let is_due = self.screen.poll() | self.next_frame.take_if(|due| *due <= now).is_some();
        if let Some(window) = self.window.as_ref().filter(|_| is_due) {
            window.request_redraw();
        }
        event_loop.set_control_flow(ControlFlow::WaitUntil(now + POLL));
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // On macOS, Cmd+Q and logging off end the process right after this call, and nobody gets the result.
        if let Err(error) = self.screen.close() {
            if cfg!(target_os = "macos") {
                log(&error.to_string());
            }
            self.result = Err(error);
        }
        // The surface must go before the connection to the display does.
        (self.output, self.window) = (None, None);
    }
}

/// Whether there is a display to try.
pub fn has_display() -> bool {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    cfg!(any(windows, target_os = "macos")) || ["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"].into_iter().any(is_set)
}
