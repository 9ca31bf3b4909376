//! The window: the bundled world and the inspector.
