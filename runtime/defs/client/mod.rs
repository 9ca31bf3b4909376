//! Bedrock's client entities as data, and what joins Molang to an entity's state.

mod bound_clip;
mod inputs;

pub(crate) use bound_clip::BoundClip;
