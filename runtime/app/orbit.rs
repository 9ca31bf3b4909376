//! A camera that circles a point.

use crate::DrawList;
use crate::app::lens::{Lens, direction};
use egui::{PointerButton, Rect, Response};
use glam::Vec3;

/// Degrees from the top of the window to its bottom.
const FIELD: f32 = 35.0;

pub(super) struct Orbit {
    target: Vec3,
    distance: f32,
    yaw: f32,
    pitch: f32,
    shows_block: bool,
}

impl Default for Orbit {
    fn default() -> Self {
        Self { target: Vec3::Y / 2.0, distance: 4.0, yaw: 145.0, pitch: 20.0, shows_block: false }
    }
}

impl Orbit {
    /// Keeps to the same side of the subject: an entity's front is +Z, and a block's is north, -Z.
    pub fn follow_front(&mut self, shows_block: bool) {
        if std::mem::replace(&mut self.shows_block, shows_block) != shows_block {
            self.yaw += 180.0;
        }
    }

    /// Backs off until all of `list` shows from any side. False when it has nothing to show.
    pub fn fit(&mut self, list: &DrawList, window: Rect, stage: Rect) -> bool {
        let Some(bounds) = list.bounds() else { return false };
        let share = (stage.size().min_elem() / window.height()).clamp(0.2, 1.0);
        self.target = bounds.centre();
        let radius = list.corners().map(|corner| corner.distance(self.target)).fold(0.1, f32::max);
        self.distance = 1.02 * radius / ((FIELD / 2.0).to_radians().tan() * share).atan().sin();
        true
    }

    /// Dragging turns it, dragging with another button or Shift pans it, and scrolling zooms.
    pub fn steer(&mut self, stage: &Response) {
        let (shift, scroll, pinch) =
            stage.ctx.input(|input| (input.modifiers.shift, input.smooth_scroll_delta.y, input.zoom_delta()));
        let drag = stage.drag_delta();
        if stage.dragged_by(PointerButton::Primary) && !shift {
            self.yaw += 0.4 * drag.x;
            self.pitch = (self.pitch + 0.4 * drag.y).clamp(-90.0, 90.0);
        } else {
            let per_point =
                2.0 * self.distance * (FIELD / 2.0).to_radians().tan() / stage.ctx.content_rect().height().max(1.0);
            self.target += (direction(self.yaw, self.pitch - 90.0) * drag.y - direction(self.yaw + 90.0, 0.0) * drag.x)
                * per_point;
        }
        if stage.hovered() {
            self.distance = (self.distance * (-0.003 * scroll).exp() / pinch).clamp(0.1, 2000.0);
        }
    }

    pub fn lens(&self, window: Rect, stage: Rect) -> Lens {
        Lens::new(
            self.target - direction(self.yaw, self.pitch) * self.distance,
            (self.yaw, self.pitch),
            FIELD,
            window,
            stage,
        )
    }
}
