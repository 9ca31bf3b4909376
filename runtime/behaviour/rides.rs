//! Keeps riders in their seats.

use super::Scope;
use crate::host::EntityState;
use crate::ledger::Ride;
use crate::script::HostScope;
use crate::senses::size;
use glam::Vec3;

impl Scope<'_> {
    /// Where a locator or a part's pivot is, as its entity is posed in this tick.
    pub(super) fn place_of(&mut self, id: u64, name: &str) -> Option<Vec3> {
        let entity = self.host.entity(id)?;
        let mut copy;
        let entity = match entity.played() {
            [] => entity,
            _ => {
                // The host has yet to count this tick in its age, and the clips have counted it.
                copy = entity.clone();
                copy.played_mut().iter_mut().for_each(|played| played.age = entity.exact_age());
                &copy
            }
        };
        let posed = self.dispatcher.pose(self.load, entity, false);
        self.dispatcher.take_problems().for_each(|problem| self.state.report(self.load, problem));
        let posed = posed?;
        Some(posed.locator(name).or_else(|| Some(posed.part(name)?.matrix))?.translation.into())
    }

    pub fn seat_riders(&mut self) {
        let (rides, host) = (&self.state.ledger.rides, &*self.host);
        // A vehicle that rides another must be moved before its own riders are.
        let mut order: Vec<_> =
            rides.iter().map(|(rider, ride)| (rides.stack_under(rider).count(), rider, ride.clone())).collect();
        order.sort_by_key(|(depth, ..)| *depth);
        let players = if order.is_empty() { Vec::new() } else { host.players().unwrap_or_default() };
        for (_, rider, Ride { vehicle, seat }) in order {
            let is_alive = |id| self.host.entity(id).is_some_and(EntityState::is_alive);
            let Some(carrier) = self.host.entity(vehicle).filter(|_| is_alive(vehicle) && is_alive(rider)) else {
                self.dismount(rider);
                continue;
            };
            let (top, yaw) = (carrier.position + Vec3::Y * size(carrier, &self.load.content.assets).y, carrier.yaw);
            let place = self.place_of(vehicle, &seat).filter(|place| place.is_finite()).unwrap_or(top);
            let Some(entity) = self.host.entity_mut(rider) else { continue };
            (entity.position, entity.velocity, entity.riding, entity.on_ground) = (place, Vec3::ZERO, true, false);
            if !players.contains(&rider) {
                entity.yaw = yaw;
            }
        }
        self.state.ledger.seated_in = self.state.ledger.time;
    }
}
