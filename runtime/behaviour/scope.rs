//! One call from a host into its packs' behaviour, and the one way that a callback is run.

use super::state::BehaviourState;
use crate::content::Load;
use crate::defs::{Assets, Behaviour, Callback};
use crate::diagnostic::Diagnostic;
use crate::dispatch::Dispatcher;
use crate::effects::Effect;
use crate::host::Host;
use crate::ledger::Ledger;
use crate::memory::MemoryPool;
use crate::script::{Answer, HostScope, Runner, Scripts, TimeLimit, check_id};
use glam::Vec3;
use std::sync::Arc;
use std::time::Instant;

pub(crate) struct Scope<'a> {
    pub host: &'a mut dyn Host,
    pub load: &'a Load,
    pub state: &'a mut BehaviourState,
    /// Poses an entity whose parts a script or a rider needs.
    pub dispatcher: &'a mut Dispatcher,
}

impl HostScope for Scope<'_> {
    fn host(&mut self) -> &mut dyn Host {
        self.host
    }

    fn assets(&self) -> Arc<Assets> {
        self.load.content.assets.clone()
    }

    fn memory(&self) -> MemoryPool {
        self.state.memory.clone()
    }

    fn ledger(&mut self) -> &mut Ledger {
        &mut self.state.ledger
    }

    fn seed(&self) -> u64 {
        self.state.seed
    }

    fn set_state(&mut self, id: u64, name: &str) -> Result<(), Diagnostic> {
        self.change_state(id, name)
    }

    fn spawned(&mut self, id: u64) {
        self.queue_spawn(id);
        self.ensure_state(id);
    }

    fn removed(&mut self, id: u64) {
        self.state.ledger.forget(id);
        self.state.stops.forget(id);
        self.state.ledger.rides.remove(id);
        let riders = Vec::from_iter(self.state.ledger.rides.riders_of(id).map(|(rider, _)| rider));
        riders.into_iter().for_each(|rider| self.dismount(rider));
    }

    fn locate(&mut self, id: u64, name: &str) -> Option<Vec3> {
        self.place_of(id, name)
    }

    fn start_effect(&mut self, effect: Effect) {
        self.state.start_effect(self.load, effect);
    }

    fn report(&mut self, problem: Diagnostic) {
        self.state.report(self.load, problem);
    }

    fn is_in_goal(&self) -> bool {
        self.state.is_in_goal
    }

    fn command(&mut self, text: &str) -> Answer<String> {
        self.script_command(text)
    }
}

impl<'a> Scope<'a> {
    pub fn new(
        host: &'a mut dyn Host,
        load: &'a Load,
        state: &'a mut BehaviourState,
        dispatcher: &'a mut Dispatcher,
    ) -> Self {
        let mut scope = Self { host, load, state, dispatcher };
        while let Some(scripts) = scope.state.retired.pop() {
            scope.sweep(&scripts, true);
        }
        scope
    }

    pub(super) fn behaviour_of(&self, entity: u64) -> Option<&'a Behaviour> {
        Some(&self.load.content.entity_type(&self.host.entity(entity)?.kind)?.def.behaviour)
    }

    /// False, with an error, for an id that Lua would take for another.
    pub(super) fn admits(&mut self, id: u64) -> bool {
        check_id(id).map_err(|refusal| self.report(Diagnostic::error(refusal))).is_ok()
    }

    pub(super) fn runner(&mut self, callback: Callback) -> Result<Runner, Diagnostic> {
        self.state.keepers.insert(callback.pack);
        self.load.scripts[callback.pack].runner(callback.index)
    }

    /// Each call has a deadline of its own, so a long queue of slow ones needs one for them all. This is the error once
    /// a pack is past that.
    pub(super) fn overtime(&mut self, pack: usize) -> Option<Diagnostic> {
        let limits = self.load.content.limits();
        self.state.queue_time.get(&pack).filter(|spent| **spent > limits.queue_time)?;
        // A host need not tick at all, so a pause starts the count again too.
        if std::mem::replace(&mut self.state.latest_call, Instant::now()).elapsed() > limits.callback_time {
            self.state.queue_time.clear();
            return None;
        }
        let limit = TimeLimit { duration: limits.queue_time, covers: "all its hits, events and commands in one tick" };
        Some(limit.exceeded().in_pack(&self.load.scripts[pack].environment().pack))
    }

    /// Runs a callback that comes by itself, and counts its time.
    pub(super) fn timed<R>(
        &mut self,
        callback: Callback,
        run: impl FnOnce(&Runner, &mut Self) -> Result<R, Diagnostic>,
    ) -> Result<R, Diagnostic> {
        let start = Instant::now();
        if start - self.state.latest_call > self.load.content.limits().callback_time {
            self.state.queue_time.clear();
        }
        let result = self.runner(callback).and_then(|runner| run(&runner, self));
        self.state.latest_call = Instant::now();
        *self.state.queue_time.entry(callback.pack).or_default() += self.state.latest_call - start;
        result
    }

    /// The same, unless an error has stopped it for this entity. A new error is reported, and may stop it.
    pub(super) fn call<R>(
        &mut self,
        callback: Callback,
        entity: Option<u64>,
        run: impl FnOnce(&Runner, &mut Self) -> Result<R, Diagnostic>,
    ) -> Option<R> {
        if self.state.stops.holds(callback, entity) || !entity.is_none_or(|id| self.admits(id)) {
            return None;
        }
        if let Some(error) = self.overtime(callback.pack) {
            // However many calls it costs, it is one stall.
            if !self.state.stops.has_struck(callback, self.state.ledger.time) {
                self.fail(callback, None, error);
            }
            return None;
        }
        self.timed(callback, run).map_err(|error| self.fail(callback, entity, error)).ok()
    }

    pub(super) fn fail(&mut self, callback: Callback, entity: Option<u64>, error: Diagnostic) {
        self.state.stops.note(callback, entity, &error, self.state.ledger.time);
        self.report(error);
    }

    /// Takes up what a pack's scripts wrote to `data` tables that they kept. False once they hold none.
    pub(super) fn sweep(&mut self, scripts: &Scripts, is_last: bool) -> bool {
        let swept = scripts.existing_runner().map_or(Ok(false), |runner| runner.sweep(self, is_last));
        swept.map_err(|error| self.report(error)).unwrap_or(true)
    }
}
