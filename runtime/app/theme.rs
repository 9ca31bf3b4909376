//! The colours and frames that every panel shares.

use crate::texture::Image;
use egui::text::LayoutJob;
use egui::{Align2, Color32, FontId, Frame, Painter, Pos2, Vec2};

pub(super) const ACCENT: Color32 = Color32::from_rgb(255, 204, 92);
pub(super) const GOOD: Color32 = Color32::from_rgb(140, 220, 130);
pub(super) const BAD: Color32 = Color32::from_rgb(255, 120, 110);
pub(super) const TEXT: Color32 = Color32::from_gray(232);
pub(super) const DIM: Color32 = Color32::from_gray(165);
const PANEL: Color32 = Color32::from_rgb(28, 31, 37);

pub(super) fn context() -> egui::Context {
    let context = egui::Context::default();
    context.set_theme(egui::Theme::Dark);
    context.global_style_mut(|style| {
        style.visuals.panel_fill = PANEL;
        style.visuals.window_fill = PANEL;
        style.visuals.weak_text_color = Some(DIM);
        style.visuals.widgets.noninteractive.fg_stroke.color = TEXT;
        style.visuals.widgets.inactive.fg_stroke.color = TEXT;
        style.interaction.selectable_labels = false;
    });
    context
}

/// For text that lies over the scene.
pub(super) fn glass() -> Frame {
    Frame::new().fill(PANEL.gamma_multiply(0.88)).corner_radius(6).inner_margin(egui::Margin::symmetric(10, 7))
}

/// Shows `contents` on glass, `offset` points from a corner or edge of `within`.
pub(super) fn float<R>(
    ui: &egui::Ui,
    name: &str,
    (anchor, offset): (Align2, Vec2),
    contents: impl FnOnce(&mut egui::Ui) -> R,
) -> R {
    let within = ui.available_rect_before_wrap();
    let area = egui::Area::new(egui::Id::unique(name)).pivot(anchor).fixed_pos(anchor.pos_in_rect(&within) + offset);
    area.fade_in(false).show(ui.ctx(), |ui| glass().show(ui, contents).inner).inner
}

/// One line of text on a dark plate, which reads over any scene.
pub(super) fn tag(painter: &Painter, bottom_centre: Pos2, text: &str, size: f32, color: Color32) {
    let galley = painter.layout_no_wrap(text.into(), FontId::proportional(size), color);
    let rect = Align2::CENTER_BOTTOM.anchor_size(bottom_centre, galley.size());
    painter.rect_filled(rect.expand2(Vec2::new(4.0, 1.0)), 3, Color32::from_black_alpha(color.a() / 2));
    painter.galley(rect.min, galley, color);
}

/// The same for text that may need several lines, from the middle of its top. Gives its height.
pub(super) fn paragraph(painter: &Painter, top: Pos2, text: &str, size: f32, color: Color32) -> f32 {
    let lines = LayoutJob::simple(text.into(), FontId::proportional(size), color, painter.clip_rect().width() * 0.8);
    let galley = painter.layout_job(LayoutJob { halign: egui::Align::Center, ..lines });
    let rect = galley.rect.translate(top.to_vec2());
    painter.rect_filled(rect.expand2(Vec2::new(6.0, 2.0)), 3, Color32::from_black_alpha(140));
    painter.galley(top, galley, color);
    rect.height()
}

/// The id for a text field that is always being typed in.
pub(super) fn focused(ui: &egui::Ui, name: &str) -> egui::Id {
    let id = egui::Id::unique(name);
    ui.memory_mut(|memory| {
        if !memory.has_focus(id) {
            memory.request_focus(id);
        }
    });
    id
}

/// From sRGB in 0..1.
pub(super) fn color_of(shares: [f32; 3]) -> Color32 {
    let [r, g, b] = shares.map(|share| (share * 255.0) as u8);
    Color32::from_rgb(r, g, b)
}

pub(super) fn color_image(image: &Image) -> egui::ColorImage {
    egui::ColorImage::from_rgba_unmultiplied([image.width() as usize, image.height() as usize], image.rgba())
}
