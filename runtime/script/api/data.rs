//! The Rust half of `scripts/core/data.lua`: moves `entity.data` between a VM and its host.
//!
//! Exports `loadData`, `storeData`, `numberKey` and `storeNumbers`.

use super::world::{in_scope, with_entity};
use crate::script::sandbox::context::context;
use crate::script::sandbox::convert::{self, data_from_lua};
use mlua::{AppDataRefMut, Buffer, Lua, Result, Table, Value};
use std::io::{Read, Seek, Write};

/// Keys past these bounds go the slow way, with the whole table.
const MAX_KEYS: usize = 4096;
const MAX_KEY_BYTES: usize = 256;

#[derive(Default)]
struct Numbers {
    /// What each key's number stands for.
    keys: Vec<String>,
    /// An entity's id, the revision of its data, the number of a key, and the new value.
    rows: Vec<[f64; 4]>,
}

fn numbers(lua: &Lua) -> AppDataRefMut<'_, Numbers> {
    lua.app_data_mut().expect("`install` has run")
}

pub fn install(lua: &Lua, native: &Table) -> Result<()> {
    lua.set_app_data(Numbers::default());
    native.set("loadData", lua.create_function(load_data)?)?;
    native.set("storeData", lua.create_function(store_data)?)?;
    native.set("numberKey", lua.create_function(number_key)?)?;
    native.set("storeNumbers", lua.create_function(store_numbers)?)
}

/// Refills `table` unless it already holds the entity's data, and gives that data's revision.
fn load_data(lua: &Lua, (id, known, table): (u64, Option<u64>, Table)) -> Result<Option<u64>> {
    in_scope(|scope| {
        let Some(data) = scope.host().entity(id).map(|entity| &entity.data) else { return Ok(known) };
        if known != Some(data.revision()) {
            table.clear()?;
            convert::fill(lua, &table, data.iter(), false)?;
        }
        Ok(Some(data.revision()))
    })
}

/// Gives the new revision, or nil and the reason that the table was refused.
fn store_data(lua: &Lua, (id, table): (u64, Value)) -> Result<(Option<u64>, Option<String>)> {
    let limit = context(lua).env.settings.limits.entity_data;
    let data = match data_from_lua(&table, "entity.data", limit) {
        Ok(data) => data,
        Err(refusal) => return Ok((None, Some(refusal))),
    };
    let revision = with_entity(id, |entity| {
        if entity.data != data {
            entity.data = data;
        }
        Ok(entity.data.revision())
    })?;
    Ok((revision.or(Some(0)), None))
}

fn number_key(lua: &Lua, key: String) -> Result<Option<usize>> {
    let keys = &mut numbers(lua).keys;
    Ok((keys.len() < MAX_KEYS && key.len() <= MAX_KEY_BYTES).then(|| {
        keys.push(key);
        keys.len() - 1
    }))
}

/// Leaves the new revision in each row, or 0 when that data has also changed in some other way.
fn store_numbers(lua: &Lua, (buffer, count): (Buffer, usize)) -> Result<()> {
    let Numbers { keys, rows } = &mut *numbers(lua);
    rows.resize(count.min(buffer.len() / size_of::<[f64; 4]>()), [0.0; 4]);
    let mut cursor = buffer.cursor();
    cursor.read_exact(bytemuck::cast_slice_mut(rows))?;
    in_scope(|scope| {
        // An entity's rows follow one another, and each starts from the revision that the one before it left.
        let mut last = None;
        for [id, revision, key, value] in rows.iter_mut() {
            let known = last.filter(|(last_id, _)| last_id == id).map_or(*revision, |(_, left)| left);
            *revision = 0.0;
            if let Some((entity, key)) = scope.host().entity_mut(*id as u64).zip(keys.get(*key as usize)) {
                let was_known = known == entity.data.revision() as f64;
                entity.data.set(key, *value);
                *revision = if was_known { entity.data.revision() as f64 } else { 0.0 };
            }
            last = Some((*id, *revision));
        }
        Ok(())
    })?;
    cursor.rewind()?;
    Ok(cursor.write_all(bytemuck::cast_slice(rows))?)
}
