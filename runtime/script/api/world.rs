//! The Rust half of `world` and of live entities: each call passes to the host that is lent for the moment.

use super::definitions::side;
use crate::defs::Assets;
use crate::diagnostic::Diagnostic;
use crate::host::{Access, Field};
use crate::host::{EntityState, Hit, Host, HostError, Shot};
use crate::id::{Id, did_you_mean};
use crate::script::sandbox::args::{self, Options};
use crate::script::sandbox::context::context;
use crate::script::sandbox::convert::data_from_lua;
use crate::script::sandbox::raise::{raise, refuse};
use crate::script::sandbox::watchdog;
use crate::stature::Stature;
use crate::value::Value as Plain;
use crate::value::widen;
use glam::{IVec3, Vec3};
use mlua::{IntoLuaMulti, Lua, MultiValue, Result, Table, Value};

/// What a VM can reach while a tick, a command or a test runs in it.
pub trait HostScope {
    fn host(&mut self) -> &mut dyn Host;

    fn assets(&self) -> std::sync::Arc<Assets>;

    /// True for a test, whose own time does not run while its host works.
    fn pauses_deadline(&self) -> bool {
        false
    }

    /// Serves `native.request`, which only a test VM has.
    #[cfg(feature = "cli")]
    fn request(&mut self, name: &str, _arguments: &[Plain]) -> std::result::Result<Plain, HostError> {
        Err(HostError::new(format!("`{name}` is only for tests")))
    }
}

