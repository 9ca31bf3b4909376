//! Entity types and their renderers, as data.

mod material;

pub use material::{AlphaUse, Blend, Material};
