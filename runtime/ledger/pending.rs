//! Events that have not reached their handlers yet.

use crate::host::Event;
use crate::id::Id;
use crate::memory::{Charge, MemoryPool};
use foldhash::HashMap;
use serde::{Deserialize, Serialize, Serializer};
use std::collections::VecDeque;
use std::sync::Arc;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Pending {
    /// The pack that emitted it. `None` for a built-in one.
    pub pack: Option<Arc<str>>,
    pub event: Event,
    /// The type of its entity, for filters to go by even when that has been removed since.
    pub kind: Option<Id>,
    /// No pack had that type when this was emitted, so it is the host's own, and none will bring it.
    #[serde(default)]
    pub is_hosts_kind: bool,
    #[serde(skip)]
    charge: Charge,
}

impl Pending {
    pub fn new(pack: Option<Arc<str>>, event: Event, kind: Option<Id>) -> Self {
        Self { pack, event, kind, is_hosts_kind: false, charge: Charge::default() }
    }

    pub fn bytes(&self) -> usize {
        /// A generous guess at its places in the lists that find it.
        const INDEX_BYTES: usize = 256;
        size_of::<Self>() + INDEX_BYTES + self.event.name.len() + self.event.data.footprint()
    }

    pub fn charge(&mut self, pool: &MemoryPool) {
        self.charge = pool.charge(self.bytes());
    }
}

/// How many each pack has waiting. Limits are for each pack, so that one's flood is no other's error.
#[derive(Clone, Debug, Default)]
pub(super) struct Counts(HashMap<Arc<str>, usize>);

impl Counts {
    pub fn of(&self, pack: &str) -> usize {
        self.0.get(pack).copied().unwrap_or(0)
    }

    pub fn add(&mut self, pending: &Pending, change: isize) {
        if let Some(pack) = &pending.pack {
            let count = self.0.entry(pack.clone()).or_default();
            *count = count.saturating_add_signed(change);
        }
    }
}

/// Oldest first.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(from = "Vec<Pending>")]
pub(crate) struct Queue {
    waiting: VecDeque<Pending>,
    counts: Counts,
}

impl Queue {
    pub fn len(&self) -> usize {
        self.waiting.len()
    }

    pub fn count_of(&self, pack: &str) -> usize {
        self.counts.of(pack)
    }

    pub fn push(&mut self, pending: Pending) {
        self.counts.add(&pending, 1);
        self.waiting.push_back(pending);
    }

    pub fn pop(&mut self) -> Option<Pending> {
        self.waiting.pop_front().inspect(|pending| self.counts.add(pending, -1))
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &Pending> {
        self.waiting.iter()
    }

    pub(super) fn iter_mut(&mut self) -> impl Iterator<Item = &mut Pending> {
        self.waiting.iter_mut()
    }
}

impl From<Vec<Pending>> for Queue {
    fn from(saved: Vec<Pending>) -> Self {
        let mut queue = Self::default();
        saved.into_iter().for_each(|pending| queue.push(pending));
        queue
    }
}

impl Serialize for Queue {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(&self.waiting)
    }
}
