//! Blockbench projects (`.bbmodel`), formats 4 and 5.

mod clips;
mod outline;
mod shapes;
mod space;
mod textures;

pub(super) use textures::Embedded;

use super::reader::{Reader, version};
use crate::anim::Clip;
use crate::id::Id;
use crate::json::Json;
use crate::model::{Model, ModelDef};
use foldhash::HashMap;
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

pub(super) fn read(json: &Json, reader: &mut Reader) -> Option<Contents> {
    let Some(meta) = json.get("meta") else {
        reader.report(json.error("this is not a Blockbench project: it has no `meta`"));
        return None;
    };
    reader.format = meta.get("format_version").or(meta.get("format")).and_then(version).unwrap_or([4, 0, 0]);
    if reader.format[0] > 5 {
        reader.unsupported(&meta.span, "a project format newer than 5", "it is read as format 5");
    }
    if let Some(first) = reader.list(json, "animation_controllers").first() {
        reader.unsupported(&first.span, "a controller inside a project", "export it to animation_controllers/");
    }
    let mut sheets = textures::Sheets::read(json, meta, reader);
    let (parts, by_uuid) = outline::read(json, &mut sheets, reader);
    let (slots, textures) = sheets.finish();
    let def =
        ModelDef { name: reader.alias.to_string(), slots, parts, span: Some(meta.span.clone()), ..ModelDef::default() };
    let baked = def.baked_order(reader.limits).and_then(|order| Ok((order, def.bake(reader.limits)?)));
    let (order, model) = baked.map_err(|error| reader.report(error)).ok()?;
    let paths: HashMap<usize, _> = order.into_iter().zip(model.parts.iter().map(|part| &part.path)).collect();
    let path_of = |uuid: &str| Some(paths[by_uuid.get(uuid)?].clone());
    let clips = reader.list(json, "animations").iter().filter_map(|json| clips::read(json, &path_of, reader)).collect();
    let name = ["model_identifier", "geometry_name"]
        .iter()
        .find_map(|key| json.get(key)?.as_str().filter(|name| !name.is_empty()));
    let id = name.map(|name| Id::new(format!("geometry.{}", name.strip_prefix("geometry.").unwrap_or(name))));
    Some(Contents { project: Project { id, model: Arc::new(model) }, textures, clips })
}
