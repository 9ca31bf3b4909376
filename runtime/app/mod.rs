//! The window: the bundled world to play in, and the model inspector.

mod backdrop;
mod bodies;
mod canvas;
mod lens;
mod notices;
mod output;
mod play;
mod screen;
mod subject;
mod theme;
mod view;
mod window;

pub use crate::render::gpu::GpuError;
pub use play::{Play, PlayOptions};
pub use screen::Screen;
pub use subject::Subject;
pub use view::{Inspector, ViewOptions};

use crate::Runtime;

/// Why the window could not open or finish its work.
#[derive(Debug, thiserror::Error)]
pub enum AppError {
    /// There is no display to open a window on.
    #[error(
        "cannot open a window: {0}\n\
         help: run this on a desktop, or install a virtual display with \
         `sudo apt install xvfb libxkbcommon-x11-0 libxcursor1 libxi6 libxrandr2` and put `xvfb-run -a` before the command"
    )]
    Display(String),
    /// There is nothing to draw with.
    #[error(transparent)]
    Gpu(#[from] GpuError),
    /// The world's file could not be read or written.
    #[error("{0}")]
    Save(String),
    /// The picture could not be written.
    #[error("{0}")]
    Screenshot(String),
}

/// Whether there is a display to try.
pub fn has_display() -> bool {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    cfg!(any(windows, target_os = "macos")) || ["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"].into_iter().any(is_set)
}

/// Opens the bundled world in a window, until that is closed.
pub fn play(runtime: Runtime, options: &PlayOptions) -> Result<(), AppError> {
    let mut play = Play::new(runtime, options)?;
    let shown = window::run(&mut play, options.frames, options.screenshot.as_deref());
    // What was built is saved even when the device or the display has failed.
    play.close().and(shown)
}

/// Runs the bundled world with no window for `seconds` of game time, then takes the screenshot.
pub fn play_off_screen(runtime: Runtime, options: &PlayOptions, seconds: f32) -> Result<(), AppError> {
    let mut play = Play::new(runtime, options)?;
    screen::run_off_screen(&mut play, seconds, options.screenshot.as_deref())?;
    play.close()
}

/// Opens the inspector on `subject`, or on the first that there is.
pub fn view(runtime: Runtime, subject: Option<Subject>, options: &ViewOptions) -> Result<(), AppError> {
    window::run(&mut Inspector::new(runtime, subject), options.frames, options.screenshot.as_deref())
}
