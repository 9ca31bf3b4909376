//! The functions of `world`. Each passes to the host that is lent for the moment.

use super::bindings::bindings;
use super::definitions::side;
use super::handles::{self, Handle, Handles};
use super::scope::{ask, grow_entity, in_scope, set_off};
use super::{events, moving};
use crate::host::{EntityState, Field, Hit, Nearby, Shot};
use crate::id::{Id, unknown};
use crate::script::sandbox::args::{self, Options};
use crate::script::sandbox::context::context;
use crate::script::sandbox::convert::data_from_lua;
use crate::script::sandbox::raise::{raise, refuse};
use crate::value::widen;
use mlua::{IntoLuaMulti, Lua, MultiValue, Result, Table, Value};

bindings! {
    "world.spawn", Anything, spawn;
    "world.entity", Nothing, entity;
    "world.players", Nothing, |_, ()| ask(|host| host.players()).map(Handles);
    "world.near", Nothing, near;
    "world.shoot", Anything, shoot;
    "world.getBlock", Nothing, get_block;
    "world.setBlock", Nothing, set_block;
    "world.daytime", Nothing, |_, ()| ask(|host| host.daytime()).map(widen);
    "world.command", Anything, command;
}

fn spawn(lua: &Lua, (kind, fields): (Value, Value)) -> Result<Handle> {
    let kind = args::id(lua, &kind, "the type given to `world.spawn`")?;
    let fields =
        if fields.is_nil() { lua.create_table()? } else { args::table(&fields, "the fields of `world.spawn`")? };
    let limit = context(lua).env.settings.limits.entity_data;
    let mut data = match fields.raw_get("data")? {
        Value::Nil => None,
        data => Some(data_from_lua(&data, "data", limit).map_err(|unfit| unfit.into_error(lua))?),
    };
    let assets = in_scope(|scope| Ok(scope.assets()))?;
    let set_fields = |entity: &mut EntityState| {
        fields.for_each(|key: Value, value: Value| match Field::named(lua, &key)? {
            Field::Data => Ok(()),
            Field::State => {
                let name = args::text(&value, "`state`")?;
                assets.check_state(&kind, &name).map(|()| entity.await_state(Some(&name.into()))).or_else(raise)
            }
            field => field.set(entity, &value),
        })
    };
    // A trial first, so that a bad field leaves nothing half made in the world.
    let (mut trial, pool) = (EntityState::new(0, kind.clone()), in_scope(|scope| Ok(scope.memory()))?);
    set_fields(&mut trial)?;
    if data.is_some() && pool.is_full() {
        return refuse(pool.refusal());
    }
    let id = ask(|host| host.spawn(&kind, trial.position))?;
    grow_entity(id, |entity| {
        if let Some(mut data) = data.take() {
            data.fill_from(&entity.data);
            entity.data = data;
        }
        set_fields(entity)
    })?;
    set_off(lua, |scope| {
        scope.spawned(id);
        Ok(Handle(id))
    })
}

fn entity(_: &Lua, id: Value) -> Result<Option<Handle>> {
    // An id that was never stored is as common as one whose entity has gone.
    let number = if id.is_nil() { Some(-1.0) } else { args::as_f64(&id) };
    let number = number.map_or_else(|| args::wrong("the id given to `world.entity`", "a number", &id), Ok)?;
    ask(|host| {
        Ok((number as u64 as f64 == number && host.entity(number as u64).is_some()).then_some(Handle(number as u64)))
    })
}

fn near(lua: &Lua, (centre, radius, options): (Value, Value, Value)) -> Result<Handles> {
    let place = handles::place(lua, &centre, "the first argument of `world.near`")?;
    let radius = args::not_negative(&radius, "the radius of `world.near`")?;
    let options = Options::new(&options, "world.near", &["type", "tag", "limit"])?;
    let limit = options.get("limit", args::not_negative)?.map_or(usize::MAX, |limit| limit as usize);
    let (filter, assets) = (events::filter(lua, &options)?, in_scope(|scope| Ok(scope.assets()))?);
    // A type of another pack may just be absent.
    let is_misspelt = |kind: &&Id| !assets.types.contains_key(*kind) && *kind.namespace() == *context(lua).env.pack;
    if let Some(kind) = filter.kind.as_ref().filter(is_misspelt) {
        return refuse(unknown("entity type", kind, assets.types.keys().map(Id::as_str)));
    }
    let Some((centre, around)) = place else { return Ok(Handles(Vec::new())) };
    // A mob that bites whatever is near means no dropped item or projectile, unless it asks for them.
    let hides_things = filter.kind.is_none() && filter.tag.is_none();
    let admits = &|entity: &EntityState| {
        assets.admits(&filter, Some(&entity.kind)) && (!hides_things || assets.facts(&entity.kind).is_target)
    };
    ask(|host| host.search(&Nearby { centre, radius, around, limit, admits })).map(Handles)
}

fn hit_table(lua: &Lua, hit: &Hit) -> Result<Table> {
    let table = lua.create_table()?;
    table.raw_set("entity", Handle(hit.entity))?;
    table.raw_set("damage", widen(hit.damage))?;
    table.raw_set("tag", hit.tag.as_deref())?;
    table.raw_set("attacker", hit.attacker.map(Handle))?;
    table.raw_set("point", hit.point.map(|point| point.to_array().map(widen)))?;
    Ok(table)
}

fn shoot(lua: &Lua, options: Value) -> Result<Option<Table>> {
    let options = Options::new(&options, "world.shoot", &["from", "direction", "damage", "range", "attacker"])?;
    let damage = options.get("damage", args::not_negative)?.unwrap_or(1.0);
    let shot = Shot { damage, ..moving::shot(lua, &options, "world.shoot", "attacker")? };
    set_off(lua, |scope| scope.shoot(&shot))?.map(|hit| hit_table(lua, &hit)).transpose()
}

fn get_block(lua: &Lua, (x, y, z): (Value, Value, Value)) -> Result<MultiValue> {
    let at = args::cell([&x, &y, &z])?;
    match ask(|host| host.block(at))? {
        Some((id, facing)) => (id.as_str(), facing.name()).into_lua_multi(lua),
        None => Value::Nil.into_lua_multi(lua),
    }
}

fn set_block(lua: &Lua, (x, y, z, block, options): (Value, Value, Value, Value, Value)) -> Result<()> {
    let at = args::cell([&x, &y, &z])?;
    let block = if block.is_nil() { None } else { Some(args::id(lua, &block, "the block given to `world.setBlock`")?) };
    let facing = Options::new(&options, "world.setBlock", &["facing"])?.get("facing", side)?;
    ask(|host| host.set_block(at, block.as_ref(), facing))
}

fn command(lua: &Lua, text: Value) -> Result<String> {
    let text = args::text(&text, "the text of `world.command`")?;
    set_off(lua, |scope| scope.command(&text))
}
