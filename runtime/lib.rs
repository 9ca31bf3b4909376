//! An embeddable modding runtime for blocky games.

mod diagnostic;
mod id;
mod json;
mod limits;
mod value;

mod model;
#[doc(hidden)]
pub mod molang;
pub mod pack;
mod texture;

mod anim;
pub mod block;
pub mod stature;

mod defs;
mod host;

mod formats;
mod script;

mod content;

mod dispatch;

mod embed;

#[cfg(feature = "render")]
pub mod render;
#[doc(hidden)]
pub mod world;

#[cfg(feature = "app")]
#[doc(hidden)]
pub mod app;
#[cfg(feature = "cli")]
mod harness;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;

pub use anim::{AnimationEvent, EventKind};
pub use content::{Content, PackInfo};
pub use defs::{AlphaUse, Blend, EntityType, Material};
pub use diagnostic::{Diagnostic, Severity};
pub use dispatch::{Batch, DrawList, Instance, NameTag, PartMatrix, Posed, PosedPart, Shadow, View};
pub use embed::{LoadError, PackUsage, Reload, Runtime, RuntimeBuilder, Watch};
pub use glam;
pub use host::{EntityState, Hit, Host, HostError, HostModule, PlayingClip, Shot};
pub use id::Id;
pub use limits::Limits;
pub use model::{Mesh, PartPose, Quad, Sides};
pub use script::Printed;
pub use texture::{Image, Texture, TextureId, Textures};
pub use value::{EntityData, Value};
#[cfg(feature = "render")]
pub use wgpu;
