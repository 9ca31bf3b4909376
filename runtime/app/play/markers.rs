//! Lines and text that stand at places in the world.

use super::scenery::Scenery;
use crate::app::bodies;
use crate::app::lens::Lens;
use crate::app::theme::{self, ACCENT, TEXT};
use crate::dispatch::DrawList;
use crate::world::World;
use egui::{Color32, Painter, Stroke};

/// Blocks within which names and boxes show, and within which regions are labelled.
const RANGE: f32 = 40.0;
const LABEL_RANGE: f32 = 9.0;
/// In a crowd, more would be unreadable and slow.
const MAX_MARKED: usize = 200;
const HIT_TICKS: f32 = 40.0;

pub(super) fn show_aim(painter: &Painter, lens: &Lens, world: &World) {
    if let Some(aimed) = world.aimed_block() {
        lens.solid_box(painter, aimed.bounds, Stroke::new(1.5, Color32::from_black_alpha(130)));
    }
}

pub(super) fn show_names(painter: &Painter, lens: &Lens, world: &World, list: &DrawList) {
    let near = list.name_tags().iter().filter(|tag| tag.position.distance(lens.eye) < RANGE);
    let mut near: Vec<_> = near.filter_map(|tag| Some((tag, lens.project(tag.position)?))).collect();
    near.sort_by(|a, b| a.0.position.distance(lens.eye).total_cmp(&b.0.position.distance(lens.eye)));
    for (tag, at) in near.into_iter().take(MAX_MARKED).rev() {
        let (towards, distance) = (tag.position - lens.eye).normalize_and_length();
        if world.clip(lens.eye, towards, distance) >= distance {
            let text = &tag.text[..tag.text.floor_char_boundary(120)];
            theme::tag(painter, at, text, (110.0 / distance).clamp(11.0, 18.0).round(), TEXT);
        }
    }
}

pub(super) fn show_bodies(painter: &Painter, scenery: &Scenery, world: &mut World) {
    let lens = &scenery.lens;
    let skipped = usize::from(scenery.is_first_person() && world.player().is_some());
    let states = world.interpolated(world.partial()).iter().skip(skipped);
    let mut near: Vec<_> = states
        .map(|state| (state.position.distance(lens.eye), state))
        .filter(|(distance, _)| *distance < RANGE)
        .collect();
    near.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let near: Vec<_> = near.into_iter().take(MAX_MARKED).map(|(distance, state)| (distance, state.clone())).collect();
    for (distance, state) in near.iter().rev() {
        bodies::show(painter, lens, &world.body(state), *distance < LABEL_RANGE);
    }
}

/// Each hit's damage and tag rise from where it landed, and fade.
pub(super) fn show_hits(painter: &Painter, lens: &Lens, world: &World) {
    for (hit, ticks) in world.recent_hits() {
        let life = ((ticks as f32 + world.partial()) / HIT_TICKS).min(1.0);
        let Some(at) = hit.point.and_then(|point| lens.project(point)) else { continue };
        let damage = (hit.damage * 100.0).round() / 100.0;
        let (text, color) =
            hit.tag.as_ref().map_or_else(|| (damage.to_string(), TEXT), |tag| (format!("{damage} {tag}"), ACCENT));
        theme::tag(
            painter,
            at - egui::vec2(0.0, 16.0 + 50.0 * life),
            &text,
            20.0,
            color.gamma_multiply(1.0 - life.powi(4)),
        );
    }
}
