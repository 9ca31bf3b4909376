//! Reads Bedrock and Blockbench files.
//!
//! [`read`] takes one file by itself, so its result can be kept for as long as the file's bytes stay the same.
//! [`link`] then joins what all the packs' files say.

mod animation;
mod controller;
mod entity;
mod geometry;
mod imported;
mod link;
mod material;
mod project;
mod reader;
mod render_controller;
mod script;

pub(crate) use imported::{Imported, PackImports};
pub(crate) use link::{Geometry, Imports, link};

use crate::diagnostic::{Diagnostic, SourceFile};
use crate::id::Id;
use crate::json::Json;
use crate::limits::Limits;
use reader::Reader;
use std::sync::Arc;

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
    let (folder, rest) = key.split_once('/')?;
    let is_java_model = (rest.starts_with("block/") || rest.starts_with("item/")) && !key.ends_with(".geo.json");
    match (folder, key.rsplit_once('.')?.1) {
        ("models" | "geo", "bbmodel") => Some(Kind::Project),
        ("models", "json") if is_java_model => None,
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

/// Reads the file that the pack `namespace` knows by `key`. A file with an error gives nothing.
pub(crate) fn read(
    file: &Arc<SourceFile>,
    key: &str,
    namespace: &str,
    engine_version: Option<[u32; 3]>,
    limits: &Limits,
) -> (Imported, Vec<Diagnostic>) {
    let json = match Json::parse(file, limits) {
        Ok(json) => json,
        Err(error) => return (Imported::default(), vec![error]),
    };
    let alias = Id::new(format!("{namespace}:{}", crate::pack::stem(key)));
    let mut reader = Reader::new(alias.clone(), engine_version, limits);
    reader.format = json.get("format_version").and_then(reader::version).unwrap_or_default();
    let mut found =
        Imported { namespace: namespace.into(), alias: Some(alias), format: reader.format, ..Imported::default() };
    match kind_of(key).filter(|_| reader.object(&json, "this file")) {
        Some(Kind::Geometry) => found.geometries = geometry::read(&json, &mut reader),
        Some(Kind::Project) => {
            if let Some(project::Contents { project, textures, clips }) = project::read(&json, &mut reader) {
                (found.project, found.textures, found.clips) = (Some(project), textures, clips);
            }
        }
        // Packs mix the two kinds up, so the file's own keys decide, and its folder only when it has neither.
        Some(kind @ (Kind::Animations | Kind::Controllers)) => {
            let [has_clips, has_controllers] =
                ["animations", "animation_controllers"].map(|key| json.get(key).is_some());
            if has_clips || !has_controllers && matches!(kind, Kind::Animations) {
                found.clips = animation::read(&json, &mut reader);
            }
            if has_controllers || !has_clips && matches!(kind, Kind::Controllers) {
                found.controllers = controller::read(&json, &mut reader);
            }
        }
        Some(Kind::RenderControllers) => found.render_controllers = render_controller::read(&json, &mut reader),
        Some(Kind::Materials) => found.materials = material::read(&json, &mut reader),
        Some(Kind::Entity) => found.entity = entity::read(&json, &mut reader),
        None => {}
    }
    (if reader.failed() { Imported::default() } else { found }, reader.diagnostics)
}
