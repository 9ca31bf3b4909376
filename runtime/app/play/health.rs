//! The player's health: a bar over the hotbar, and a red flash at each blow.

use super::pack_hud::paint_bar;
use crate::{Content, EntityState};
use egui::{Color32, Painter, Rect, vec2};

const HEALTH: Color32 = Color32::from_rgb(232, 84, 84);

pub(super) fn show(painter: &Painter, hotbar: Rect, player: &EntityState, content: &Content) {
    let redness = if player.is_alive() { 0.2 * player.hurt_time / EntityState::HURT_TICKS } else { 0.4 };
    painter.rect_filled(painter.clip_rect(), 0, Color32::from_rgb(190, 20, 20).gamma_multiply(redness));
    let most = content.entity_type(&player.kind).map_or(20.0, |kind| kind.health());
    let bar = Rect::from_min_size(hotbar.min - vec2(1.0, 14.0), vec2(hotbar.width() + 2.0, 6.0));
    paint_bar(painter, bar, player.health / most, HEALTH);
}
