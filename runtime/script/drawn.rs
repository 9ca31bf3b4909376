//! What drawing callbacks fetch from Rust about the entities being posed.
//!
//! Exports `drawnField`, `frozenData` and `drawnChannel` to `scripts/core`.

use super::errors::refuse;
use super::fields::{Field, Holds};
use super::{convert, world};
use crate::defs::Assets;
use crate::host::{Crowd, EntityState};
use mlua::{Lua, Result, Table, Value};

#[allow(unsafe_code, reason = "the macro lends a borrow to Lua's callbacks for the length of one call")]
mod lent {
    use super::{Assets, Crowd};
    scoped_tls_hkt::scoped_thread_local!(pub(super) static DRAWN: for<'a> (Crowd<'a>, &'a Assets));
}

/// By program: a bit for each [`Field`] that its callbacks have read.
#[derive(Default)]
struct Wanted(Vec<u32>);

pub(super) fn install(lua: &Lua, native: &Table) -> Result<()> {
    lua.set_app_data(Wanted::default());
    let channel = |lua: &Lua, (lane, id): (f64, Value)| {
        with_entity(lane, |entity, assets| world::channel_of(lua, entity, assets, &id))
    };
    native.set("drawnField", lua.create_function(field)?)?;
    native.set("frozenData", lua.create_function(frozen_data)?)?;
    native.set("drawnChannel", lua.create_function(channel)?)
}

pub(super) fn lend<R>(crowd: Crowd, assets: &Assets, work: impl FnOnce() -> R) -> R {
    lent::DRAWN.set((crowd, assets), work)
}

pub(super) fn with_entity<R>(lane: f64, work: impl FnOnce(&EntityState, &Assets) -> Result<R>) -> Result<R> {
    let gone = || refuse("the `entity` of a drawing callback cannot be used once that callback has returned");
    if !lent::DRAWN.is_set() || lane < 0.0 {
        return gone();
    }
    lent::DRAWN.with(|(crowd, assets)| crowd.get(lane as usize).map_or_else(gone, |entity| work(entity, assets)))
}

/// The fields that a program's loop should set in advance.
pub(super) fn wanted(lua: &Lua, program: usize) -> u32 {
    lua.app_data_ref::<Wanted>().and_then(|wanted| wanted.0.get(program).copied()).unwrap_or(0)
}

fn field(lua: &Lua, (program, lane, key): (u32, f64, Value)) -> Result<Value> {
    let field = Field::find(&key)?;
    if field.holds() != Holds::Text {
        let (wanted, program) = (&mut lua.app_data_mut::<Wanted>().expect("`install` has run").0, program as usize);
        wanted.resize(wanted.len().max(program + 1), 0);
        wanted[program] |= 1 << field as u32;
    }
    with_entity(lane, |entity, _| field.get(lua, entity))
}

/// Also gives the table's weight, in small tables' worth of memory.
fn frozen_data(lua: &Lua, lane: f64) -> Result<(Table, usize)> {
    with_entity(lane, |entity, _| {
        let table = lua.create_table()?;
        convert::fill(lua, &table, entity.data.iter(), true)?;
        table.set_readonly(true);
        Ok((table, 1 + entity.data.size() / 256))
    })
}
