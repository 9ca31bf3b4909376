//! The Lua API, one file for each part of it. It does not know how callbacks are batched or when they run.

pub mod actions;
pub mod bindings;
pub mod data;
pub mod definitions;
pub mod entity;
pub mod events;
pub mod fields;
pub mod handles;
pub mod model;
pub mod modules;
pub mod paint;
pub mod print;
pub mod require;
pub mod rolls;
pub mod scope;
pub mod settings;
pub mod shapes;
pub mod types;
pub mod world;
