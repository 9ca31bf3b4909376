//! What packs put on the screen: bars at the top, and lines of text under them.

use crate::HudItem;
use crate::app::theme::{self, TEXT};
use egui::{Color32, Painter, Rect, vec2};

const BAR: Color32 = Color32::from_rgb(214, 72, 66);

/// A bar that is `share` full, from its left.
pub(super) fn paint_bar(painter: &Painter, rect: Rect, share: f32, color: Color32) {
    painter.rect_filled(rect.expand(2.0), 4, Color32::from_black_alpha(150));
    if share > 0.0 {
        painter.rect_filled(rect.with_max_x(rect.min.x + rect.width() * share.min(1.0)), 2, color);
    }
}

pub(super) fn show<'a>(painter: &Painter, items: impl Iterator<Item = &'a HudItem>) {
    let window = painter.clip_rect();
    let (bars, texts): (Vec<_>, Vec<_>) = items.partition(|item| item.value.is_some());
    let (mut top, count) = (window.center_top() + vec2(0.0, 14.0), bars.len() + texts.len());
    for (shown, item) in bars.into_iter().chain(texts).enumerate() {
        if top.y > window.center().y - 40.0 {
            theme::paragraph(painter, top, &format!("and {} more", count - shown), 14.0, TEXT);
            break;
        }
        let color = item.colour.map(theme::color_of);
        if !item.text.is_empty() {
            let ink = color.filter(|_| item.value.is_none()).unwrap_or(TEXT);
            top.y += theme::paragraph(painter, top, &item.text, 16.0, ink) + 7.0;
        }
        if let Some(share) = item.value {
            let size = vec2((window.width() * 0.6).min(420.0), 10.0);
            paint_bar(painter, Rect::from_center_size(top + vec2(0.0, 5.0), size), share, color.unwrap_or(BAR));
            top.y += 20.0;
        }
    }
}
