//! The crosshair, the hotbar and the line of status above it.

use super::icons::Icons;
use crate::app::Subject;
use crate::app::theme::{self, ACCENT, TEXT};
use crate::block::Side;
use crate::world::World;
use crate::{Content, Id};
use egui::{Color32, Painter, Rect, Stroke, StrokeKind, Vec2, vec2};

const SLOT: f32 = 52.0;
/// Seconds that the name of a newly held block shows.
const NAME_TIME: f64 = 2.0;

#[derive(Default)]
pub(super) struct Hud {
    /// What is in hand, and since when.
    held: Option<(Option<Id>, Option<Side>, f64)>,
}

pub(super) fn show_crosshair(painter: &Painter) {
    let centre = painter.clip_rect().center().round();
    for (size, color) in
        [(vec2(16.0, 4.0), Color32::from_black_alpha(70)), (vec2(14.0, 2.0), Color32::from_white_alpha(235))]
    {
        painter.rect_filled(Rect::from_center_size(centre, size), 0, color);
        painter.rect_filled(Rect::from_center_size(centre, size.yx()), 0, color);
    }
}

impl Hud {
    pub fn show(&mut self, painter: &Painter, world: &World, content: &Content, icons: &mut Icons, shows_hint: bool) {
        let Some(player) = world.player() else { return };
        let (window, slots) = (painter.clip_rect(), player.hotbar());
        let side = SLOT.min((window.width() - 16.0) / slots.len() as f32).min(window.height() / 10.0).max(1.0);
        let bar = Rect::from_center_size(
            window.center_bottom() - vec2(0.0, 12.0 + side / 2.0),
            vec2(side * slots.len() as f32, side),
        );
        painter.rect_filled(bar.expand(3.0), 8, Color32::from_black_alpha(135));
        for (at, block) in slots.iter().enumerate() {
            let slot = Rect::from_min_size(bar.min + vec2(side * at as f32, 0.0), Vec2::splat(side));
            painter.rect_filled(
                slot.shrink(2.0),
                5,
                Color32::from_white_alpha(if at == player.selected() { 50 } else { 16 }),
            );
            if at == player.selected() {
                painter.rect_stroke(slot.shrink(1.0), 6, Stroke::new(2.0, ACCENT), StrokeKind::Inside);
            }
            if let Some(subject) = block.as_ref().and_then(|id| Subject::block(content, id)) {
                icons.paint(painter, slot.shrink(0.12 * side), &subject);
            }
        }

        let (now, block, facing) =
            (painter.ctx().input(|input| input.time), &slots[player.selected()], player.held_facing());
        let held = self.held.get_or_insert_with(|| (block.clone(), facing, f64::MIN));
        if (&held.0, held.1) != (block, facing) {
            *held = (block.clone(), facing, now);
        }
        let say = |text: &str| theme::tag(painter, bar.center_top() - vec2(0.0, 9.0), text, 14.0, TEXT);
        match (block.as_ref().filter(|_| now - held.2 < NAME_TIME), facing) {
            (Some(block), Some(facing)) => say(&format!("{block}, facing {}", facing.name())),
            (Some(block), None) => say(block),
            _ if world.is_paused() => say("Paused"),
            _ if shows_hint => say("Click to look around   ·   E spawns a mob   ·   F1 lists the keys"),
            _ => {}
        }
    }
}
