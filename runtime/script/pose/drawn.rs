//! What drawing callbacks fetch from Rust about the entities being posed.
//!
//! Exports `drawnField`, `drawnId` and `drawnChannel` to `scripts/core`.

use super::table_cache::TableCache;
use crate::defs::Assets;
use crate::host::{Access, Field};
use crate::host::{Crowd, EntityState};
use crate::script::api::entity;
use crate::script::sandbox::convert;
use crate::script::sandbox::raise::refuse;
use crate::value::EntityData;
use mlua::{AppDataRefMut, Lua, Result, Table, Value};

/// About the bytes that an empty Lua table and its place in the cache take.
const SMALL_DATA: usize = 256;
/// Tables that may be built before unused ones are dropped, on top of two for each entity.
const SPARE_TABLES: usize = 1024;

/// What drawing callbacks are lent while they run.
#[derive(Clone, Copy)]
pub struct Drawing<'a> {
    /// At most one packet of entities.
    pub crowd: Crowd<'a>,
    /// The textures, blocks and clips that their callbacks may name.
    pub assets: &'a Assets,
}

#[allow(unsafe_code, reason = "the macro lends a borrow to Lua's callbacks for the length of one call")]
mod lent {
    use super::{Assets, Crowd};
    scoped_tls_hkt::scoped_thread_local!(pub(super) static DRAWN: for<'a> (Crowd<'a>, &'a Assets));
}

pub struct DrawingState {
    /// By program: a bit for each [`Field`] that its callbacks have read.
    wanted: Vec<u64>,
    /// Frozen tables of `entity.data`, by revision.
    data: TableCache,
    /// How much has gone into `data` since its unused tables were last dropped. Each table counts as 1, and as 1 more
    /// for every [`SMALL_DATA`] bytes in it, so that a few large ones are dropped as soon as many small ones would be.
    built: usize,
    pub expected_entities: usize,
}

pub fn drawn(lua: &Lua) -> AppDataRefMut<'_, DrawingState> {
    lua.app_data_mut().expect("`install` has run")
}

pub fn install(lua: &Lua, native: &Table) -> Result<()> {
    lua.set_app_data(DrawingState {
        wanted: Vec::new(),
        data: TableCache::new(lua.create_table()?),
        built: 0,
        expected_entities: 0,
    });
    let channel = |lua: &Lua, (lane, id): (f64, Value)| {
        with_entity(lane, |entity, assets| entity::channel_of(lua, entity, assets, &id))
    };
    native.set("drawnField", lua.create_function(field)?)?;
    native.set("drawnId", lua.create_function(|_, lane| with_entity(lane, |entity, _| Ok(entity.id)))?)?;
    native.set("drawnChannel", lua.create_function(channel)?)
}

pub fn lend<R>(Drawing { crowd, assets }: Drawing, work: impl FnOnce() -> R) -> R {
    lent::DRAWN.set((crowd, assets), work)
}

pub fn with_entity<R>(lane: f64, work: impl FnOnce(&EntityState, &Assets) -> Result<R>) -> Result<R> {
    let gone = || refuse("the `entity` of a drawing callback cannot be used once that callback has returned");
    if !lent::DRAWN.is_set() || lane < 0.0 {
        return gone();
    }
    lent::DRAWN.with(|(crowd, assets)| crowd.get(lane as usize).map_or_else(gone, |entity| work(entity, assets)))
}

impl DrawingState {
    /// The fields that a program's loop should set in advance.
    pub fn wanted(&self, program: usize) -> u64 {
        self.wanted.get(program).copied().unwrap_or(0)
    }

    pub fn data_tables(&self) -> Table {
        self.data.table.clone()
    }

    /// Call between packets, when no loop holds a place.
    pub fn drop_unused_data(&mut self) -> Result<()> {
        if self.built <= SPARE_TABLES + 2 * self.expected_entities {
            return Ok(());
        }
        self.built = 0;
        self.data.sweep().map(|()| self.data.begin_era())
    }

    /// Where this data's table is in [`DrawingState::data_tables`].
    #[inline]
    pub fn place_of(&mut self, lua: &Lua, data: &EntityData) -> Result<u32> {
        self.data.place(data.revision(), || {
            self.built += 1 + data.size() / SMALL_DATA;
            let table = lua.create_table()?;
            convert::fill(lua, &table, data.iter(), true)?;
            table.set_readonly(true);
            Ok(Value::Table(table))
        })
    }
}

fn field(lua: &Lua, (program, lane, key): (u32, f64, Value)) -> Result<Value> {
    let (field, mut drawn, program) = (Field::find(lua, &key)?, drawn(lua), program as usize);
    if !matches!(field.access(), Access::Text(..) | Access::OfType(_)) {
        let count = drawn.wanted.len().max(program + 1);
        drawn.wanted.resize(count, 0);
        drawn.wanted[program] |= 1 << field as u32;
    }
    with_entity(lane, |entity, assets| match field {
        Field::Data => drawn.place_of(lua, &entity.data).and_then(|place| drawn.data.table.raw_get(place)),
        _ => field.get(lua, entity, assets),
    })
}
