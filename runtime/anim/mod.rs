//! Clips and animation controllers.
//!
//! A [`Clip`] and a [`Controller`] are what a file says. A [`ClipCode`] is a clip's Molang, compiled into some program,
//! and a [`Binding`] is its bones, found in one model. A [`Graph`] is all that one kind of entity plays.

mod advance;
mod binding;
mod blend;
mod clip;
mod controller;
mod event;
mod fit;
mod graph;
mod keyframes;
mod symbolic;

pub(crate) use advance::{MAX_EVENTS, Step};
#[cfg(feature = "app")]
pub(crate) use binding::part_of;
pub(crate) use binding::{Binding, ClipCode, Driven, cancel_ancestors};
pub(crate) use blend::{BlendMemory, Blender};
pub(crate) use clip::{Bone, Channel, Clip, Cue, Looping, MAX_LAPS};
pub(crate) use controller::{Actions, Controller, Fade, Playing, State};
pub use event::{AnimationEvent, EventKind};
pub(crate) use graph::{Clock, Graph, Playable};
pub(crate) use keyframes::{Handles, Interpolation, Key, Scalar};
pub(crate) use symbolic::{PoseInput, SymbolicPose};
