//! Bedrock's client entities as data.

mod animator;
mod bound_clip;
mod compiled;
mod entity;
mod evaluate;
mod look;
mod render;
mod states;

pub(crate) use animator::Animator;
pub(crate) use animator::with_effect;
pub(crate) use bound_clip::BoundClip;
pub(crate) use compiled::{CompiledPose, PoseMemory};
pub(crate) use entity::{ClientEntity, Figure, TexturePath};
pub(crate) use look::ClientLook;
pub(crate) use render::{ClientDraw, ClientMaterial, Draws, RenderPass, Resource};
pub(crate) use states::ClientStates;
