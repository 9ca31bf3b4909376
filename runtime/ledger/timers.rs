//! Events that wait for a tick to come. A tick looks at the first alone, however many there are.

use super::pending::{Counts, Pending};
use crate::id::Id;
use serde::{Deserialize, Serialize, Serializer};
use std::collections::{BTreeMap, BTreeSet};

/// The tick that a timer is due in, then the order in which timers were set.
pub(crate) type Turn = (u64, u64);

/// The tick of one that fell due while its pack was absent.
const PARKED: u64 = u64::MAX;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(from = "Vec<(Option<u64>, Pending)>")]
pub(crate) struct Timers {
    by_turn: BTreeMap<Turn, Pending>,
    /// The same by entity and name, for cancelling.
    by_owner: BTreeSet<(Option<u64>, Id, Turn)>,
    counts: Counts,
    serial: u64,
}

impl Timers {
    pub fn count_of(&self, pack: &str) -> usize {
        self.counts.of(pack)
    }

    pub fn set(&mut self, due: u64, timer: Pending) {
        let turn = (due, self.serial);
        self.serial += 1;
        self.counts.add(&timer, 1);
        self.by_owner.insert((timer.event.entity, timer.event.name.clone(), turn));
        self.by_turn.insert(turn, timer);
    }

    fn take(&mut self, turn: Turn) -> Option<Pending> {
        let timer = self.by_turn.remove(&turn)?;
        self.counts.add(&timer, -1);
        self.by_owner.remove(&(timer.event.entity, timer.event.name.clone(), turn));
        Some(timer)
    }

    /// Drops the timers of an entity, or of the world: those of one name, or all.
    pub fn cancel(&mut self, entity: Option<u64>, name: Option<&Id>) {
        if self.by_owner.is_empty() {
            return;
        }
        let from = self.by_owner.range((entity, name.cloned().unwrap_or_else(|| Id::new("")), (0, 0))..);
        let named = from.take_while(|(owner, own, _)| *owner == entity && name.is_none_or(|name| name == own));
        for turn in named.map(|(.., turn)| *turn).collect::<Vec<_>>() {
            self.take(turn);
        }
    }

    /// Comes after every timer that is due by `time`, and before any that is set from now on.
    pub fn end_of(&self, time: u64) -> Turn {
        (time.min(PARKED - 1), self.serial)
    }

    pub fn pop_before(&mut self, end: Turn) -> Option<Pending> {
        self.take(*self.by_turn.first_key_value().filter(|(turn, _)| **turn < end)?.0)
    }

    /// Keeps one that cannot fire until [`Timers::unpark`].
    pub fn park(&mut self, timer: Pending) {
        self.set(PARKED, timer);
    }

    /// Makes the parked ones due, in the order that they fell due before.
    pub fn unpark(&mut self, time: u64) {
        for turn in self.by_turn.range((PARKED, 0)..).map(|(turn, _)| *turn).collect::<Vec<_>>() {
            self.take(turn).into_iter().for_each(|timer| self.set(time, timer));
        }
    }

    /// The name of each of an entity's, and the tick that it is due in.
    #[cfg(feature = "app")]
    pub fn of(&self, entity: u64) -> impl Iterator<Item = (&Id, u64)> {
        let from = self.by_owner.range((Some(entity), Id::new(""), (0, 0))..);
        from.take_while(move |(owner, ..)| *owner == Some(entity)).map(|(_, name, (due, _))| (name, *due))
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &Pending> {
        self.by_turn.values()
    }

    pub(super) fn iter_mut(&mut self) -> impl Iterator<Item = &mut Pending> {
        self.by_turn.values_mut()
    }
}

impl From<Vec<(Option<u64>, Pending)>> for Timers {
    fn from(saved: Vec<(Option<u64>, Pending)>) -> Self {
        let mut timers = Self::default();
        saved.into_iter().for_each(|(due, timer)| timers.set(due.unwrap_or(PARKED), timer));
        timers
    }
}

impl Serialize for Timers {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.by_turn.iter().map(|(&(due, _), timer)| ((due != PARKED).then_some(due), timer)))
    }
}
