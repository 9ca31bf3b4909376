//! The host that is lent to a VM while a tick, a command or a test runs in it.

use crate::defs::Assets;
use crate::diagnostic::{Cause, Diagnostic};
use crate::effects::Effect;
use crate::host::{EntityState, Hit, Host, HostError, Shot};
use crate::ledger::Ledger;
use crate::memory::MemoryPool;
use crate::script::sandbox::raise::{raise, refuse};
use crate::script::sandbox::watchdog;
use glam::Vec3;
use mlua::{Lua, Result};
use std::sync::Arc;

pub type Answer<T> = std::result::Result<T, HostError>;

/// What a VM can reach beyond itself.
pub trait HostScope {
    fn host(&mut self) -> &mut dyn Host;

    fn assets(&self) -> Arc<Assets>;

    fn memory(&self) -> MemoryPool;

    fn ledger(&mut self) -> &mut Ledger;

    /// The seed of `math.random`.
    fn seed(&self) -> u64;

    /// `entity:setState`, which runs callbacks of any pack.
    fn set_state(&mut self, id: u64, name: &str) -> std::result::Result<(), Diagnostic>;

    /// Follows a script's `world.spawn`.
    fn spawned(&mut self, id: u64);

    /// Follows a script's `entity:remove`.
    fn removed(&mut self, id: u64);

    fn dismount(&mut self, rider: u64) {
        if self.ledger().rides.remove(rider).is_some() {
            self.host().entity_mut(rider).into_iter().for_each(|entity| entity.riding = false);
        }
    }

    /// Where a locator or a part's pivot is. `None` when the entity has none of that name.
    fn locate(&mut self, id: u64, name: &str) -> Option<Vec3>;

    fn start_effect(&mut self, effect: Effect);

    /// For a problem that is no reason to stop the script.
    fn report(&mut self, problem: Diagnostic);

    /// Whether a goal's `tick` is running.
    fn is_in_goal(&self) -> bool {
        false
    }

    /// `world.command`, which may be a pack's and so need another VM.
    fn command(&mut self, text: &str) -> Answer<String>;

    fn shoot(&mut self, shot: &Shot) -> Answer<Option<Hit>> {
        self.host().shoot(shot)
    }

    /// Follows each call that may have set something off. A test runs that at once.
    fn settle(&mut self) {}

    /// True for a test, whose own time does not run while its host works.
    fn pauses_deadline(&self) -> bool {
        false
    }

    /// Serves `native.request`, which only a test VM has.
    fn request(&mut self, name: &str, _arguments: &[crate::Value]) -> Answer<crate::Value> {
        Err(HostError::new(format!("`{name}` is only for tests")))
    }
}

#[allow(unsafe_code, reason = "the macro lends a borrow to Lua's callbacks for the length of one call")]
mod lent {
    scoped_tls_hkt::scoped_thread_local!(pub(super) static mut SCOPE: for<'a> &'a mut (dyn super::HostScope + 'a));
}

pub fn lend<R>(scope: &mut dyn HostScope, work: impl FnOnce() -> R) -> R {
    lent::SCOPE.set(scope, work)
}

pub fn in_scope<R>(work: impl FnOnce(&mut dyn HostScope) -> Result<R>) -> Result<R> {
    if !lent::SCOPE.is_set() {
        return refuse("the world can only be used from a `tick`, a handler, a command or a test");
    }
    lent::SCOPE.with(work)
}

pub fn refused<R>(error: HostError) -> Result<R> {
    raise(Diagnostic::error(error.to_string()).caused_by(Cause::Refusal))
}

/// Calls the host. Its refusal is the script's error.
pub fn ask<R>(work: impl FnOnce(&mut dyn Host) -> Answer<R>) -> Result<R> {
    in_scope(|scope| work(scope.host()).or_else(refused))
}

/// The same for a call that may run other scripts.
pub fn ask_slowly<R>(lua: &Lua, work: impl FnOnce(&mut dyn HostScope) -> Answer<R>) -> Result<R> {
    in_scope(|scope| {
        let answer = if scope.pauses_deadline() { watchdog::paused(lua, || work(scope)) } else { work(scope) };
        answer.or_else(refused)
    })
}

/// The same for one that may also queue something.
pub fn set_off<R>(lua: &Lua, work: impl FnOnce(&mut dyn HostScope) -> Answer<R>) -> Result<R> {
    ask_slowly(lua, |scope| work(scope).inspect(|_| scope.settle()))
}

/// Does nothing for an entity that is gone, since a script cannot know what else removed it.
pub fn if_present(host: &mut dyn Host, id: u64, work: impl FnOnce(&mut dyn Host) -> Answer<()>) -> Answer<()> {
    if host.entity(id).is_some() { work(host) } else { Ok(()) }
}

/// `None` for an entity that is gone.
pub fn with_entity<R>(id: u64, work: impl FnOnce(&mut EntityState) -> Result<R>) -> Result<Option<R>> {
    in_scope(|scope| scope.host().entity_mut(id).map(work).transpose())
}

/// The same for a change that may take memory.
pub fn grow_entity<R>(id: u64, work: impl FnOnce(&mut EntityState) -> Result<R>) -> Result<Option<R>> {
    in_scope(|scope| {
        let pool = scope.memory();
        scope
            .host()
            .entity_mut(id)
            .map(|entity| entity.change_within(&pool, work).map_err(HostError::new).or_else(refused)?)
            .transpose()
    })
}
