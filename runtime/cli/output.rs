//! Results to stdout, everything else to stderr, and the exit status.

use crate::diagnostic::{Repeats, printable, takes_colour};
use crate::{Diagnostic, Runtime};
use anstream::AutoStream;
use anyhow::Context;
use clap::builder::styling::{AnsiColor, Style};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};
use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;
use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

pub const RED: Style = AnsiColor::BrightRed.on_default().bold();
pub const YELLOW: Style = AnsiColor::Yellow.on_default().bold();
pub const GREEN: Style = AnsiColor::Green.on_default().bold();
pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();

/// How a command that ran to its end went.
#[derive(Clone, Copy, PartialEq)]
pub enum Status {
    Success,
    /// A content error or a failed test, already reported.
    Failure,
}

impl Status {
    pub fn success_if(success: bool) -> Self {
        if success { Self::Success } else { Self::Failure }
    }
}

/// An error that is a pack's fault and not the caller's.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct ContentError(pub String);

/// Whoever read stdout has gone, as `head` does once it has enough.
#[derive(Debug, thiserror::Error)]
#[error("stdout is closed")]
struct ClosedPipe;

pub fn exit_code(result: anyhow::Result<Status>) -> ExitCode {
    match result {
        Ok(Status::Success) => ExitCode::SUCCESS,
        Ok(Status::Failure) => ExitCode::FAILURE,
        Err(error) if error.is::<ClosedPipe>() => ExitCode::SUCCESS,
        Err(error) => {
            note(format!("{}: {}", Colours::stderr().paint(RED, "error"), printable(&format!("{error:#}"))));
            ExitCode::from(if error.is::<ContentError>() { 1 } else { 2 })
        }
    }
}

/// Writes a line to stdout at once.
pub fn result(text: impl Display) -> anyhow::Result<()> {
    // Whether there is colour was decided when the text was made. This makes an old console of Windows show it.
    let mut stdout = AutoStream::always(io::stdout().lock());
    match writeln!(stdout, "{text}").and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Err(ClosedPipe.into()),
        other => other.context("cannot write to stdout"),
    }
}

/// The same, for a command whose exit status matters even when nobody reads its output. False once that is so.
pub fn result_if_read(text: impl Display) -> anyhow::Result<bool> {
    match result(text) {
        Err(error) if error.is::<ClosedPipe>() => Ok(false),
        other => other.map(|()| true),
    }
}

/// Writes a line to stderr. There is nowhere to report a failure to.
pub fn note(text: impl Display) {
    let _ = AutoStream::always(io::stderr().lock()).write_all(format!("{text}\n").as_bytes());
}

pub fn warning(text: &str) {
    note(format!("{}: {}", Colours::stderr().paint(YELLOW, "warning"), printable(text)));
}

pub fn diagnostics<'a>(diagnostics: impl IntoIterator<Item = &'a Diagnostic>) {
    let colours = Colours::stderr();
    diagnostics.into_iter().for_each(|diagnostic| note(diagnostic.render(colours.0) + "\n"));
}

/// Passes on what scripts have printed.
pub fn printed(runtime: &mut Runtime) {
    let show = |line: crate::Printed| {
        format!("{} {}", Colours::stderr().paint(DIM, format!("[{}]", line.pack)), printable(&line.text))
    };
    Repeats::fold(runtime.take_printed().into_iter().map(show)).into_iter().for_each(note);
}

/// Writes a file whole or not at all, and the folders above it.
pub fn save(path: &Path, bytes: &[u8]) -> anyhow::Result<()> {
    crate::file::replace(path, |out| out.write_all(bytes)).with_context(|| format!("cannot write {}", path.display()))
}

/// One line of JSON that cannot steer a terminal. serde escapes only the controls that JSON forbids.
pub fn json(value: &impl serde::Serialize) -> anyhow::Result<String> {
    let mut text = String::new();
    for c in serde_json::to_string(value)?.chars() {
        if crate::diagnostic::is_rare_control(c) { text += &format!("\\u{:04x}", u32::from(c)) } else { text.push(c) }
    }
    Ok(text)
}

/// `1 test`, `2 tests`, `3 entities`.
pub fn count(number: usize, noun: &str) -> String {
    match noun.strip_suffix('y') {
        _ if number == 1 => format!("1 {noun}"),
        Some(stem) => format!("{number} {stem}ies"),
        None => format!("{number} {noun}s"),
    }
}

/// A bar that shows only on a terminal, and clears itself when it is dropped.
pub fn progress(what: &'static str, steps: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{prefix} [{bar:30}] {pos}/{len} {wide_msg}").expect("a fixed template");
    let bar = ProgressBar::with_draw_target(Some(steps as u64), ProgressDrawTarget::stderr());
    bar.with_style(style.progress_chars("=> ")).with_prefix(what).with_finish(ProgressFinish::AndClear)
}

/// Whether a stream takes colour.
#[derive(Clone, Copy)]
pub struct Colours(pub bool);

impl Colours {
    pub fn stdout() -> Self {
        Self(takes_colour(&io::stdout()))
    }

    pub fn stderr() -> Self {
        Self(takes_colour(&io::stderr()))
    }

    pub fn paint(self, style: Style, text: impl Display) -> String {
        if self.0 { format!("{style}{text}{style:#}") } else { text.to_string() }
    }
}

/// Our own warnings and other libraries' errors, unless `MOBSMITH_LOG` asks for more, as in `MOBSMITH_LOG=debug`.
pub fn start_logging() {
    let usual = || Targets::new().with_target("mobsmith", Level::WARN).with_default(Level::ERROR);
    let filter = std::env::var("MOBSMITH_LOG").ok().and_then(|filter| filter.parse().ok()).unwrap_or_else(usual);
    let lines = tracing_subscriber::fmt::layer().with_writer(io::stderr).log_internal_errors(false);
    let _ = tracing_subscriber::registry().with(lines.without_time().with_target(false)).with(filter).try_init();
}

/// A path as the user would type it from here.
pub fn shown(path: &Path) -> String {
    let here = std::env::current_dir().unwrap_or_default();
    printable(&path.strip_prefix(here).unwrap_or(path).display().to_string())
}
