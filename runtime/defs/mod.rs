//! Entity types and their renderers, as data.

pub(crate) mod client;
mod material;

pub use material::{AlphaUse, Blend, Material};
