//! Runs the callbacks that act on a host's world, for any host.

mod clips;
mod commands;
mod events;
mod flights;
mod goals;
mod outbox;
mod paths;
mod rides;
mod scope;
mod searches;
mod state;
mod states;
mod stops;
mod ticks;
mod watch;

pub(crate) use events::MAX_ROUNDS;
pub(crate) use scope::Scope;
pub(crate) use state::BehaviourState;
