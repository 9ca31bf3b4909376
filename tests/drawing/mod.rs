//! The renderer, the window, the inspector and the examples.

mod adventure;
mod debugging;
mod desktop;
mod examples;
mod game;
mod inspector;
mod materials;
mod play;
mod renderer;
mod stage;
mod window;
#[cfg(windows)]
mod windows;
