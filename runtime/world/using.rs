//! What a player uses: a mob, a block, or the item in its hand. Each is an event, and true when a script answered it.

use super::World;
use super::interact::block_event;
use crate::{Event, Host, Runtime, Value};
use glam::IVec3;

impl World {
    /// Uses what the player looks at, or else what it holds. Where no script answers, it places its block. Sneaking
    /// passes over what it looks at, so that a block can be placed against one that answers.
    pub fn use_aimed(&mut self, runtime: &mut Runtime) {
        let Some((player, sneaks)) = self.player().map(|player| (player.id, player.input.descend)) else { return };
        let mob = self.aimed_mob(runtime).filter(|_| !sneaks);
        let block = self.aimed_block().filter(|_| !sneaks);
        let is_answered = mob.is_some_and(|mob| self.interact(runtime, player, mob))
            || block.is_some_and(|block| self.use_block(runtime, player, block.at))
            || self.use_item(runtime, player);
        if is_answered {
            self.swing_arm();
        } else {
            self.place(runtime);
        }
    }

    /// Has a player use an entity, however far off.
    pub fn interact(&mut self, runtime: &mut Runtime, player: u64, entity: u64) -> bool {
        let is_alive = self.entity(entity).is_some_and(|state| state.is_alive());
        is_alive && self.raise_use(runtime, player, Event::new("interact").about(entity))
    }

    /// Has a player use a block, however far off.
    pub fn use_block(&mut self, runtime: &mut Runtime, player: u64, at: IVec3) -> bool {
        let event = self.terrain.get(at).map(|placed| block_event("blockUse", player, &placed.id, at));
        event.is_some_and(|event| self.raise_use(runtime, player, event))
    }

    /// Has a player use the item in its hand.
    pub fn use_item(&mut self, runtime: &mut Runtime, player: u64) -> bool {
        let has_item = self.player_with_id(player).is_ok_and(|player| player.held_item().is_some());
        has_item && self.raise_use(runtime, player, Event::new("itemUse"))
    }

    fn raise_use(&mut self, runtime: &mut Runtime, player: u64, event: Event) -> bool {
        self.settle(runtime);
        let item = self.held(player).map_or(Value::Nil, |id| id.as_str().into());
        let is_alive = self.entity(player).is_some_and(|state| state.is_alive());
        let is_answered = is_alive && runtime.emit(self, &mut event.with_entity("player", player).with("item", item));
        self.settle(runtime);
        is_answered
    }
}
