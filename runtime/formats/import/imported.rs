//! The outcome of reading one file.

use super::{entity, geometry, material, project, render_controller};
use crate::anim::{Clip, Controller};
use crate::id::Id;
use std::sync::Arc;

/// What a file's reading depends on, besides its bytes and its key.
#[derive(Clone, PartialEq)]
pub(crate) struct Context {
    /// The id of the pack that it serves.
    pub namespace: Arc<str>,
    pub engine_version: Option<[u32; 3]>,
    /// Its pack is a Java mod's assets.
    pub is_mod: bool,
    /// That mod is made with GeckoLib.
    pub is_geckolib: bool,
    /// Its pack is one of ours, or has client entities, so something may ask for the ids inside its files.
    pub ids_matter: bool,
    /// It is a project, and an earlier one in its pack has the same stem.
    pub repeats_a_stem: bool,
}

/// The ids that a file has by where it lies, from the shortest to the one that no other file can have.
pub(super) struct FileIds {
    /// `demo:yak`
    pub stem: Id,
    /// `demo:entity/yak`, as GeckoLib knows it.
    pub path: Id,
    /// `demo:geo/entity/yak.geo.json`
    pub whole: Id,
}

impl FileIds {
    pub fn new(namespace: &str, key: &str) -> Self {
        let path = key.strip_prefix("geckolib/").unwrap_or(key).split_once('/').map_or(key, |(_, path)| path);
        let path = path.rsplit_once('.').map_or(path, |(path, _)| path);
        let path = [".geo", ".animation", ".animations"].iter().find_map(|end| path.strip_suffix(end)).unwrap_or(path);
        let [stem, path, whole] =
            [crate::pack::stem(key), path, key].map(|name| Id::new(format!("{namespace}:{name}")));
        Self { stem, path, whole }
    }
}

/// What one file holds.
#[derive(Default)]
pub(crate) struct Imported {
    /// The id of the pack that it serves.
    pub(super) namespace: Arc<str>,
    pub(super) ids: Option<FileIds>,
    pub(super) is_geckolib: bool,
    /// See [`Context::ids_matter`].
    pub(super) ids_matter: bool,
    /// Decides between two files of one pack that define the same id.
    pub(super) format: [u32; 3],
    pub(super) geometries: Vec<Arc<geometry::Source>>,
    pub(super) project: Option<project::Project>,
    pub(super) textures: Vec<project::Embedded>,
    pub(super) clips: Vec<Arc<Clip>>,
    pub(super) controllers: Vec<Controller>,
    pub(super) render_controllers: Vec<render_controller::RenderController>,
    pub(super) materials: Vec<material::Definition>,
    pub(super) entity: Option<entity::Description>,
}

/// The files of one pack, in path order.
pub(crate) struct PackImports<'a> {
    pub namespace: &'a str,
    pub engine_version: Option<[u32; 3]>,
    pub files: Vec<&'a Imported>,
}
