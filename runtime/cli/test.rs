//! `mobsmith test`

use super::check::next_reload;
use super::load::{Packs, watch};
use super::output::{self, BOLD, Colours, DIM, GREEN, RED, Status, YELLOW, count, shown};
use crate::Runtime;
use crate::diagnostic::printable;
use crate::harness::{Case, Outcome, RunOptions, Stage, TestRun, to_junit};
use crate::world::World;
use anyhow::{Result, anyhow};
use std::path::PathBuf;
use std::time::{Duration, Instant};

/// Run the packs' Lua tests
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  mobsmith test my_mobs --watch\n  mobsmith test my_mobs --filter crab --update\n  \
                        mobsmith test my_mobs --with base.zip --junit results.xml"
)]
pub struct Test {
    #[command(flatten)]
    packs: Packs,
    /// Run only the tests whose name contains this text, or those of the file that it names
    #[arg(long, value_name = "TEXT")]
    filter: Option<String>,
    /// Write the snapshots that are missing or differ
    #[arg(long)]
    update: bool,
    /// Also write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Run again whenever a file is saved
    #[arg(long)]
    watch: bool,
    /// Watch by polling, for network and WSL drives
    #[arg(long)]
    poll: bool,
    /// Save the world and start its scripts afresh after every tick, to find what they keep in a local
    #[arg(long)]
    churn: bool,
    /// List the lines that no test ran, and write them all as LCOV [default: lcov.info]
    #[arg(long, value_name = "FILE", num_args = 0..=1, require_equals = true, default_missing_value = "lcov.info")]
    #[arg(conflicts_with_all = ["watch", "poll"])]
    coverage: Option<PathBuf>,
    /// Open the first failed test that has entities in the window, paused at the tick where it failed
    #[arg(long, conflicts_with_all = ["watch", "poll"])]
    open: bool,
    /// The longest that one test may take [default: 30, or 300 with --churn]
    #[arg(long, value_name = "SECONDS", value_parser = clap::value_parser!(u32).range(1..))]
    timeout: Option<u32>,
}

impl Test {
    pub fn run(self) -> Result<Status> {
        let watching = self.watch || self.poll;
        let builder = Runtime::builder().watch(watch(watching, self.poll));
        let mut runtime = self.packs.build(if self.coverage.is_some() { builder.counting_lines() } else { builder })?;
        loop {
            output::printed(&mut runtime);
            let (status, summary, cases) = self.run_once(&runtime)?;
            if !output::result_if_read(summary)? || !watching {
                return if self.open { open(cases).map(|()| status) } else { Ok(status) };
            }
            next_reload(&mut runtime, true);
        }
    }

