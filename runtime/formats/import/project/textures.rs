//! A project's embedded textures. A texture's `path` is never opened.

use super::super::reader::{Reader, field};
use super::format::{Format, Frames};
use super::unread;
use crate::diagnostic::{Diagnostic, Span};
use crate::id::Id;
use crate::json::{Json, JsonKind};
use crate::limits::show_bytes;
use crate::model::{Model, SlotDef};
use crate::texture::{Flipbook, FlipbookStep, Image, Texture};
use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use foldhash::{HashMap, HashSet};
use glam::Vec2;
use std::sync::Arc;

/// A texture that is known to be valid. Its pixels are made once its pack is known to have room for them.
pub struct Embedded {
    pub texture: Arc<Texture>,
    pub bytes: usize,
    pub span: Span,
}

struct Sheet<'j> {
    json: &'j Json,
    /// What its slot would be.
    def: SlotDef,
    /// That slot, once a face uses it.
    slot: Option<usize>,
    /// The error for an image that cannot be read.
    fault: Option<Diagnostic>,
}

/// The project's textures, and the slots that its faces have asked for so far.
pub(super) struct Sheets<'j> {
    resolution: Vec2,
    sheets: Vec<Sheet<'j>>,
    /// The one for a face that names none.
    usual: usize,
    by_uuid: HashMap<&'j str, usize>,
    slots: Vec<SlotDef>,
    textures: Vec<Embedded>,
}

fn size(json: Option<&Json>, keys: [&str; 2], reader: &mut Reader) -> Option<Vec2> {
    let [width, height] = keys.map(|key| reader.number(json?, key).filter(|side| *side > 0.0));
    Some(Vec2::new(width?, height?))
}

/// The frames of an image that is taller than its sheet.
fn flipbook(json: &Json, size: (u32, u32), sheet: Vec2, frames: Frames, reader: &mut Reader) -> Option<Flipbook> {
    // As in Blockbench, an image may be a little too tall and still be one frame.
    let count = (size.1 as f32 * sheet.x / (size.0 as f32 * sheet.y) - 0.05).ceil() as u32;
    let ticks = match frames {
        Frames::Never => return None,
        _ if count < 2 => return None,
        Frames::PerSecond => 20.0 / reader.number(json, "fps").unwrap_or(7.0).max(1.0),
        Frames::InTicks => reader.number(json, "frame_time").unwrap_or(1.0).max(1.0),
    };
    let step = |frame| FlipbookStep { frame, ticks };
    // Each is a frame, or a frame and its ticks, as in `2:10`.
    let custom = reader.text(json, "frame_order").unwrap_or_default().split_whitespace().filter_map(|word| {
        let (frame, own) = word.split_once(':').unwrap_or((word, ""));
        let own = own.parse::<u16>().ok().filter(|own| *own > 0);
        Some(FlipbookStep { frame: frame.parse::<u32>().ok()? % count, ticks: own.map_or(ticks, f32::from) })
    });
    let steps: Box<dyn Iterator<Item = _>> = match reader.text(json, "frame_order_type") {
        Some("backwards") => Box::new((0..count).rev().map(step)),
        Some("back_and_forth") => Box::new((0..count).chain((1..count - 1).rev()).map(step)),
        Some("custom") if custom.clone().next().is_some() => Box::new(custom),
        _ => Box::new((0..count).map(step)),
    };
    let fades = reader.flag(json, "frame_interpolate") == Some(true);
    let fault = |reason| {
        reader.report(json.get("name").unwrap_or(json).warning(format!("this texture is not animated: {reason}")))
    };
    Flipbook::new(size, (size.0, size.1 / count), steps, fades).map_err(fault).ok()
}

