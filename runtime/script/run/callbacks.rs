//! Runs `hurt`, `event` and commands.

use super::runner::Runner;
use crate::anim::AnimationEvent;
use crate::diagnostic::{Diagnostic, printable};
use crate::host::Hit;
use crate::script::api::handles::Handle;
use crate::script::api::scope::HostScope;
use crate::script::api::world::hit_table;
use crate::script::sandbox::args;
use crate::script::sandbox::raise::refuse;
use mlua::{Value, Variadic};

impl Runner {
    /// Gives the damage as the callback left it.
    pub fn hurt(&self, index: usize, scope: &mut dyn HostScope, hit: &Hit, seed: u64) -> Result<f32, Diagnostic> {
        self.callback(index, scope, 1, seed, |hurt| {
            let table = hit_table(&self.lua, hit)?;
            hurt.call::<()>((Handle(hit.entity), &table))?;
            Ok(args::number(&table.get("damage")?, "`hit.damage`")?.max(0.0))
        })
    }

    pub fn event(
        &self,
        index: usize,
        scope: &mut dyn HostScope,
        event: &AnimationEvent,
        seed: u64,
    ) -> Result<(), Diagnostic> {
        self.callback(index, scope, 1, seed, |callback| {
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
    pub fn command(
        &self,
        index: usize,
        scope: &mut dyn HostScope,
        words: &[&str],
        seed: u64,
    ) -> Result<String, Diagnostic> {
        self.callback(index, scope, 1, seed, |run| match run.call(words.iter().copied().collect::<Variadic<_>>())? {
            Value::Nil => Ok(String::new()),
            reply @ (Value::String(_) | Value::Integer(_) | Value::Number(_) | Value::Boolean(_)) => {
                Ok(printable(&reply.to_string()?))
            }
            other => {
                refuse(format!("a command must return a string or nothing, and returned {}", args::describe(&other)))
            }
        })
    }
}
