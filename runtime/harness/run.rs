//! Finding the tests, and running them.

use super::host::Stage;
use super::pool::Pool;
use super::scope::{Remains, Rules, TestScope};
use super::{Case, Outcome};
use crate::pack::{Pack, is_test};
use crate::script::{Support, TestVm};
use crate::{Diagnostic, Runtime, Value};
use parking_lot::Mutex;
use rayon::prelude::*;
use std::collections::VecDeque;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

static SUPPORT: [Support; 4] = [
    Support::new("compare.lua", include_str!("../../scripts/harness/compare.lua")),
    Support::new("expect.lua", include_str!("../../scripts/harness/expect.lua")),
    Support::new("suite.lua", include_str!("../../scripts/harness/suite.lua")),
    Support::new("scope.lua", include_str!("../../scripts/harness/scope.lua")),
];

/// Results are shown after each batch. More would keep the threads busier, and the author waiting longer.
const TESTS_PER_THREAD: usize = 4;

#[derive(Default)]
pub(crate) struct RunOptions {
    pub filter: Option<String>,
    /// Writes snapshots instead of failing on them.
    #[cfg(feature = "cli")]
    pub update: bool,
    /// For one test, the world's work included.
    pub timeout: Duration,
    /// Restarts the world after every tick.
    pub churn: bool,
    /// Gives each failed case its world.
    pub keeps_failures: bool,
}

/// The tests that are still to run.
pub(crate) struct TestRun<'a> {
    runtime: &'a Runtime,
    filter: Option<String>,
    keeps_failures: bool,
    rules: Rules<'a>,
    pool: Pool,
    /// With the test to run for each case that has no outcome yet.
    pending: VecDeque<(Case, Option<TestId>)>,
    pub filtered_out: usize,
}

struct TestFile {
    pack: Arc<Pack>,
    /// Its key in the pack.
    key: Arc<str>,
    /// VMs in which it has run, and that no test has left a mark on. Running it for each of its tests would cost the
    /// square of their number.
    idle_vms: Mutex<Vec<TestVm>>,
}

struct TestId {
    file: Arc<TestFile>,
    /// From 1, in the order that the file declares them.
    number: usize,
}

impl<'a> TestRun<'a> {
    pub fn new(runtime: &'a Runtime, options: RunOptions, new_world: &'a (dyn Fn(&Runtime) -> Stage + Sync)) -> Self {
        let pool = Pool::start();
        let RunOptions { filter, timeout, churn, keeps_failures, .. } = options;
        let rules = Rules {
            new_world,
            #[cfg(feature = "cli")]
            snapshots: Mutex::new(super::snapshots::Snapshots::new(options.update)),
            timeout,
            churn,
        };
        let mut run = Self { runtime, filter, keeps_failures, rules, pool, pending: VecDeque::new(), filtered_out: 0 };
        let errors: Vec<_> = runtime.diagnostics().filter(|problem| problem.is_error()).cloned().collect();
        for errors in errors.chunk_by(|a, b| (a.pack(), a.file()) == (b.pack(), b.file())) {
            let (pack, file) = (errors[0].pack().into(), errors[0].file().unwrap_or_default().into());
            run.pending.push_back((case(pack, file, "the pack loads", Outcome::Failed(errors.to_vec())), None));
        }
        for pack in runtime.content().packs().map(|info| &info.pack) {
            for key in pack.files.keys().filter(|key| key.starts_with("tests/") && is_test(key)) {
                run.add_file(pack, key);
            }
        }
        run
    }

    fn add_file(&mut self, pack: &Arc<Pack>, key: &Arc<str>) {
        let named = |name: &str, outcome| case(pack.manifest.id.clone(), pack.files[key].path.clone(), name, outcome);
        let file = Arc::new(TestFile { pack: pack.clone(), key: key.clone(), idle_vms: Mutex::default() });
        let list = |vm: &TestVm, scope: &mut TestScope| Ok((vm.list_tests(scope)?, false));
        let (value, Remains { problems, printed, .. }) = self.rules.attempt(self.runtime.fork(), &file, list);
        if !problems.is_empty() {
            return self
                .pending
                .push_back((Case { printed, ..named("the file loads", Outcome::Failed(problems)) }, None));
        }
        let Some(Value::List(declared)) = value else { return };
        let is_named = self.filter.as_ref().is_some_and(|text| names_file(text.as_ref(), pack, &pack.files[key].path));
        for (number, fields) in (1..).zip(declared) {
            let Value::Map(fields) = fields else { continue };
            let case = named(fields.get("name").and_then(Value::as_str).unwrap_or_default(), Outcome::Skipped);
            if !is_named && self.filter.as_ref().is_some_and(|text| !case.name.contains(text)) {
                self.filtered_out += 1;
                continue;
            }
            let runs = fields.get("skipped") != Some(&Value::Bool(true));
            self.pending.push_back((case, runs.then(|| TestId { file: file.clone(), number })));
        }
    }

