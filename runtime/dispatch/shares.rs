//! Cuts a frame into shares, which go to whichever thread is free, so that a slow core does fewer of them.
//!
//! Each share has an [`Output`] of its own, and each entity runs in its owner's copy of a VM. So the list comes out the
//! same whichever thread drew what.

use super::output::Output;
use super::owner::{Ids, are_in_one_run};
use super::{DrawList, Shadow};
use crate::host::EntityState;
use parking_lot::Mutex;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

/// Each share ends with a packet of every type that is not full, so smaller ones would cost more than they even out.
const MIN_ENTITIES: usize = 2048;
const MAX_STRETCHES: usize = 16;
/// Neighbours in a host's list mostly have one owner, so they go to a share this many at a time, when the first and
/// the last agree. A list in no order is split by id instead, or every thread would wait for every VM.
const NEIGHBOURS: usize = 64;

/// The host's list is cut into stretches, and each of those has a share for each owner.
#[derive(Default)]
pub(super) struct Shares {
    /// By stretch, then by owner.
    shares: Vec<Share>,
    /// By owner: how many of its shares have been taken.
    taken: Vec<AtomicUsize>,
    /// How many shares have handed their shadows in, and those shadows.
    gathered: Mutex<(usize, Vec<Shadow>)>,
}

struct Share {
    out: Mutex<Output>,
    is_done: AtomicBool,
}

/// The places in the host's list that one share draws.
pub(super) struct Ranges<'a> {
    entities: &'a [EntityState],
    ids: Ids,
    left: Range<usize>,
    /// What is left of some neighbours that must be looked at one by one.
    mixed: Range<usize>,
}

impl Iterator for Ranges<'_> {
    type Item = Range<usize>;

    fn next(&mut self) -> Option<Self::Item> {
        let Self { entities, ids, left, mixed } = self;
        if ids.owners == 1 {
            return Some(std::mem::take(left)).filter(|all| !all.is_empty());
        }
        let is_own = |index: &usize| ids.contains(entities[*index].id);
        loop {
            if let Some(start) = mixed.find(is_own) {
                mixed.start = mixed.clone().find(|index| !is_own(index)).unwrap_or(mixed.end);
                return Some(start..mixed.start);
            }
            let neighbours = left.start..left.end.min(left.start + NEIGHBOURS);
            let (first, last) = (entities[neighbours.clone()].first()?, &entities[neighbours.end - 1]);
            left.start = neighbours.end;
            if !are_in_one_run(first.id, last.id) {
                *mixed = neighbours;
            } else if ids.contains(first.id) {
                return Some(neighbours);
            }
        }
    }
}

impl Shares {
    /// Plans a frame, and hands each share the memory that it filled in this list before.
    pub fn begin(&mut self, entities: usize, owners: usize, list: &mut DrawList) {
        let stretches = if owners == 1 { 1 } else { (entities / owners / MIN_ENTITIES).clamp(1, MAX_STRETCHES) };
        self.taken.clear();
        self.taken.resize_with(owners, AtomicUsize::default);
        for index in self.shares.len()..stretches * owners {
            self.shares.push(Share { out: Output::for_share(index).into(), is_done: false.into() });
        }
        self.shares.truncate(stretches * owners);
        self.shares.iter_mut().for_each(|share| *share.is_done.get_mut() = false);
        self.gathered.get_mut().0 = 0;
        for batch in list.batches.drain(..) {
            if let Some(share) = self.shares.get_mut(batch.key.share) {
                share.out.get_mut().batches.push(batch);
            }
        }
        // The first share fills the list's own memory, so one thread copies nothing.
        self.shares[0].out.get_mut().shadows = std::mem::take(&mut list.shadows);
    }

    /// Draws shares until none is left. Its own owner's come first, so that threads seldom wait for the same VM.
    pub fn work(&self, thread: usize, entities: &[EntityState], mut draw: impl FnMut(Ranges, &mut Output)) {
        let (owners, stretches) = (self.taken.len(), self.shares.len() / self.taken.len());
        for owner in (thread..owners).chain(0..thread) {
            while let stretch = self.taken[owner].fetch_add(1, Ordering::Relaxed)
                && stretch < stretches
            {
                let [start, end] = [stretch, stretch + 1].map(|edge| entities.len() * edge / stretches);
                let share = &self.shares[stretch * owners + owner];
                let ranges = Ranges { entities, ids: Ids { owner, owners }, left: start..end, mixed: 0..0 };
                draw(ranges, &mut share.out.lock());
                share.is_done.store(true, Ordering::Release);
                self.gather_shadows();
            }
        }
    }

    /// The list has them end to end. Copied at the end of the frame, they would keep every other thread waiting.
    fn gather_shadows(&self) {
        let (count, shadows) = &mut *self.gathered.lock();
        while let Some(share) = self.shares.get(*count).filter(|share| share.is_done.load(Ordering::Acquire)) {
            let own = &mut share.out.lock().shadows;
            if *count == 0 {
                *shadows = std::mem::take(own)
            } else {
                shadows.append(own)
            }
            *count += 1;
        }
    }

    pub fn finish(&mut self, list: &mut DrawList) {
        list.shadows = std::mem::take(&mut self.gathered.get_mut().1);
        for out in self.shares.iter_mut().map(|share| share.out.get_mut()) {
            list.batches.append(&mut out.batches);
            list.name_tags.append(&mut out.name_tags);
        }
        list.batches.sort_unstable_by_key(|batch| batch.key);
    }
}
