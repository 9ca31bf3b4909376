//! The methods of a live entity.

use super::bindings::bindings;
use super::handles::{self, keep_remains};
use super::scope::{ask, grow_entity, if_present, in_scope, set_off, with_entity};
use crate::defs::Assets;
use crate::diagnostic::Diagnostic;
use crate::host::{Access, EntityState, Field, Hit};
use crate::id::{Id, did_you_mean};
use crate::script::sandbox::args;
use crate::script::sandbox::raise::{raise, refuse};
use crate::stature::Stature;
use crate::value::{Value as Plain, widen};
use mlua::{Lua, Result, Value};

bindings! {
    "entity:wander", ItsFields, wander;
    "entity:damage", Anything, damage;
    "entity:remove", Anything, remove;
    "entity:setState", Anything, set_state;
    "entity:setVariable", Nothing, set_variable;
    "entity:channel", Nothing, channel;
}

fn wander(_: &Lua, id: u64) -> Result<()> {
    ask(|host| if_present(host, id, |host| host.wander(id)))
}

fn damage(lua: &Lua, (id, amount, attacker): (u64, Value, Value)) -> Result<()> {
    let mut hit = Hit::new(id, args::not_negative(&amount, "the amount of damage")?);
    hit.attacker = (!attacker.is_nil()).then(|| handles::entity(lua, &attacker, "the attacker")).transpose()?;
    set_off(lua, |scope| if_present(scope.host(), id, |host| host.damage(hit)))
}

fn remove(lua: &Lua, id: u64) -> Result<()> {
    let assets = in_scope(|scope| Ok(scope.assets()))?;
    let last_fields = |entity: &mut EntityState| {
        let table = lua.create_table()?;
        let mut plain = Field::in_lua().filter(|(_, field)| !matches!(field.access(), Access::Table));
        plain.try_for_each(|(name, field)| table.raw_set(name, field.get(lua, entity, &assets)?)).map(|()| table)
    };
    let Some(last) = with_entity(id, last_fields)? else { return Ok(()) };
    set_off(lua, |scope| scope.host().remove(id).map(|()| scope.removed(id)))?;
    keep_remains(lua, id, last)
}

fn set_state(lua: &Lua, (id, name): (u64, Value)) -> Result<()> {
    let name = args::text(&name, "the name given to `setState`")?;
    set_off(lua, |scope| Ok(scope.set_state(id, &name)))?.or_else(raise)
}

fn set_variable(_: &Lua, (id, name, value): (u64, Value, Value)) -> Result<()> {
    const MAX_VARIABLES: usize = 256;
    let name = args::text(&name, "a variable's name")?;
    let value = match value {
        Value::Nil => Plain::Nil,
        Value::Boolean(flag) => flag.into(),
        Value::String(_) => args::text(&value, "a variable's value")?.into(),
        _ => widen(args::number(&value, "a variable's value")?).into(),
    };
    let set = |entity: &mut EntityState| {
        entity.set_variable(&name, value);
        if entity.variables().len() > MAX_VARIABLES {
            entity.set_variable(&name, Plain::Nil);
            return refuse(format!("this entity is past the limit of {MAX_VARIABLES} variables"));
        }
        Ok(())
    };
    grow_entity(id, set).map(drop)
}

fn channel(lua: &Lua, (id, name): (u64, Value)) -> Result<Option<f64>> {
    let assets = in_scope(|scope| Ok(scope.assets()))?;
    with_entity(id, |entity| channel_of(lua, entity, &assets, &name))
}

/// A bare name is the pack's own channel, or else a built-in one.
pub fn channel_of(lua: &Lua, entity: &EntityState, assets: &Assets, name: &Value) -> Result<f64> {
    let (own, text) = (args::id(lua, name, "a channel's id")?, args::text(name, "a channel's id")?);
    let plain = Stature::default();
    let read = |id: &Id| entity.stature().unwrap_or(&plain).channel(&assets.stature, id);
    read(&own).or_else(|| read(&Id::qualified(&text, "stature"))).map(widen).map_or_else(
        || {
            let near = did_you_mean(&own, assets.stature.channel_ids().map(Id::as_str));
            raise(Diagnostic::error(format!("there is no channel `{own}`")).or_help(near))
        },
        Ok,
    )
}
