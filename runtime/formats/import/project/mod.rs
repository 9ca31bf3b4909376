//! Blockbench projects (`.bbmodel`), formats 3 to 5.

mod clips;
mod format;
mod outline;
mod shapes;
mod space;
mod textures;
mod unread;

pub(super) use textures::Embedded;

use super::reader::Reader;
use crate::anim::Clip;
use crate::id::Id;
use crate::json::Json;
use crate::model::{Model, ModelDef, PartPose};
use foldhash::HashMap;
use format::Format;
use std::sync::Arc;

pub(super) struct Project {
    /// The geometry id that its export would have.
    pub id: Option<Id>,
    pub model: Arc<Model>,
}

/// All that a project's file holds.
pub(super) struct Contents {
    pub project: Project,
    pub textures: Vec<Embedded>,
    pub clips: Vec<Arc<Clip>>,
}

/// The ids of its textures start with `texture_folder`.
pub(super) fn read(json: &Json, texture_folder: &Id, reader: &mut Reader) -> Option<Contents> {
    let Some(meta) = json.get("meta") else {
        reader.report(json.error("this is not a Blockbench project: it has no `meta`"));
        return None;
    };
    reader.format = meta.get("format_version").or(meta.get("format")).and_then(Json::as_version).unwrap_or([4, 0, 0]);
    if reader.format[0] > 5 {
        reader.unsupported(&meta.span, "a project format newer than 5", "it is read as format 5");
    }
    let format = Format::of(json, meta, reader.format);
    reader.is_geckolib |= format.is_geckolib;
    unread::warn(json, unread::OF_PROJECTS, reader);
    let mut sheets = textures::Sheets::read(json, format, texture_folder, reader);
    let (parts, by_uuid) = outline::read(json, format, &mut sheets, reader);
    let rotation = glam::Vec3::Y * if format.faces_back { std::f32::consts::PI } else { 0.0 };
    let def = ModelDef {
        name: reader.alias.to_string(),
        slots: sheets.slots(),
        parts,
        root: PartPose { rotation, ..PartPose::default() },
        span: Some(meta.span.clone()),
        ..ModelDef::default()
    };
    let baked = def.baked_order(reader.limits).and_then(|order| Ok((order, def.bake(reader.limits)?)));
    let (order, model) = baked.map_err(|error| reader.report(error)).ok()?;
    let paths: HashMap<usize, _> = order.into_iter().zip(model.parts.iter().map(|part| &part.path)).collect();
    let textures = sheets.finish(&model, reader);
    reader.constants = clips::placeholders(json);
    let target_of = |uuid: &str| by_uuid.get(uuid).map(|part| part.map(|part| paths[&part].clone()));
    let clips = reader.list(json, "animations").iter().filter_map(|json| clips::read(json, format, &target_of, reader));
    let clips = clips.collect();
    let name = ["model_identifier", "geometry_name"]
        .iter()
        .find_map(|key| json.get(key)?.as_str().filter(|name| !name.is_empty()));
    let id = name.map(|name| Id::new(format!("geometry.{}", name.strip_prefix("geometry.").unwrap_or(name))));
    Some(Contents { project: Project { id, model: Arc::new(model) }, textures, clips })
}