    pub fn remaining(&self) -> usize {
        self.pending.len()
    }

    #[cfg(feature = "cli")]
    pub fn next_name(&self) -> Option<&str> {
        self.pending.front().map(|(case, _)| case.name.as_str())
    }

    /// Runs the next few tests side by side, and gives them in order. With them comes the reason, when a snapshot lacked a
    /// GPU, which is the machine's fault and not the test's.
    pub fn next_cases(&mut self) -> (Vec<Case>, Option<String>) {
        let count = self.pending.len().min(TESTS_PER_THREAD * self.pool.size());
        let with_runtime = |(case, test): (_, Option<_>)| (case, test.map(|test| (test, self.runtime.fork())));
        let batch: Vec<_> = self.pending.drain(..count).map(with_runtime).collect();
        let (rules, keeps_failures) = (&self.rules, self.keeps_failures);
        let run = |(case, test)| {
            let Some((TestId { file, number }, runtime)) = test else { return (case, None) };
            let start = Instant::now();
            let (_, Remains { problems, printed, no_gpu, host }) =
                rules.attempt(runtime, &file, |vm, scope| Ok(((), vm.run_test(scope, number)?)));
            let host = (keeps_failures
                && !problems.is_empty()
                && matches!(&host.world, Stage::Bundled(world) if world.entity_count() > 0))
            .then(|| Box::new(host));
            let outcome = if problems.is_empty() { Outcome::Passed } else { Outcome::Failed(problems) };
            (Case { outcome, printed, time: start.elapsed(), host, ..case }, no_gpu)
        };
        let run_all = || batch.into_par_iter().with_max_len(1).map(run).unzip();
        let (cases, no_gpu): (_, Vec<_>) = self.pool.install(run_all);
        (cases, no_gpu.into_iter().flatten().next())
    }

    #[cfg(feature = "cli")]
    pub fn written_snapshots(&self) -> Vec<std::path::PathBuf> {
        self.rules.snapshots.lock().written.iter().cloned().collect()
    }

    #[cfg(feature = "cli")]
    pub fn unused_snapshots(&self) -> Vec<std::path::PathBuf> {
        let tested = self.runtime.content().packs().filter(|info| !info.pack.quiet);
        tested.flat_map(|info| self.rules.snapshots.lock().unused(&info.pack)).collect()
    }
}

impl Rules<'_> {
    /// Runs `work` in a VM that has run the file. It says, beside its value, whether it left the VM as it found it.
    fn attempt<T>(
        &self,
        runtime: Runtime,
        file: &TestFile,
        work: impl FnOnce(&TestVm, &mut TestScope) -> Result<(T, bool), Diagnostic>,
    ) -> (Option<T>, Remains) {
        let (idle, printer) = (file.idle_vms.lock().pop(), runtime.printer());
        let has_run = idle.is_some();
        let vm = idle.map_or_else(|| runtime.test_vm(&file.pack.manifest.id, &SUPPORT), Ok);
        let mut scope = TestScope::new(runtime, file.pack.clone(), self);
        let result = vm.and_then(|mut vm| {
            vm.print_to(printer);
            // What the file's own code does to the world must be done to each test's.
            let only_set_variables = has_run || vm.run_file(&mut scope, &file.key)? && !scope.was_used;
            let (value, is_unmarked) = work(&vm, &mut scope)?;
            file.idle_vms.lock().extend((only_set_variables && is_unmarked).then_some(vm));
            Ok(value)
        });
        let mut remains = scope.finish();
        (result.map_err(|problem| remains.problems.push(problem)).ok(), remains)
    }
}

/// Whether a filter is the end of a file's place as results show it, or its path on disk.
fn names_file(filter: &Path, pack: &Pack, file: &str) -> bool {
    let on_disk = pack.root.as_ref().and_then(|root| dunce::canonicalize(root.join(file)).ok());
    let is_end = filter.file_name().is_some() && Path::new(&*pack.manifest.id).join(file).ends_with(filter);
    is_end || on_disk.is_some() && dunce::canonicalize(filter).ok() == on_disk
}

fn case(pack: Arc<str>, file: Arc<str>, name: &str, outcome: Outcome) -> Case {
    Case { pack, file, name: name.into(), outcome, printed: Vec::new(), time: Duration::ZERO, host: None }
}
