//! The UV template: a picture of where a model's faces lie on its sheet.

use super::Image;
use crate::model::{Face, Model};
use glam::{Vec2, Vec3};

/// A sheet's declared size is only a divisor, so it may be far larger than any image.
const MAX_SIDE: f32 = 4096.0;

fn template_size(model: &Model, slot: usize) -> Vec2 {
    model.def.slots[slot].sheet.ceil().clamp(Vec2::ONE, Vec2::splat(MAX_SIDE))
}

/// The memory that [`uv_template`] will take.
pub(crate) fn template_bytes(model: &Model, slot: usize) -> usize {
    4 * template_size(model, slot).element_product() as usize
}

/// Opaque on the faces of `slot` and clear elsewhere. Each part has its own hue, and each side its own shade.
pub(crate) fn uv_template(model: &Model, slot: usize, warnings: &mut Vec<String>) -> Image {
    let (size, sheet, name) = (template_size(model, slot), model.def.slots[slot].sheet, &model.def.name);
    if sheet.max_element() > MAX_SIDE {
        let (sheet, size) = (format!("{}x{}", sheet.x, sheet.y), format!("{}x{}", size.x, size.y));
        warnings
            .push(format!("the {sheet} sheet of `{name}` is too large for a UV template, which is shrunk to {size}"));
    }
    let mut left_out = 0;
    let mut image = Image::clear(size.x as u32, size.y as u32);
    let mut drawn = foldhash::HashSet::default();
    // Faces may overlap without end; this much paints any real sheet many times over.
    let mut texels_left = 16 * size.element_product() as i64 + (1 << 20);
    for quad in model.meshes[slot].quads() {
        let (low, high) = quad.texels(size.as_ivec2());
        let is_new = drawn.insert((low, high));
        if !is_new || texels_left < 0 {
            left_out += usize::from(is_new);
            continue;
        }
        texels_left -= i64::from((high - low).element_product());
        let colour = face_colour(quad.part, quad.face);
        let has_inside = (high - low).min_element() > 2;
        for (x, y) in (low.y..high.y).flat_map(|y| (low.x..high.x).map(move |x| (x, y))) {
            let on_edge = x == low.x || y == low.y || x == high.x - 1 || y == high.y - 1;
            let [r, g, b] = (colour * if on_edge && has_inside { 215.0 } else { 255.0 }).to_array().map(|c| c as u8);
            let (x, y) = (x.rem_euclid(size.x as i32) as u32, y.rem_euclid(size.y as i32) as u32);
            *image.pixel_mut(x, y) = [r, g, b, 255];
        }
    }
    if left_out > 0 {
        warnings
            .push(format!("the faces of `{name}` overlap so much that its UV template leaves out {left_out} of them"));
    }
    image
}

fn face_colour(part: usize, face: Option<Face>) -> Vec3 {
    const GOLDEN_RATIO: f32 = 0.618_034;
    let hue = (part as f32 * GOLDEN_RATIO + 0.08).fract() * 6.0;
    let pure = Vec3::new((hue - 3.0).abs() - 1.0, 2.0 - (hue - 2.0).abs(), 2.0 - (hue - 4.0).abs());
    let (saturation, value) = match face {
        Some(Face::Front) => (0.3, 1.0),
        Some(Face::Top) => (0.42, 0.98),
        Some(Face::Back) => (0.6, 0.8),
        Some(Face::Bottom) => (0.55, 0.68),
        Some(Face::Left | Face::Right) | None => (0.52, 0.9),
    };
    Vec3::ONE.lerp(pure.clamp(Vec3::ZERO, Vec3::ONE), saturation) * value
}
