//! The `give` command.

use super::Reply;
use crate::HostError;
use crate::world::World;

impl World {
    pub(super) fn give(&mut self, name: &str, count: &str) -> Reply {
        let item = self.resolve("item", name, self.content.item_ids())?;
        let change: i32 =
            count.parse().map_err(|_| HostError::new(format!("the count must be a whole number, not `{count}`")))?;
        let player = self.players.first_mut().ok_or_else(|| HostError::new("this world has no player"))?;
        match player.add_items(item, change.into()) {
            true => Ok(format!("the player has {} of {item}", player.count(item))),
            false if change < 0 => Err(HostError::new(format!("the player has only {} of {item}", player.count(item)))),
            false => Err(HostError::new(format!("the hotbar has no room for {item}"))),
        }
    }
}
