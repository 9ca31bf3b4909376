//! One game tick of scripts.

use super::Scope;
use crate::anim::AnimationEvent;
use crate::defs::{Behaviour, Callback};
use crate::host::Event;
use crate::script::{Batch, Interruption};

/// Entities ticked under one deadline.
const MAX_BATCH: usize = 1024;
/// After an error. The next entity may well fail too, and each batch starts by copying the fields of all of its own.
const MIN_BATCH: usize = 4;

impl Scope<'_> {
    pub fn tick(&mut self, ids: &[u64]) {
        self.state.queue_time.clear();
        if self.state.ledger.seated_in != self.state.ledger.time {
            self.seat_riders();
        }
        self.state.ledger.begin_tick();
        self.state.emitted.begin_tick();
        self.state.effects.begin_tick();
        let (content, mut ticking) = (&self.load.content, std::mem::take(&mut self.state.ticking));
        self.sort_by_type(ids, &mut ticking);
        self.end_lost_goals();
        self.send_animation_events();
        self.advance_clips();
        if let Some((name, _)) = content.hooks.listeners.get_key_value("tick") {
            self.raise(&mut Event::new(name.clone()), None);
        }
        for (kind, ids) in content.types.iter().zip(&mut ticking).filter(|(_, ids)| !ids.is_empty()) {
            kind.def.behaviour.tick.iter().for_each(|tick| self.run_ticks(*tick, Batch { ids, state: None }, None));
            self.tick_states(&kind.def.behaviour, ids);
            self.pursue_goals(&kind.def.behaviour.goals, ids);
            if let Some(projectile) = kind.def.projectile {
                ids.iter().for_each(|&id| self.fly(id, projectile, kind.gravity()));
            }
            ids.clear();
        }
        self.state.ticking = ticking;
        self.follow_paths();
        self.fire_timers();
        self.finish();

        let mut next = 0;
        while let Some(&pack) = self.state.keepers.range(next..).next() {
            if !self.sweep(&self.load.scripts[pack], false) {
                self.state.keepers.remove(&pack);
            }
            next = pack + 1;
        }
    }

    /// It also counts the tick for each entity's state, before any callback can look.
    fn sort_by_type(&mut self, ids: &[u64], by_type: &mut Vec<Vec<u64>>) {
        let (content, mut kind) = (&self.load.content, 0);
        by_type.resize(content.types.len(), Vec::new());
        for &id in ids {
            let Some(entity) = self.host.entity(id) else { continue };
            kind = content.index_after(kind, &entity.kind);
            if content.types[kind].has_tick() && self.admits(id) {
                by_type[kind].push(id);
                self.count_state_tick(id, &content.types[kind].def.behaviour);
            }
        }
    }

    fn send_animation_events(&mut self) {
        let mut events = std::mem::take(&mut self.state.ledger.animation_events);
        events.drain(..).for_each(|event| self.send_animation_event(&event));
        self.state.ledger.animation_events = events;
    }

    pub(super) fn send_animation_event(&mut self, event: &AnimationEvent) {
        for &callback in self.behaviour_of(event.entity).iter().flat_map(|behaviour| &behaviour.event) {
            self.call(callback, Some(event.entity), |runner, scope| {
                runner.animation_event(callback.index, scope, event)
            });
        }
    }

    /// They are sorted first, so an entity that changes its state has one such tick, and not two.
    fn tick_states(&mut self, behaviour: &Behaviour, ids: &[u64]) {
        if behaviour.states.iter().all(|state| state.tick.is_empty() && state.ends.is_none()) {
            return;
        }
        let mut in_state = std::mem::take(&mut self.state.in_state);
        in_state.resize(in_state.len().max(behaviour.states.len()), Vec::new());
        for &id in ids {
            let index = self.host.entity(id).and_then(|entity| behaviour.state_index(entity.state()?));
            index.into_iter().for_each(|index| in_state[index].push(id));
        }
        for (state, ids) in behaviour.states.iter().zip(&mut in_state) {
            state.tick.iter().for_each(|tick| self.run_ticks(*tick, Batch { ids, state: Some(&state.name) }, None));
            ids.iter().filter(|_| state.ends.is_some()).for_each(|&id| self.end_state_if_due(id, state));
            ids.clear();
        }
        self.state.in_state = in_state;
    }

    /// One entity's error costs the others nothing: the batch goes on from the next. Those for which the callback gives a
    /// true value are added to `agreed`.
    pub(super) fn run_ticks(&mut self, tick: Callback, Batch { ids, state }: Batch, mut agreed: Option<&mut Vec<u64>>) {
        let is_running = |id: &u64| !self.state.stops.holds(tick, Some(*id));
        let running =
            (!self.state.stops.is_empty()).then(|| ids.iter().copied().filter(is_running).collect::<Vec<_>>());
        let (mut rest, mut size) = (running.as_deref().unwrap_or(ids), MAX_BATCH);
        while !rest.is_empty() && !self.state.stops.holds(tick, None) {
            let ids = &rest[..size.min(rest.len())];
            let ticked = match self.runner(tick) {
                Ok(runner) => runner.tick(tick.index, self, Batch { ids, state }, agreed.as_deref_mut()),
                Err(error) => Err(Interruption { at: None, error }),
            };
            let at = ticked.err().and_then(|Interruption { at, error }| {
                self.fail(tick, at.map(|at| ids[at]), error);
                at
            });
            rest = &rest[at.map_or(ids.len(), |at| at + 1)..];
            size = if at.is_some() { MIN_BATCH } else { MAX_BATCH.min(2 * size) };
        }
    }
}
