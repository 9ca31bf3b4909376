//! One call from a host into its packs' behaviour.

use super::state::{BehaviourState, Callback};
use crate::content::Load;
use crate::defs::Assets;
use crate::diagnostic::Diagnostic;
use crate::host::{Hit, Host, HostError, split_command};
use crate::memory::MemoryPool;
use crate::script::{Answer, HostScope, Runner, TimeLimit, check_id};
use std::sync::Arc;
use std::time::Instant;

/// Entities ticked under one deadline.
const TICK_BATCH: usize = 1024;
/// Commands that run commands. Each takes room on the host's stack.
const MAX_NESTED_COMMANDS: usize = 8;

pub(crate) struct Scope<'a> {
    pub host: &'a mut dyn Host,
    pub load: &'a Load,
    pub state: &'a mut BehaviourState,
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

    fn command(&mut self, text: &str) -> Answer<String> {
        let ((name, rest), running) = (split_command(text), &self.state.commands);
        // One that runs itself is left to the host's queue, where it cannot go on for ever.
        let must_wait = running.len() >= MAX_NESTED_COMMANDS || running.iter().any(|own| own == name);
        if must_wait || self.host.has_command(name) {
            return self.host.command(text);
        }
        self.pack_command(name, &rest.split_whitespace().collect::<Vec<_>>()).unwrap_or_else(|| self.host.command(text))
    }
}

impl Scope<'_> {
    fn runner(&mut self, pack: usize, callback: usize) -> Result<Runner, Diagnostic> {
        self.state.keepers.insert(pack);
        self.state.has_run_since_tick = true;
        self.load.scripts[pack].runner(callback)
    }

    /// Each call has a deadline of its own, so a long queue of slow ones needs one for them all.
    fn timed<R>(
        &mut self,
        pack: usize,
        call: impl FnOnce(&mut Self) -> Result<R, Diagnostic>,
    ) -> Result<R, Diagnostic> {
        let (limits, start) = (self.load.content.limits(), Instant::now());
        // A host need not tick at all, so a pause starts the count again too.
        if start - self.state.latest_call > limits.callback_time {
            self.state.queue_time.clear();
        }
        let limit = TimeLimit { duration: limits.queue_time, covers: "all its hits, events and commands in one tick" };
        let is_over = self.state.queue_time.get(&pack).is_some_and(|spent| *spent > limit.duration);
        let result = if is_over {
            Err(limit.exceeded().in_pack(&self.load.scripts[pack].environment().pack))
        } else {
            call(self)
        };
        self.state.latest_call = Instant::now();
        *self.state.queue_time.entry(pack).or_default() += self.state.latest_call - start;
        result
    }

    /// Runs one of a type's callbacks, if it has it and no error has stopped it.
    fn call<R>(
        &mut self,
        kind: usize,
        which: Callback,
        run: impl FnOnce(&Runner, usize, &mut Self, u64) -> Result<R, Diagnostic>,
    ) -> Option<R> {
        let entity_type = &self.load.content.types[kind];
        let callback = match which {
            Callback::Tick => entity_type.def.tick,
            Callback::Hurt => entity_type.def.hurt,
            Callback::Event => entity_type.def.event,
        };
        let callback = callback.filter(|_| !self.state.stopped.contains(&(kind, which)))?;
        let (pack, seed) = (entity_type.behaviour_pack, self.state.next_seed());
        let call = |scope: &mut Self| run(&scope.runner(pack, callback)?, callback, scope, seed);
        let result = if which == Callback::Tick { call(self) } else { self.timed(pack, call) };
        let stop = |error| {
            self.state.stopped.insert((kind, which));
            self.state.report(self.load, error);
        };
        result.map_err(stop).ok()
    }

    /// False, with an error, for an id that Lua would take for another.
    fn admits(&mut self, id: u64) -> bool {
        check_id(id).map_err(|refusal| self.state.report(self.load, Diagnostic::error(refusal))).is_ok()
    }

    fn kind_of(&mut self, entity: u64) -> Option<usize> {
        let kind = self.load.content.index_of(&self.host.entity(entity)?.kind);
        let def = &self.load.content.types[kind].def;
        ((def.hurt.is_some() || def.event.is_some()) && self.admits(entity)).then_some(kind)
    }

    pub fn tick(&mut self, ids: &[u64]) {
        self.state.queue_time.clear();
        if let Some((load, packs)) = self.state.retired.take() {
            packs.into_iter().for_each(|pack| _ = self.sweep(&load, pack));
        }
        let mut events = std::mem::take(&mut self.state.events);
        for event in events.drain(..) {
            if let Some(kind) = self.kind_of(event.entity) {
                self.call(kind, Callback::Event, |runner, index, scope, seed| runner.event(index, scope, &event, seed));
            }
        }
        self.state.events = events;

        let content = &self.load.content;
        let (mut ticking, mut kind) = (std::mem::take(&mut self.state.ticking), 0);
        ticking.resize(content.types.len(), Vec::new());
        for &id in ids {
            let Some(entity) = self.host.entity(id) else { continue };
            kind = content.index_after(kind, &entity.kind);
            if content.types[kind].has_tick() && self.admits(id) {
                ticking[kind].push(id);
            }
        }
        for (kind, ids) in ticking.iter_mut().enumerate() {
            for batch in ids.chunks(TICK_BATCH) {
                self.call(kind, Callback::Tick, |runner, index, scope, seed| runner.tick(index, scope, batch, seed));
            }
            ids.clear();
        }
        self.state.ticking = ticking;

        let mut next = 0;
        while let Some(&pack) = self.state.keepers.range(next..).next() {
            if !self.sweep(self.load, pack) {
                self.state.keepers.remove(&pack);
            }
            next = pack + 1;
        }
        self.state.has_run_since_tick = false;
    }

    /// Takes up what a pack's scripts wrote to `data` tables that they kept. False once they hold none.
    fn sweep(&mut self, load: &Load, pack: usize) -> bool {
        let swept = load.scripts[pack].existing_runner().map_or(Ok(false), |runner| runner.sweep(self));
        swept.map_err(|error| self.state.report(self.load, error)).unwrap_or(true)
    }

    pub fn hurt(&mut self, hit: &mut Hit) {
        let Some(kind) = self.kind_of(hit.entity) else { return };
        let damage = self.call(kind, Callback::Hurt, |runner, index, scope, seed| runner.hurt(index, scope, hit, seed));
        hit.damage = damage.unwrap_or(hit.damage);
    }

    /// `None` when no pack has a command of that name.
    pub fn pack_command(&mut self, name: &str, words: &[&str]) -> Option<Answer<String>> {
        let seed = self.state.next_seed();
        let (pack, command) = self.load.content.commands.get(name)?;
        self.state.commands.push(name.into());
        let reply =
            self.timed(*pack, |scope| scope.runner(*pack, command.run)?.command(command.run, scope, words, seed));
        self.state.commands.pop();
        // A command's error is usually its user's typo, so it goes to that user and does not stand as a diagnostic.
        Some(reply.map_err(|error| match error.span() {
            Some(span) => HostError::new(format!("{} ({span:?})", error.message())),
            None => HostError::new(error.message()),
        }))
    }
}
