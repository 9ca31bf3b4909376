//! The window: the bundled world to play in, and the model inspector.

mod backdrop;
mod bodies;
mod canvas;
mod daylight;
mod error;
mod interruption;
mod lens;
mod notices;
mod orbit;
mod output;
mod picture;
mod play;
mod screen;
mod speakers;
mod subject;
mod theme;
mod view;
mod window;

pub use crate::render::gpu::GpuError;
pub use error::AppError;
#[cfg(all(windows, feature = "cli"))]
pub(crate) use interruption::has_own_console;
pub use play::{Play, PlayOptions};
pub use screen::Screen;
pub use speakers::Speakers;
pub use subject::Subject;
pub use view::{Inspector, ViewOptions};
pub use window::has_display;

use crate::Runtime;
use screen::GpuScreen;

/// Opens the bundled world in a window, until that is closed.
pub fn play(runtime: Runtime, options: &PlayOptions) -> Result<(), AppError> {
    let mut play = Play::new(runtime, options)?;
    play.turn_sound_on();
    let shown = window::run(&mut play, options.frames, options.screenshot.as_deref());
    // What was built is saved even when the device or the display has failed.
    play.close().and(shown)
}

/// Runs the bundled world with no window for `seconds` of game time, then takes the screenshot.
pub fn play_off_screen(runtime: Runtime, options: &PlayOptions, seconds: f32) -> Result<(), AppError> {
    screen::run_off_screen(&mut Play::new(runtime, options)?, seconds, options.screenshot.as_deref())
}

/// Opens a world that has no file, paused, and looks at it from outside.
pub fn look_on(runtime: Runtime, world: crate::world::World, caption: &str) -> Result<(), AppError> {
    window::run(&mut Play::looking_on(runtime, world, caption), None, None)
}

/// Opens the inspector on `subject`, or on the first that there is.
pub fn view(runtime: Runtime, subject: Option<Subject>, options: &ViewOptions) -> Result<(), AppError> {
    window::run(&mut Inspector::new(runtime, subject), options.frames, options.screenshot.as_deref())
}
