//! A camera as the panels see it: from the world to the window and back, and lines drawn over the scene.

use crate::block::Bounds;
use crate::render::Scene;
use egui::{Painter, Pos2, Rect, Stroke};
use glam::camera::rh::{proj::directx, view};
use glam::{Mat4, Vec2, Vec3, Vec4};

const NEAR: f32 = 0.01;

#[derive(Clone, Copy)]
pub(super) struct Lens {
    pub eye: Vec3,
    pub view: Mat4,
    projection: Mat4,
    window: Rect,
}

/// The way that something faces, by degrees as entities have them: yaw 0 is +Z, and a positive pitch is down.
pub(super) fn direction(yaw: f32, pitch: f32) -> Vec3 {
    let (yaw, pitch) = (yaw.to_radians(), pitch.to_radians());
    Vec3::new(-yaw.sin() * pitch.cos(), -pitch.sin(), yaw.cos() * pitch.cos())
}

impl Default for Lens {
    fn default() -> Self {
        Self { eye: Vec3::ZERO, view: Mat4::IDENTITY, projection: Mat4::IDENTITY, window: Rect::ZERO }
    }
}

impl Lens {
    /// Looks through the middle of `stage`, a part of `window`. `field` is degrees from top to bottom of the window.
    pub fn new(eye: Vec3, (yaw, pitch): (f32, f32), field: f32, window: Rect, stage: Rect) -> Self {
        let size = window.size().max(egui::Vec2::splat(1.0));
        let shift = 2.0 * (stage.center() - window.center()) / size;
        let projection = Mat4::from_translation(Vec3::new(shift.x, -shift.y, 0.0))
            * directx::perspective_infinite_reverse(field.to_radians(), size.x / size.y, NEAR);
        let view = view::look_to_mat4(eye, direction(yaw, pitch), direction(yaw, pitch - 90.0));
        Self { eye, view, projection, window }
    }

    pub fn scene(&self) -> Scene {
        Scene::new(self.view, self.projection)
    }

    fn clip(&self, point: Vec3) -> Vec4 {
        self.projection * (self.view * point.extend(1.0))
    }

    fn place(&self, clip: Vec4) -> Pos2 {
        self.window.center() + egui::vec2(clip.x, -clip.y) / clip.w * self.window.size() / 2.0
    }

    pub fn centre(&self) -> Pos2 {
        self.window.center()
    }

    /// `None` behind the camera.
    pub fn project(&self, point: Vec3) -> Option<Pos2> {
        let clip = self.clip(point);
        (clip.w > NEAR).then(|| self.place(clip))
    }

    /// The direction from the eye through a point of the window.
    pub fn ray(&self, through: Pos2) -> Vec3 {
        let at = 2.0 * (through - self.window.center()) / self.window.size();
        let seen = self.projection.inverse().project_point3(Vec2::new(at.x, -at.y).extend(1.0));
        self.view.inverse().transform_vector3(seen).normalize_or_zero()
    }

    pub fn line(&self, painter: &Painter, from: Vec3, to: Vec3, stroke: Stroke) {
        let (from, to) = (self.clip(from), self.clip(to));
        if from.w.max(to.w) > NEAR {
            let cut = |end: Vec4, other: Vec4| {
                if end.w < NEAR { end.lerp(other, (NEAR - end.w) / (other.w - end.w)) } else { end }
            };
            painter.line_segment([self.place(cut(from, to)), self.place(cut(to, from))], stroke);
        }
    }

    pub fn outline(&self, painter: &Painter, corners: [Vec3; 4], stroke: Stroke) {
        (0..4).for_each(|at| self.line(painter, corners[at], corners[(at + 1) % 4], stroke));
    }

    /// The twelve edges between corners that are ordered as [`Bounds::corners`] are.
    pub fn wire_box(&self, painter: &Painter, corners: [Vec3; 8], stroke: Stroke) {
        edges().for_each(|(from, axis)| self.line(painter, corners[from], corners[from | 1 << axis], stroke));
    }

    /// The edges that would show if the box were solid.
    pub fn solid_box(&self, painter: &Painter, bounds: Bounds, stroke: Stroke) {
        let corners = bounds.corners();
        let faces_eye = |corner: usize, axis: usize| {
            if corner >> axis & 1 == 0 { self.eye[axis] < bounds.min[axis] } else { self.eye[axis] > bounds.max[axis] }
        };
        for (from, axis) in edges().filter(|(from, axis)| (1..3).any(|turn| faces_eye(*from, (axis + turn) % 3))) {
            self.line(painter, corners[from], corners[from | 1 << axis], stroke);
        }
    }
}

/// Each edge of a box, as its lower corner and its axis.
fn edges() -> impl Iterator<Item = (usize, usize)> {
    (0..8).flat_map(|corner| (0..3).map(move |axis| (corner, axis))).filter(|(corner, axis)| corner >> axis & 1 == 0)
}
