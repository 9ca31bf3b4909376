//! Paths, sight, rays and projectiles.

use super::bindings::bindings;
use super::handles::{self, Handle};
use super::scope::{ask, if_present, in_scope, refused, set_off, with_entity};
use crate::host::{EntityState, Shot, wrapped};
use crate::id::{Id, unknown};
use crate::ledger::{Flight, Target};
use crate::navigation::Voxel;
use crate::script::sandbox::args::{self, Options};
use crate::script::sandbox::raise::refuse;
use crate::senses::{self, GRAVITY, Struck, with_voxels};
use crate::value::widen;
use glam::Vec3;
use mlua::{Lua, Result, Table, Value};

bindings! {
    "entity:pathTo", Nothing, path_to;
    "entity:moveTo", ItsFields, |_, (id, x, y, z)| move_to(id, Some(args::point([&x, &y, &z])?));
    "entity:halt", ItsFields, |_, id| move_to(id, None);
    "entity.onPath", Nothing, |_, id| in_scope(|scope| Ok(scope.ledger().routes.is_under_way(id)));
    "entity.goal", Nothing, |_, id: u64| in_scope(|scope| Ok(scope.ledger().goals.get(&id).map(Id::to_string)));
    "entity:distanceTo", Nothing, distance_to;
    "entity:face", ItsFields, face;
    "entity:canSee", Nothing, can_see;
    "world.isSolid", Nothing, is_solid;
    "world.raycast", Nothing, raycast;
    "world.launch", Anything, launch;
}

fn path_to(lua: &Lua, (id, first, y, z): (u64, Value, Value, Value)) -> Result<()> {
    let target = match (handles::id_of(lua, &first)?, &first) {
        (Some(other), _) => Target::Entity(other),
        (None, Value::Table(_)) => Target::Point(args::vec3(&first, "the point given to `pathTo`")?),
        (None, Value::Nil) => return args::wrong("the target of `pathTo`", "an entity, or x, y and z", &first),
        (None, _) => Target::Point(args::point([&first, &y, &z])?),
    };
    in_scope(|scope| {
        let (is_for_goal, ledger) = (scope.is_in_goal(), scope.ledger());
        ledger.routes.ask(id, target, ledger.time, is_for_goal);
        Ok(())
    })
}

/// With no target, it stops where it is. Either way it leaves its path.
fn move_to(id: u64, target: Option<Vec3>) -> Result<()> {
    in_scope(|scope| Ok(scope.ledger().routes.by_entity.remove(&id)))?;
    ask(|host| {
        let here = host.entity(id).map(|entity| entity.position).unwrap_or_default();
        if_present(host, id, |host| host.move_to(id, target.unwrap_or(here)))
    })
}

/// From feet to feet. What has been removed is endlessly far.
fn distance_to(lua: &Lua, (id, other): (u64, Value)) -> Result<f64> {
    let there = handles::place(lua, &other, "what `distanceTo` is given")?;
    let here = ask(|host| Ok(host.entity(id).map(|entity| entity.position)))?;
    Ok(here.zip(there).map_or(f64::INFINITY, |(here, (there, _))| widen(here.distance(there))))
}

/// Turns its body, at once or by at most some degrees.
fn face(lua: &Lua, (id, other, most): (u64, Value, Value)) -> Result<()> {
    let most = if most.is_nil() { 180.0 } else { args::not_negative(&most, "the degrees given to `face`")? };
    let Some((there, _)) = handles::place(lua, &other, "what `face` is given")? else { return Ok(()) };
    let turn = |entity: &mut EntityState| {
        if let Some(way) = (there - entity.position).with_y(0.0).try_normalize() {
            let turn = wrapped(senses::yaw_of(way) - entity.yaw);
            entity.yaw = wrapped(entity.yaw + turn.clamp(-most, most));
        }
        Ok(())
    };
    with_entity(id, turn).map(drop)
}

fn can_see(lua: &Lua, (id, other): (u64, Value)) -> Result<bool> {
    let other = handles::entity(lua, &other, "what `canSee` is given")?;
    in_scope(|scope| {
        let (assets, host) = (scope.assets(), &*scope.host());
        let both = host.entity(id).zip(host.entity(other));
        both.map_or(Ok(false), |(watcher, other)| senses::can_see(host, &assets, watcher, other).or_else(refused))
    })
}

