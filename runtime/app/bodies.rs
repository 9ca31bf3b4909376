//! An entity's box and hurt regions, drawn over the scene.

use super::lens::Lens;
use super::theme::{self, ACCENT, BAD};
use crate::block::Bounds;
use crate::stature::Body;
use egui::{Color32, Painter, Stroke};

/// A region is red where it takes more damage, and blue where it takes less.
pub(super) fn show(painter: &Painter, lens: &Lens, body: &Body, with_labels: bool) {
    let transform = body.transform();
    let corners = |bounds: Bounds| bounds.corners().map(|corner| transform.transform_point3(corner));
    lens.wire_box(painter, corners(body.bounds()), Stroke::new(1.0, Color32::from_white_alpha(200)));
    for (region, bounds) in body.regions() {
        let color = match region.multiplier() {
            ..1.0 => Color32::from_rgb(120, 190, 255),
            1.0 => ACCENT,
            _ => BAD,
        };
        lens.wire_box(painter, corners(bounds), Stroke::new(1.5, color));
        if let Some(at) =
            lens.project(transform.transform_point3(bounds.min.midpoint(bounds.max))).filter(|_| with_labels)
        {
            theme::tag(painter, at, &format!("{} ×{}", region.tag(), region.multiplier()), 12.0, color);
        }
    }
}
