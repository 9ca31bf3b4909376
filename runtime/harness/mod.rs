//! Runs the Lua tests of packs, each in a VM, a runtime and a world of its own. It prints nothing.
//!
//! `test` and `expect` themselves are written in Lua, in `scripts/harness`.

mod arguments;
mod boxes;
mod camera;
mod compare;
mod edits;
mod host;
mod inputs;
mod junit;
mod motion;
mod outputs;
mod players;
mod poses;
mod run;
mod scope;
mod snapshots;

pub(crate) use host::TestHost;
pub(crate) use inputs::{check_inputs, set_input};
pub(crate) use junit::to_junit;
pub(crate) use motion::{Motion, Worst, measure as measure_motion};
pub(crate) use run::{RunOptions, TestRun};

use crate::Diagnostic;
use std::sync::Arc;
use std::time::Duration;

/// One test, and how it went. A pack or a test file that does not load counts as a failed test.
pub(crate) struct Case {
    pub pack: Arc<str>,
    pub file: Arc<str>,
    pub name: String,
    pub outcome: Outcome,
    /// By the test and by the packs, in order.
    pub printed: Vec<String>,
    pub time: Duration,
    /// What a failed test left, when that was asked for and it has entities.
    pub host: Option<Box<TestHost>>,
}

pub(crate) enum Outcome {
    Passed,
    Skipped,
    Failed(Vec<Diagnostic>),
}

impl Case {
    /// Its pack and file, as diagnostics name them.
    pub fn place(&self) -> String {
        format!("{}/{}", self.pack, self.file)
    }
}
