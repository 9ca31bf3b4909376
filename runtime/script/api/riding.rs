//! Seats and riders.

use super::bindings::bindings;
use super::handles::{self, Handle, Handles};
use super::scope::{HostScope, in_scope};
use crate::id::{Id, unknown};
use crate::ledger::Ride;
use crate::script::sandbox::args;
use crate::script::sandbox::raise::refuse;
use mlua::{Lua, Result, Value};

bindings! {
    "entity:mount", Anything, mount;
    "entity:dismount", ItsFields, dismount;
    "entity:riders", Nothing, riders;
    "entity.vehicle", Nothing, |_, id| in_scope(|scope| Ok(vehicle(scope, id).map(Handle)));
}

/// A vehicle that has gone has no riders, even before the next tick has set them down.
fn vehicle(scope: &mut dyn HostScope, rider: u64) -> Option<u64> {
    scope.ledger().rides.get(rider).map(|ride| ride.vehicle).filter(|vehicle| scope.host().entity(*vehicle).is_some())
}

/// False when no seat is free.
fn mount(lua: &Lua, (rider, other, seat): (u64, Value, Value)) -> Result<bool> {
    let vehicle = handles::entity(lua, &other, "what `mount` is given")?;
    let named = (!seat.is_nil()).then(|| args::text(&seat, "the seat given to `mount`")).transpose()?;
    in_scope(|scope| {
        let (assets, host) = (scope.assets(), &*scope.host());
        let living = |id| host.entity(id).filter(|entity| entity.is_alive());
        let Some(kind) = living(rider).and(living(vehicle)).map(|entity| entity.kind.clone()) else { return Ok(false) };
        let (seats, rides) = (&assets.facts(&kind).seats, &mut scope.ledger().rides);
        if seats.is_empty() {
            return refuse(format!("`{kind}` cannot be ridden, since its definition has no `seats`"));
        }
        if let Some(name) = named.as_ref().filter(|name| seats.iter().all(|seat| **seat != ***name)) {
            return refuse(unknown("seat", name, seats.iter().map(Id::as_str)));
        }
        let below: Vec<_> = rides.stack_under(vehicle).collect();
        if rider == vehicle || below.contains(&rider) {
            return refuse("an entity cannot ride itself, or one that rides it");
        } else if below.len() + 1 + rides.height_on(rider) >= Ride::MAX_STACK {
            return refuse(format!("riders are past the limit of {} on top of one another", Ride::MAX_STACK));
        }
        let is_free = |seat: &&Id| rides.riders_of(vehicle).all(|(other, ride)| other == rider || ride.seat != **seat);
        let Some(seat) = seats.iter().filter(|seat| named.as_ref().is_none_or(|name| ***seat == **name)).find(is_free)
        else {
            return Ok(false);
        };
        rides.insert(rider, Ride { vehicle, seat: seat.clone() });
        scope.ledger().routes.by_entity.remove(&rider);
        let place = scope.locate(vehicle, seat).filter(|place| place.is_finite());
        if let Some(entity) = scope.host().entity_mut(rider) {
            (entity.riding, entity.position) = (true, place.unwrap_or(entity.position));
        }
        Ok(true)
    })
}

fn dismount(_: &Lua, rider: u64) -> Result<()> {
    in_scope(|scope| {
        scope.dismount(rider);
        Ok(())
    })
}

/// In the order of their seats.
fn riders(_: &Lua, vehicle: u64) -> Result<Handles> {
    in_scope(|scope| {
        let assets = scope.assets();
        let Some(seats) = scope.host().entity(vehicle).map(|entity| &assets.facts(&entity.kind).seats) else {
            return Ok(Handles(Vec::new()));
        };
        let rank = |(rider, ride): (u64, &Ride)| (seats.iter().position(|seat| *seat == ride.seat), rider);
        let mut riders: Vec<_> = scope.ledger().rides.riders_of(vehicle).map(rank).collect();
        riders.sort_unstable();
        Ok(Handles(
            riders.into_iter().map(|(_, rider)| rider).filter(|rider| scope.host().entity(*rider).is_some()).collect(),
        ))
    })
}
