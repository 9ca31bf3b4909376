//! Cuts a frame into shares, which go to whichever thread is free, so that a slow core does fewer of them.
//!
//! A share is one owner's entities in one stretch of the host's list. It has an [`Output`] of its own, and runs in its
//! owner's copy of each VM, so the list comes out the same whichever thread drew what.

use super::DrawList;
use super::output::Output;
use parking_lot::{Mutex, MutexGuard};
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};

/// Each share ends with a packet of every type that is not full, so smaller ones would cost more than they even out.
const MIN_ENTITIES: usize = 2048;
const MAX_STRETCHES: usize = 16;

#[derive(Default)]
pub(super) struct Shares {
    /// By owner, then by stretch.
    outputs: Vec<Mutex<Output>>,
    /// By owner: how many of its shares have been taken.
    taken: Vec<AtomicUsize>,
    stretches: usize,
    entities: usize,
}

pub(super) struct Share<'a> {
    pub owner: usize,
    pub range: Range<usize>,
    pub out: MutexGuard<'a, Output>,
}

impl Shares {
    /// Plans a frame, and hands each share the memory that it filled in this list before.
    pub fn begin(&mut self, entities: usize, owners: usize, list: &mut DrawList) {
        self.stretches = if owners == 1 { 1 } else { (entities / owners / MIN_ENTITIES).clamp(1, MAX_STRETCHES) };
        self.entities = entities;
        self.taken.clear();
        self.taken.resize_with(owners, AtomicUsize::default);
        for share in self.outputs.len()..owners * self.stretches {
            self.outputs.push(Output::for_share(share).into());
        }
        self.outputs.truncate(owners * self.stretches);
        for batch in list.batches.drain(..) {
            if let Some(out) = self.outputs.get_mut(batch.key.share) {
                out.get_mut().batches.push(batch);
            }
        }
        // The first share fills the list's own memory, so one thread copies nothing.
        std::mem::swap(&mut self.outputs[0].get_mut().shadows, &mut list.shadows);
    }

    /// The shares that one thread gets to. Its own owner's come first, so that threads seldom wait for the same VM.
    pub fn take(&self, thread: usize) -> impl Iterator<Item = Share<'_>> {
        (thread..self.taken.len()).chain(0..thread).flat_map(move |owner| {
            let next = move || Some(self.taken[owner].fetch_add(1, Ordering::Relaxed)).filter(|n| *n < self.stretches);
            std::iter::from_fn(next).map(move |stretch| {
                let [start, end] = [stretch, stretch + 1].map(|edge| self.entities * edge / self.stretches);
                Share { owner, range: start..end, out: self.outputs[owner * self.stretches + stretch].lock() }
            })
        })
    }

    pub fn finish(&mut self, list: &mut DrawList) {
        std::mem::swap(&mut self.outputs[0].get_mut().shadows, &mut list.shadows);
        for out in self.outputs.iter_mut().map(Mutex::get_mut) {
            list.batches.append(&mut out.batches);
            list.shadows.append(&mut out.shadows);
            list.name_tags.append(&mut out.name_tags);
        }
        list.batches.sort_unstable_by_key(|batch| batch.key);
    }
}
