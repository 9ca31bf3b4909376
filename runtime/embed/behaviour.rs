//! The callbacks that act on a host's world: `tick`, `hurt`, `event` and commands.

use super::Runtime;
use crate::behaviour::Scope;
use crate::host::{Hit, Host, HostError};
use crate::memory::MemoryPool;

impl Runtime {
    pub(crate) fn scope<'a>(&'a mut self, host: &'a mut dyn Host) -> Scope<'a> {
        Scope { host, load: &self.load, state: &mut self.behaviour }
    }

    /// The count of what scripts have made entities hold.
    pub(crate) fn memory(&self) -> &MemoryPool {
        &self.behaviour.memory
    }

    /// Runs one game tick of scripts: `event` for each animation event since the last, then `tick` for each of `ids`
    /// whose type has one. Types go in id order, and each type's entities in the order given.
    pub fn tick(&mut self, host: &mut dyn Host, ids: &[u64]) {
        self.scope(host).tick(ids);
    }

    /// Runs the `hurt` of the entity that was hit, which may change `hit.damage`. The host then lowers its health.
    pub fn hurt(&mut self, host: &mut dyn Host, hit: &mut Hit) {
        self.scope(host).hurt(hit);
    }

    /// Runs a command that a pack registered, and gives its reply. `None` when no pack has a command of that name.
    pub fn command(
        &mut self,
        host: &mut dyn Host,
        name: &str,
        arguments: &[&str],
    ) -> Option<Result<String, HostError>> {
        self.scope(host).pack_command(name, arguments)
    }
}
