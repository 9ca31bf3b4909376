//! All about the selection: its part, its pose, its place on the texture and the lines that made it and move it.

use super::selection::{DrawnQuad, Selection};
use crate::Posed;
use crate::app::theme::{self, ACCENT, DIM};
use crate::diagnostic::{Span, printable};
use crate::dispatch::DrawList;
use crate::embed::Cause;
use crate::texture::Texture;
use egui::{Color32, Rect, RichText, Stroke, Ui, pos2, vec2};
use glam::{Vec2, Vec3};

const MAX_CAUSES: usize = 24;
const MAX_LINE_LENGTH: usize = 240;

pub(super) fn show(ui: &mut Ui, selection: &Selection, list: &DrawList, posed: Option<&Posed>, causes: &[Cause]) {
    let face = selection.face(list);
    let part =
        posed.and_then(|posed| Some((posed, posed.model.parts.iter().position(|part| part.path == selection.path)?)));
    if !selection.path.is_empty() {
        ui.label(RichText::new(format!("Part {}", selection.path)).strong().color(ACCENT));
    }
    if let Some((posed, index)) = part {
        let bind = posed.model.def.parts[index].bind_rotation;
        for part in posed.parts().skip(index).take(1) {
            row(ui, "pos  ", part.pose.position);
            row(ui, "rot  ", part.pose.rotation);
            row(ui, "scale", part.pose.scale);
        }
        if bind != Vec3::ZERO {
            row(ui, "bind ", bind);
        }
        show_causes(ui, causes);
    } else if face.is_none() {
        ui.colored_label(DIM, "It is not in the model now.");
    }

    let span = match &face {
        Some(face) => face.batch.model.as_ref().and_then(|model| model.span_of(face.quad)),
        None => part.and_then(|(posed, index)| posed.model.def.parts[index].span.as_ref()),
    };
    if let Some(span) = span {
        ui.separator();
        ui.colored_label(DIM, "Made by");
        source(ui, span);
    }
    if let Some(shown) = face.as_ref().or(selection.part_quads(list).next().as_ref()) {
        let texture = list.textures().get(shown.instance.texture);
        if let Some(face) = &face {
            ui.label(describe(face, texture));
        }
        let others = selection.part_quads(list).filter(|other| other.instance.texture == shown.instance.texture);
        sheet(ui, texture, others.map(|other| other.quad.uvs), face.as_ref().map(|face| face.quad.uvs));
    }
}

/// Each line or clip once, with the fields that it set and what it left in them.
fn show_causes(ui: &mut Ui, causes: &[Cause]) {
    let is_same = |a: &Cause, b: &Cause| a.clip == b.clip && a.lines.iter().map(place).eq(b.lines.iter().map(place));
    let mut groups = causes.chunk_by(is_same);
    for group in groups.by_ref().take(MAX_CAUSES) {
        let field = |cause: &Cause| {
            cause.value.map_or(cause.field.into(), |value| format!("{} = {:.2}", cause.field, value + 0.0))
        };
        let clip = group[0].clip.as_ref().map_or(String::new(), |clip| format!(" the clip {clip}"));
        ui.separator();
        ui.colored_label(ACCENT, format!("{}, set by{clip}", group.iter().map(field).collect::<Vec<_>>().join(", ")));
        group[0].lines.iter().for_each(|span| source(ui, span));
    }
    if let more @ 1.. = groups.count() {
        ui.colored_label(DIM, format!("and {more} more writes"));
    }
}

fn place(span: &Span) -> String {
    printable(&format!("{}/{}:{}", span.file.pack, span.file.path, span.line_number()))
}

fn row(ui: &mut Ui, name: &str, value: Vec3) {
    let [x, y, z] = (value + 0.0).to_array();
    ui.monospace(format!("{name} {x:7.2} {y:7.2} {z:7.2}"));
}

fn source(ui: &mut Ui, span: &Span) {
    ui.label(place(span));
    let text = span.text();
    let text = text[..text.floor_char_boundary(MAX_LINE_LENGTH)].split_whitespace().collect::<Vec<_>>().join(" ");
    egui::Frame::new().fill(Color32::from_black_alpha(110)).corner_radius(4).inner_margin(5).show(ui, |ui| {
        ui.add(egui::Label::new(RichText::new(printable(&text)).monospace()).wrap().selectable(true));
    });
}

fn describe(face: &DrawnQuad, texture: &Texture) -> String {
    let size = Vec2::new(texture.image().width() as f32, texture.image().height() as f32);
    let texels = face.quad.uvs.map(|uv| (uv * size * 100.0).round() / 100.0);
    let (from, to) = texels.iter().fold((texels[0], texels[0]), |(low, high), at| (low.min(*at), high.max(*at)));
    let side = face.quad.face.map_or("Face".into(), |side| format!("The {} face", side.name()));
    let layer = if face.batch.layer == 0 { String::new() } else { format!(" of layer {}", face.batch.layer) };
    format!("{side}{layer}: texels {}, {} to {}, {}", from.x, from.y, to.x, to.y)
}

/// The texture, with the part's faces outlined and the chosen one picked out.
fn sheet(ui: &mut Ui, texture: &Texture, faces: impl Iterator<Item = [Vec2; 4]>, chosen: Option<[Vec2; 4]>) {
    let image = texture.image();
    ui.colored_label(DIM, format!("{} ({}x{})", texture.name(), image.width(), image.height()));
    let size = vec2(image.width() as f32, image.height() as f32);
    let (rect, _) =
        ui.allocate_exact_size(size * (ui.available_width().min(300.0) / size.max_elem()), egui::Sense::hover());
    let painter = ui.painter_at(rect.expand(2.0));
    painter.rect_filled(rect, 0, Color32::from_gray(58));
    painter.image(upload(ui.ctx(), texture), rect, Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)), Color32::WHITE);
    let outline = |uvs: [Vec2; 4], stroke: Stroke| {
        painter.add(egui::Shape::closed_line(uvs.map(|uv| rect.lerp_inside([uv.x, uv.y])).into(), stroke));
    };
    faces.take(2000).for_each(|uvs| outline(uvs, Stroke::new(1.0, Color32::from_white_alpha(170))));
    if let Some(uvs) = chosen {
        outline(uvs, Stroke::new(4.0, Color32::BLACK));
        outline(uvs, Stroke::new(2.0, ACCENT));
    }
}

/// egui holds the one that is showing, so that it goes when the device does.
fn upload(context: &egui::Context, texture: &Texture) -> egui::TextureId {
    let slot = egui::Id::unique("sheet");
    let held = context.data(|data| data.get_temp::<(u64, egui::TextureHandle)>(slot));
    if let Some((_, handle)) = held.filter(|(revision, _)| *revision == texture.revision()) {
        return handle.id();
    }
    let image = texture.image();
    let step = image.width().max(image.height()).div_ceil(1024);
    let small =
        crate::Image::from_fn(image.width() / step, image.height() / step, |x, y| image.pixel(x * step, y * step));
    let handle = context.load_texture("sheet", theme::color_image(&small), egui::TextureOptions::NEAREST);
    context.data_mut(|data| data.insert_temp(slot, (texture.revision(), handle.clone())));
    handle.id()
}
