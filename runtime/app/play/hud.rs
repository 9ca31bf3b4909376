//! The crosshair, the hotbar and the line of status above it.

use super::health;
use super::icons::Icons;
use super::scenery::Scenery;
use crate::app::Subject;
use crate::app::theme::{self, ACCENT, TEXT};
use crate::block::Side;
use crate::world::{Player, World};
use crate::{Content, Host, Id};
use egui::{Align2, Color32, FontId, Painter, Rect, Stroke, StrokeKind, Vec2, vec2};

const SLOT: f32 = 52.0;
/// Seconds that the name of a newly held block shows.
const NAME_TIME: f64 = 2.0;

#[derive(Default)]
pub(super) struct Hud {
    /// What is in hand, and since when.
    held: Option<(Option<Id>, Option<Side>, f64)>,
    /// The items that it had at the last frame.
    counts: Option<[u32; Player::SLOTS]>,
    /// What it last gained, and when.
    gained: Option<(String, f64)>,
}

fn item_subject(content: &Content, item: &Id) -> Option<Subject> {
    content.item_kind(item).cloned().map(Subject::Entity)
}

/// A block in hand is part of the player's model. An item is its picture, over the first-person hand.
pub(super) fn show_held_item(
    painter: &Painter,
    scenery: &Scenery,
    world: &World,
    content: &Content,
    icons: &mut Icons,
) {
    let subject = world.player().and_then(Player::held_item).and_then(|item| item_subject(content, item));
    if let Some((subject, hand)) = subject.zip(scenery.hand.and_then(|hand| scenery.lens.project(hand))) {
        let side = painter.clip_rect().height() * 0.26;
        let rect = Rect::from_center_size(hand - vec2(0.0, 0.25 * side), Vec2::splat(side));
        icons.paint_in_light(painter, rect, &subject, theme::color_of(scenery.daylight().light.into()));
    }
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

/// What an onlooker has in place of the hotbar.
pub(super) fn show_caption(painter: &Painter, caption: &str, world: &World) {
    let bottom = painter.clip_rect().center_bottom();
    theme::tag(painter, bottom - vec2(0.0, 36.0), &format!("{caption}   ·   tick {}", world.ticks()), 16.0, ACCENT);
    let hint = "Drag to turn   ·   Click a mob to watch it   ·   T opens the console, for lua, step and pause";
    theme::tag(painter, bottom - vec2(0.0, 12.0), hint, 14.0, TEXT);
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
        world.entity(player.id()).into_iter().for_each(|state| health::show(painter, bar, state, content));
        let (now, earlier) = (painter.ctx().input(|input| input.time), self.counts.replace(*player.counts()));
        painter.rect_filled(bar.expand(3.0), 8, Color32::from_black_alpha(135));
        for (at, (id, &count)) in slots.iter().zip(player.counts()).enumerate() {
            let slot = Rect::from_min_size(bar.min + vec2(side * at as f32, 0.0), Vec2::splat(side));
            painter.rect_filled(
                slot.shrink(2.0),
                5,
                Color32::from_white_alpha(if at == player.selected() { 50 } else { 16 }),
            );
            if at == player.selected() {
                painter.rect_stroke(slot.shrink(1.0), 6, Stroke::new(2.0, ACCENT), StrokeKind::Inside);
            }
            let Some(id) = id else { continue };
            if let Some(subject) = if count > 0 { item_subject(content, id) } else { Subject::block(content, id) } {
                icons.paint(painter, slot.shrink(0.12 * side), &subject);
            }
            for (offset, color) in [(4.0, Color32::BLACK), (5.0, TEXT)].into_iter().filter(|_| count > 0) {
                let font = FontId::proportional(0.28 * side);
                painter.text(slot.max - Vec2::splat(offset), Align2::RIGHT_BOTTOM, count, font, color);
            }
            if let Some(more) = earlier.map(|earlier| count.saturating_sub(earlier[at])).filter(|more| *more > 0) {
                self.gained = Some((format!("+{more} {id}   ·   key {}", at + 1), now));
            }
        }

        let (block, facing) = (&slots[player.selected()], player.held_facing());
        let held = self.held.get_or_insert_with(|| (block.clone(), facing, f64::MIN));
        if (&held.0, held.1) != (block, facing) {
            *held = (block.clone(), facing, now);
        }
        let say = |text: &str| theme::tag(painter, bar.center_top() - vec2(0.0, 21.0), text, 14.0, TEXT);
        if let Some((text, _)) =
            self.gained.as_ref().filter(|(_, since)| *since >= held.2 && now - since < 2.0 * NAME_TIME)
        {
            return say(text);
        }
        match (block.as_ref().filter(|_| now - held.2 < NAME_TIME), facing) {
            (Some(block), Some(facing)) => say(&format!("{block}, facing {}", facing.name())),
            (Some(block), None) => say(block),
            _ if world.is_paused() => say("Paused"),
            _ if shows_hint => say("Click to look around   ·   E spawns a mob   ·   F1 lists the keys"),
            _ => {}
        }
    }
}
