//! A project's embedded textures. A texture's `path` is never opened.

use super::super::reader::{Reader, field};
use crate::diagnostic::Span;
use crate::id::Id;
use crate::json::{Json, JsonKind};
use crate::limits::show_bytes;
use crate::model::SlotDef;
use crate::texture::{Image, Texture};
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

/// The project's textures, and the slots that its faces have asked for so far.
pub(super) struct Sheets<'j> {
    resolution: Vec2,
    /// What each texture's slot would be, and that slot once a face uses it.
    sheets: Vec<(SlotDef, Option<usize>)>,
    by_uuid: HashMap<&'j str, usize>,
    slots: Vec<SlotDef>,
    textures: Vec<Embedded>,
}

fn size(json: Option<&Json>, keys: [&str; 2], reader: &mut Reader) -> Option<Vec2> {
    let [width, height] = keys.map(|key| reader.number(json?, key).filter(|side| *side > 0.0));
    Some(Vec2::new(width?, height?))
}

fn decode(source: &str, id: &Id, at: &Span, budget: &mut usize, reader: &Reader) -> Result<Embedded, String> {
    let encoded = source.split_once(";base64,").ok_or("it is not base64")?.1.trim_end_matches('=');
    let file = STANDARD_NO_PAD.decode(encoded).map_err(|_| "its base64 is damaged")?;
    let (width, height) = Image::measure(&file, reader.limits)?;
    let (bytes, limits) = (width as usize * height as usize * 4, reader.limits.clone());
    let limit = || {
        format!("it takes the project past the limit of {} of pixels", show_bytes(reader.limits.texture_bytes as u64))
    };
    *budget = budget.checked_sub(bytes).ok_or_else(limit)?;
    Image::decode(&file, &limits)?;
    let texture = Texture::lazy(id.clone(), move || Image::decode(&file, &limits).expect("it decoded before"));
    Ok(Embedded { texture, bytes, span: at.clone() })
}

impl<'j> Sheets<'j> {
    pub fn read(project: &'j Json, meta: &Json, reader: &mut Reader) -> Self {
        let resolution = size(project.get("resolution"), ["width", "height"], reader).unwrap_or(Vec2::splat(16.0));
        let has_own_sizes = meta.get("model_format").and_then(Json::as_str) == Some("free");
        let (sheets, by_uuid, slots, textures) = Default::default();
        let mut all = Self { resolution, sheets, by_uuid, slots, textures };
        let (mut budget, mut names) = (reader.limits.texture_bytes, HashSet::default());
        for (index, json) in reader.list(project, "textures").iter().enumerate() {
            let name = crate::pack::stem(reader.text(json, "name").unwrap_or("texture"));
            let suffix = if names.insert(name.to_lowercase()) { String::new() } else { format!("_{index}") };
            let id = Id::new(format!("{}/{name}{suffix}", reader.alias));
            let source = reader.text(json, "source").filter(|source| source.starts_with("data:"));
            let place = json.get("name").unwrap_or(json);
            match source.map(|source| decode(source, &id, &place.span, &mut budget, reader)) {
                Some(Ok(texture)) => all.textures.push(texture),
                Some(Err(reason)) => reader.report(place.error(format!("cannot read the texture `{name}`: {reason}"))),
                None => {
                    let help = format!("embed it, or save it as textures/entity/{}.png", reader.alias.path());
                    reader.report(place.warning(format!("the texture `{name}` is not in the project")).with_help(help));
                }
            }
            if let Some(mode) =
                json.get("render_mode").filter(|mode| !matches!(mode.as_str(), Some("default" | "normal")))
            {
                reader.unsupported(
                    &mode.span,
                    "a texture's `render_mode`",
                    "set the material in Lua or a client entity",
                );
            }
            let sheet =
                size(Some(json).filter(|_| has_own_sizes), ["uv_width", "uv_height"], reader).unwrap_or(resolution);
            all.sheets.push((SlotDef { sheet, texture: source.map(|_| id) }, None));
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
        let Some((sheet, slot)) = self.sheets.get_mut(index.unwrap_or(0)) else { return Some(0) };
        Some(*slot.get_or_insert_with(|| {
            self.slots.push(sheet.clone());
            self.slots.len() - 1
        }))
    }

    pub fn finish(mut self) -> (Vec<SlotDef>, Vec<Embedded>) {
        if self.slots.is_empty() {
            let first = self.sheets.into_iter().next().map(|sheet| sheet.0);
            self.slots.push(first.unwrap_or(SlotDef { sheet: self.resolution, texture: None }));
        }
        (self.slots, self.textures)
    }
}
