//! `Events`, timers, and the `on` of a definition.

use super::bindings::bindings;
use super::scope::{HostScope, in_scope, set_off};
use crate::defs::{Callback, Filter, Handlers, Listener};
use crate::diagnostic::Diagnostic;
use crate::host::{BuiltInEvent, Event, Subject};
use crate::id::{Id, did_you_mean};
use crate::ledger::Pending;
use crate::script::sandbox::args::{self, Options};
use crate::script::sandbox::context::{context, record};
use crate::script::sandbox::convert;
use crate::script::sandbox::errors::{here, line_of_option};
use crate::script::sandbox::raise::{raise, refuse};
use mlua::{Lua, Result, Value};

bindings! {
    "Events.emit", Queue, |lua, (name, data)| emit(lua, None, name, data);
    "entity:emit", Queue, |lua, (id, name, data)| emit(lua, Some(id), name, data);
    "world.after", Nothing, |lua, (ticks, name, data)| after(lua, None, ticks, name, data);
    "entity:after", Nothing, |lua, (id, ticks, name, data)| after(lua, Some(id), ticks, name, data);
    "world.cancel", Nothing, |lua, name| cancel(lua, None, name);
    "entity:cancel", Nothing, |lua, (id, name)| cancel(lua, Some(id), name);
    "world.time", Nothing, |_, ()| in_scope(|scope| Ok(scope.ledger().time));
}

const NAME: &str = "an event's name";

/// A name that handlers may wait for: a built-in one, or any that has a namespace.
fn heard_name(lua: &Lua, name: &Value) -> Result<std::result::Result<Id, Diagnostic>> {
    let (text, own) = (args::text(name, NAME)?, args::id(lua, name, NAME)?);
    if text.contains(':') || BuiltInEvent::find(&text).is_some() {
        return Ok(Ok(text.into()));
    }
    let error = Diagnostic::error(format!("there is no built-in event `{text}`"));
    let error = error.or_help(did_you_mean(&text, BuiltInEvent::names()));
    Ok(Err(error.with_help(format!("a pack's own events have a namespace: write `{own}`"))))
}

/// A name that a script may emit. Only a test may stand in for the host.
fn own_name(lua: &Lua, name: &Value) -> Result<Id> {
    let id = args::id(lua, name, NAME)?;
    if name.as_string().is_some_and(|text| !text.as_bytes().contains(&b':')) {
        let error = Diagnostic::error(format!("`{}` has no namespace, as only a built-in event may", id.path()));
        return raise(error.with_help(format!("write `{id}`")));
    }
    if id.namespace() == "host" && !context(lua).is_test {
        return refuse(format!("only the host, or a test, can emit `{id}`"));
    }
    Ok(id)
}

/// Registers a function of a definition.
pub fn callback(lua: &Lua, value: &Value, what: &str, call: &str) -> Result<Callback> {
    let function = args::function(value, what)?;
    record(lua, call, 0, |draft| draft.keep(function))
}

/// Reads the `on` of a definition.
pub fn handlers(lua: &Lua, on: &Value, subject: Subject, call: &str) -> Result<Handlers> {
    let mut handlers = Vec::new();
    args::table(on, "`on`")?.for_each(|key: Value, function: Value| {
        let at_key = |error: Diagnostic| raise(error.at(&line_of_option(lua, &key.to_string()?)));
        let name = heard_name(lua, &key)?.or_else(at_key)?;
        if BuiltInEvent::find(&name).is_some_and(|event| !event.subjects.contains(&subject)) {
            let error = Diagnostic::error(format!("the event `{name}` never reaches the `on` of `{call}`"));
            let is_tick = subject == Subject::Entity && *name == *"tick";
            at_key(error.with_help(if is_tick { "put `tick` beside `on`, not in it" } else { "use `Events.on`" }))?;
        }
        let callback = callback(lua, &function, &format!("the handler of `{name}`"), call)?;
        handlers.push((name, callback));
        Ok(())
    })?;
    handlers.sort();
    Ok(Handlers(handlers))
}

/// The parts of a filter that these options have.
pub fn filter(lua: &Lua, options: &Options) -> Result<Filter> {
    let id = |key| options.get(key, |value, what| args::id(lua, value, what));
    Ok(Filter { kind: id("type")?, tag: options.get("tag", args::text)?, block: id("block")?, item: id("item")? })
}

