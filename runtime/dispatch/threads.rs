//! The posing threads: the one that calls, and a pool of the others.

use rayon::{ThreadPool, ThreadPoolBuilder};

/// Below this many entities, waking other threads costs more than it saves.
const MIN_ENTITIES: usize = 2048;

/// Without a pool, the calling thread does it all.
pub(super) struct Threads(Option<ThreadPool>);

impl Threads {
    pub fn start(count: usize) -> Self {
        let start_pool = || {
            let pool = ThreadPoolBuilder::new().num_threads(count - 1).thread_name(|n| format!("mobsmith posing {n}"));
            pool.build().inspect_err(|error| tracing::warn!("posing on one thread: {error}")).ok()
        };
        Self((count > 1).then(start_pool).flatten())
    }

    /// Calls `work` with each job, and waits for them all.
    ///
    /// The calling thread does the first. It is awake already, and its core's cache holds the entities that the host has
    /// just written, and what that job wrote in the last frame.
    pub fn run<J: Send>(&self, entities: usize, mut jobs: impl Iterator<Item = J>, work: impl Fn(J) + Sync) {
        let Some(pool) = self.0.as_ref().filter(|_| entities >= MIN_ENTITIES) else {
            return jobs.for_each(work);
        };
        pool.in_place_scope(|scope| {
            let own = jobs.next();
            jobs.for_each(|job| scope.spawn(|_| work(job)));
            own.map(&work);
        });
    }
}
