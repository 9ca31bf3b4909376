//! Runs compiled renderers on packets of entities, and says which of those Lua must run instead.

mod anims;
mod data;
pub mod lanes;
pub mod renderer;
mod stage;
pub mod subset;
