//! Takes an event to its handlers: at once, from the queue, or when its timer runs out.

use super::Scope;
use crate::defs::{Callback, Filter, Handlers};
use crate::diagnostic::Diagnostic;
use crate::host::{BuiltInEvent, Event, Hit, HostValue};
use crate::id::{Id, did_you_mean};
use crate::ledger::Pending;
use crate::script::HostScope;
use crate::value::Value;

/// How many times handlers may set off further handlers before the rest wait for the next tick.
pub(crate) const MAX_ROUNDS: usize = 8;

impl Scope<'_> {
    /// An event that a host raises. True when any handler ran.
    pub fn emit(&mut self, event: &mut Event) -> bool {
        if !event.name.contains(':') && BuiltInEvent::find(&event.name).is_none() {
            let warning = Diagnostic::warning(format!("the host emitted `{}`, which no pack can handle", event.name));
            let warning = warning.or_help(did_you_mean(&event.name, BuiltInEvent::names()));
            self.report(warning.with_help("a host's own events start with `host:`"));
        }
        let before = self.state.handled;
        self.raise(event, None);
        self.state.handled != before
    }

    /// Runs an event's handlers: its entity's, its block's, its item's, and then every pack's. `kind` is its entity's type, where
    /// that entity may be gone.
    pub(super) fn raise(&mut self, event: &mut Event, kind: Option<&Id>) {
        self.state.watch.note_event(event, self.state.ledger.time);
        let (hooks, name) = (&self.load.content.hooks, event.name.clone());
        let kind = event.entity.and_then(|id| self.host.entity(id)).map(|entity| &entity.kind).or(kind).cloned();
        if let Some((id, behaviour)) = event.entity.and_then(|id| Some((id, self.behaviour_of(id)?))) {
            let subject = HostValue::Entity(id);
            self.ensure_state(id);
            for &callback in behaviour.hurt.iter().filter(|_| *name == *"hurt") {
                self.handle(callback, Some(&subject), event);
            }
            if let Some(state) = self.state_of(id, behaviour) {
                self.handle_all(&state.on, &subject, event);
            }
            self.handle_all(&behaviour.on, &subject, event);
        }
        for (key, all) in [("block", &hooks.blocks), ("item", &hooks.items)] {
            if let Some((id, on)) = event.get(key).and_then(|id| all.get_key_value(id.as_str()?)) {
                self.handle_all(on, &id.as_str().into(), event);
            }
        }
        for listener in hooks.listeners.get(&name).into_iter().flatten() {
            if self.lets_through(&listener.filter, event, kind.as_ref()) {
                self.handle(listener.callback, None, event);
            }
        }
    }

    fn lets_through(&self, filter: &Filter, event: &Event, kind: Option<&Id>) -> bool {
        let has =
            |key, wanted: &Option<Id>| wanted.is_none() || event.get(key).and_then(Value::as_str) == wanted.as_deref();
        self.load.content.assets.admits(filter, kind) && has("block", &filter.block) && has("item", &filter.item)
    }

    fn handle_all(&mut self, on: &Handlers, subject: &HostValue, event: &mut Event) {
        on.of(&event.name).iter().for_each(|(_, callback)| self.handle(*callback, Some(subject), event));
    }

    fn handle(&mut self, callback: Callback, subject: Option<&HostValue>, event: &mut Event) {
        // An earlier handler may have removed it.
        if subject.and_then(HostValue::as_entity).is_some_and(|id| self.host.entity(id).is_none()) {
            return;
        }
        let left = self.call(callback, event.entity, |runner, scope| {
            scope.state.handled += 1;
            let mut left = runner.handle(callback.index, scope, subject, event)?;
            if left.cancelled && BuiltInEvent::find(&event.name).is_some_and(|built_in| !built_in.can_be_cancelled) {
                let warning = Diagnostic::warning(format!("the event `{}` cannot be cancelled", event.name));
                scope.report(warning.at(&runner.start_of(callback.index)));
                left.cancelled = false;
            }
            Ok(left)
        });
        left.into_iter().for_each(|left| *event = left);
    }

    /// Whether anything may handle an event of this entity's. Making one costs more than asking.
    pub(super) fn is_heard(&self, name: &str, entity: u64) -> bool {
        let own = self.behaviour_of(entity).is_some_and(|behaviour| {
            name == "hurt" && !behaviour.hurt.is_empty() || behaviour.all_handlers().any(|on| !on.of(name).is_empty())
        });
        own || self.load.content.hooks.listeners.contains_key(name) || self.state.watch.entity == Some(entity)
    }

    pub fn hurt(&mut self, hit: &mut Hit) {
        if !self.is_heard("hurt", hit.entity) || self.host.entity(hit.entity).is_none() {
            return;
        }
        let point = hit.point.map_or(Value::Nil, Value::from);
        let event = Event::new("hurt").about(hit.entity).with("damage", hit.damage).with("point", point);
        let mut event =
            event.with_entity("attacker", hit.attacker).with("tag", hit.tag.as_deref().map_or(Value::Nil, Value::from));
        self.raise(&mut event, None);
        let damage = event.get("damage").and_then(Value::as_number).map_or(hit.damage, |damage| damage as f32);
        (hit.damage, hit.cancelled) = (if event.cancelled { 0.0 } else { damage.max(0.0) }, event.cancelled);
    }

    pub(super) fn queue_spawn(&mut self, id: u64) {
        if self.is_heard("spawn", id) {
            self.state.ledger.queue.push(Pending::new(None, Event::new("spawn").about(id), None));
        }
    }

    pub fn arrived(&mut self, id: u64) {
        self.ensure_state(id);
        if self.is_heard("spawn", id) && self.host.entity(id).is_some() {
            self.raise(&mut Event::new("spawn").about(id), None);
        }
    }

    pub fn died(&mut self, id: u64, attacker: Option<u64>) {
        self.stop_clips(id);
        if self.is_heard("death", id) {
            self.raise(&mut Event::new("death").about(id).with_entity("attacker", attacker), None);
        }
        // A handler may have brought it back.
        if self.host.entity(id).is_none_or(|entity| !entity.is_alive()) {
            self.ledger().forget(id);
        }
    }

    /// Runs the handlers of the events that are waiting now. True when those have emitted more.
    pub fn deliver(&mut self) -> bool {
        for _ in 0..self.state.ledger.queue.len() {
            self.state.ledger.queue.pop().into_iter().for_each(|pending| self.deliver_one(pending));
        }
        self.state.ledger.queue.len() > 0
    }

    /// Ends a host's call.
    pub fn finish(&mut self) {
        _ = !self.host.delivers_events() && (0..MAX_ROUNDS).all(|_| self.deliver());
    }

    pub(super) fn fire_timers(&mut self) {
        let end = self.state.ledger.timers.end_of(self.state.ledger.time);
        while let Some(timer) = self.state.ledger.timers.pop_before(end) {
            if timer.event.entity.is_none_or(|id| self.host.entity(id).is_some_and(|entity| entity.is_alive())) {
                self.deliver_one(timer);
            }
        }
    }

    fn deliver_one(&mut self, mut pending: Pending) {
        let (content, entity) = (&self.load.content, pending.event.entity);
        let Some(pack) = &pending.pack else {
            if entity.is_none_or(|id| self.host.entity(id).is_some()) {
                self.raise(&mut pending.event, None);
            }
            return;
        };
        let is_absent = |kind: &Id| !pending.is_hosts_kind && content.entity_type(kind).is_none();
        if !content.has_pack(pack) || pending.kind.as_ref().is_some_and(is_absent) {
            return self.state.ledger.timers.park(pending);
        }
        self.raise(&mut pending.event, pending.kind.as_ref());
        self.state.emitted.push(pending.event);
    }
}
