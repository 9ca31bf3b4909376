//! Packs to content: reads data files, runs scripts against them, links the results, and decides what a reload keeps.

mod below;
mod classes;
mod client;
mod data;
mod definitions;
mod hooks;
mod imports;
mod link;
mod load;
mod loaded;
mod looks;
#[cfg(feature = "app")]
mod offers;
mod options;
mod sound_events;
mod sounds;
mod spelling;
mod textures;
mod types;
mod version;

pub(crate) use load::Load;
pub use loaded::{ClipInfo, Content, PackInfo};
pub(crate) use options::LoadOptions;
