//! Runs the callbacks that come one at a time: handlers, `enter` and `leave`, `event`, and commands.

use super::runner::Runner;
use crate::anim::AnimationEvent;
use crate::diagnostic::{Diagnostic, printable};
use crate::host::{Event, HostValue};
use crate::ledger::Stream;
use crate::script::api::handles::{Handle, host_value};
use crate::script::api::scope::HostScope;
use crate::script::sandbox::context::context;
use crate::script::sandbox::raise::refuse;
use crate::script::sandbox::{args, convert};
use mlua::{Lua, Table, Value, Variadic};

fn event_table(lua: &Lua, event: &Event) -> mlua::Result<Table> {
    let table = lua.create_table_with_capacity(0, event.fields.len() + 2)?;
    event.fields().try_for_each(|(key, value)| table.raw_set(key, value))?;
    event.entity.iter().try_for_each(|&id| table.raw_set("entity", Handle(id)))?;
    if event.data != crate::value::Value::Nil {
        table.raw_set("data", convert::to_lua(lua, &event.data, false)?)?;
    }
    if event.cancelled {
        table.raw_set("cancelled", true)?;
    }
    Ok(table)
}

/// The event as a handler left its table.
fn read_back(lua: &Lua, table: &Table, event: &Event) -> mlua::Result<Event> {
    const MAX_FIELDS: usize = 64;
    let mut left = Event { entity: event.entity, ..Event::new(event.name.clone()) };
    if *event.name == *"hurt" {
        args::number(&table.raw_get("damage")?, "`hit.damage`")?;
    }
    table.for_each(|key: Value, value: Value| {
        let Some(key) = key.as_string().and_then(|key| key.to_str().ok()) else { return Ok(()) };
        match &*key {
            "entity" => {}
            "cancelled" => left.cancelled = value != Value::Boolean(false),
            "canceled" | "cancel" if value == Value::Boolean(true) && event.field(&key).is_none() => {
                return refuse(format!("`event.{key}` means nothing; set `event.cancelled`"));
            }
            "data" => {
                let limit = context(lua).env.settings.limits.entity_data;
                left.data = convert::from_lua(&value, "event.data", limit).map_err(|unfit| unfit.into_error(lua))?;
            }
            _ if left.fields.len() == MAX_FIELDS.max(event.fields.len()) => {
                return refuse(format!("this event is past the limit of {MAX_FIELDS} fields; put more in its `data`"));
            }
            // A handler may use the table for notes of its own, which need not be plain.
            key => {
                let value = host_value(lua, &value, key).ok().or_else(|| event.field(key).cloned());
                left.fields.extend(value.map(|value| (key.into(), value)));
            }
        }
        Ok(())
    })?;
    Ok(left)
}

impl Runner {
    /// Runs a handler, and gives the event as that left it. One from a definition's `on` gets its `subject` first.
    pub fn handle(
        &self,
        index: usize,
        scope: &mut dyn HostScope,
        subject: Option<&HostValue>,
        event: &Event,
    ) -> Result<Event, Diagnostic> {
        self.callback(index, scope, 1, Some(event.entity.map_or(Stream::World, Stream::Entity)), |handler| {
            let table = event_table(&self.lua, event)?;
            match subject {
                Some(subject) => handler.call::<()>((subject, &table))?,
                None => handler.call::<()>(&table)?,
            }
            read_back(&self.lua, &table, event)
        })
    }

    /// Runs a callback that takes only its entity.
    pub fn visit(&self, index: usize, scope: &mut dyn HostScope, id: u64) -> Result<(), Diagnostic> {
        self.callback(index, scope, 1, Some(Stream::Entity(id)), |callback| callback.call(Handle(id)))
    }

    pub fn animation_event(
        &self,
        index: usize,
        scope: &mut dyn HostScope,
        event: &AnimationEvent,
    ) -> Result<(), Diagnostic> {
        self.callback(index, scope, 1, Some(Stream::Entity(event.entity)), |callback| {
            let texts = [
                ("kind", event.kind.name()),
                ("name", &event.name),
                ("effect", &event.effect),
                ("source", &event.source),
            ];
            let table = self.lua.create_table_from(texts)?;
            table.raw_set("locator", event.locator.as_deref())?;
            callback.call((Handle(event.entity), table))
        })
    }

    /// Gives the command's reply.
    pub fn command(&self, index: usize, scope: &mut dyn HostScope, words: &[&str]) -> Result<String, Diagnostic> {
        self.callback(index, scope, 1, Some(Stream::Commands), |run| {
            match run.call(words.iter().copied().collect::<Variadic<_>>())? {
                Value::Nil => Ok(String::new()),
                reply @ (Value::String(_) | Value::Integer(_) | Value::Number(_) | Value::Boolean(_)) => {
                    Ok(printable(&reply.to_string()?))
                }
                other => refuse(format!(
                    "a command must return a string or nothing, and returned {}",
                    args::describe(&other)
                )),
            }
        })
    }
}
