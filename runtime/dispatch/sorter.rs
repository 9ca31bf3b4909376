//! Sorts a host's entities into packets of one type.

use super::owner::Ids;
use crate::content::Content;
use crate::defs::EntityType;
use crate::host::{Crowd, EntityState};
use crate::model::PACKET;
use std::ops::Range;

/// The entities of one owner that lie in one stretch of the host's list.
pub(super) struct Stretch<'a> {
    pub entities: &'a [EntityState],
    pub range: Range<usize>,
    pub ids: Ids,
}

#[derive(Default)]
pub(super) struct Sorter {
    /// By type: the entities that wait for their packet to fill.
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
    /// Calls `each` with a type and a packet, as soon as that fills and while its states are in cache.
    #[inline]
    pub fn sort(
        &mut self,
        content: &Content,
        Stretch { entities, range, ids }: Stretch,
        is_wanted: impl Fn(&EntityType, &EntityState) -> bool,
        mut each: impl FnMut(usize, Crowd),
    ) {
        self.waiting.resize(content.types.len(), Waiting::default());
        let (mut next, mut kind, entities) = (range.start, 0, &entities[..range.end]);
        while let Some(first) = entities.get(next) {
            if !ids.contains(first.id) {
                next += 1;
                continue;
            }
            kind = content.index_after(kind, &first.kind);
            // Neighbours are mostly of one type, so all that depends on the type stays out of this inner loop.
            let (entity_type, waiting) = (&content.types[kind], &mut self.waiting[kind]);
            let is_alike = |entity: &&EntityState| entity.kind.address() == first.kind.address();
            for entity in entities[next..].iter().take_while(is_alike) {
                if ids.contains(entity.id) && is_wanted(entity_type, entity) {
                    waiting.picks.push(next as u32);
                    waiting.has_extras |= entity.has_extras();
                    if waiting.picks.len() == PACKET {
                        waiting.send(entities, |crowd| each(kind, crowd));
                    }
                }
                next += 1;
            }
        }
        for (kind, waiting) in self.waiting.iter_mut().enumerate().filter(|(_, waiting)| !waiting.picks.is_empty()) {
            waiting.send(entities, |crowd| each(kind, crowd));
        }
    }
}
