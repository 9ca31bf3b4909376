//! The callbacks that act on a host's world: `tick`, `hurt`, `event` and commands.

use super::Runtime;
use crate::anim::AnimationEvent;
use crate::defs::Assets;
use crate::diagnostic::Diagnostic;
use crate::host::{Hit, Host, HostError};
use crate::script::{HostScope, Vm};
use foldhash::HashSet;
use std::sync::Arc;

/// Entities ticked under one deadline.
const TICK_BATCH: usize = 1024;
/// Events kept for a host that advances and never ticks.
const MAX_QUEUED_EVENTS: usize = 4096;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Callback {
    Tick,
    Hurt,
    Event,
}

#[derive(Default)]
pub(super) struct BehaviourState {
    /// By the index of a type: the callbacks that an error has stopped until the next reload.
    stopped: HashSet<(usize, Callback)>,
    /// By the index of a type: the ids to tick.
    ticking: Vec<Vec<u64>>,
    events: Vec<AnimationEvent>,
    /// Calls into scripts so far, which seed `math.random`.
    calls: u64,
}

impl BehaviourState {
    pub fn reload(&mut self) {
        self.stopped.clear();
    }

    pub fn queue_events(&mut self, events: &[AnimationEvent]) {
        self.events.extend(events.iter().take(MAX_QUEUED_EVENTS - self.events.len()).cloned());
    }

    fn next_seed(&mut self) -> u64 {
        self.calls += 1;
        self.calls.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 33
    }
}

struct Lent<'a> {
    host: &'a mut dyn Host,
    assets: &'a Arc<Assets>,
}

impl HostScope for Lent<'_> {
    fn host(&mut self) -> &mut dyn Host {
        self.host
    }

    fn assets(&self) -> Arc<Assets> {
        self.assets.clone()
    }
}

impl Runtime {
    /// Runs one of a type's callbacks, if it has it and no error has stopped it.
    fn call<R>(
        &mut self,
        kind: usize,
        which: Callback,
        run: impl FnOnce(&mut Vm, usize, u64) -> Result<R, Diagnostic>,
    ) -> Option<R> {
        let entity_type = &self.load.content.types[kind];
        let callback = match which {
            Callback::Tick => entity_type.def.tick,
            Callback::Hurt => entity_type.def.hurt,
            Callback::Event => entity_type.def.event,
        };
        let callback = callback.filter(|_| !self.behaviour.stopped.contains(&(kind, which)))?;
        let seed = self.behaviour.next_seed();
        let result =
            self.load.scripts[entity_type.behaviour_pack].enter(0).and_then(|mut vm| run(&mut vm, callback, seed));
        result
            .map_err(|error| {
                self.behaviour.stopped.insert((kind, which));
                self.report(error);
            })
            .ok()
    }

    fn kind_of(&self, host: &dyn Host, entity: u64) -> Option<usize> {
        Some(self.load.content.index_of(&host.entity(entity)?.kind))
    }

    /// Runs one game tick of scripts: `event` for each animation event since the last, then `tick` for each of `ids`
    /// whose type has one. Types go in id order, and each type's entities in the order given.
    pub fn tick(&mut self, host: &mut dyn Host, ids: &[u64]) {
        let content = self.load.content.clone();
        let assets = &content.assets;
        let mut events = std::mem::take(&mut self.behaviour.events);
        for event in events.drain(..) {
            if let Some(kind) = self.kind_of(host, event.entity) {
                self.call(kind, Callback::Event, |vm, callback, seed| {
                    vm.event(callback, &mut Lent { host, assets }, &event, seed)
                });
            }
        }
        self.behaviour.events = events;

        let (mut ticking, mut kind) = (std::mem::take(&mut self.behaviour.ticking), 0);
        ticking.resize(content.types.len(), Vec::new());
        for entity in ids.iter().filter_map(|&id| host.entity(id)) {
            kind = content.index_after(kind, &entity.kind);
            if content.types[kind].has_tick() {
                ticking[kind].push(entity.id);
            }
        }
        for (kind, ids) in ticking.iter_mut().enumerate() {
            for batch in ids.chunks(TICK_BATCH) {
                self.call(kind, Callback::Tick, |vm, callback, seed| {
                    vm.tick(callback, &mut Lent { host, assets }, batch, seed)
                });
            }
            ids.clear();
        }
        self.behaviour.ticking = ticking;
    }

    /// Runs the `hurt` of the entity that was hit, which may change `hit.damage`. The host then lowers its health.
    pub fn hurt(&mut self, host: &mut dyn Host, hit: &mut Hit) {
        let (Some(kind), assets) = (self.kind_of(host, hit.entity), self.load.content.assets.clone()) else { return };
        let damage = self.call(kind, Callback::Hurt, |vm, callback, seed| {
            vm.hurt(callback, &mut Lent { host, assets: &assets }, hit, seed)
        });
        hit.damage = damage.unwrap_or(hit.damage);
    }

    /// Runs a command that a pack registered, and gives its reply. `None` when no pack has a command of that name.
    pub fn command(
        &mut self,
        host: &mut dyn Host,
        name: &str,
        arguments: &[&str],
    ) -> Option<Result<String, HostError>> {
        let (content, seed) = (&self.load.content, self.behaviour.next_seed());
        let (pack, command) = content.commands.get(name)?;
        let mut run =
            |vm: &mut Vm| vm.command(command.run, &mut Lent { host, assets: &content.assets }, arguments, seed);
        // A command's error is usually its user's typo, so it goes to that user and does not stand as a diagnostic.
        Some(self.load.scripts[*pack].enter(0).and_then(|mut vm| run(&mut vm)).map_err(|error| match error.span() {
            Some(span) => HostError::new(format!("{} ({span:?})", error.message())),
            None => HostError::new(error.message()),
        }))
    }
}
