//! The Lua API, one file for each part of it. It does not know how callbacks are batched or when they run.

pub mod actions;
pub mod all;
pub mod bindings;
pub mod clips;
pub mod data;
pub mod definitions;
pub mod effects;
pub mod entity;
pub mod events;
pub mod fields;
pub mod handles;
pub mod hud;
pub mod items;
pub mod model;
pub mod modules;
pub mod moving;
pub mod paint;
pub mod print;
pub mod require;
pub mod riding;
pub mod rolls;
pub mod scope;
pub mod settings;
pub mod shapes;
pub mod types;
pub mod world;
