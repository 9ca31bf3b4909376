//! Clips and animation controllers.
//!
//! A [`Clip`] and a [`Controller`] are what a file says. A [`ClipCode`] is a clip's Molang, compiled into some program,
//! and a [`Binding`] is its bones, found in one model. A [`Graph`] is all that one kind of entity plays.

mod binding;
mod clip;
mod event;
mod keyframes;

pub(crate) use binding::{Binding, ClipCode, Driven};
pub(crate) use clip::{Bone, Channel, Clip, Cue, Looping, Scalar};
pub use event::{AnimationEvent, EventKind};
pub(crate) use keyframes::{Handles, Key, Shape};
