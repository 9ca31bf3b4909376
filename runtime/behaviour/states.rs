//! Moves entities from one state to another.

use super::Scope;
use crate::defs::{Behaviour, Callback, State};
use crate::diagnostic::Diagnostic;

/// Changes of state that an `enter` or a `leave` makes, one inside another. Each takes room on the host's stack.
const MAX_DEPTH: usize = 16;

impl<'a> Scope<'a> {
    /// The state that an entity has entered, if its type still has that.
    pub(super) fn state_of(&self, id: u64, behaviour: &'a Behaviour) -> Option<&'a State> {
        Some(&behaviour.states[behaviour.state_index(self.host.entity(id)?.entered_state()?)?])
    }

    /// Enters the first state, for an entity that is new or whose state is gone. A type with no states at all keeps the
    /// name, in case they come back.
    pub fn ensure_state(&mut self, id: u64) {
        let Some(behaviour) = self.behaviour_of(id).filter(|own| self.state_of(id, own).is_none()) else { return };
        let awaited = self.host.entity(id).and_then(|entity| behaviour.state(entity.state()?));
        let first = awaited.or_else(|| behaviour.state(behaviour.first_state.as_ref()?));
        // Too deep a chain of spawns leaves the rest to their first tick.
        if let Some(first) = first.filter(|_| self.state.state_depth < MAX_DEPTH) {
            self.nested(|scope| scope.enter(id, first));
        }
    }

    #[inline]
    pub(super) fn count_state_tick(&mut self, id: u64, behaviour: &'a Behaviour) {
        if behaviour.states.is_empty() {
            return;
        }
        if self.state_of(id, behaviour).is_none() {
            self.ensure_state(id);
        }
        self.host.entity_mut(id).into_iter().for_each(|entity| entity.count_state_tick());
    }

    pub(super) fn end_state_if_due(&mut self, id: u64, state: &State) {
        let Some((entity, (ticks, next))) = self.host.entity(id).zip(state.ends.as_ref()) else { return };
        if entity.state_ticks() >= *ticks && entity.state() == Some(&state.name) {
            // A `next` that does not exist was reported as its pack loaded.
            _ = self.change_state(id, next);
        }
    }

    pub(super) fn change_state(&mut self, id: u64, name: &str) -> Result<(), Diagnostic> {
        let Some((behaviour, entity)) = self.behaviour_of(id).zip(self.host.entity(id)) else { return Ok(()) };
        let Some(next) = behaviour.state(name) else {
            return self.load.content.assets.check_state(&entity.kind, name);
        };
        self.ensure_state(id);
        let current = self.state_of(id, behaviour);
        if current.is_some_and(|current| current.name == next.name) {
            return Ok(());
        }
        if self.state.state_depth >= MAX_DEPTH {
            let error =
                Diagnostic::error(format!("states are past the limit of {MAX_DEPTH} changes, one inside another"));
            return Err(error.with_help("look for two states that each enter the other"));
        }
        self.nested(|scope| {
            if scope.leave(id, current.map_or(&[], |current| &current.leave)) {
                scope.enter(id, next);
            }
        });
        Ok(())
    }

    fn nested(&mut self, change: impl FnOnce(&mut Self)) {
        self.state.state_depth += 1;
        change(self);
        self.state.state_depth -= 1;
    }

    /// False when a `leave` has chosen another state, which then holds.
    fn leave(&mut self, id: u64, callbacks: &[Callback]) -> bool {
        let end_leaving = |scope: &mut Self| scope.state.leaving.extract_if(.., |own| *own == id).count() > 0;
        if end_leaving(self) {
            return true;
        }
        callbacks.iter().all(|&callback| {
            self.state.leaving.push(id);
            self.visit(id, callback);
            end_leaving(self)
        })
    }

    fn enter(&mut self, id: u64, state: &State) {
        self.state.watch.note(Some(id), self.state.ledger.time, || format!("entered {}", state.name));
        self.host.entity_mut(id).into_iter().for_each(|entity| entity.set_state(Some(&state.name), 0));
        for &callback in &state.enter {
            if self.host.entity(id).is_some_and(|entity| entity.state() == Some(&state.name)) {
                self.visit(id, callback);
            }
        }
    }

    fn visit(&mut self, id: u64, callback: Callback) {
        self.call(callback, Some(id), |runner, scope| runner.visit(callback.index, scope, id));
    }
}
