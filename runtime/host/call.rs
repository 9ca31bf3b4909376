//! A script's call of a function that changes the host's game.

use super::HostValue;

/// What [`Host::call`](crate::Host::call) is asked to do.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Call<'a> {
    /// The name of the [`HostModule`](crate::HostModule), without `host:`.
    pub module: &'a str,
    /// The name given to [`HostModule::action`](crate::HostModule::action).
    pub name: &'a str,
    /// The id of the pack that is calling, so that each pack's state can be kept apart.
    pub pack: &'a str,
    /// The entity whose tick or event is running.
    pub entity: Option<u64>,
    /// What the script passed.
    pub arguments: &'a [HostValue],
}
