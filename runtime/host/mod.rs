//! What a host tells the runtime, and what scripts may ask of it.

mod access;
mod call;
mod crowd;
mod event;
mod fields;
mod module;
mod played;
mod previous;
mod state;

pub(crate) use access::split_command;
pub use access::{Hit, Host, HostError, Input, Nearby, Shot};
pub use call::Call;
pub(crate) use crowd::{Crowd, TimeStep};
pub(crate) use event::{BuiltInEvent, Subject};
pub use event::{Event, HostValue};
pub(crate) use fields::{Access, Field, TICKS_A_SECOND, TypeFacts};
pub use module::HostModule;
pub(crate) use played::{PlayedClip, TICK_SECONDS};
pub(crate) use previous::{Previous, wrapped};
pub(crate) use state::HeldPart;
#[cfg(feature = "app")]
pub(crate) use state::STRIDE;
pub use state::{EntityState, PlayingClip};
