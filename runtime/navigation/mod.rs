//! Paths and rays through any world of blocks.
//!
//! ```
//! use mobsmith::glam::{IVec3, Vec3};
//! use mobsmith::navigation::{Mover, Voxel, Voxels, find_path};
//!
//! /// A floor, and a wall three blocks long and two high.
//! struct Yard;
//!
//! impl Voxels for Yard {
//!     fn voxel(&self, at: IVec3) -> Voxel {
//!         if at.y < 0 || at.x == 2 && at.z.abs() < 2 && at.y < 2 { Voxel::FULL } else { Voxel::Open }
//!     }
//! }
//!
//! let (from, to) = (Vec3::new(0.5, 0.0, 0.5), Vec3::new(4.5, 0.0, 0.5));
//! let path = find_path(&Yard, Mover::walking(0.6, 1.8), from, to, 1000).expect("it can go round");
//! assert!(path.iter().any(|place| place.z.abs() > 1.0));
//! ```

mod grid;
mod mover;
mod search;
mod voxels;

pub(crate) use grid::{Grid, Node, NodeMap};
pub use mover::Mover;
pub use search::find_path;
pub(crate) use search::{Goal, Outcome, Search};
pub use voxels::{Voxel, Voxels, cells_along};
