//! Draws a [`DrawList`](crate::DrawList) into a wgpu pass that the host owns.
//!
//! Make a [`Renderer`] for your [`Target`]. Each frame, call [`Renderer::prepare`] before the pass and
//! [`Renderer::draw`] inside it.

mod blended;
mod frame;
mod geometry;
#[cfg(feature = "app")]
pub(crate) mod gpu;
#[cfg(feature = "app")]
pub(crate) mod headless;
mod heap;
mod images;
mod job;
mod pipelines;
mod renderer;
mod settings;
mod terrain;

#[cfg(feature = "app")]
pub(crate) use pipelines::depth_state;
pub use renderer::Renderer;
pub use settings::{Scene, Target};

/// Compiles the Rust on the embedding page.
#[cfg(doctest)]
#[allow(rustdoc::invalid_codeblock_attributes, reason = "its Lua blocks name their files")]
#[doc = include_str!("../../docs/embedding.md")]
struct EmbeddingPage;
