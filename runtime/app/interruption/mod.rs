//! The ways in which a system announces that the program must end. Each closes the window, so that the world is saved.

#[cfg(windows)]
mod windows;

#[cfg(all(windows, feature = "cli"))]
pub(crate) use windows::has_own_console;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
#[cfg(windows)]
use windows::register;

/// A flag that is set by Ctrl+C, `kill`, the terminal's closing, logging off or shutting down. A second Ctrl+C ends the
/// program at once. The others often come in pairs, and must let the save finish.
pub(super) fn listen() -> Arc<AtomicBool> {
    let flag = Arc::new(AtomicBool::new(false));
    if let Err(error) = register(flag.clone()) {
        tracing::warn!("an interruption may not save the world: {error}");
    }
    flag
}

#[cfg(unix)]
fn register(flag: Arc<AtomicBool>) -> std::io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
    signal_hook::flag::register_conditional_default(SIGINT, flag.clone())?;
    [SIGINT, SIGTERM, SIGHUP]
        .into_iter()
        .try_for_each(|signal| signal_hook::flag::register(signal, flag.clone()).map(drop))
}
