//! Runs the Lua tests of packs, each with a runtime and a world of its own. It prints nothing.
//!
//! `test` and `expect` themselves are written in Lua, in `scripts/harness`.

mod arguments;
mod boxes;
#[cfg(feature = "cli")]
mod camera;
#[cfg(feature = "cli")]
mod compare;
mod edits;
mod files;
mod host;
mod in_host;
mod inputs;
#[cfg(feature = "cli")]
mod junit;
mod motion;
mod outputs;
mod own_world;
mod players;
mod pool;
mod poses;
mod run;
mod scope;
#[cfg(feature = "cli")]
mod snapshots;

pub use in_host::TestResult;
pub use own_world::TestWorld;
#[cfg(feature = "cli")]
pub(crate) use {
    host::Stage,
    inputs::{check_inputs, set_input},
    junit::to_junit,
    motion::{Motion, Worst, measure as measure_motion},
    run::{RunOptions, TestRun},
};

use crate::Diagnostic;
use std::sync::Arc;
use std::time::Duration;

/// One test, and how it went. A pack or a test file that does not load counts as a failed test.
#[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only the command line times tests and opens them"))]
pub(crate) struct Case {
    pub pack: Arc<str>,
    pub file: Arc<str>,
    pub name: String,
    pub outcome: Outcome,
    /// By the test and by the packs, in order.
    pub printed: Vec<String>,
    pub time: Duration,
    /// What a failed test left, when that was asked for and it has entities.
    pub host: Option<Box<host::TestHost>>,
}

pub(crate) enum Outcome {
    Passed,
    Skipped,
    Failed(Vec<Diagnostic>),
}

#[cfg(feature = "cli")]
impl Case {
    /// Its pack and file, as diagnostics name them.
    pub fn place(&self) -> String {
        format!("{}/{}", self.pack, self.file)
    }
}
