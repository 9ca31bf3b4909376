//! Mobs as files for other tools and games.
//!
//! Each writer takes a [`Shipment`], or only its model, and adds what its format cannot hold to the [`Losses`].

mod addon;
mod algebra;
mod animations;
mod archive;
mod baked;
mod classes;
mod code;
mod curves;
mod formulas;
mod geometry;
mod gltf;
mod json;
mod losses;
mod lua;
mod names;
mod page;
mod project;
mod shapes;
mod shipment;
mod wardrobe;

pub(crate) use addon::to_addon;
pub(crate) use algebra::uses;
pub(crate) use animations::to_animations;
pub(crate) use archive::to_zip;
pub(crate) use baked::{Baked, period};
pub(crate) use classes::{Class, to_cpp, to_java};
pub(crate) use curves::apply_clip;
pub(crate) use formulas::{Formulas, Start, Term};
pub(crate) use geometry::to_geometry;
pub(crate) use gltf::to_glb;
pub(crate) use losses::Losses;
pub(crate) use lua::to_lua;
pub(crate) use page::to_page;
pub(crate) use project::to_project;
pub(crate) use shipment::{Motion, Shipment};
pub(crate) use wardrobe::dress;
