//! The Lua API, one file for each part of it. It does not know how callbacks are batched or when they run.

pub mod data;
pub mod definitions;
pub mod fields;
pub mod model;
pub mod paint;
pub mod require;
pub mod shapes;
pub mod world;
