//! The console's text: its log, its history and completion.

use crate::app::theme::{self, ACCENT, DIM};
use crate::diagnostic::printable;
use egui::text::{CCursor, CCursorRange};
use egui::{Align2, Color32, Key, Modifiers, RichText, Ui, vec2};
use std::collections::VecDeque;
use std::time::{Duration, Instant};

const MAX_LINES: usize = 400;
const MAX_CANDIDATES: usize = 24;
/// How many lines show while it is shut, and for how long.
const RECENT: (usize, Duration) = (6, Duration::from_secs(8));
const PLACE: (Align2, egui::Vec2) = (Align2::LEFT_BOTTOM, vec2(10.0, -92.0));

#[derive(Default)]
pub(super) struct Console {
    lines: VecDeque<Line>,
    typed: String,
    history: Vec<String>,
    /// How far back in the history Up has gone, and what had been typed before it.
    recalled: Option<(usize, String)>,
    /// The lines that would finish a text. Finding them may run Lua, so it is not done in every frame.
    candidates: Option<(String, Vec<String>)>,
    /// The lines that Tab is going round, and which of them is in the field.
    cycle: Option<(Vec<String>, usize)>,
}

struct Line {
    text: String,
    color: Color32,
    /// How often it has been said, and when last.
    times: usize,
    said: Instant,
}

impl Line {
    fn label(&self) -> RichText {
        let count = if self.times > 1 { format!("  ×{}", self.times) } else { String::new() };
        RichText::new(self.text.clone() + &count).monospace().color(self.color)
    }
}

impl Console {
    /// For what scripts print, which is often the same in every tick.
    pub fn print_counted(&mut self, text: &str) {
        for text in printable(text).lines() {
            match self.lines.iter_mut().rev().take(RECENT.0).find(|line| line.text == text) {
                Some(line) => (line.times, line.said) = (line.times + 1, Instant::now()),
                None => self.print(text, DIM),
            }
        }
    }

    pub fn print(&mut self, text: &str, color: Color32) {
        self.lines.extend(printable(text).lines().map(|line| Line {
            text: line.into(),
            color,
            times: 1,
            said: Instant::now(),
        }));
        self.lines.drain(..self.lines.len().saturating_sub(MAX_LINES));
    }

    pub fn show_shut(&self, ui: &Ui) {
        let recent = self.lines.range(self.lines.len().saturating_sub(RECENT.0)..);
        let fresh = recent.filter(|line| line.said.elapsed() < RECENT.1);
        if fresh.clone().next().is_some() {
            let width = width(ui);
            theme::float(ui, "recent lines", PLACE, |ui| {
                ui.set_max_width(width);
                for line in fresh {
                    ui.add(egui::Label::new(line.label()).truncate());
                }
            });
        }
    }

    /// Gives a command when one is entered. `complete` gives the whole lines that could finish some text.
    pub fn show_open(&mut self, ui: &Ui, mut complete: impl FnMut(&str) -> Vec<String>) -> Option<String> {
        let (width, height) = (width(ui), 0.45 * ui.available_height());
        let pressed = |key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
        let [up, down, tab, enter] = [Key::ArrowUp, Key::ArrowDown, Key::Tab, Key::Enter].map(pressed);
        theme::float(ui, "console", PLACE, |ui| {
            ui.set_width(width);
            let log = egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height).stick_to_bottom(true);
            log.auto_shrink([false, true]).show(ui, |ui| {
                for line in &self.lines {
                    ui.label(line.label());
                }
            });
            self.show_candidates(ui, &mut complete);

            let field = egui::TextEdit::singleline(&mut self.typed)
                .id(theme::focused(ui, "command"))
                .code_editor()
                .return_key(None)
                .desired_width(f32::INFINITY);
            let mut field = field.hint_text("Type a command, or help. Tab completes.").show(ui);
            if field.response.changed() || up || down || enter {
                self.cycle = None;
            }
            if up || down {
                self.recall(up);
            } else if tab {
                self.complete(&mut complete);
            }
            if up || down || tab {
                field.state.cursor.set_char_range(Some(CCursorRange::one(CCursor::new(self.typed.chars().count()))));
                field.state.store(ui.ctx(), field.response.id);
            }
        });
        enter.then(|| self.enter()).flatten()
    }

    fn candidates(&mut self, mut complete: impl FnMut(&str) -> Vec<String>) -> Vec<String> {
        self.candidates.take_if(|(text, _)| *text != self.typed);
        self.candidates.get_or_insert_with(|| (self.typed.clone(), complete(&self.typed))).1.clone()
    }

    fn show_candidates(&mut self, ui: &mut Ui, complete: impl FnMut(&str) -> Vec<String>) {
        let (lines, chosen) =
            self.cycle.clone().map_or_else(|| (self.candidates(complete), None), |(lines, at)| (lines, Some(at)));
        ui.horizontal_wrapped(|ui| {
            let first = chosen.unwrap_or(0) / MAX_CANDIDATES * MAX_CANDIDATES;
            for (at, line) in lines.iter().enumerate().skip(first).take(MAX_CANDIDATES) {
                ui.label(RichText::new(last_word(line)).monospace().color(if chosen == Some(at) {
                    ACCENT
                } else {
                    DIM
                }));
            }
            if lines.len() > first + MAX_CANDIDATES {
                ui.colored_label(DIM, format!("and {} more", lines.len() - first - MAX_CANDIDATES));
            }
        });
    }

    fn enter(&mut self) -> Option<String> {
        let command = std::mem::take(&mut self.typed).trim().trim_start_matches('/').to_owned();
        (self.recalled, self.candidates) = (None, None);
        if command.is_empty() {
            return None;
        }
        self.history.retain(|earlier| *earlier != command);
        self.history.push(command.clone());
        self.print(&format!("> {command}"), DIM);
        Some(command)
    }

    fn recall(&mut self, older: bool) {
        let (back, draft) = self.recalled.take().unwrap_or_else(|| (0, self.typed.clone()));
        let back = if older { (back + 1).min(self.history.len()) } else { back.saturating_sub(1) };
        self.typed = if back == 0 { draft.clone() } else { self.history[self.history.len() - back].clone() };
        self.recalled = (back > 0).then_some((back, draft));
    }

    fn complete(&mut self, complete: impl FnMut(&str) -> Vec<String>) {
        let (lines, at) =
            self.cycle.take().map_or_else(|| (self.candidates(complete), 0), |(lines, at)| (lines, at + 1));
        let Some(line) = lines.get(at % lines.len().max(1)) else { return };
        self.typed.clone_from(line);
        if lines.len() == 1 {
            self.typed.extend((!is_lua(line)).then_some(' '));
        } else {
            let at = at % lines.len();
            self.cycle = Some((lines, at));
        }
    }
}

/// Whether a line ends in Lua, where a name is more often followed by a dot than by a space.
fn is_lua(line: &str) -> bool {
    matches!(line.trim_start_matches('/').split_once(' '), Some(("lua" | "mobsmith:lua", _)))
}

fn last_word(line: &str) -> &str {
    line.rsplit(|c: char| c == ' ' || is_lua(line) && !c.is_alphanumeric() && c != '_').next().unwrap_or(line)
}

fn width(ui: &Ui) -> f32 {
    (ui.available_width() - 40.0).clamp(50.0, 680.0)
}
