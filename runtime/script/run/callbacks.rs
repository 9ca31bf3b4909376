//! Runs `tick`, `hurt`, `event` and commands, with a host lent to the VM.

use super::vm::Vm;
use crate::anim::AnimationEvent;
use crate::diagnostic::{Diagnostic, printable};
use crate::host::Hit;
use crate::script::api::world::{self, HostScope, hit_table};
use crate::script::sandbox::args;
use crate::script::sandbox::raise::refuse;
use crate::script::sandbox::watchdog::TimeLimit;
use mlua::{Function, Lua, Result, Table, Value, Variadic};
use std::time::Duration;

impl Vm {
    /// Runs `work`, then hands the host whatever scripts wrote to `entity.data`, even after an error.
    pub(super) fn in_scope<R>(
        &mut self,
        scope: &mut dyn HostScope,
        limit: TimeLimit,
        work: impl FnOnce(&Lua, &Table) -> Result<R>,
    ) -> std::result::Result<R, Diagnostic> {
        let (lua, core) = (&self.lua, &self.core);
        let mut spent = [Duration::ZERO; 2];
        let (result, stored) = world::lend(scope, || {
            let result = Self::guarded(lua, limit, &mut spent[0], || work(lua, core));
            (result, Self::guarded(lua, limit, &mut spent[1], || core.raw_get::<Function>("storeData")?.call::<()>(())))
        });
        let entities = std::mem::take(&mut self.rows.running);
        self.count_batch(spent[0] + spent[1], entities);
        result.and_then(|value| stored.map(|()| value))
    }

    pub(super) fn callback<R>(
        &mut self,
        callback: usize,
        scope: &mut dyn HostScope,
        seed: u64,
        work: impl FnOnce(&Lua, &Table, Function) -> Result<R>,
    ) -> std::result::Result<R, Diagnostic> {
        let (function, span) = self.callbacks[callback].clone();
        let run = |lua: &Lua, core: &Table| Self::seed(core, seed).and_then(|()| work(lua, core, function));
        let result = self.in_scope(scope, self.batch_limit(), run);
        result.map_err(|error| if error.file().is_some() { error } else { error.at(&span) })
    }

    /// Gives the damage as the callback left it.
    pub fn hurt(
        &mut self,
        callback: usize,
        scope: &mut dyn HostScope,
        hit: &Hit,
        seed: u64,
    ) -> std::result::Result<f32, Diagnostic> {
        self.callback(callback, scope, seed, |lua, core, hurt| {
            let damage = core.raw_get::<Function>("runHurt")?.call((hurt, hit_table(lua, hit)?))?;
            Ok(args::number(&damage, "`hit.damage`")?.max(0.0))
        })
    }

    pub fn event(
        &mut self,
        callback: usize,
        scope: &mut dyn HostScope,
        event: &AnimationEvent,
        seed: u64,
    ) -> std::result::Result<(), Diagnostic> {
        self.callback(callback, scope, seed, |lua, core, callback| {
            let texts = [
                ("kind", event.kind.name()),
                ("name", &event.name),
                ("effect", &event.effect),
                ("source", &event.source),
            ];
            let table = lua.create_table_from(texts)?;
            table.raw_set("locator", event.locator.as_deref())?;
            core.raw_get::<Function>("runEvent")?.call((callback, event.entity, table))
        })
    }

    /// Gives the command's reply.
    pub fn command(
        &mut self,
        callback: usize,
        scope: &mut dyn HostScope,
        words: &[&str],
        seed: u64,
    ) -> std::result::Result<String, Diagnostic> {
        self.callback(callback, scope, seed, |_, _, run| {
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
