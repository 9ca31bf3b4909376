//! The `.png.mcmeta` beside an image, which says how its frames play.

use super::reader::{Reader, as_number, field};
use crate::diagnostic::Diagnostic;
use crate::id::Id;
use crate::json::Json;
use crate::limits::Limits;
use crate::texture::{Flipbook, FlipbookStep};

/// `size` is the image's. Every fault is a warning, since the image can still be worn as it is.
pub(crate) fn read_flipbook(
    json: &Json,
    size: (u32, u32),
    limits: &Limits,
    out: &mut Vec<Diagnostic>,
) -> Option<Flipbook> {
    let mut reader = Reader::new(Id::new(""), None, limits);
    if let Some(sections) = field(json, "glowsections") {
        reader.unsupported(&sections.span, "`glowsections`", "nothing glows");
    }
    if let Some(blur) = json.get("texture").and_then(|own| own.get("blur")).filter(|own| own.as_bool() == Some(true)) {
        reader.unsupported(&blur.span, "`blur`", "the pixels stay sharp");
    }
    let animation = reader.record(json, "animation", &["frametime", "interpolate", "width", "height", "frames"]);
    let flipbook = animation.and_then(|animation| flipbook(animation, size, &mut reader));
    out.extend(reader.diagnostics.into_iter().map(Diagnostic::into_warning));
    flipbook
}

fn flipbook(json: &Json, size: (u32, u32), reader: &mut Reader) -> Option<Flipbook> {
    let frame_size = match ["width", "height"].map(|key| reader.number(json, key).map(|side| side as u32)) {
        [None, None] => (size.0.min(size.1), size.0.min(size.1)),
        [width, height] => (width.unwrap_or(size.0), height.unwrap_or(size.1)),
    };
    let (usual, fades) = (ticks(json, "frametime", reader).unwrap_or(1.0), reader.flag(json, "interpolate"));
    let step = |json: &Json| {
        let frame = as_number(json.get("index").unwrap_or(json)).filter(|index| *index >= 0.0);
        if frame.is_none() {
            reader.report(json.error("a frame is its number, or an object with `index` and `time`"));
        }
        Some(FlipbookStep { frame: frame? as u32, ticks: ticks(json, "time", reader).unwrap_or(usual) })
    };
    let listed: Vec<_> = json.get("frames").map_or(&[][..], Json::items).iter().filter_map(step).collect();
    let unlisted = if listed.is_empty() { Flipbook::frame_count(size, frame_size) } else { 0 };
    let steps = listed.into_iter().chain((0..unlisted).map(|frame| FlipbookStep { frame, ticks: usual }));
    let fault = |reason| reader.report(json.error(format!("this texture is not animated: {reason}")));
    Flipbook::new(size, frame_size, steps, fades == Some(true)).map_err(fault).ok()
}

fn ticks(json: &Json, key: &str, reader: &mut Reader) -> Option<f32> {
    let ticks = reader.number(json, key)?;
    if ticks < 1.0 {
        reader.report(json.get(key)?.error(format!("`{key}` must be at least 1 tick")));
    }
    Some(ticks.max(1.0))
}
