//! The functions of `world`. Each passes to the host that is lent for the moment.

use super::bindings::bindings;
use super::definitions::side;
use super::handles::{self, Handle, Handles};
use super::scope::{ask, grow_entity, in_scope, set_off};
use crate::host::{EntityState, Field, Hit, Shot};
use crate::script::sandbox::args::{self, Options};
use crate::script::sandbox::context::context;
use crate::script::sandbox::convert::data_from_lua;
use crate::script::sandbox::raise::refuse;
use crate::value::widen;
use glam::{IVec3, Vec3};
use mlua::{IntoLuaMulti, Lua, MultiValue, Result, Table, Value};

bindings! {
    "world.spawn", Anything, spawn;
    "world.near", Nothing, near;
    "world.shoot", Anything, shoot;
    "world.getBlock", Nothing, get_block;
    "world.setBlock", Nothing, set_block;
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
    let set_fields = |entity: &mut EntityState| {
        fields.for_each(|key: Value, value: Value| match Field::find(&key)? {
            Field::Data => Ok(()),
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
    set_off(lua, |_| Ok(Handle(id)))
}

fn near(lua: &Lua, (entity, radius): (Value, Value)) -> Result<Handles> {
    let id = handles::entity(lua, &entity, "the first argument of `world.near`")?;
    let radius = args::not_negative(&radius, "the radius of `world.near`")?;
    ask(|host| if host.entity(id).is_some() { host.near(id, radius) } else { Ok(Vec::new()) }).map(Handles)
}

pub fn hit_table(lua: &Lua, hit: &Hit) -> Result<Table> {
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
    let attacker = options.get("attacker", |value, what| handles::entity(lua, value, what))?;
    let damage = options.get("damage", args::not_negative)?.unwrap_or(1.0);
    let mut shot = Shot::new(options.required("from", args::vec3)?, options.required("direction", args::vec3)?, damage);
    if shot.direction == Vec3::ZERO {
        return refuse("the `direction` of `world.shoot` cannot be {0, 0, 0}");
    }
    (shot.range, shot.attacker) = (options.get("range", args::positive)?.unwrap_or(shot.range), attacker);
    set_off(lua, |scope| scope.shoot(&shot))?.map(|hit| hit_table(lua, &hit)).transpose()
}

fn cell(coordinates: [&Value; 3]) -> Result<IVec3> {
    Ok(args::point(coordinates)?.floor().as_ivec3())
}

fn get_block(lua: &Lua, (x, y, z): (Value, Value, Value)) -> Result<MultiValue> {
    let at = cell([&x, &y, &z])?;
    match ask(|host| host.block(at))? {
        Some((id, facing)) => (id.as_str(), facing.name()).into_lua_multi(lua),
        None => Value::Nil.into_lua_multi(lua),
    }
}

fn set_block(lua: &Lua, (x, y, z, block, options): (Value, Value, Value, Value, Value)) -> Result<()> {
    let at = cell([&x, &y, &z])?;
    let block = if block.is_nil() { None } else { Some(args::id(lua, &block, "the block given to `world.setBlock`")?) };
    let facing = Options::new(&options, "world.setBlock", &["facing"])?.get("facing", side)?;
    ask(|host| host.set_block(at, block.as_ref(), facing))
}

fn command(lua: &Lua, text: Value) -> Result<String> {
    let text = args::text(&text, "the text of `world.command`")?;
    set_off(lua, |scope| scope.command(&text))
}
