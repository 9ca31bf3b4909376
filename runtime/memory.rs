//! Counts what scripts make entities hold. That lives in the host's own states, where no VM's limit sees it.

use crate::limits::show_bytes;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

/// One runtime's count. Clones share it.
#[derive(Clone, Debug)]
pub(crate) struct MemoryPool {
    used: Arc<AtomicUsize>,
    limit: usize,
}

/// Bytes that count until it is dropped. A clone counts none: a host's copies are the host's own affair.
#[derive(Debug, Default)]
pub(crate) struct Charge(Option<(Arc<AtomicUsize>, usize)>);

impl MemoryPool {
    pub fn new(limit: usize) -> Self {
        Self { used: Arc::default(), limit }
    }

    pub fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.used, &other.used)
    }

    pub fn is_full(&self) -> bool {
        self.used.load(Ordering::Relaxed) >= self.limit
    }

    /// What to tell whoever asked for more.
    pub fn refusal(&self) -> String {
        format!(
            "the data of all entities, timers and events together is past the limit of {}",
            show_bytes(self.limit as u64)
        )
    }

    /// It never fails, so ask [`MemoryPool::is_full`] first.
    pub fn charge(&self, bytes: usize) -> Charge {
        self.used.fetch_add(bytes, Ordering::Relaxed);
        Charge(Some((self.used.clone(), bytes)))
    }
}

impl Charge {
    pub fn bytes(&self) -> usize {
        self.0.as_ref().map_or(0, |(_, bytes)| *bytes)
    }
}

impl Drop for Charge {
    fn drop(&mut self) {
        if let Some((used, bytes)) = &self.0 {
            used.fetch_sub(*bytes, Ordering::Relaxed);
        }
    }
}

impl Clone for Charge {
    fn clone(&self) -> Self {
        Self::default()
    }
}

/// It is no part of the value that holds it.
impl PartialEq for Charge {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}
