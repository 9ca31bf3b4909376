//! Moves projectiles. Each tick's move is a ray, so that a fast one passes through nothing.

use super::Scope;
use crate::defs::Projectile;
use crate::diagnostic::Diagnostic;
use crate::host::{Event, Shot};
use crate::script::HostScope;
use crate::senses::{GRAVITY, Struck, face_along, raycast};
use crate::value::Value;

impl Scope<'_> {
    pub(super) fn fly(&mut self, id: u64, Projectile { damage, lifetime }: Projectile, gravity: f32) {
        let Some(entity) = self.host.entity_mut(id) else { return };
        entity.velocity.y -= GRAVITY * gravity;
        face_along(entity);
        let flight = self.state.ledger.flights.entry(id).or_default();
        flight.ticks = flight.ticks.saturating_add(1);
        let (is_spent, owner, velocity) = (flight.ticks >= lifetime, flight.owner, entity.velocity);
        let shot = Shot { range: velocity.length(), attacker: owner, ..Shot::new(entity.position, velocity, damage) };
        let met = shot
            .direction
            .is_normalized()
            .then(|| raycast(self.host, &self.load.content.assets, &shot, Some(id)))
            .flatten();
        let end = met.as_ref().map_or(shot.from + velocity, |(point, _)| *point);
        self.host.entity_mut(id).into_iter().for_each(|entity| entity.position = end);
        if met.is_none() && !is_spent {
            return;
        }
        let mut answer = Ok(());
        if let Some((point, struck)) = met {
            let event = Event::new("impact").about(id).with("point", point).with_entity("owner", owner);
            let mut event = match struck {
                Struck::Block(_, block) => event.with("block", block.as_deref().map_or(Value::Nil, Value::from)),
                Struck::Entity(hit) => {
                    let event = event.with_entity("target", hit.entity);
                    answer = if damage > 0.0 { self.host.damage(hit) } else { Ok(()) };
                    event
                }
            };
            self.raise(&mut event, None);
        }
        let removed = if self.host.entity(id).is_some() { self.host.remove(id) } else { Ok(()) };
        self.removed(id);
        if let Err(refusal) = answer.and(removed) {
            self.report(Diagnostic::error(format!("a projectile cannot end as it should: {refusal}")));
        }
    }
}
