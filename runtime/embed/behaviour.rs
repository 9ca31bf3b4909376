//! The callbacks that act on a host's world: ticks, handlers and commands.

use super::Runtime;
use crate::behaviour::Scope;
use crate::diagnostic::Diagnostic;
use crate::host::{Event, Hit, Host, HostError};
use crate::id::{Id, unknown};
use crate::memory::MemoryPool;
use crate::script::HostScope;
use crate::value::Value;

/// A callback that an error has stopped, until a reload or [`Runtime::resume`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Stopped<'a> {
    /// The entity that it is stopped for. `None` when it is stopped for all.
    pub entity: Option<u64>,
    /// What stopped it, with its pack, file and line.
    pub error: &'a Diagnostic,
}

impl Runtime {
    /// How many rounds of [`deliver`](Self::deliver) one tick has. What is emitted in the last waits for the next tick.
    pub const ROUNDS: usize = crate::behaviour::MAX_ROUNDS;

    pub(crate) fn scope<'a>(&'a mut self, host: &'a mut dyn Host) -> Scope<'a> {
        Scope::new(host, &self.load, &mut self.behaviour, &mut self.dispatcher)
    }

    /// Runs some callbacks, and then the handlers of what those emit.
    fn with_events<R>(&mut self, host: &mut dyn Host, work: impl FnOnce(&mut Scope) -> R) -> R {
        let mut scope = self.scope(host);
        let result = work(&mut scope);
        scope.finish();
        result
    }

    /// The count of what scripts have made entities hold.
    pub(crate) fn memory(&self) -> &MemoryPool {
        &self.behaviour.memory
    }

    /// Runs one game tick of scripts: `event` for each animation event since the last, the handlers of `tick`, the ticks
    /// of each of `ids` whose type [has one](crate::EntityType::has_tick), and the timers that run out. It also moves on
    /// played clips, projectiles and paths. Types go in id
    /// order, and each type's entities in the order given.
    pub fn tick(&mut self, host: &mut dyn Host, ids: &[u64]) {
        self.scope(host).tick(ids);
    }

    /// Ticks since the world began: `world.time()` in Lua.
    pub fn time(&self) -> u64 {
        self.behaviour.ledger.time
    }

    /// Runs the handlers of `hurt`, which may change `hit.damage` or cancel it. The host then lowers the entity's
    /// health, so what they emit waits for the next call.
    pub fn hurt(&mut self, host: &mut dyn Host, hit: &mut Hit) {
        self.scope(host).hurt(hit);
    }

    /// Runs an event's handlers now, and leaves in it what they changed. True when there were any. With none, it
    /// never enters Lua.
    pub fn emit(&mut self, host: &mut dyn Host, event: &mut Event) -> bool {
        self.with_events(host, |scope| scope.emit(event))
    }

    /// Says that the host has added an entity, which enters its first state and has its `spawn` event. Call it neither
    /// for one that a save held, nor for one that a script made through [`Host::spawn`].
    pub fn spawned(&mut self, host: &mut dyn Host, id: u64) {
        self.with_events(host, |scope| scope.arrived(id));
    }

    /// Says that an entity has died, whatever the cause. Call it once, while the host still has the entity. It has its
    /// `death` event, and its timers end unless a handler gave it health again.
    pub fn died(&mut self, host: &mut dyn Host, id: u64, attacker: Option<u64>) {
        self.with_events(host, |scope| scope.died(id, attacker));
    }

    /// Says that the host has removed an entity, so that another with the same id inherits nothing of it.
    pub fn despawned(&mut self, host: &mut dyn Host, id: u64) {
        self.scope(host).removed(id);
    }

    /// After a reload: puts each of these entities whose state is gone in its first. Its next tick would do so too.
    pub fn refresh(&mut self, host: &mut dyn Host, ids: &[u64]) {
        self.with_events(host, |scope| ids.iter().for_each(|&id| scope.ensure_state(id)));
    }

    /// For a host that [delivers events](Host::delivers_events) itself: runs the handlers of those that are waiting.
    /// True when they have emitted more.
    pub fn deliver(&mut self, host: &mut dyn Host) -> bool {
        self.scope(host).deliver()
    }

    /// The events that packs have emitted since the last call, timers' included, as their handlers left them. Call it
    /// each tick: none is kept past the end of the tick after its own.
    pub fn take_emitted(&mut self) -> Vec<Event> {
        self.behaviour.emitted.take()
    }

    /// Runs a command that a pack registered, or `mobsmith:set`, and gives its reply. `None` when there is no command
    /// of that name.
    pub fn command(
        &mut self,
        host: &mut dyn Host,
        name: &str,
        arguments: &[&str],
    ) -> Option<Result<String, HostError>> {
        self.with_events(host, |scope| scope.run_command(name, arguments))
    }

    /// Runs Lua in a pack's sandbox, for a developer's console, and gives its values as `print` shows them. Each of
    /// `entities` is a global, and other globals last until the pack reloads.
    ///
    /// It can do all that the pack can. Never pass it text from a script, which could then act as any pack.
    pub fn eval(
        &mut self,
        host: &mut dyn Host,
        pack: &str,
        code: &str,
        entities: &[(&str, Option<u64>)],
    ) -> Result<String, HostError> {
        self.with_events(host, |scope| scope.in_console(pack, |runner, scope| runner.eval(scope, code, entities)))
    }

    /// The value that one of [`Content::settings`](crate::Content::settings) has in this world.
    pub fn setting(&self, id: &str) -> Option<&Value> {
        Some(self.load.content.assets.settings.get(id)?.value(self.behaviour.ledger.settings.get(id)))
    }

    /// Changes a setting, unless it does not exist or the value is out of its range.
    pub fn set_setting(&mut self, id: &str, value: impl Into<Value>) -> Result<(), HostError> {
        let (settings, value) = (&self.load.content.assets.settings, value.into());
        let setting = settings.get(id).ok_or_else(|| unknown("setting", id, settings.keys().map(Id::as_str)));
        setting.and_then(|setting| setting.check(&value)).map_err(HostError::new)?;
        self.behaviour.ledger.settings.insert(id.into(), value);
        Ok(())
    }

    /// Each callback that an error has stopped, those that draw included.
    pub fn stopped(&self) -> impl Iterator<Item = Stopped<'_>> {
        let drawing = self.dispatcher.stopped.iter().filter_map(|error| Some((None, error.get()?)));
        self.behaviour.stops.iter().chain(drawing).map(|(entity, error)| Stopped { entity, error })
    }

    /// Lets every stopped callback run again. Their errors stay among the [diagnostics](Self::diagnostics).
    pub fn resume(&mut self) {
        self.behaviour.stops = Default::default();
        self.dispatcher.stopped.iter_mut().for_each(|error| drop(error.take()));
    }
}
