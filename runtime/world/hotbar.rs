//! What a player carries: blocks, which never run out, and counted items.

use super::Player;
use crate::Id;
use crate::block::Side;

impl Player {
    /// The block or item in each slot.
    pub fn hotbar(&self) -> &[Option<Id>; Self::SLOTS] {
        &self.hotbar
    }

    /// The slot in its hand.
    pub fn selected(&self) -> usize {
        self.selected
    }

    /// The facing that it places blocks in, when that is not the block's own.
    pub fn held_facing(&self) -> Option<Side> {
        self.facing
    }

    /// How many of its item each slot has: 0 for a block.
    pub fn counts(&self) -> &[u32; Self::SLOTS] {
        &self.counts
    }

    /// The block or item in its hand.
    pub fn held(&self) -> Option<&Id> {
        self.hotbar[self.selected].as_ref()
    }

    pub(super) fn held_block(&self) -> Option<&Id> {
        self.held().filter(|_| self.counts[self.selected] == 0)
    }

    /// The item in its hand.
    pub fn held_item(&self) -> Option<&Id> {
        self.held().filter(|_| self.counts[self.selected] > 0)
    }

    /// Takes a slot in hand. Past the last, it starts over.
    pub fn select(&mut self, slot: usize) {
        (self.selected, self.facing) = (slot % Self::SLOTS, None);
    }

    /// Takes a block in hand: from its slot when it has one, else into the selected slot or the first that holds no
    /// item. False when every slot holds one.
    pub fn hold(&mut self, block: Id) -> bool {
        let mut free = [self.selected].into_iter().chain(0..Self::SLOTS).filter(|&slot| self.counts[slot] == 0);
        let own = free.clone().find(|&slot| self.hotbar[slot].as_ref() == Some(&block));
        let Some(slot) = own.or_else(|| free.next()) else { return false };
        self.select(slot);
        self.hotbar[slot] = Some(block);
        true
    }

    /// Steps through the six facings to place blocks in, then back to each block's own.
    pub fn turn_held(&mut self) {
        self.facing = Side::ALL.get(self.facing.map_or(0, |side| side as usize + 1)).copied();
    }

    /// The slot that has some of an item.
    pub fn slot_of(&self, item: &Id) -> Option<usize> {
        (0..Self::SLOTS).find(|&slot| self.counts[slot] > 0 && self.hotbar[slot].as_ref() == Some(item))
    }

    pub(super) fn count(&self, item: &Id) -> u32 {
        self.slot_of(item).map_or(0, |slot| self.counts[slot])
    }

    /// The slot and count that a change would leave. A new item may take a block's slot, since the picker has every
    /// block.
    pub(super) fn room_for(&self, item: &Id, change: i64) -> Option<(usize, u32)> {
        let count = i64::from(self.count(item)).checked_add(change)?.try_into().ok()?;
        let empty = || self.hotbar.iter().position(Option::is_none);
        let slot = self.slot_of(item).or_else(empty).or_else(|| self.counts.iter().rposition(|count| *count == 0))?;
        Some((slot, count))
    }

    /// False, with nothing changed, when there is no room or there are too few.
    pub(super) fn add_items(&mut self, item: &Id, change: i64) -> bool {
        let Some((slot, count)) = self.room_for(item, change).filter(|_| change != 0) else { return change == 0 };
        (self.hotbar[slot], self.counts[slot]) = ((count > 0).then(|| item.clone()), count);
        true
    }
}
