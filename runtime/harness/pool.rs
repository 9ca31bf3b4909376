//! The threads that tests run on.

use std::thread::JoinHandle;

/// Dropping it waits until its threads have ended. A graphics driver cleans up after each thread that took a snapshot,
/// and crashes if the program exits meanwhile.
pub(super) struct Pool {
    /// Without one, work runs on the program's own pool.
    rayon: Option<rayon::ThreadPool>,
    threads: Vec<JoinHandle<()>>,
}

impl Pool {
    pub fn start() -> Self {
        let mut threads = Vec::new();
        let builder = rayon::ThreadPoolBuilder::new().spawn_handler(|worker| {
            // Tests load files too, which takes a deep stack.
            threads.push(std::thread::Builder::new().stack_size(crate::limits::STACK_BYTES).spawn(|| worker.run())?);
            Ok(())
        });
        Self { rayon: builder.build().ok(), threads }
    }

    pub fn size(&self) -> usize {
        self.threads.len().max(1)
    }

    /// Parallel iterators in `work` use this pool.
    pub fn install<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        if let Some(pool) = &self.rayon { pool.install(work) } else { work() }
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        // That tells the threads to end. A panic in one has reached the caller of `install` already.
        self.rayon = None;
        self.threads.drain(..).for_each(|thread| drop(thread.join()));
    }
}
