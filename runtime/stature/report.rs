//! What the `stature` commands print.

use super::{Catalog, Stature};
use glam::Vec3;

fn short(number: f32) -> f32 {
    (number * 1e4).round() / 1e4
}

pub(super) fn three(numbers: Vec3) -> String {
    format!("{} {} {}", short(numbers.x), short(numbers.y), short(numbers.z))
}

pub(super) fn path(path: &str) -> &str {
    if path.is_empty() { "the root" } else { path }
}

fn listed(items: impl Iterator<Item = String>, when_empty: &str) -> String {
    let items: Vec<_> = items.collect();
    if items.is_empty() { when_empty.into() } else { items.join(", ") }
}

pub(super) fn factors(stature: &Stature) -> String {
    listed(stature.factors().map(|(at, factor)| format!("{} {}", path(at), three(factor))), "no part factors")
}

pub(super) fn frames(catalog: &Catalog) -> String {
    listed(catalog.frame_ids().map(ToString::to_string), "no pack has a frame")
}

pub(super) fn channels(stature: &Stature, catalog: &Catalog) -> String {
    let line = |id: &crate::Id| {
        let from_frame = stature.frame().is_some_and(|frame| frame.channels.contains_key(id));
        let note = if from_frame || stature.overrides.contains_key(id) { " (override)" } else { "" };
        format!("{id} {}{note}", short(stature.channel(catalog, id).unwrap_or(1.0)))
    };
    listed(catalog.channel_ids().map(line), "no channels")
}

pub(super) fn summary(stature: &Stature, type_size: Vec3) -> String {
    let frame = match (stature.frame(), &stature.applied) {
        (frame, Some(applied)) if frame.is_none_or(|frame| frame.id() != applied) => {
            format!("frame {applied} (not loaded)")
        }
        (Some(frame), _) => format!("frame {}", frame.id()),
        (None, _) => "no frame".into(),
    };
    let (scale, size, eyes) = (short(stature.scale()), stature.size(type_size), short(stature.eye_height(type_size)));
    format!("scale {scale}, {frame}, size {}, eye height {eyes}, {}", three(size), factors(stature))
}
