//! The Rust half of `scripts/core/random.lua`.
//!
//! Exports `roll` and `isTest`.

use super::scope::in_scope;
use crate::ledger::Stream;
use crate::script::sandbox::context::context;
use mlua::{Lua, Result, Table};

pub fn install(lua: &Lua, native: &Table) -> Result<()> {
    let is_test = context(lua).is_test;
    native.set("isTest", is_test)?;
    native.set("roll", lua.create_function(roll)?)
}

/// From 0 up to 1.
fn roll(lua: &Lua, ticked: Option<u64>) -> Result<f64> {
    let context = context(lua);
    let stream = context.stream.or(ticked.map(Stream::Entity)).unwrap_or(Stream::World);
    in_scope(|scope| {
        let (seed, ledger) = (scope.seed(), scope.ledger());
        Ok(ledger.rolls.next(seed, ledger.time, &context.env.pack, stream))
    })
}