fn is_solid(_: &Lua, (x, y, z): (Value, Value, Value)) -> Result<bool> {
    let cell = args::cell([&x, &y, &z])?;
    in_scope(|scope| {
        let assets = scope.assets();
        let voxel = with_voxels(scope.host(), &assets, cell.as_vec3(), |voxels| voxels.voxel(cell));
        Ok(matches!(voxel.or_else(refused)?, Voxel::Solid(_)))
    })
}

/// The `from`, `direction` and `range` of a call, and the entity that it passes through under the name `through`.
pub fn shot(lua: &Lua, options: &Options, call: &str, through: &str) -> Result<Shot> {
    let shot = Shot::new(options.required("from", args::vec3)?, options.required("direction", args::vec3)?, 1.0);
    if shot.direction == Vec3::ZERO {
        return refuse(format!("the `direction` of `{call}` cannot be {{0, 0, 0}}"));
    }
    let attacker = options.get(through, |value, what| handles::entity(lua, value, what))?;
    Ok(Shot { range: options.get("range", args::positive)?.unwrap_or(shot.range), attacker, ..shot })
}

fn raycast(lua: &Lua, options: Value) -> Result<Option<Table>> {
    let options = Options::new(&options, "world.raycast", &["from", "direction", "range", "ignore"])?;
    let shot = shot(lua, &options, "world.raycast", "ignore")?;
    let met = in_scope(|scope| {
        let assets = scope.assets();
        Ok(senses::raycast(scope.host(), &assets, &shot, None))
    })?;
    let Some((point, struck)) = met else { return Ok(None) };
    let table = lua.create_table_from([("point", point.to_array().map(widen))])?;
    table.raw_set("distance", widen(point.distance(shot.from)))?;
    match struck {
        Struck::Entity(hit) => {
            table.raw_set("entity", Handle(hit.entity))?;
            table.raw_set("tag", hit.tag.as_deref())?;
        }
        Struck::Block(at, id) => {
            table.raw_set("block", id.as_deref())?;
            ["x", "y", "z"].into_iter().zip(at.to_array()).try_for_each(|(axis, place)| table.raw_set(axis, place))?;
        }
    }
    Ok(Some(table))
}

/// The velocity that brings a projectile to `to`, at about `speed` blocks a tick.
fn aim(from: Vec3, to: Vec3, speed: f32, gravity: f32) -> Vec3 {
    let ticks = (from.distance(to) / speed).round().max(1.0);
    (to - from) / ticks + Vec3::Y * GRAVITY * gravity * (ticks + 1.0) / 2.0
}

fn launch(lua: &Lua, (kind, options): (Value, Value)) -> Result<Handle> {
    let kind = args::id(lua, &kind, "the type given to `world.launch`")?;
    let options = Options::new(&options, "world.launch", &["from", "velocity", "at", "speed", "owner"])?;
    let assets = in_scope(|scope| Ok(scope.assets()))?;
    let facts = match assets.types.get(&kind) {
        Some(facts) if facts.is_projectile => facts,
        Some(_) => return refuse(format!("`{kind}` cannot be launched, since its definition has no `projectile`")),
        None => return refuse(unknown("entity type", &kind, assets.types.keys().map(Id::as_str))),
    };
    let place = |value: &Value, what: &str| {
        handles::middle(lua, value, what)?
            .map_or_else(|| refuse(format!("{what} is an entity that has been removed")), |(place, _)| Ok(place))
    };
    let (from, speed) = (options.required("from", place)?, options.get("speed", args::positive)?);
    let velocity = match (options.get("velocity", args::vec3)?, options.get("at", place)?) {
        (Some(velocity), None) if speed.is_none() => velocity,
        (None, Some(to)) => aim(from, to, speed.unwrap_or(1.0), facts.gravity),
        _ => return refuse("`world.launch` needs either `velocity`, or `at` with an optional `speed`"),
    };
    if !velocity.is_finite() {
        return refuse("`at` is too far to reach at this `speed`");
    }
    let owner = options.get("owner", |value, what| handles::entity(lua, value, what))?;
    set_off(lua, |scope| {
        let id = scope.host().spawn(&kind, from)?;
        if let Some(entity) = scope.host().entity_mut(id) {
            (entity.velocity, entity.on_ground) = (velocity, false);
            senses::face_along(entity);
        }
        scope.ledger().flights.insert(id, Flight { owner, ticks: 0 });
        scope.spawned(id);
        Ok(Handle(id))
    })
}
