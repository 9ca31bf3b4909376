//! Timing, and the table that results go into.

use mobsmith::{Runtime, RuntimeBuilder};
use std::time::Instant;

pub struct Table(());

impl Table {
    pub fn start() -> Self {
        println!("| Work | Beside | Measured | Target |\n|---|---|---|---|");
        Self(())
    }

    pub fn row(&mut self, work: &str, beside: &str, measured: impl std::fmt::Display, target: &str) {
        println!("| {work} | {beside} | {measured} | {target} |");
    }
}

/// Milliseconds that `work` takes.
pub fn time(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64() * 1e3
}

pub fn percentile(mut values: Vec<f64>, share: f64) -> f64 {
    values.sort_by(f64::total_cmp);
    values[((values.len() as f64 * share) as usize).min(values.len() - 1)]
}

/// The median time of each contender. They take turns, a few frames at a time, so that a slow spell hits both.
pub fn alternate<const N: usize>(rounds: usize, mut contenders: [&mut dyn FnMut() -> f64; N]) -> [f64; N] {
    const FRAMES_A_TURN: usize = 6;
    let mut times = [(); N].map(|()| Vec::new());
    for _ in 0..rounds {
        for (contender, times) in contenders.iter_mut().zip(&mut times) {
            // The first frame of a turn only brings its memory back into cache.
            times.extend((0..FRAMES_A_TURN).map(|_| contender()).collect::<Vec<_>>().into_iter().skip(1));
        }
    }
    times.map(|times| percentile(times, 0.5))
}

/// `None` on a system without /proc.
pub fn resident_bytes() -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kibibytes = status.lines().find_map(|line| line.strip_prefix("VmRSS:"))?.trim().strip_suffix(" kB")?;
    Some(kibibytes.parse::<f64>().ok()? * 1024.0)
}

pub const BESTIARY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/packs/bestiary");
pub const BIRDS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/packs/birds");

pub fn birds() -> RuntimeBuilder {
    Runtime::builder().pack(BIRDS)
}

/// A stopped script costs nothing, so a figure only counts when there was no error.
pub fn assert_no_errors(runtime: &Runtime) {
    if let Some(error) = runtime.diagnostics().find(|diagnostic| diagnostic.is_error()) {
        panic!("{error}");
    }
}
