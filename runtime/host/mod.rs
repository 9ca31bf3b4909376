//! What a host tells the runtime, and what scripts may ask of it.

mod access;
mod crowd;
mod fields;
mod module;
mod state;

pub(crate) use access::split_command;
pub use access::{Hit, Host, HostError, Shot};
pub(crate) use crowd::{Crowd, TimeStep};
pub(crate) use fields::{Access, Field};
pub use module::HostModule;
pub use state::{EntityState, PlayingClip};
