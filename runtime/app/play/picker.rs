//! A searchable grid of every mob and block.

use super::icons::Icons;
use crate::Content;
use crate::app::Subject;
use crate::app::theme::{self, ACCENT, DIM, TEXT};
use egui::{Align2, Color32, Key, Rect, Ui, Vec2, vec2};

const CELL: Vec2 = vec2(88.0, 88.0);

#[derive(Default)]
pub(super) struct Picker {
    search: String,
}

impl Picker {
    /// Gives what was picked, by a click or by Enter.
    pub fn show(&mut self, ui: &Ui, content: &Content, icons: &mut Icons) -> Option<Subject> {
        let room = ui.available_rect_before_wrap().size();
        let columns = ((room.x - 60.0) / CELL.x).clamp(1.0, 8.0) as usize;
        theme::float(ui, "picker", (Align2::CENTER_CENTER, vec2(0.0, -20.0)), |ui| {
            ui.set_width(columns as f32 * CELL.x);
            let field = egui::TextEdit::singleline(&mut self.search)
                .id(theme::focused(ui, "search"))
                .hint_text("Search mobs and blocks")
                .return_key(None);
            ui.add(field.desired_width(f32::INFINITY).margin(vec2(8.0, 6.0)));
            let mut found: Vec<_> = Subject::listed(content).filter(|subject| subject.matches(&self.search)).collect();
            found.sort_by_key(|subject| !subject.id().path().eq_ignore_ascii_case(self.search.trim()));
            let mut picked = found.first().filter(|_| ui.input(|input| input.key_pressed(Key::Enter)));

            let height = (room.y - 240.0).clamp(CELL.y, 5.0 * CELL.y);
            let rows: Vec<_> = found.chunks(columns).collect();
            let scroll = egui::ScrollArea::vertical().auto_shrink(false).max_height(height).min_scrolled_height(height);
            scroll.show_rows(ui, CELL.y, rows.len(), |ui, range| {
                ui.spacing_mut().item_spacing.x = 0.0;
                for row in &rows[range] {
                    ui.horizontal(|ui| {
                        for subject in *row {
                            if cell(ui, subject, Some(subject) == found.first(), icons).clicked() {
                                picked = Some(subject);
                            }
                        }
                    });
                }
            });
            let hint = "A mob appears ahead of you. A block goes in your hand. Enter takes the first.";
            ui.colored_label(DIM, if found.is_empty() { "Nothing has that name." } else { hint });
            picked.cloned()
        })
    }
}

fn cell(ui: &mut Ui, subject: &Subject, is_first: bool, icons: &mut Icons) -> egui::Response {
    let (rect, response) = ui.allocate_exact_size(CELL, egui::Sense::click());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, subject.id().as_str()));
    let painter = ui.painter_at(rect);
    painter.rect_filled(rect.shrink(2.0), 5, Color32::from_white_alpha(if response.hovered() { 46 } else { 14 }));
    icons.paint(&painter, Rect::from_center_size(rect.center() - vec2(0.0, 8.0), Vec2::splat(64.0)), subject);
    let (name, color) = (subject.id().path().replace('_', " "), if is_first { ACCENT } else { TEXT });
    painter.text(
        rect.center_bottom() - vec2(0.0, 5.0),
        Align2::CENTER_BOTTOM,
        name,
        egui::FontId::proportional(12.0),
        color,
    );
    response.on_hover_text(subject.id().as_str())
}