pub fn on(lua: &Lua, (name, second, third): (Value, Value, Value)) -> Result<()> {
    let event = heard_name(lua, &name)?.or_else(raise)?;
    let (options, handler) = if third.is_nil() { (third, second) } else { (second, third) };
    let filter = filter(lua, &Options::new(&options, "Events.on", &["type", "tag", "block", "item"])?)?;
    let asked = [
        ("type", filter.kind.is_some(), Subject::Entity),
        ("tag", filter.tag.is_some(), Subject::Entity),
        ("block", filter.block.is_some(), Subject::Block),
        ("item", filter.item.is_some(), Subject::Item),
    ];
    let lacks = |subject| BuiltInEvent::find(&event).is_some_and(|event| !event.subjects.contains(subject));
    if let Some((key, ..)) = asked.iter().find(|(_, is_asked, subject)| *is_asked && lacks(subject)) {
        return refuse(format!("a filter by `{key}` would let no `{event}` through"));
    }
    let (callback, span) = (callback(lua, &handler, "the handler given to `Events.on`", "Events.on")?, here(lua));
    record(lua, "Events.on", 0, |draft| draft.registrations.listeners.push(Listener { event, filter, callback, span }))
}

/// `None` when the event's entity is gone.
fn pending(
    lua: &Lua,
    scope: &mut dyn HostScope,
    entity: Option<u64>,
    (name, data): (Value, Value),
) -> Result<Option<Pending>> {
    let mut event = Event::new(own_name(lua, &name)?);
    let (env, pool) = (context(lua).env.clone(), scope.memory());
    event.data =
        convert::from_lua(&data, "data", env.settings.limits.entity_data).or_else(|unfit| refuse(unfit.message))?;
    event.entity = entity;
    let kind = entity.and_then(|id| scope.host().entity(id)).map(|entity| entity.kind.clone());
    if pool.is_full() {
        return refuse(pool.refusal());
    }
    Ok((kind.is_some() == entity.is_some()).then(|| {
        let mut pending = Pending::new(Some(env.pack.clone()), event, kind);
        pending.is_hosts_kind = pending.kind.as_ref().is_some_and(|kind| !scope.assets().types.contains_key(kind));
        pending.charge(&pool);
        pending
    }))
}

fn emit(lua: &Lua, entity: Option<u64>, name: Value, data: Value) -> Result<()> {
    in_scope(|scope| {
        let Some(pending) = pending(lua, scope, entity, (name, data))? else { return Ok(()) };
        let (env, queue) = (context(lua).env.clone(), &mut scope.ledger().queue);
        let limit = env.settings.limits.emitted_events;
        if queue.count_of(&env.pack) >= limit {
            let error =
                Diagnostic::error(format!("this pack is past the limit of {limit} events that wait for handlers"));
            return raise(error.with_help("look for a handler that emits its own event"));
        }
        queue.push(pending);
        Ok(())
    })?;
    set_off(lua, |_| Ok(()))
}

fn after(lua: &Lua, entity: Option<u64>, ticks: Value, name: Value, data: Value) -> Result<()> {
    const MAX_TICKS: f64 = (1u64 << 52) as f64;
    let Some(ticks) = args::as_f64(&ticks).filter(|ticks| (0.0..=MAX_TICKS).contains(ticks)) else {
        return args::wrong("the ticks given to `after`", "a finite number, 0 or more", &ticks);
    };
    in_scope(|scope| {
        let Some(timer) = pending(lua, scope, entity, (name, data))? else { return Ok(()) };
        let (env, ledger) = (context(lua).env.clone(), scope.ledger());
        let limit = env.settings.limits.timers;
        if ledger.timers.count_of(&env.pack) >= limit {
            return refuse(format!("this pack is past the limit of {limit} running timers"));
        }
        ledger.timers.set(ledger.time.saturating_add(ticks.ceil() as u64), timer);
        Ok(())
    })
}

fn cancel(lua: &Lua, entity: Option<u64>, name: Value) -> Result<()> {
    let name = own_name(lua, &name)?;
    in_scope(|scope| {
        scope.ledger().timers.cancel(entity, Some(&name));
        Ok(())
    })
}
