//! Items, and what scripts may ask of a player.
//!
//! Exports `defineItem` to `scripts/core/items.lua`.

use super::bindings::bindings;
use super::events::handlers;
use super::handles::Handle;
use super::scope::{ask, grow_entity, in_scope, set_off};
use crate::defs::OwnHandlers;
use crate::host::Subject;
use crate::id::{Id, unknown};
use crate::random::Random;
use crate::script::sandbox::args::{self, Options};
use crate::script::sandbox::context::record;
use crate::script::sandbox::errors::here;
use crate::script::sandbox::raise::refuse;
use crate::value::widen;
use glam::Vec3;
use mlua::{Lua, Result, Table, Value};

bindings! {
    "world.drop", Anything, drop_item;
    "entity:give", Anything, |lua, (id, item, count)| add(lua, id, &item, amount(&count)?.into());
    "entity:take", Anything, |lua, (id, item, count)| add(lua, id, &item, -i64::from(amount(&count)?));
    "entity:count", Nothing, |lua, (id, name)| item(lua, &name).and_then(|(item, _)| ask(|host| host.count_items(id, &item)));
    "entity:holds", Nothing, holds;
    "entity.held", Nothing, |_, id| ask(|host| Ok(host.held(id).map(Id::to_string)));
    "entity.input", Nothing, input;
}

pub fn install(lua: &Lua, native: &Table) -> Result<()> {
    native.set("defineItem", lua.create_function(define)?)
}

/// Gives the id of the entity type that it is when dropped, for Lua to make.
fn define(lua: &Lua, (id, options): (Value, Value)) -> Result<String> {
    let id = args::id(lua, &id, "the id given to `Items.define`")?;
    let options = Options::new(&options, "Items.define", &["texture", "block", "model", "properties", "on"])?;
    let on = options.get("on", |on, _| handlers(lua, on, Subject::Item, "Items.define"))?.unwrap_or_default();
    let (kind, span) = (format!("{}:item/{}", id.namespace(), id.path()), here(lua));
    record(lua, "Items.define", 0, |draft| {
        draft.registrations.items.push((OwnHandlers { id, on, span }, Id::new(&kind)))
    })?;
    Ok(kind)
}

/// An item's id, and its entity type.
fn item(lua: &Lua, name: &Value) -> Result<(Id, Id)> {
    let (id, assets) = (args::id(lua, name, "an item's id")?, in_scope(|scope| Ok(scope.assets()))?);
    match assets.items.get(&id) {
        Some(kind) => Ok((id, kind.clone())),
        None => refuse(unknown("item", &id, assets.items.keys().map(Id::as_str))),
    }
}

fn amount(count: &Value) -> Result<u32> {
    if count.is_nil() { Ok(1) } else { args::count(count, "the count of an item") }
}

fn add(lua: &Lua, id: u64, name: &Value, count: i64) -> Result<bool> {
    let (item, _) = item(lua, name)?;
    ask(|host| host.add_items(id, &item, count))
}

fn holds(lua: &Lua, (id, name): (u64, Value)) -> Result<bool> {
    let wanted = args::id(lua, &name, "the id given to `holds`")?;
    if in_scope(|scope| Ok(scope.assets().blocks.get(&wanted).is_none()))? {
        item(lua, &name)?;
    }
    ask(|host| Ok(host.held(id) == Some(&wanted)))
}

fn drop_item(lua: &Lua, (name, x, y, z, count): (Value, Value, Value, Value, Value)) -> Result<Option<Handle>> {
    let ((_, kind), place, count) = (item(lua, &name)?, args::point([&x, &y, &z])?, amount(&count)?);
    if count == 0 {
        return Ok(None);
    }
    let id = ask(|host| host.spawn(&kind, place))?;
    grow_entity(id, |entity| {
        // A little toss, so that several do not lie in one heap.
        let mut random = Random::keyed(id, []);
        entity.velocity = Vec3::new(random.between(-0.1, 0.1), 0.3, random.between(-0.1, 0.1));
        entity.data.set("count", f64::from(count));
        Ok(())
    })?;
    set_off(lua, |scope| {
        scope.spawned(id);
        Ok(Some(Handle(id)))
    })
}

fn input(lua: &Lua, id: u64) -> Result<Option<Table>> {
    let Some(input) = ask(|host| Ok(host.input(id)))? else { return Ok(None) };
    let table = lua.create_table_from([("forward", widen(input.forward)), ("strafe", widen(input.strafe))])?;
    [("jump", input.jump), ("sneak", input.sneak), ("sprint", input.sprint)]
        .into_iter()
        .try_for_each(|(key, is_down)| table.raw_set(key, is_down))?;
    Ok(Some(table))
}
