//! The outcome of reading one file.

use super::{entity, geometry, material, project, render_controller};
use crate::anim::{Clip, Controller};
use crate::id::Id;
use std::sync::Arc;

/// What one file holds.
#[derive(Default)]
pub(crate) struct Imported {
    /// The id of the pack that it serves.
    pub(super) namespace: Arc<str>,
    /// `<namespace>:<stem>`.
    pub(super) alias: Option<Id>,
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
    pub engine_version: Option<[u32; 3]>,
    pub files: Vec<&'a Imported>,
}
