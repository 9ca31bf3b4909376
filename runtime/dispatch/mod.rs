//! Entity states to a [`DrawList`], through the registered renderers.

mod client;
mod cost;
mod dispatcher;
mod dressing;
mod frame;
mod inspect;
mod list;
mod output;
mod owner;
mod particles;
mod passes;
mod poser;
mod shares;
mod snapshot;
mod sorter;
mod threads;
mod view;
mod worker;

pub(crate) use dispatcher::Dispatcher;
pub use inspect::{PartHit, Posed, PosedPart};
pub use list::{Batch, DrawList, Instance, NameTag, PartMatrix, Shadow};
pub use particles::ParticleSystem;
pub(crate) use snapshot::AnimationState;
pub use view::View;
