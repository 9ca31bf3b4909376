//! The Rust half of `scripts/core/data.lua`: moves `entity.data` and `world.data` between a VM and its host.
//! Each goes by its entity's id, and a pack's own by a negative one.
//!
//! Exports `loadData`, `storeData`, `refuseData`, `numberKey` and `storeNumbers`.

use super::scope::{HostScope, in_scope};
use crate::diagnostic::Cause;
use crate::limits::Limits;
use crate::script::sandbox::context::context;
use crate::script::sandbox::convert::{self, NotPlain, data_from_lua};
use crate::script::sandbox::raise::raise;
use crate::value::{EntityData, next_revisions};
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
    let refuse = |lua: &Lua, (message, key)| {
        // It may be the table of any entity in a batch, so it must not stop the one whose turn it is.
        raise::<()>(NotPlain { message, key }.diagnose(lua).caused_by(Cause::Refusal))
    };
    native.set("refuseData", lua.create_function(refuse)?)?;
    native.set("numberKey", lua.create_function(number_key)?)?;
    native.set("storeNumbers", lua.create_function(store_numbers)?)
}

fn pack_data<'a>(lua: &Lua, scope: &'a mut dyn HostScope) -> &'a mut EntityData {
    scope.ledger().data.entry(context(lua).env.pack.clone()).or_default()
}

/// The revision of an entity's data, and a new table of it. Nothing when that revision is `known`.
fn load_data(lua: &Lua, (id, known): (i64, Option<u64>)) -> Result<(Option<u64>, Option<Table>)> {
    in_scope(|scope| {
        let data = match u64::try_from(id) {
            Ok(id) => scope.host().entity(id).map(|entity| &entity.data),
            Err(_) => Some(&*pack_data(lua, scope)),
        };
        let Some(data) = data.filter(|data| known != Some(data.revision())) else { return Ok((None, None)) };
        let table = lua.create_table()?;
        convert::fill(lua, &table, data.iter(), false)?;
        Ok((Some(data.revision()), Some(table)))
    })
}

/// Gives the new revision. For a table that is refused it gives nil, the reason, and the key at fault.
fn store_data(lua: &Lua, (id, table): (i64, Value)) -> Result<(Option<u64>, Option<String>, Option<String>)> {
    let Limits { entity_data, pack_data: own_limit, .. } = context(lua).env.settings.limits;
    let (name, limit) = if id < 0 { ("world.data", own_limit) } else { ("entity.data", entity_data) };
    let data = match data_from_lua(&table, name, limit) {
        Ok(data) => data,
        Err(NotPlain { message, key }) => return Ok((None, Some(message), key)),
    };
    in_scope(|scope| {
        let Ok(id) = u64::try_from(id) else {
            let stored = pack_data(lua, scope);
            *stored = data;
            return Ok((Some(stored.revision()), None, None));
        };
        let pool = scope.memory();
        let Some(entity) = scope.host().entity_mut(id) else { return Ok((Some(0), None, None)) };
        let stored =
            if entity.data == data { Ok(()) } else { entity.change_within(&pool, |entity| entity.data = data) };
        Ok((stored.is_ok().then(|| entity.data.revision()), stored.err(), None))
    })
}

fn number_key(lua: &Lua, key: String) -> Result<Option<usize>> {
    let keys = &mut numbers(lua).keys;
    Ok((keys.len() < MAX_KEYS && key.len() <= MAX_KEY_BYTES).then(|| {
        keys.push(key);
        keys.len() - 1
    }))
}

/// Leaves the new revision in each row, or 0 when that data has also changed in some other way. Gives the reason
/// when a number was refused.
fn store_numbers(lua: &Lua, (buffer, count): (Buffer, usize)) -> Result<Option<String>> {
    let Numbers { keys, rows } = &mut *numbers(lua);
    rows.resize(count.min(buffer.len() / size_of::<[f64; 4]>()), [0.0; 4]);
    let mut cursor = buffer.cursor();
    cursor.read_exact(bytemuck::cast_slice_mut(rows))?;
    let mut refusal = None;
    in_scope(|scope| {
        let pool = scope.memory();
        // An entity's rows follow one another, and each starts from the revision that the one before it left.
        let mut last = None;
        for (fresh, [id, revision, key, value]) in next_revisions(rows.len()).zip(rows.iter_mut()) {
            let known = last.filter(|(last_id, _)| last_id == id).map_or(*revision, |(_, left)| left);
            let set = |data: &mut EntityData, key| {
                let was_known = known == data.revision() as f64;
                data.set(key, *value);
                was_known.then(|| data.revision())
            };
            let left = keys.get(*key as usize).and_then(|key| {
                if *id < 0.0 {
                    return set(pack_data(lua, scope), key);
                }
                let entity = scope.host().entity_mut(*id as u64)?;
                let was_known = known == entity.data.revision() as f64;
                if entity.data.replace_number(key, *value, fresh) {
                    return was_known.then_some(fresh);
                }
                // The first change to data that a whole type shares makes a copy of it.
                entity
                    .change_within(&pool, |entity| set(&mut entity.data, key))
                    .map_err(|full| refusal = Some(full))
                    .ok()?
            });
            *revision = left.unwrap_or(0) as f64;
            last = Some((*id, *revision));
        }
        Ok(())
    })?;
    cursor.rewind()?;
    cursor.write_all(bytemuck::cast_slice(rows))?;
    Ok(refusal)
}
