//! Counts allocations. A test that does so is marked `[alone]`, since waiting for another test's lock can allocate.

use alloc_tracker::{Allocator, Operation, Session};

tests![[alone] other_threads_are_counted_only_when_asked_for];

#[global_allocator]
static ALLOCATOR: Allocator<std::alloc::System> = Allocator::system();

pub struct Allocated {
    pub count: u64,
    pub bytes: u64,
}

/// On the calling thread. The loader and the watchdog allocate as they start, which on a busy machine can be any time.
pub fn allocated_in(work: impl FnOnce()) -> Allocated {
    measure(|operation| operation.measure_thread().iterations(1), work)
}

/// Leave room for the few allocations of threads that start late.
pub fn allocated_on_all_threads_in(work: impl FnOnce()) -> Allocated {
    measure(|operation| operation.measure_process().iterations(1), work)
}

fn measure<Span>(start: impl FnOnce(&Operation) -> Span, work: impl FnOnce()) -> Allocated {
    let session = Session::new().no_stdout().no_file();
    let span = start(&session.operation("work"));
    work();
    drop(span);
    let report = session.to_report();
    let (_, totals) = report.operations().next().unwrap();
    Allocated { count: totals.total_allocations_count(), bytes: totals.total_bytes_allocated() }
}

fn other_threads_are_counted_only_when_asked_for() {
    let allocate = || (0..1000).for_each(|_| drop(std::hint::black_box(Box::new(0_u64))));
    let elsewhere = || std::thread::spawn(allocate).join().unwrap();
    let here = allocated_in(allocate);
    assert_eq!((here.count, here.bytes), (1000, 8000));
    assert!(allocated_in(elsewhere).count < 1000);
    assert!(allocated_on_all_threads_in(elsewhere).count >= 1000);
}
