//! The one model type. Lua, Bedrock and Blockbench each fill a [`ModelDef`], which is baked once into a [`Model`].
//!
//! Everything here is in model space: pixels, +X the entity's left, +Y down, -Z forward, the ground at y = 24.

mod bake;
mod baked;
mod cube;
mod def;
mod kernel;
mod lint;
mod matrices;
mod mesh;
mod packet;
mod places;
mod pose;
mod wide;

pub(crate) use baked::{Baby, Model, Part, fits_pattern};
pub use cube::Sides;
pub(crate) use cube::{CubeDef, CubeUv, Face, FaceUv};
pub(crate) use def::{BabyDef, LocatorDef, ModelDef, PartDef, PolygonDef, SlotDef};
pub(crate) use kernel::Kernel;
pub use mesh::{Mesh, Quad};
pub(crate) use packet::{Column, Lanes, PACKET, PosePacket, Visibility};
pub use pose::PartPose;
pub(crate) use pose::{FIELD_COUNT, FIELD_NAMES, GROUND, Placement, rotation_matrix};
