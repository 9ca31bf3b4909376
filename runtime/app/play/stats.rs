//! The overlay of frame times and of what each pack costs.

use crate::Runtime;
use crate::app::theme::{self, DIM};
use egui::{Align2, RichText, Ui, vec2};
use glam::Vec3;
use std::time::Duration;

/// Seconds that each figure is averaged over, so that it can be read.
const PERIOD: f32 = 0.5;
const MAX_INTERPRETED_LINES: usize = 6;

#[derive(Default)]
pub(super) struct Stats {
    pub is_shown: bool,
    pub draw_calls: usize,
    pub device_memory: u64,
    frames: u32,
    seconds: f32,
    ticking: Duration,
    posing: Duration,
    /// Each pack's running total when the period began.
    script_times: foldhash::HashMap<String, Duration>,
    frame_line: String,
    /// Each pack's name, time and memory.
    pack_lines: Vec<[String; 3]>,
    /// Why the first few types that stay in Lua do.
    interpreted_lines: Vec<String>,
}

impl Stats {
    pub fn record(&mut self, seconds: f32, ticking: Duration, posing: Duration, runtime: &Runtime) {
        if !self.is_shown {
            *self = Self { draw_calls: self.draw_calls, device_memory: self.device_memory, ..Self::default() };
            return;
        }
        self.frames += 1;
        self.seconds += seconds;
        self.ticking += ticking;
        self.posing += posing;
        if self.seconds < PERIOD && !self.frame_line.is_empty() {
            return;
        }
        let each = |seconds: f32| 1000.0 * seconds / self.frames as f32;
        let [frame, ticks, poses] = [self.seconds, self.ticking.as_secs_f32(), self.posing.as_secs_f32()].map(each);
        self.frame_line = format!("{frame:.1} ms a frame (ticks {ticks:.2}, poses {poses:.2})");
        self.pack_lines.clear();
        for usage in runtime.usage() {
            let before =
                self.script_times.insert(usage.pack.to_string(), usage.script_time).unwrap_or(usage.script_time);
            let time = each(usage.script_time.saturating_sub(before).as_secs_f32());
            self.pack_lines.push([usage.pack.to_string(), format!("{time:.2} ms"), mebibytes(usage.memory as u64)]);
        }
        let interpreted = runtime.interpreted();
        self.interpreted_lines = interpreted.iter().take(MAX_INTERPRETED_LINES).map(ToString::to_string).collect();
        if let more @ 1.. = interpreted.len().saturating_sub(MAX_INTERPRETED_LINES) {
            self.interpreted_lines.push(format!("and {more} more, which `mobsmith check --explain` lists"));
        }
        (self.frames, self.seconds, self.ticking, self.posing) = Default::default();
    }

    pub fn show(&self, ui: &Ui, entities: usize, posed: usize, feet: Vec3) {
        theme::float(ui, "stats", (Align2::RIGHT_TOP, vec2(-10.0, 10.0)), |ui| {
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            ui.monospace(&self.frame_line);
            ui.monospace(format!("{entities} entities, {posed} instances in view"));
            ui.monospace(format!("{} draw calls, {} on the device", self.draw_calls, mebibytes(self.device_memory)));
            ui.monospace(format!("at {:.1} {:.1} {:.1}", feet.x, feet.y, feet.z));
            ui.add_space(6.0);
            egui::Grid::new("packs").spacing(vec2(18.0, 0.0)).show(ui, |ui| {
                for heading in ["pack", "Lua a frame", "Lua memory"] {
                    ui.label(RichText::new(heading).monospace().color(DIM));
                }
                for line in &self.pack_lines {
                    ui.end_row();
                    line.iter().for_each(|figure| drop(ui.monospace(figure)));
                }
            });
            self.interpreted_lines.iter().for_each(|line| drop(ui.label(RichText::new(line).small().color(DIM))));
        });
    }
}

fn mebibytes(bytes: u64) -> String {
    format!("{:.1} MiB", bytes as f64 / f64::from(1 << 20))
}
