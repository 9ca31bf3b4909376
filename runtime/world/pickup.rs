//! Items that lie in the world: they turn, and go to a player who comes near.

use super::World;
use crate::host::wrapped;
use crate::{Event, Host, Runtime, Value};
use glam::Vec3;

/// Blocks from a player's feet, or from any point of its height.
const REACH: f32 = 1.3;
/// Ticks for which a new one lies there, so that it is seen to drop.
const DELAY: f32 = 10.0;
/// Degrees a tick.
const SPIN: f32 = 3.0;

impl World {
    pub(super) fn offer_item(&mut self, runtime: &mut Runtime, id: u64) {
        let Some(state) = self.entity_mut(id).filter(|state| state.is_alive()) else { return };
        state.yaw = wrapped(state.yaw + SPIN);
        let (kind, position, is_ready) = (state.kind.clone(), state.position, state.age > DELAY);
        let count = state.data.get("count").and_then(Value::as_number).unwrap_or(1.0).max(1.0) as i64;
        let Some(item) = self.content.entity_type(&kind).and_then(|kind| kind.item()).filter(|_| is_ready).cloned()
        else {
            return;
        };
        let is_near = |player: u64| {
            self.entity(player).filter(|state| state.is_alive()).is_some_and(|state| {
                let top = state.position + Vec3::Y * self.body(state).bounds().max.y;
                position.max(state.position).min(top).distance(position) <= REACH
            })
        };
        let taker = self.players.iter().find(|player| is_near(player.id) && player.room_for(&item, count).is_some());
        let Some(player) = taker.map(|player| player.id) else { return };
        let event = Event::new("pickup").about(id).with("item", item.as_str()).with("count", count as f64);
        let mut event = event.with_entity("player", player);
        runtime.emit(self, &mut event);
        // A handler may have removed the item, or filled the hotbar.
        let Some(index) = self.population.index_of(id).filter(|_| !event.cancelled) else { return };
        if self.add_items(player, &item, count) == Ok(true) {
            self.population.remove(index);
            runtime.despawned(self, id);
        }
    }
}
