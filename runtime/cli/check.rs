//! `mobsmith check`

use super::load::{Packs, watch};
use super::output::{self, Colours, DIM, GREEN, RED, Status, YELLOW, count};
use super::wardrobe::Wardrobe;
use super::{grouped, subject};
use crate::diagnostic::printable;
use crate::pack::{PassedOver, is_content, passed_over};
use crate::{Reload, Runtime};
use anyhow::Result;
use serde_json::json;
use std::time::Duration;

/// Load packs, pose every entity, and report every problem
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  mobsmith check my_mobs --watch\n  \
                        mobsmith check my_mobs --with base.zip --deny-warnings --json")]
pub struct Check {
    #[command(flatten)]
    packs: Packs,
    /// Print one line of JSON for each load
    #[arg(long)]
    json: bool,
    /// Check again whenever a file is saved
    #[arg(long)]
    watch: bool,
    /// Watch by polling, for network and WSL drives
    #[arg(long)]
    poll: bool,
    /// Fail on warnings too
    #[arg(long)]
    deny_warnings: bool,
    /// Say which types are posed by Lua and not compiled, and why
    #[arg(long)]
    explain: bool,
    /// Also walk each mob, and warn of feet that slide or sink, pops, and parts that pass through each other
    #[arg(long)]
    motion: bool,
}

impl Check {
    pub fn run(self) -> Result<Status> {
        let watching = self.watch || self.poll;
        let mut runtime = self.packs.build(Runtime::builder().watch(watch(watching, self.poll)))?;
        loop {
            runtime.check();
            if self.motion {
                super::motion::check(&mut runtime);
            }
            output::printed(&mut runtime);
            let errors = runtime.diagnostics().filter(|diagnostic| diagnostic.is_error()).count();
            let warnings = runtime.diagnostics().count() - errors;
            let status = Status::success_if(errors == 0 && !(self.deny_warnings && warnings > 0));
            let content = runtime.content();
            let worn = Wardrobe::of(content, &subject::own_only(content, subject::unused_geometries(content)));
            let unread = passed_over(&self.packs.paths, content.limits());
            let report = if self.json {
                let (entities, diagnostics): (Vec<_>, Vec<_>) =
                    (runtime.content().entity_ids().collect(), runtime.diagnostics().collect());
                output::json(&json!({
                    "ok": errors == 0, "entities": entities, "diagnostics": diagnostics,
                    "interpreted": runtime.interpreted(), "geometries": worn, "unread": unread,
                }))?
            } else {
                grouped::diagnostics(runtime.diagnostics(), grouped::IN_JSON);
                worn.notes().into_iter().for_each(output::note);
                let explanation = if self.explain { explanation(&runtime) } else { String::new() };
                explanation + &summary(&runtime, &worn, status, errors, warnings) + &left(&unread)
            };
            if !output::result_if_read(report)? || !watching {
                return Ok(status);
            }
            next_reload(&mut runtime, !self.json);
        }
    }
}

fn explanation(runtime: &Runtime) -> String {
    let lines: String = runtime.interpreted().iter().map(|why| format!("{why}\n")).collect();
    if lines.is_empty() { "every drawing callback is compiled\n".into() } else { lines }
}

fn summary(runtime: &Runtime, worn: &Wardrobe, status: Status, errors: usize, warnings: usize) -> String {
    let content = runtime.content();
    let has_loaded = content.packs().any(|info| !info.pack.quiet && info.pack.files.keys().any(|key| is_content(key)));
    let (style, verdict) = match status {
        Status::Failure => (RED, "failed"),
        Status::Success if has_loaded => (GREEN, "ok"),
        Status::Success => (YELLOW, "nothing loaded"),
    };
    let bare = worn.bare().count();
    let found = [
        (content.entity_ids().count(), "entity", String::new()),
        (
            subject::geometries(content).len(),
            "geometry",
            if bare > 0 { format!(" ({bare} untextured)") } else { String::new() },
        ),
        (content.clip_ids().count(), "clip", String::new()),
        (content.blocks().ids().count(), "block", String::new()),
    ];
    let found = found.into_iter().filter(|(number, noun, _)| *number > 0 || *noun == "entity");
    let found = found.map(|(number, noun, more)| count(number, noun) + &more).collect::<Vec<_>>().join(", ");
    let verdict = Colours::stdout().paint(style, verdict);
    format!("{verdict}: {found}; {}, {}", count(errors, "error"), count(warnings, "warning"))
}

/// A line for each kind of file that was passed over.
fn left(unread: &[PassedOver]) -> String {
    let line = |PassedOver { kind, count: number, example }: &PassedOver| {
        let joiner = if *number == 1 { ":" } else { ", such as" };
        format!("\n  not read: {}{joiner} {}", count(*number, kind), printable(example))
    };
    unread.iter().map(line).collect()
}

/// Waits until a change has been applied or refused.
pub fn next_reload(runtime: &mut Runtime, announce: bool) {
    let say = |text: &str| output::note(Colours::stderr().paint(DIM, printable(text)));
    if announce {
        say("watching for changes; Ctrl-C stops");
    }
    let reload = loop {
        if let Some(reload) = runtime.wait(Duration::from_secs(3600)) {
            break reload;
        }
    };
    if announce {
        say(&describe(&reload));
    }
}

fn describe(reload: &Reload) -> String {
    let files = match (&reload.files[..], &reload.applied[..]) {
        ([], []) => "a pack".into(),
        ([], packs) => packs.join(", "),
        ([only], _) => only.clone(),
        (files, _) => count(files.len(), "file"),
    };
    let outcome = match &reload.refused[..] {
        [] => format!("reloaded in {} ms", (reload.build_time + reload.swap_time).as_millis()),
        packs => format!("{} keeps running as it was", packs.join(", ")),
    };
    format!("\n{files} changed: {outcome}")
}