#[allow(unsafe_code, reason = "the macro lends a borrow to Lua's callbacks for the length of one call")]
mod lent {
    scoped_tls_hkt::scoped_thread_local!(pub(super) static mut SCOPE: for<'a> &'a mut (dyn super::HostScope + 'a));
}

pub fn lend<R>(scope: &mut dyn HostScope, work: impl FnOnce() -> R) -> R {
    lent::SCOPE.set(scope, work)
}

pub fn in_scope<R>(work: impl FnOnce(&mut dyn HostScope) -> Result<R>) -> Result<R> {
    if !lent::SCOPE.is_set() {
        return refuse("the world can only be used from `tick`, `hurt`, `event`, a command or a test");
    }
    lent::SCOPE.with(work)
}

fn ask<R>(work: impl FnOnce(&mut dyn Host) -> std::result::Result<R, HostError>) -> Result<R> {
    in_scope(|scope| work(scope.host()).or_else(|error| refuse(error.to_string())))
}

/// For a call that may run other scripts.
pub fn ask_slowly<R>(
    lua: &Lua,
    work: impl FnOnce(&mut dyn HostScope) -> std::result::Result<R, HostError>,
) -> Result<R> {
    in_scope(|scope| {
        let result = if scope.pauses_deadline() { watchdog::paused(lua, || work(scope)) } else { work(scope) };
        result.or_else(|error| refuse(error.to_string()))
    })
}

/// Does nothing for an entity that is gone, since a script cannot know what else removed it.
fn ask_about(id: u64, work: impl FnOnce(&mut dyn Host) -> std::result::Result<(), HostError>) -> Result<()> {
    ask(|host| if host.entity(id).is_some() { work(host) } else { Ok(()) })
}

pub fn with_entity<R>(id: u64, work: impl FnOnce(&mut EntityState) -> Result<R>) -> Result<Option<R>> {
    in_scope(|scope| scope.host().entity_mut(id).map(work).transpose())
}

pub fn install(lua: &Lua, native: &Table) -> Result<()> {
    macro_rules! export {
        ($($name:literal => $function:expr,)*) => { $(native.set($name, lua.create_function($function)?)?;)* };
    }
    export! {
        "getField" => get_field,
        "setField" => |_, (id, key, value): (u64, Value, Value)| with_entity(id, |e| Field::find(&key)?.set(e, &value)).map(drop),
        "wander" => |_, id: u64| ask_about(id, |host| host.wander(id)),
        "moveTo" => move_to,
        "damage" => damage,
        "remove" => remove,
        "setVariable" => set_variable,
        "channel" => channel,
        "spawn" => spawn,
        "near" => near,
        "shoot" => shoot,
        "getBlock" => get_block,
        "setBlock" => set_block,
        "command" => command,
    }
    // In a tick's row of fields. A flag's is negative.
    let offset = |(name, field): (_, Field)| match field.access() {
        Access::Number(..) | Access::Wide(_) => Some((name, field as i32 * 8)),
        Access::Flag(..) => Some((name, field as i32 * -8)),
        Access::Text(..) | Access::Table => None,
    };
    native.set("offsets", lua.create_table_from(Field::in_lua().filter_map(offset))?)?;
    native.set("fieldCount", Field::IN_LUA)?;
    native.set("fields", lua.create_table_from(Field::in_lua().map(|(name, field)| (name, field as usize)))?)
}

fn get_field(lua: &Lua, (id, key): (u64, Value)) -> Result<Value> {
    match Field::find(&key)? {
        Field::Anim => refuse("`entity.anim` belongs to `advance` and the drawing callbacks; use `entity.data` here"),
        field => in_scope(|scope| scope.host().entity(id).map_or(Ok(Value::Nil), |entity| field.get(lua, entity))),
    }
}

fn point([x, y, z]: [&Value; 3]) -> Result<Vec3> {
    Ok(Vec3::new(args::number(x, "`x`")?, args::number(y, "`y`")?, args::number(z, "`z`")?))
}

fn cell(coordinates: [&Value; 3]) -> Result<IVec3> {
    Ok(point(coordinates)?.floor().as_ivec3())
}

fn move_to(_: &Lua, (id, x, y, z): (u64, Value, Value, Value)) -> Result<()> {
    let target = point([&x, &y, &z])?;
    ask_about(id, |host| host.move_to(id, target))
}

fn damage(lua: &Lua, (id, amount): (u64, Value)) -> Result<()> {
    let hit = Hit::new(id, args::not_negative(&amount, "the amount of damage")?);
    ask_slowly(lua, |scope| if scope.host().entity(id).is_some() { scope.host().damage(hit) } else { Ok(()) })
}

/// Gives the entity's last fields.
fn remove(lua: &Lua, id: u64) -> Result<Option<Table>> {
    let last = with_entity(id, |entity| {
        let plain = Field::in_lua().filter(|(_, field)| !matches!(field.access(), Access::Table));
        lua.create_table_from(
            plain.map(|(name, field)| Ok((name, field.get(lua, entity)?))).collect::<Result<Vec<_>>>()?,
        )
    })?;
    ask_about(id, |host| host.remove(id))?;
    Ok(last)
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
    with_entity(id, set).map(drop)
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

fn spawn(lua: &Lua, (kind, fields): (Value, Value)) -> Result<u64> {
    let kind = args::id(lua, &kind, "the type given to `world.spawn`")?;
    let fields =
        if fields.is_nil() { lua.create_table()? } else { args::table(&fields, "the fields of `world.spawn`")? };
    let limit = context(lua).env.settings.limits.entity_data;
    let apply = |entity: &mut EntityState| {
        fields.for_each(|key: Value, value: Value| match Field::find(&key)? {
            Field::Data => {
                let mut data = data_from_lua(&value, "data", limit).or_else(refuse)?;
                data.fill_from(&entity.data);
                entity.data = data;
                Ok(())
            }
            field => field.set(entity, &value),
        })
    };
    // A trial first, so that a bad field leaves nothing half made in the world.
    let mut trial = EntityState::new(0, kind.clone());
    apply(&mut trial)?;
    let id = ask(|host| host.spawn(&kind, trial.position))?;
    with_entity(id, apply)?;
    Ok(id)
}

fn near(_: &Lua, (id, radius): (u64, Value)) -> Result<Vec<u64>> {
    let radius = args::not_negative(&radius, "the radius of `world.near`")?;
    ask(|host| if host.entity(id).is_some() { host.near(id, radius) } else { Ok(Vec::new()) })
}

pub fn hit_table(lua: &Lua, hit: &Hit) -> Result<Table> {
    let table = lua.create_table()?;
    table.raw_set("entity", hit.entity)?;
    table.raw_set("damage", widen(hit.damage))?;
    table.raw_set("tag", hit.tag.as_deref())?;
    table.raw_set("attacker", hit.attacker)?;
    table.raw_set("point", hit.point.map(|point| point.to_array().map(widen)))?;
    Ok(table)
}

fn shoot(lua: &Lua, (options, attacker): (Value, Option<u64>)) -> Result<Option<Table>> {
    let options = Options::new(&options, "world.shoot", &["from", "direction", "damage", "range", "attacker"])?;
    let damage = options.get("damage", args::not_negative)?.unwrap_or(1.0);
    let mut shot = Shot::new(options.required("from", args::vec3)?, options.required("direction", args::vec3)?, damage);
    if shot.direction == Vec3::ZERO {
        return refuse("the `direction` of `world.shoot` cannot be {0, 0, 0}");
    }
    (shot.range, shot.attacker) = (options.get("range", args::positive)?.unwrap_or(shot.range), attacker);
    ask_slowly(lua, |scope| scope.host().shoot(&shot))?.map(|hit| hit_table(lua, &hit)).transpose()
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
    ask_slowly(lua, |scope| scope.host().command(&text))
}
