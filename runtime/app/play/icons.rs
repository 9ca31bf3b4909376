//! Small pictures of mobs and blocks, taken when they are first shown.

use crate::app::canvas::Canvas;
use crate::app::{Subject, theme};
use crate::render::headless::{Camera, ViewName};
use crate::{DrawList, Runtime, View};
use egui::{Color32, Rect, pos2};
use glam::Affine3A;

const SIDE: u32 = 96;
/// Each picture waits for the device, so a frame takes only so many.
const MAX_A_FRAME: usize = 9;

#[derive(Default)]
pub(super) struct Icons {
    /// Each with whether it is of the packs as they are now. An old one shows until its successor is ready.
    taken: foldhash::HashMap<Subject, (egui::TextureHandle, bool)>,
    wanted: Vec<Subject>,
}

impl Icons {
    pub fn paint(&mut self, painter: &egui::Painter, rect: Rect, subject: &Subject) {
        self.paint_in_light(painter, rect, subject, Color32::WHITE);
    }

    pub fn paint_in_light(&mut self, painter: &egui::Painter, rect: Rect, subject: &Subject, light: Color32) {
        let icon = self.taken.get(subject);
        if let Some((texture, _)) = icon {
            painter.image(texture.id(), rect, Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)), light);
        }
        if !icon.is_some_and(|(_, is_current)| *is_current) && !self.wanted.contains(subject) {
            self.wanted.push(subject.clone());
        }
    }

    pub fn mark_stale(&mut self) {
        self.taken.retain(|_, (_, is_current)| std::mem::take(is_current));
    }

    pub fn take_pictures(&mut self, canvas: &Canvas, context: &egui::Context, runtime: &mut Runtime) {
        if canvas.is_new {
            self.taken.clear();
        }
        for subject in self.wanted.drain(..).take(MAX_A_FRAME) {
            let mut list = DrawList::default();
            let view = match &subject {
                Subject::Entity(kind) => {
                    // No entity of the world has this id, so it borrows no one's animation state.
                    let state = runtime.content().spawn((1 << 53) - 1, kind);
                    runtime.draw(state.as_slice(), &View::all(), &mut list);
                    ViewName::Iso
                }
                Subject::Block(id, facing) => {
                    runtime.draw_block(id, *facing, Affine3A::IDENTITY, &mut list);
                    ViewName::Iso.for_block()
                }
            };
            // A device that has failed is replaced, and then the pictures are taken again.
            let Ok(image) = canvas.studio().picture(&list, &Camera::fitted(view, &list), (SIDE, SIDE)) else { return };
            let texture = context.load_texture("icon", theme::color_image(&image), egui::TextureOptions::LINEAR);
            self.taken.insert(subject, (texture, true));
        }
    }
}
