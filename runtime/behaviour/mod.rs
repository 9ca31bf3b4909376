//! Runs the callbacks that act on a host's world, for any host.

mod commands;
mod events;
mod scope;
mod state;
mod states;
mod stops;
mod ticks;

pub(crate) use events::MAX_ROUNDS;
pub(crate) use scope::Scope;
pub(crate) use state::BehaviourState;
