//! Entity states to a [`DrawList`], through the registered renderers.

mod list;

pub use list::{Batch, DrawList, Instance, NameTag, PartMatrix, Shadow};
