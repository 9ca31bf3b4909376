//! Packs on disk, the command line and the test runner.

mod archives;
mod caps;
mod classes;
mod commands;
mod docs;
mod export;
mod files;
mod isolation;
mod layout;
mod mods;
mod order;
mod pictures;
mod runner;
mod shipping;
mod snapshots;
mod starter;
mod suites;
mod watching;
mod workbench;

use crate::support::{Scratch, mob};
use serde_json::Value;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// A script that registers one plain cube.
fn cube(id: &str) -> String {
    mob(id, "", "")
}

/// One line of `check --json`.
#[derive(Debug)]
struct Report {
    entities: Vec<String>,
    /// Each as `pack/file:line: message (help)`.
    errors: Vec<String>,
    warnings: Vec<String>,
}

impl Report {
    fn of(scratch: &Scratch, packs: &str, status: i32) -> Self {
        Self::parse(&scratch.run(&format!("check {packs} --json"), status).stdout)
    }

    fn parse(line: &str) -> Self {
        let json: Value = serde_json::from_str(line).unwrap();
        let show = |d: &Value| {
            let text = |key: &str| d[key].as_str().unwrap_or_default();
            format!("{}/{}:{}: {} ({})", text("pack"), text("file"), d["line"], text("message"), text("help"))
        };
        let all = json["diagnostics"].as_array().unwrap();
        let [errors, warnings] =
            ["error", "warning"].map(|severity| all.iter().filter(|d| d["severity"] == severity).map(show).collect());
        Self { entities: serde_json::from_value(json["entities"].clone()).unwrap(), errors, warnings }
    }
}

#[track_caller]
fn assert_says(text: impl AsRef<str>, pieces: &[&str]) {
    for piece in pieces {
        assert!(text.as_ref().contains(piece), "no `{piece}` in:\n{}", text.as_ref());
    }
}

/// The binary under `--watch`, until it is dropped.
struct Watching {
    child: Child,
    lines: Receiver<String>,
}

impl Watching {
    /// The file in the scratch folder that takes its stderr.
    const STDERR: &str = ".stderr";

    fn start(scratch: &Scratch, arguments: &str) -> Self {
        Self::spawn(scratch, scratch.command(), arguments)
    }

    fn spawn(scratch: &Scratch, mut command: Command, arguments: &str) -> Self {
        let stderr = std::fs::File::create(scratch.path(Self::STDERR)).unwrap();
        command.args(arguments.split_whitespace()).arg("--watch").stdout(Stdio::piped()).stderr(stderr);
        let mut child = command.spawn().unwrap();
        let (stdout, (sender, lines)) = (BufReader::new(child.stdout.take().unwrap()), channel());
        std::thread::spawn(move || stdout.lines().map_while(Result::ok).try_for_each(|line| sender.send(line)));
        Self { child, lines }
    }

    /// The deadline only turns a hang into a failure.
    #[track_caller]
    fn line(&self) -> String {
        self.lines.recv_timeout(Duration::from_secs(60)).expect("another line of output")
    }

    /// Reads reports until exactly these entities are live, without errors.
    #[track_caller]
    fn until_live(&self, entities: &[&str]) {
        loop {
            let report = Report::parse(&self.line());
            if report.entities == entities && report.errors.is_empty() {
                return;
            }
        }
    }
}

impl Drop for Watching {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