    fn run_once(&self, runtime: &Runtime) -> Result<(Status, String, Vec<Case>)> {
        let (start, colours) = (Instant::now(), Colours::stdout());
        let timeout = Duration::from_secs(self.timeout.unwrap_or(if self.churn { 300 } else { 30 }).into());
        let flat = |runtime: &Runtime| Stage::Bundled(Box::new(World::flat(runtime.content().clone())));
        let mut run = TestRun::new(
            runtime,
            RunOptions {
                filter: self.filter.clone(),
                update: self.update,
                timeout,
                churn: self.churn,
                keeps_failures: self.open,
            },
            &flat,
        );
        let progress = output::progress("testing", run.remaining());
        let mut cases: Vec<Case> = Vec::new();
        while let Some(name) = run.next_name() {
            progress.set_message(printable(name).replace('\n', " "));
            let (next, no_gpu) = run.next_cases();
            no_gpu.map_or(Ok(()), |reason| Err(anyhow!(reason)))?;
            for mut case in next {
                // Only the first is opened, and a world for each would fill memory.
                case.host.take_if(|_| cases.iter().any(|case| case.host.is_some()));
                let new_file = cases.last().is_none_or(|last| last.place() != case.place());
                let heading = new_file.then(|| colours.paint(BOLD, printable(&case.place())) + "\n");
                progress.suspend(|| output::result_if_read(heading.unwrap_or_default() + &line(&case, colours)))?;
                progress.inc(1);
                cases.push(case);
            }
        }
        drop(progress);
        if let Some(path) = &self.junit {
            output::save(path, to_junit(&cases).as_bytes())?;
        }

        let mut lines: Vec<_> = cases.iter().filter_map(|case| failure(case, colours)).collect();
        let [passed, failed, skipped] =
            cases.iter().fold([0; 3], |[passed, failed, skipped], case| match case.outcome {
                Outcome::Passed => [passed + 1, failed, skipped],
                Outcome::Failed(_) => [passed, failed + 1, skipped],
                Outcome::Skipped => [passed, failed, skipped + 1],
            });
        lines.extend(run.written_snapshots().iter().map(|path| format!("wrote {}", shown(path))));
        // Only a run that reached every `snapshot` call can tell which are never made.
        if self.update && self.filter.is_none() && failed == 0 {
            let unless = if skipped > 0 { ", unless a skipped test does" } else { "" };
            lines.extend(
                run.unused_snapshots().iter().map(|path| format!("unused: no test takes {}{unless}", shown(path))),
            );
        }
        let filtered_out = run.filtered_out;
        // Its VMs give up their counts as they go.
        drop(run);
        lines.extend(self.coverage.as_ref().map(|path| super::coverage::report(runtime, path)).transpose()?);
        if self.churn && failed > 0 {
            let advice = "a test that fails only with --churn relies on a script's variable, which no save holds; \
                          use `entity.data`, `world.data`, a state or a timer";
            lines.push(format!("\n{}", colours.paint(DIM, advice)));
        }
        let status = Status::success_if(failed == 0 && passed > 0);
        let verdict = if status == Status::Success { colours.paint(GREEN, "ok") } else { colours.paint(RED, "failed") };
        let account = match (&self.filter, cases.len()) {
            (Some(filter), 0) => {
                format!("none of {} has `{}` in its name", count(filtered_out, "test"), printable(filter))
            }
            (None, 0) => "there are no tests; they go in tests/NAME.test.lua".into(),
            _ => {
                let others = [(failed, "failed"), (skipped, "skipped"), (filtered_out, "filtered out")];
                let others: String =
                    others.iter().filter(|(n, _)| *n > 0).map(|(n, what)| format!(", {n} {what}")).collect();
                format!("{passed} passed{others} in {:.2} s", start.elapsed().as_secs_f32())
            }
        };
        lines.push(format!("\n{verdict}: {account}"));
        Ok((status, lines.join("\n"), cases))
    }
}

fn open(cases: Vec<Case>) -> Result<()> {
    let has_failure = cases.iter().any(|case| matches!(case.outcome, Outcome::Failed(_)));
    match cases
        .into_iter()
        .find_map(|case| Some((case.name, *case.host?)))
        .map(|(name, host)| (name, host.runtime, host.world))
    {
        Some((name, runtime, Stage::Bundled(world))) => {
            crate::app::look_on(runtime, *world, &format!("Failed: {name}"))?
        }
        _ if has_failure => output::note("nothing to open: no failed test has an entity"),
        _ => {}
    }
    Ok(())
}

fn line(case: &Case, colours: Colours) -> String {
    let (style, mark) = match case.outcome {
        Outcome::Passed => (GREEN, "ok  "),
        Outcome::Skipped => (YELLOW, "skip"),
        Outcome::Failed(_) => (RED, "FAIL"),
    };
    format!("  {} {}", colours.paint(style, mark), printable(&case.name).replace('\n', " "))
}

fn failure(case: &Case, colours: Colours) -> Option<String> {
    const MAX_PRINTED: usize = 50;
    let Outcome::Failed(problems) = &case.outcome else { return None };
    let mut lines = vec![format!("\n{} {}", colours.paint(RED, "FAIL"), colours.paint(BOLD, printable(&case.name)))];
    lines.extend(problems.iter().map(|problem| problem.render(colours.0)));
    let hidden = case.printed.len().saturating_sub(MAX_PRINTED);
    match (case.printed.len(), hidden) {
        (0, _) => {}
        (_, 0) => lines.push(colours.paint(DIM, "it printed:")),
        _ => lines.push(colours.paint(DIM, format!("it printed {}, and then:", count(hidden, "line")))),
    }
    lines.extend(case.printed[hidden..].iter().map(|text| format!("  {text}")));
    Some(lines.join("\n"))
}
