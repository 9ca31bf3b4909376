//! An embeddable modding runtime for blocky games. Packs of Lua, Bedrock and Blockbench files define mobs and blocks,
//! and reload as they are saved.
//!
//! A host owns its entities and its clock. It describes each entity as an [`EntityState`], and a [`Runtime`] turns those
//! into a [`DrawList`], which knows no GPU.
//!
//! ```
//! use mobsmith::pack::{MemoryFiles, PackSource};
//! use mobsmith::{DrawList, Runtime, View};
//!
//! let files = MemoryFiles::new();
//! files.write(
//!     "scripts/cow.lua",
//!     r#"local cow = require("std:quadruped").new(12, 0)
//!        EntityRenderDispatcher.register("cow", MobRenderer.new(cow, 0.7))"#,
//! );
//! let mut runtime = Runtime::builder().pack(PackSource::memory("farm", files)).build()?;
//! let mut herd = vec![runtime.content().spawn(1, "farm:cow").expect("the script registered it")];
//! let mut list = DrawList::default();
//!
//! // Each frame:
//! runtime.update();
//! herd[0].walk(0.1);
//! runtime.advance(1.0 / 20.0, &herd);
//! runtime.draw(&herd, &View::all(), &mut list);
//! assert_eq!(list.batches().count(), 1);
//! # Ok::<(), mobsmith::LoadError>(())
//! ```
//!
//! | Feature | Adds |
//! |---|---|
//! | none | Packs, scripts, posing, [`block`] meshing and [`stature`], with no GPU or window dependency |
//! | `render` | The module `render`, which draws a [`DrawList`] in the host's wgpu pass |
//! | `java` | Opening `.java` and `.cpp` model classes as packs |
//! | `app` | The bundled window |
//! | `cli` (default) | The `mobsmith` binary |

mod diagnostic;
mod file;
mod id;
mod json;
mod limits;
mod memory;
mod message;
mod random;
#[doc(hidden)]
pub mod simd;
mod value;

mod expr;
mod model;
pub mod pack;
mod texture;

pub mod block;
mod host;
pub mod navigation;
pub mod stature;

mod anim;
mod defs;
mod effects;
mod ledger;
#[doc(hidden)]
pub mod molang;
mod senses;

mod formats;
mod script;

mod content;

mod behaviour;
mod dispatch;
pub mod net;

mod embed;

#[cfg(feature = "render")]
pub mod render;
#[doc(hidden)]
pub mod world;

#[cfg(feature = "app")]
#[doc(hidden)]
pub mod app;
mod harness;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;

pub use anim::{AnimationEvent, EventKind};
pub use content::{ClipInfo, Content, PackInfo};
pub use defs::{AlphaUse, Blend, EntityType, Material, RestPart, Setting, Spawning};
pub use diagnostic::{Diagnostic, Severity};
pub use dispatch::{
    Batch, DrawList, Instance, NameTag, PartHit, PartMatrix, ParticleSystem, Posed, PosedPart, Shadow, View,
};
pub use effects::{Effect, EffectKind, Sound};
pub use embed::{Interpreted, LoadError, PackUsage, Reload, Runtime, RuntimeBuilder, Snapshot, Stopped, Watch};
pub use glam;
pub use harness::{TestResult, TestWorld};
pub use host::{
    Call, EntityState, Event, Hit, Host, HostError, HostModule, HostValue, Input, Nearby, PlayingClip, Shot,
};
pub use id::Id;
pub use ledger::{HudItem, SavedState};
pub use limits::Limits;
pub use model::{Mesh, PartPose, Quad, Sides};
pub use script::{NativeCode, Printed};
pub use texture::{Image, Texture, TextureId, Textures};
pub use value::{EntityData, Value};
#[cfg(feature = "render")]
pub use wgpu;
