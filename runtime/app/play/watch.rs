//! The panel that follows one mob: its state, goal, path, timers, clips, data and latest events.

use crate::app::lens::Lens;
use crate::app::theme::{self, ACCENT, DIM};
use crate::diagnostic::printable;
use crate::embed::Activity;
use crate::formats::lua_text::literal;
use crate::ledger::Target;
use crate::world::{Player, World};
use crate::{EntityState, Host, Runtime};
use egui::{Align2, Color32, Label, Painter, RichText, Stroke, Ui, vec2};
use glam::Vec3;

const MAX_ROWS: usize = 16;
const MAX_ROW_BYTES: usize = 120;
const WIDTH: f32 = 290.0;
/// The cosine of how far beside a ray a small or quick mob may be, and still be picked.
const NEAR_MISS: f32 = 0.8;

/// The mob on a ray from the camera, or else the one that it passes closest to.
pub(super) fn pick(world: &mut World, from: Vec3, direction: Vec3) -> Option<u64> {
    let player = world.player().map(Player::id);
    world.entity_along(from, direction, player).or_else(|| {
        let middle = |state: &EntityState| state.position + Vec3::Y * world.body(state).bounds().max.y / 2.0;
        let mobs = world.entities().filter(|state| Some(state.id) != player);
        let aligned = mobs.map(|state| ((middle(state) - from).normalize_or_zero().dot(direction), state.id));
        aligned.filter(|(cosine, _)| *cosine > NEAR_MISS).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, id)| id)
    })
}

pub(super) fn show(ui: &Ui, lens: &Lens, world: &World, runtime: &Runtime, id: u64) {
    let (state, activity) = (world.entity(id), runtime.activity(id));
    state.into_iter().for_each(|state| mark(ui.painter(), lens, world, state, &activity));
    let height = (ui.available_height() - 140.0).max(20.0);
    theme::float(ui, "watch", (Align2::RIGHT_TOP, vec2(-10.0, 10.0)), |ui| {
        ui.set_width(WIDTH.min(ui.ctx().content_rect().width() / 2.0));
        let title = state.map_or_else(|| format!("#{id} is gone"), |state| format!("{} #{id}", state.kind));
        ui.label(RichText::new(title).strong().color(ACCENT));
        egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
            egui::Grid::new("watch").num_columns(2).spacing(vec2(10.0, 3.0)).show(ui, |ui| {
                state.into_iter().for_each(|state| show_present(ui, state, &activity));
                rows(ui, "events", activity.events.iter().map(|(ago, text)| format!("{} ago: {text}", seconds(*ago))));
            });
        });
        ui.colored_label(DIM, "F6 shuts this. F7 opens it in the inspector");
    });
}

fn seconds(ticks: u64) -> String {
    format!("{:.1} s", ticks as f32 / 20.0)
}

fn place(at: Vec3) -> String {
    format!("{:.1} {:.1} {:.1}", at.x, at.y, at.z)
}

fn show_present(ui: &mut Ui, state: &EntityState, activity: &Activity) {
    rows(ui, "at", [place(state.position)]);
    rows(ui, "health", [state.health.to_string()]);
    rows(ui, "state", state.state().map(|name| format!("{name}, for {}", seconds(state.state_ticks().into()))));
    rows(ui, "goal", activity.goal.iter().map(ToString::to_string));
    let path = activity.path.iter().map(|(target, steps)| match target {
        Target::Entity(id) => format!("{} steps to #{id}", steps.len()),
        Target::Point(at) => format!("{} steps to {}", steps.len(), place(*at)),
    });
    rows(ui, "path", path);
    rows(ui, "timers", activity.timers.iter().map(|(due, name)| format!("{name} in {}", seconds(*due))));
    let clips = state.played().iter().map(|played| {
        format!("{} at {:.2} s, {:.0}%", played.clip, played.seconds(), 100.0 * played.weight * played.level)
    });
    rows(ui, "clips", clips);
    rows(ui, "data", state.data.iter().map(|(key, value)| format!("{key} = {}", literal(value))));
}

/// A heading stays when it has no rows, so that the panel does not jump about.
fn rows(ui: &mut Ui, heading: &str, rows: impl IntoIterator<Item = String>) {
    ui.with_layout(egui::Layout::top_down(egui::Align::Min), |ui| ui.colored_label(DIM, heading));
    ui.vertical(|ui| {
        let mut rows = rows.into_iter().peekable();
        if rows.peek().is_none() {
            ui.colored_label(DIM, "none");
        }
        for row in rows.by_ref().take(MAX_ROWS) {
            let end = row.floor_char_boundary(MAX_ROW_BYTES);
            ui.add(Label::new(printable(&row[..end]) + if end < row.len() { "…" } else { "" }).wrap());
        }
        if let more @ 1.. = rows.count() {
            ui.colored_label(DIM, format!("and {more} more"));
        }
    });
    ui.end_row();
}

/// Its box, and its path along the ground.
fn mark(painter: &Painter, lens: &Lens, world: &World, state: &EntityState, activity: &Activity) {
    let corners = world.body(state).bounds().corners().map(|corner| corner + state.position);
    lens.wire_box(painter, corners, Stroke::new(1.0, ACCENT.gamma_multiply(0.6)));
    let mut last = state.position;
    for &step in activity.path.iter().flat_map(|(_, steps)| steps) {
        lens.line(painter, std::mem::replace(&mut last, step), step, Stroke::new(2.0, ACCENT));
        lens.project(step).map(|at| painter.circle(at, 3.0, ACCENT, Stroke::new(1.0, Color32::BLACK)));
    }
}
