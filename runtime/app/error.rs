//! What can keep a window from opening.

use crate::render::gpu::GpuError;

const VIRTUAL_DISPLAY: &str = if cfg!(target_os = "linux") {
    ", or install a virtual display with `sudo apt install xvfb libxkbcommon-x11-0 libxcursor1 libxi6 libxrandr2` \
     and put `xvfb-run -a` before the command"
} else {
    ""
};

/// Why the window could not open or finish its work.
#[derive(Debug, thiserror::Error)]
pub enum AppError {
    /// There is no display to open a window on.
    #[error("cannot open a window: {0}\nhelp: run this on a desktop{VIRTUAL_DISPLAY}")]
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