impl<'j> Sheets<'j> {
    pub fn read(project: &'j Json, format: Format, folder: &Id, reader: &mut Reader) -> Self {
        let resolution = size(project.get("resolution"), ["width", "height"], reader).unwrap_or(Vec2::splat(16.0));
        let (sheets, by_uuid, slots, textures) = Default::default();
        let mut all = Self { resolution, sheets, usual: 0, by_uuid, slots, textures };
        let (mut room, mut names) = (reader.limits.texture_bytes, HashSet::default());
        for (index, json) in reader.list(project, "textures").iter().enumerate() {
            let name = crate::pack::stem(reader.text(json, "name").unwrap_or("texture"));
            let mut suffix = String::new();
            while !names.insert(format!("{name}{suffix}").to_lowercase()) {
                suffix += &format!("_{index}");
            }
            let (id, place) = (Id::new(format!("{folder}/{name}{suffix}")), json.get("name").unwrap_or(json));
            let own_size = size(Some(json).filter(|_| format.has_own_uv_sizes), ["uv_width", "uv_height"], reader);
            let def = SlotDef { sheet: own_size.unwrap_or(resolution), texture: None };
            let mut sheet = Sheet { json, def, slot: None, fault: None };
            let source = reader.text(json, "source").filter(|source| source.starts_with("data:"));
            match source.map(|source| sheet.decode(source, &id, format.frames, &mut room, reader)) {
                Some(Ok((texture, bytes))) => {
                    all.textures.push(Embedded { texture, bytes, span: place.span.clone() });
                    sheet.def.texture = Some(id);
                }
                Some(Err(reason)) => {
                    sheet.fault = Some(place.error(format!("cannot read the texture `{name}`: {reason}")))
                }
                None => {
                    let help = format!("embed it, or save it as textures/entity/{}.png", reader.alias.path());
                    reader.report(place.warning(format!("the texture `{name}` is not in the project")).with_help(help));
                }
            }
            unread::warn(json, unread::OF_TEXTURES, reader);
            if reader.flag(json, "use_as_default") == Some(true) {
                all.usual = index;
            }
            all.sheets.push(sheet);
            if let Some(uuid) = json.get("uuid").and_then(Json::as_str) {
                all.by_uuid.entry(uuid).or_insert(index);
            }
        }
        all
    }

    /// The slot of a face's texture. `None` for a face that is not drawn.
    pub fn slot_of(&mut self, face: &Json) -> Option<usize> {
        if face.get("texture").is_some() && field(face, "texture").is_none() {
            return None;
        }
        let index = match face.get("texture").map(|texture| &texture.kind) {
            Some(JsonKind::Number(index)) => Some(*index as usize).filter(|index| *index < self.sheets.len()),
            Some(JsonKind::String(uuid)) => self.by_uuid.get(uuid.as_str()).copied(),
            _ => None,
        };
        Some(self.slot(index.unwrap_or(self.usual)))
    }

    fn slot(&mut self, index: usize) -> usize {
        let Some(Sheet { def, slot, .. }) = self.sheets.get_mut(index) else { return 0 };
        *slot.get_or_insert_with(|| {
            self.slots.push(def.clone());
            self.slots.len() - 1
        })
    }

    /// Call once every face has its slot. There is always one, for the box unwrap.
    pub fn slots(&mut self) -> Vec<SlotDef> {
        if self.slots.is_empty() {
            self.slot(self.usual);
        }
        if self.slots.is_empty() { vec![SlotDef { sheet: self.resolution, texture: None }] } else { self.slots.clone() }
    }

    /// Reports what depends on how the baked model uses each texture.
    pub fn finish(self, model: &Model, reader: &mut Reader) -> Vec<Embedded> {
        for Sheet { json, slot, fault, .. } in self.sheets {
            match (fault, slot) {
                (Some(fault), Some(_)) => reader.report_and_go_on(fault),
                (Some(fault), None) => reader.report(fault.into_warning()),
                (None, _) => {}
            }
            let mut uvs = slot.into_iter().flat_map(|slot| model.meshes[slot].quads()).flat_map(|quad| quad.uvs);
            if let Some(mode) = json.get("wrap_mode").filter(|mode| mode.as_str() == Some("clamp"))
                && uvs.any(|uv| (uv - 0.5).abs().max_element() > 0.501)
            {
                reader.unsupported(&mode.span, "`wrap_mode` \"clamp\"", "the texture repeats where faces leave it");
            }
        }
        self.textures
    }
}

impl Sheet<'_> {
    /// With the bytes that it takes out of `room`.
    fn decode(
        &self,
        source: &str,
        id: &Id,
        frames: Frames,
        room: &mut usize,
        reader: &mut Reader,
    ) -> Result<(Arc<Texture>, usize), String> {
        let encoded = source.split_once(";base64,").ok_or("it is not base64")?.1.trim_end_matches('=');
        let file = STANDARD_NO_PAD.decode(encoded).map_err(|_| "its base64 is damaged")?;
        let (size, limits) = (Image::measure(&file, reader.limits)?, reader.limits.clone());
        let flipbook = flipbook(self.json, size, self.def.sheet, frames, reader);
        let bytes = size.0 as usize * size.1 as usize * 4 + flipbook.as_ref().map_or(0, Flipbook::bytes);
        let limit =
            || format!("it takes the project past the limit of {} of pixels", show_bytes(limits.texture_bytes as u64));
        *room = room.checked_sub(bytes).ok_or_else(limit)?;
        Image::decode(&file, &limits)?;
        let whole = Texture::lazy(id.clone(), move || Image::decode(&file, &limits).expect("it decoded before"));
        Ok((flipbook.map_or(whole.clone(), |flipbook| flipbook.cut(&whole)), bytes))
    }
}
