//! Sorts a host's entities into packets of one type and one owner.

use super::frame::SharedFrame;
use super::owner::{are_in_one_run, owner_of};
use crate::defs::EntityType;
use crate::host::{Crowd, EntityState};
use crate::model::PACKET;
use std::ops::Range;

/// What the entities of a packet have in common.
#[derive(Clone, Copy)]
pub(super) struct Label {
    /// The index of their type.
    pub kind: usize,
    pub owner: usize,
}

#[derive(Default)]
pub(super) struct Sorter {
    /// By type, then by owner: the entities that wait for their packet to fill.
    waiting: Vec<Waiting>,
}

#[derive(Clone, Default)]
struct Waiting {
    picks: Vec<u32>,
    has_extras: bool,
}

impl Waiting {
    fn send(&mut self, entities: &[EntityState], to: impl FnOnce(Crowd)) {
        to(Crowd { entities, picks: &self.picks, may_have_extras: std::mem::take(&mut self.has_extras) });
        self.picks.clear();
    }
}

impl Sorter {
    /// Calls `each` with a packet as soon as that fills, while its states are in cache.
    #[inline]
    pub fn sort(
        &mut self,
        &SharedFrame { content, owners, .. }: &SharedFrame,
        (entities, ranges): (&[EntityState], impl Iterator<Item = Range<usize>>),
        is_wanted: impl Fn(&EntityType, &EntityState) -> bool,
        mut each: impl FnMut(Label, Crowd),
    ) {
        let mut kind = 0;
        self.waiting.resize(content.types.len() * owners, Waiting::default());
        for Range { start: mut next, end } in ranges {
            while let Some(first) = entities[..end].get(next) {
                kind = content.index_after(kind, &first.kind);
                // Neighbours are mostly alike, so all that depends on the label stays out of the inner loop.
                let label = Label { kind, owner: owner_of(first.id, owners) };
                let (entity_type, waiting) = (&content.types[kind], &mut self.waiting[kind * owners + label.owner]);
                let is_alike = |entity: &&EntityState| {
                    entity.kind.address() == first.kind.address() && are_in_one_run(entity.id, first.id)
                };
                for entity in entities[next..end].iter().take_while(is_alike) {
                    if is_wanted(entity_type, entity) {
                        waiting.picks.push(next as u32);
                        waiting.has_extras |= entity.has_extras();
                        if waiting.picks.len() == PACKET {
                            waiting.send(entities, |crowd| each(label, crowd));
                        }
                    }
                    next += 1;
                }
            }
        }
        for (index, waiting) in self.waiting.iter_mut().enumerate().filter(|(_, waiting)| !waiting.picks.is_empty()) {
            waiting.send(entities, |crowd| each(Label { kind: index / owners, owner: index % owners }, crowd));
        }
    }
}
