//! Reloads and problems, on screen and on the terminal.

use super::theme::{self, ACCENT, BAD, DIM, GOOD, TEXT};
use crate::diagnostic::takes_colour;
use crate::diagnostic::{Diagnostic, Repeats, printable};
use crate::{Reload, Runtime};
use egui::{Align2, Color32, RichText, vec2};
use std::io::Write;
use std::time::{Duration, Instant};

const TOAST_TIME: Duration = Duration::from_secs(5);
const COUNT_TIME: Duration = Duration::from_secs(2);
const MAX_TOASTS: usize = 4;
/// More than this would only slow the frame. The terminal has them all.
const MAX_PROBLEMS: usize = 40;

#[derive(Default)]
pub(super) struct Notices {
    toasts: Vec<(Instant, String, Color32)>,
    /// Each problem that stands, with its text.
    problems: Vec<(Diagnostic, String)>,
    shows_warnings: bool,
    printed: Repeats,
    /// When the counts of repeated lines were last written.
    counted: Option<Instant>,
}

/// A closed terminal must not end the game, as `eprintln!` would.
pub(super) fn log(text: &str) {
    let _ = writeln!(std::io::stderr(), "{text}");
}

impl Notices {
    /// Swaps in a reload that is ready. True when there was one, or when the problems have changed.
    pub fn poll(&mut self, runtime: &mut Runtime) -> bool {
        let reload = runtime.update();
        reload.iter().for_each(|reload| self.announce(reload));
        let changed = !self.problems.iter().map(|(known, _)| known).eq(runtime.diagnostics());
        if changed {
            let colour = takes_colour(&std::io::stderr());
            let before: foldhash::HashSet<String> = self.problems.drain(..).map(|(_, text)| text).collect();
            self.problems.extend(runtime.diagnostics().map(|problem| (problem.clone(), problem.to_string())));
            for (problem, _) in self.problems.iter().filter(|(_, text)| !before.contains(text)) {
                log(&(problem.render(colour) + "\n"));
            }
        }
        changed || reload.is_some()
    }

    /// Writes what scripts have printed to the terminal, and gives each line of it.
    pub fn take_printed(&mut self, runtime: &mut Runtime) -> Vec<String> {
        let lines: Vec<_> =
            runtime.take_printed().iter().map(|line| format!("[{}] {}", line.pack, line.text)).collect();
        lines.iter().flat_map(|line| self.printed.add(line.clone())).for_each(|line| log(&line));
        if self.counted.get_or_insert_with(Instant::now).elapsed() > COUNT_TIME {
            self.counted = None;
            self.printed.flush().iter().for_each(|line| log(line));
        }
        lines
    }

    fn announce(&mut self, reload: &Reload) {
        let time = (reload.build_time + reload.swap_time).as_secs_f32() * 1000.0;
        let files = match &reload.files[..] {
            [] => String::new(),
            [file] => format!(": {file}"),
            [file, rest @ ..] => format!(": {file} and {} more", rest.len()),
        };
        if !reload.applied.is_empty() || reload.refused.is_empty() {
            let packs = if reload.applied.is_empty() { "packs".into() } else { reload.applied.join(", ") };
            self.say(format!("Reloaded {packs} in {time:.0} ms{files}"), GOOD);
        }
        if !reload.refused.is_empty() {
            self.say(format!("Kept the last good version of {}{files}", reload.refused.join(", ")), BAD);
        }
    }

    /// Shows a line for a few seconds, and writes it to the terminal.
    pub fn say(&mut self, text: String, color: Color32) {
        let text = printable(&text);
        log(&text);
        self.toasts.drain(..self.toasts.len().saturating_sub(MAX_TOASTS - 1));
        self.toasts.push((Instant::now(), text, color));
    }

    pub fn show(&mut self, ui: &egui::Ui) {
        self.shows_warnings ^= ui.input(|input| input.key_pressed(egui::Key::F4));
        self.toasts.retain(|(since, ..)| since.elapsed() < TOAST_TIME);
        if let Some((since, ..)) = self.toasts.first() {
            ui.ctx().request_repaint_after(TOAST_TIME.saturating_sub(since.elapsed()));
        }
        if self.toasts.is_empty() && self.problems.is_empty() {
            return;
        }
        let room = ui.available_rect_before_wrap().size();
        theme::float(ui, "notices", (Align2::LEFT_TOP, vec2(10.0, 10.0)), |ui| {
            ui.set_max_width((room.x - 40.0).clamp(50.0, 760.0));
            for (_, text, color) in &self.toasts {
                ui.colored_label(*color, text);
            }
            self.show_problems(ui, 0.5 * room.y);
        });
    }

    fn show_problems(&self, ui: &mut egui::Ui, height: f32) {
        let of_kind = |errors| self.problems.iter().filter(move |(problem, _)| problem.is_error() == errors);
        let listed = of_kind(true).chain(of_kind(false).filter(|_| self.shows_warnings));
        let hidden = listed.clone().count().saturating_sub(MAX_PROBLEMS);
        if listed.clone().next().is_some() {
            egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
                for (problem, text) in listed.take(MAX_PROBLEMS) {
                    let (title, snippet) = text.split_once('\n').unwrap_or((text, ""));
                    ui.label(RichText::new(title).monospace().color(if problem.is_error() { BAD } else { ACCENT }));
                    ui.label(RichText::new(snippet).monospace().color(TEXT));
                }
                if hidden > 0 {
                    ui.colored_label(DIM, format!("{hidden} more are on the terminal"));
                }
            });
        }
        let warnings = of_kind(false).count();
        if warnings > 0 {
            let (noun, verb) = (
                if warnings == 1 { "warning" } else { "warnings" },
                if self.shows_warnings { "hides" } else { "shows" },
            );
            ui.colored_label(ACCENT, format!("{warnings} {noun} (F4 {verb})"));
        }
    }
}
