//! Which callbacks an error has stopped. It stops as little as it can, and only until the next reload.

use crate::defs::Callback;
use crate::diagnostic::{Cause, Diagnostic};
use std::collections::BTreeMap;
use std::sync::Arc;

/// A stall may be the machine's fault. This many within [`STRIKE_TICKS`] are the script's: for one entity, or for all.
const STRIKES_FOR_ONE: usize = 3;
const STRIKES_FOR_ALL: usize = 8;
const STRIKE_TICKS: u64 = 20;

/// The entity that a callback is stopped for, or `None` for all.
type Stop = (Option<u64>, Callback);

#[derive(Default)]
pub(crate) struct Stops {
    stopped: BTreeMap<Stop, Arc<Diagnostic>>,
    /// A herd that fails alike shares one copy of its error.
    latest: Option<Arc<Diagnostic>>,
    /// Recent stalls, each with its tick.
    strikes: Vec<(Stop, u64)>,
}

impl Stops {
    pub fn is_empty(&self) -> bool {
        self.stopped.is_empty()
    }

    pub fn holds(&self, callback: Callback, entity: Option<u64>) -> bool {
        self.stopped.contains_key(&(None, callback)) || self.stopped.contains_key(&(entity, callback))
    }

    pub fn iter(&self) -> impl Iterator<Item = (Option<u64>, &Diagnostic)> {
        self.stopped.iter().map(|((entity, _), error)| (*entity, &**error))
    }

    pub fn forget(&mut self, entity: u64) {
        let [first, last] = [0, usize::MAX].map(|end| (Some(entity), Callback { pack: end, index: end }));
        self.stopped.extract_if(first..=last, |_, _| true).for_each(drop);
    }

    pub(super) fn has_struck(&self, callback: Callback, time: u64) -> bool {
        self.strikes.contains(&((None, callback), time))
    }

    pub(super) fn note(&mut self, callback: Callback, entity: Option<u64>, error: &Diagnostic, time: u64) {
        let stop = match error.cause() {
            Cause::Script => Some((entity, callback)),
            Cause::Refusal => None,
            Cause::Stall => self.strike((entity, callback), time),
        };
        if let Some(stop) = stop {
            let shared = self.latest.take().filter(|latest| **latest == *error);
            self.stopped.insert(stop, self.latest.insert(shared.unwrap_or_else(|| Arc::new(error.clone()))).clone());
        }
    }

    fn strike(&mut self, stop: Stop, time: u64) -> Option<Stop> {
        self.strikes.retain(|(_, then)| time.abs_diff(*then) < STRIKE_TICKS);
        self.strikes.push((stop, time));
        if self.strikes.iter().filter(|(other, _)| *other == stop).count() >= STRIKES_FOR_ONE {
            self.strikes.retain(|(other, _)| *other != stop);
            return Some(stop);
        }
        (self.strikes.iter().filter(|(other, _)| other.1 == stop.1).count() >= STRIKES_FOR_ALL)
            .then_some((None, stop.1))
    }
}
