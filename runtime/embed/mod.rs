//! [`Runtime`], the one object that a host holds.

mod acting;
mod behaviour;
mod builder;
mod check;
#[cfg(feature = "app")]
mod debugging;
mod editing;
#[cfg(feature = "cli")]
mod formulas;
mod interpreted;
mod reloader;
mod runtime;
mod saving;

pub use behaviour::Stopped;
#[cfg(feature = "cli")]
pub(crate) use builder::MAX_THREADS;
pub use builder::{LoadError, RuntimeBuilder};
#[cfg(feature = "app")]
pub(crate) use debugging::{Activity, Cause, Tracer};
pub use interpreted::Interpreted;
pub use reloader::{Reload, Watch};
pub use runtime::{PackUsage, Runtime};
pub use saving::Snapshot;
