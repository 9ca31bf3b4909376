//! Runs the packs' tests for a host, in that host's own world.

use super::host::Stage;
use super::own_world::TestWorld;
use super::run::{RunOptions, TestRun};
use super::{Case, Outcome};
use crate::{Diagnostic, Runtime};
use std::time::Duration;

/// How one Lua test went. A pack or a file of tests that does not load counts as one that failed.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TestResult {
    /// The id of its pack.
    pub pack: String,
    /// Such as `tests/crab.test.lua`.
    pub file: String,
    /// With those of its groups, as in `a crab > walks`.
    pub name: String,
    /// Whether it was declared with `skip`, and so did not run.
    pub skipped: bool,
    /// Why it failed. Empty when it did not.
    pub failures: Vec<Diagnostic>,
    /// What it and the packs printed.
    pub printed: Vec<String>,
}

impl Runtime {
    /// Runs the Lua tests of every pack that is no dependency, side by side. Each gets fresh scripts with this runtime's
    /// modules, a world from `new_world`, and at most `timeout`. This runtime does not change.
    pub fn run_tests<W: TestWorld + 'static>(
        &self,
        timeout: Duration,
        new_world: impl Fn(&Runtime) -> W + Sync,
    ) -> Vec<TestResult> {
        let new_world = |runtime: &Runtime| Stage::Own(Box::new(new_world(runtime)));
        let (mut run, mut results) =
            (TestRun::new(self, RunOptions { timeout, ..RunOptions::default() }, &new_world), Vec::new());
        while run.remaining() > 0 {
            // A snapshot that lacked a GPU has failed its test too.
            results.extend(run.next_cases().0.into_iter().map(
                |Case { pack, file, name, outcome, printed, .. }| {
                    let skipped = matches!(outcome, Outcome::Skipped);
                    let failures = if let Outcome::Failed(problems) = outcome { problems } else { Vec::new() };
                    TestResult { pack: pack.to_string(), file: file.to_string(), name, skipped, failures, printed }
                },
            ));
        }
        results
    }
}
