//! What waits for a host to take it.

/// A host need never look, so nothing is kept past the end of the tick after its own.
pub(crate) struct Outbox<T> {
    earlier: Vec<T>,
    latest: Vec<T>,
}

impl<T> Default for Outbox<T> {
    fn default() -> Self {
        Self { earlier: Vec::new(), latest: Vec::new() }
    }
}

impl<T> Outbox<T> {
    pub fn push(&mut self, item: T) {
        self.latest.push(item);
    }

    pub fn this_tick(&self) -> usize {
        self.latest.len()
    }

    pub fn begin_tick(&mut self) {
        std::mem::swap(&mut self.earlier, &mut self.latest);
        self.latest.clear();
    }

    pub fn take(&mut self) -> Vec<T> {
        self.earlier.drain(..).chain(self.latest.drain(..)).collect()
    }
}
