//! Finding the tests, and running them one by one.

use super::snapshots::Snapshots;
use super::stage::TestStage;
use super::{Case, Outcome};
use crate::pack::Pack;
use crate::render::headless::GpuError;
use crate::script::Support;
use crate::{Diagnostic, Runtime, Value};
use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

static SUPPORT: [Support; 4] = [
    Support::new("compare.lua", include_str!("../../scripts/harness/compare.lua")),
    Support::new("expect.lua", include_str!("../../scripts/harness/expect.lua")),
    Support::new("suite.lua", include_str!("../../scripts/harness/suite.lua")),
    Support::new("stage.lua", include_str!("../../scripts/harness/stage.lua")),
];

pub(crate) struct Options {
    pub filter: Option<String>,
    /// Writes snapshots instead of failing on them.
    pub update: bool,
    /// For one test, the world's work included.
    pub timeout: Duration,
}

/// The tests that are still to run.
pub(crate) struct Run<'a> {
    runtime: &'a Runtime,
    options: Options,
    /// With the test to run for each case that has no outcome yet.
    pending: VecDeque<(Case, Option<Test>)>,
    pub filtered_out: usize,
    pub snapshots: Snapshots,
}

struct Test {
    pack: Arc<Pack>,
    /// Its file's key in the pack.
    key: Arc<str>,
    /// From 1, in the order that the file declares them.
    number: usize,
}

/// What came of running a file and then one function of the harness.
struct Attempt {
    value: Value,
    problems: Vec<Diagnostic>,
    printed: Vec<String>,
    no_gpu: Option<GpuError>,
}

impl<'a> Run<'a> {
    pub fn new(runtime: &'a Runtime, options: Options) -> Self {
        let snapshots = Snapshots::new(options.update);
        let mut run = Self { runtime, options, pending: VecDeque::new(), filtered_out: 0, snapshots };
        let errors: Vec<_> = runtime.diagnostics().filter(|problem| problem.is_error()).cloned().collect();
        for errors in errors.chunk_by(|a, b| (a.pack(), a.file()) == (b.pack(), b.file())) {
            let (pack, file) = (errors[0].pack().into(), errors[0].file().unwrap_or_default().into());
            run.pending.push_back((case(pack, file, "the pack loads", Outcome::Failed(errors.to_vec())), None));
        }
        for pack in runtime.content().packs().map(|info| &info.pack) {
            for key in
                pack.files.keys().filter(|key| key.starts_with("tests/") && key.to_lowercase().ends_with(".test.lua"))
            {
                run.add_file(pack, key);
            }
        }
        run
    }

    fn add_file(&mut self, pack: &Arc<Pack>, key: &Arc<str>) {
        let named = |name: &str, outcome| case(pack.manifest.id.clone(), pack.files[key].path.clone(), name, outcome);
        let Attempt { value, problems, printed, .. } = self.attempt(pack, key, "listTests", &[]);
        if !problems.is_empty() {
            return self
                .pending
                .push_back((Case { printed, ..named("the file loads", Outcome::Failed(problems)) }, None));
        }
        let Value::List(declared) = value else { return };
        for (number, fields) in (1..).zip(declared) {
            let Value::Map(fields) = fields else { continue };
            let case = named(fields.get("name").and_then(Value::as_str).unwrap_or_default(), Outcome::Skipped);
            let is_wanted =
                |text: &str| case.name.contains(text) || text.ends_with(".lua") && case.place().ends_with(text);
            if !self.options.filter.as_deref().is_none_or(is_wanted) {
                self.filtered_out += 1;
                continue;
            }
            let runs = fields.get("skipped") != Some(&Value::Bool(true));
            self.pending.push_back((case, runs.then(|| Test { pack: pack.clone(), key: key.clone(), number })));
        }
    }

    fn attempt(&mut self, pack: &Arc<Pack>, key: &str, function: &str, arguments: &[Value]) -> Attempt {
        let runtime = self.runtime.fork();
        let vm = runtime.test_vm(&pack.manifest.id, &SUPPORT);
        let mut stage = TestStage::new(runtime, pack.clone(), &mut self.snapshots, self.options.timeout);
        let result = vm.and_then(|mut vm| {
            vm.run_file(&mut stage, key)?;
            vm.call(&mut stage, function, arguments)
        });
        let (mut problems, printed, no_gpu) = stage.finish();
        let value = result.map_err(|problem| problems.push(problem)).unwrap_or_default();
        Attempt { value, problems, printed, no_gpu }
    }

    pub fn remaining(&self) -> usize {
        self.pending.len()
    }

    pub fn next_name(&self) -> Option<&str> {
        self.pending.front().map(|(case, _)| case.name.as_str())
    }

    /// Runs the next test. A snapshot without a GPU is the machine's fault and not the test's, so it ends the run.
    pub fn next_case(&mut self) -> Result<Option<Case>, GpuError> {
        let (case, Test { pack, key, number }) = match self.pending.pop_front() {
            Some((case, Some(test))) => (case, test),
            other => return Ok(other.map(|(case, _)| case)),
        };
        let start = Instant::now();
        let Attempt { problems, printed, no_gpu, .. } =
            self.attempt(&pack, &key, "runTest", &[Value::Number(number as f64)]);
        let outcome = if problems.is_empty() { Outcome::Passed } else { Outcome::Failed(problems) };
        no_gpu.map_or(Ok(Some(Case { outcome, printed, time: start.elapsed(), ..case })), Err)
    }

    pub fn unused_snapshots(&self) -> Vec<PathBuf> {
        let tested = self.runtime.content().packs().filter(|info| !info.pack.quiet);
        tested.flat_map(|info| self.snapshots.unused(&info.pack)).collect()
    }
}

fn case(pack: Arc<str>, file: Arc<str>, name: &str, outcome: Outcome) -> Case {
    Case { pack, file, name: name.into(), outcome, printed: Vec::new(), time: Duration::ZERO }
}
