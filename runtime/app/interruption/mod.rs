//! The ways in which a system announces that the program must end. Each closes the window, so that the world is saved.

#[cfg(windows)]
mod windows;

#[cfg(all(windows, feature = "cli"))]
pub(crate) use windows::has_own_console;

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag::{register, register_conditional_default};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

/// A flag that is set by Ctrl+C, `kill`, the terminal's closing, logging off or shutting down.
pub(super) fn listen() -> Arc<AtomicBool> {
    let flag = Arc::new(AtomicBool::new(false));
    // A second Ctrl+C ends the program at once. The others often come in pairs, and must let the save finish.
    let registered = [
        register_conditional_default(SIGINT, flag.clone()).map(drop),
        register(SIGINT, flag.clone()).map(drop),
        register(SIGTERM, flag.clone()).map(drop),
        #[cfg(unix)]
        register(signal_hook::consts::SIGHUP, flag.clone()).map(drop),
        #[cfg(windows)]
        windows::register(flag.clone()),
    ];
    if let Some(error) = registered.into_iter().find_map(Result::err) {
        tracing::warn!("an interruption may not save the world: {error}");
    }
    flag
}
