//! Reads Bedrock and Blockbench files.
//!
//! [`read`] takes one file by itself, so its result can be kept for as long as the file's bytes stay the same.
//! [`link`] then joins what all the packs' files say.

mod animation;
mod controller;
mod entity;
mod geometry;
mod imported;
mod java_model;
mod link;
mod material;
mod mcmeta;
mod project;
mod reader;
mod render_controller;
mod script;

pub(crate) use imported::{Context, Imported, PackImports};
pub(crate) use java_model::{ModelFile, kind_of_model};
pub(crate) use link::{Geometry, Imports, link};
pub(crate) use mcmeta::read_flipbook;

use crate::diagnostic::Diagnostic;
use crate::json::Json;
use crate::limits::Limits;
use imported::FileIds;
use reader::Reader;

#[derive(Clone, Copy)]
enum Kind {
    Geometry,
    Project,
    Animations,
    Controllers,
    RenderControllers,
    Materials,
    Entity,
}

fn kind_of(key: &str) -> Option<Kind> {
    let (folder, _) = key.strip_prefix("geckolib/").unwrap_or(key).split_once('/')?;
    match (folder, key.rsplit_once('.')?.1) {
        ("models" | "geo", "bbmodel") => Some(Kind::Project),
        ("models" | "geo", "json") => Some(Kind::Geometry),
        ("animations", "json") => Some(Kind::Animations),
        ("animation_controllers", "json") => Some(Kind::Controllers),
        ("render_controllers", "json") => Some(Kind::RenderControllers),
        ("materials", "material") => Some(Kind::Materials),
        ("entity" | "attachables", "json") => Some(Kind::Entity),
        _ => None,
    }
}

/// Whether [`read`] takes the file with this key.
pub(crate) fn reads(key: &str) -> bool {
    kind_of(key).is_some()
}

/// Reads the file that its pack knows by `key`. A file with an error gives nothing, unless only a texture is at fault.
pub(crate) fn read(json: &Json, key: &str, context: &Context, limits: &Limits) -> (Imported, Vec<Diagnostic>) {
    let ids = FileIds::new(&context.namespace, key);
    let mut reader = Reader::new(ids.stem.clone(), context.engine_version, limits);
    reader.format = json.get("format_version").and_then(Json::as_version).unwrap_or_default();
    reader.is_geckolib = context.is_geckolib || key.starts_with("geckolib/");
    let own_folder = if ids.path == ids.stem { &ids.whole } else { &ids.path };
    let texture_folder = if context.repeats_a_stem { own_folder } else { &ids.stem }.clone();
    let mut found = Imported {
        namespace: context.namespace.clone(),
        ids: Some(ids),
        format: reader.format,
        is_geckolib: reader.is_geckolib,
        ids_matter: context.ids_matter,
        ..Imported::default()
    };
    match kind_of(key).filter(|_| reader.object(json, "this file")) {
        Some(Kind::Geometry) => found.geometries = geometry::read(json, &mut reader),
        Some(Kind::Project) => {
            if let Some(project::Contents { project, textures, clips }) =
                project::read(json, &texture_folder, &mut reader)
            {
                (found.project, found.textures, found.clips) = (Some(project), textures, clips);
            }
        }
        // Packs mix the two kinds up, so the file's own keys decide, and its folder only when it has neither.
        Some(kind @ (Kind::Animations | Kind::Controllers)) => {
            let [has_clips, has_controllers] =
                ["animations", "animation_controllers"].map(|key| json.get(key).is_some());
            if has_clips || !has_controllers && matches!(kind, Kind::Animations) {
                found.clips = animation::read(json, &mut reader);
            }
            if has_controllers || !has_clips && matches!(kind, Kind::Controllers) {
                found.controllers = controller::read(json, &mut reader);
            }
        }
        Some(Kind::RenderControllers) => found.render_controllers = render_controller::read(json, &mut reader),
        Some(Kind::Materials) => found.materials = material::read(json, &mut reader),
        Some(Kind::Entity) => found.entity = entity::read(json, &mut reader),
        None => {}
    }
    (if reader.failed() { Imported::default() } else { found }, reader.diagnostics)
}
