//! The console's text: its log, its history and completion. It knows no command.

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
    lines: VecDeque<(Instant, String, Color32)>,
    typed: String,
    history: Vec<String>,
    /// How far back in the history Up has gone, and what had been typed before it.
    recalled: Option<(usize, String)>,
    /// The lines that Tab is going round, and which of them is in the field.
    cycle: Option<(Vec<String>, usize)>,
}

impl Console {
    pub fn print(&mut self, text: &str, color: Color32) {
        self.lines.extend(printable(text).lines().map(|line| (Instant::now(), line.into(), color)));
        self.lines.drain(..self.lines.len().saturating_sub(MAX_LINES));
    }

    pub fn show_shut(&self, ui: &Ui) {
        let fresh = self.lines.iter().rev().take(RECENT.0).take_while(|(since, ..)| since.elapsed() < RECENT.1).count();
        if fresh > 0 {
            let width = width(ui);
            theme::float(ui, "recent lines", PLACE, |ui| {
                ui.set_max_width(width);
                for (_, line, color) in self.lines.range(self.lines.len() - fresh..) {
                    ui.add(egui::Label::new(RichText::new(line).monospace().color(*color)).truncate());
                }
            });
        }
    }

    /// Gives a command when one is entered. `complete` gives the whole lines that could finish some text.
    pub fn show_open(&mut self, ui: &Ui, complete: impl Fn(&str) -> Vec<String>) -> Option<String> {
        let (width, height) = (width(ui), 0.45 * ui.available_height());
        let pressed = |key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
        let [up, down, tab, enter] = [Key::ArrowUp, Key::ArrowDown, Key::Tab, Key::Enter].map(pressed);
        theme::float(ui, "console", PLACE, |ui| {
            ui.set_width(width);
            let log = egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height).stick_to_bottom(true);
            log.auto_shrink([false, true]).show(ui, |ui| {
                for (_, line, color) in &self.lines {
                    ui.label(RichText::new(line).monospace().color(*color));
                }
            });
            self.show_candidates(ui, &complete);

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
                self.complete(&complete);
            }
            if up || down || tab {
                field.state.cursor.set_char_range(Some(CCursorRange::one(CCursor::new(self.typed.chars().count()))));
                field.state.store(ui.ctx(), field.response.id);
            }
        });
        enter.then(|| self.enter()).flatten()
    }

    fn show_candidates(&self, ui: &mut Ui, complete: impl Fn(&str) -> Vec<String>) {
        let (lines, chosen) =
            self.cycle.clone().map_or_else(|| (complete(&self.typed), None), |(lines, at)| (lines, Some(at)));
        ui.horizontal_wrapped(|ui| {
            let first = chosen.unwrap_or(0) / MAX_CANDIDATES * MAX_CANDIDATES;
            for (at, line) in lines.iter().enumerate().skip(first).take(MAX_CANDIDATES) {
                ui.label(
                    RichText::new(line.rsplit(' ').next().unwrap_or(line)).monospace().color(if chosen == Some(at) {
                        ACCENT
                    } else {
                        DIM
                    }),
                );
            }
            if lines.len() > first + MAX_CANDIDATES {
                ui.colored_label(DIM, format!("and {} more", lines.len() - first - MAX_CANDIDATES));
            }
        });
    }

    fn enter(&mut self) -> Option<String> {
        let command = std::mem::take(&mut self.typed).trim().trim_start_matches('/').to_owned();
        self.recalled = None;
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

    fn complete(&mut self, complete: impl Fn(&str) -> Vec<String>) {
        let (lines, at) = self.cycle.take().map_or_else(|| (complete(&self.typed), 0), |(lines, at)| (lines, at + 1));
        let Some(line) = lines.get(at % lines.len().max(1)) else { return };
        self.typed.clone_from(line);
        if lines.len() == 1 {
            self.typed.push(' ');
        } else {
            let at = at % lines.len();
            self.cycle = Some((lines, at));
        }
    }
}

fn width(ui: &Ui) -> f32 {
    (ui.available_width() - 40.0).clamp(50.0, 680.0)
}
