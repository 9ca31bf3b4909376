//! The rewind bar: scrubbing through the history, and playing a stretch of it again.

use super::history::{History, Moment};
use crate::Runtime;
use crate::app::theme::{self, ACCENT, DIM};
use crate::world::World;
use egui::{Align2, Slider, Ui, vec2};
use std::ops::{Range, RangeInclusive};

pub(super) struct Rewind {
    /// Where the world goes back to, unless it goes on from the past.
    present: Moment,
    was_paused: bool,
    span: RangeInclusive<u64>,
    /// Where the last scrub ended, and each replay starts.
    pub mark: u64,
}

/// What the person at the bar asks for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Request {
    /// By this many ticks.
    Scrub(i64),
    PlayOrPause,
    Replay,
    SaveTest,
    GoOn,
    Return,
}

const BUTTONS: [(&str, Request); 5] = [
    ("Play or pause (Space)", Request::PlayOrPause),
    ("Replay (R)", Request::Replay),
    ("Save as a test (K)", Request::SaveTest),
    ("Go on from here (Enter)", Request::GoOn),
    ("Back to now (F8)", Request::Return),
];

impl Rewind {
    /// Stops time. `None` when nothing has been kept.
    pub fn start(history: &History, world: &mut World, runtime: &mut Runtime) -> Option<Self> {
        let (span, was_paused) = (history.span(world.ticks())?, world.is_paused());
        world.set_paused(true);
        Some(Self { present: Moment::of(world, runtime), was_paused, span, mark: world.ticks() })
    }

    pub fn end(self, world: &mut World, runtime: &mut Runtime) -> Result<(), String> {
        world.set_paused(self.was_paused);
        self.present.restore(world, runtime)
    }

    /// Whether the world has been played to the end of what was recorded.
    pub fn is_over(&self, world: &World) -> bool {
        world.ticks() >= *self.span.end()
    }

    pub fn scrub(&mut self, world: &World, ticks: i64) {
        self.mark = world.ticks().saturating_add_signed(ticks).clamp(*self.span.start(), *self.span.end());
    }

    /// From the mark to where a replay was paused, or else to the end.
    pub fn stretch(&self, world: &World) -> Range<u64> {
        self.mark..if world.ticks() > self.mark { world.ticks() } else { *self.span.end() }
    }

    pub fn show(&self, ui: &Ui, world: &World, history: &History) -> Option<Request> {
        let (first, last, mut tick) = (*self.span.start(), *self.span.end(), world.ticks());
        let seconds = |tick: u64| last.saturating_sub(tick) as f32 / 20.0;
        let mut request = None;
        let width = (ui.available_width() - 40.0).clamp(50.0, 760.0);
        theme::float(ui, "rewind", (Align2::CENTER_BOTTOM, vec2(0.0, -8.0)), |ui| {
            ui.set_width(width);
            ui.horizontal_wrapped(|ui| {
                ui.colored_label(ACCENT, format!("{:.2} s ago", seconds(tick)));
                let (mark, kept, size) = (seconds(self.mark), seconds(first).floor(), history.bytes() as f32 / 1048576.0);
                ui.colored_label(DIM, format!("Left and Right scrub, Shift by seconds. A save replays from {mark:.2} s ago. {kept:.0} s are kept, in {size:.1} MiB"));
            });
            ui.spacing_mut().slider_width = width;
            let slider = ui
                .add(Slider::new(&mut tick, self.span.clone()).show_value(false).trailing_fill(true).smart_aim(false));
            // With the focus, it would take the arrows too.
            slider.surrender_focus();
            request = slider.changed().then_some(Request::Scrub(tick as i64 - world.ticks() as i64));
            ui.horizontal_wrapped(|ui| {
                for (label, meant) in BUTTONS {
                    request = request.or(ui.button(label).clicked().then_some(meant));
                }
            });
        });
        request
    }
}
