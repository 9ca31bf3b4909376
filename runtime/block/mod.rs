//! Block models: reading, baking for six facings, and meshing a chunk for any host.
//!
//! Positions are in blocks. A block fills 0..1 on each axis; north is -Z, east +X and top +Y.

mod bake;
mod bounds;
mod file;
mod link;
mod mesher;
mod model;
mod set;
mod side;

pub use bake::{BlockQuad, Shape};
pub use bounds::Bounds;
#[cfg(feature = "cli")]
pub(crate) use file::ModelFile;
pub(crate) use link::BlockDef;
pub use mesher::{BlockVertex, ChunkMesh};
pub(crate) use model::BlockModel;
pub use set::{Block, Blocks, RenderMode};
pub use side::Side;
