//! The renderer and the window.
