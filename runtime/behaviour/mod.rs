//! Runs the callbacks that act on a host's world, for any host.

mod scope;
mod state;

pub(crate) use scope::Scope;
pub(crate) use state::BehaviourState;
