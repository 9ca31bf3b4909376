//! What a host implements in order to run its packs' tests in its own world.

use crate::{EntityState, Host, HostError, Runtime};

/// A host's own world, for [`Runtime::run_tests`]. A test reaches it through [`Host`], as scripts do.
pub trait TestWorld: Host + Send {
    /// `world.tick`: one game tick, with its [`Runtime::tick`] and the host's own movement.
    fn tick(&mut self, runtime: &mut Runtime);

    /// Every entity, whose animation the test runner moves on.
    fn entities(&self) -> Vec<EntityState>;

    /// Runs what a test's call has queued, such as a hit's [`Runtime::hurt`], so that the test sees it at once.
    fn settle(&mut self, _runtime: &mut Runtime) {}
}

/// A test's `world.command`: a pack's, or else the host's.
pub(super) fn command(world: &mut dyn TestWorld, runtime: &mut Runtime, text: &str) -> Result<String, HostError> {
    let (name, rest) = crate::host::split_command(text);
    let of_pack = runtime.command(world, name, &rest.split_whitespace().collect::<Vec<_>>());
    of_pack.unwrap_or_else(|| world.command(text))
}
