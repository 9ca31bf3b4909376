//! Tells rig files from frame files by their paths, and reads either.

use super::frame::FrameDef;
use super::rig::RigDef;
use crate::diagnostic::{Diagnostic, SourceFile};
use crate::id::Id;
use crate::json::Json;
use crate::limits::Limits;
use std::sync::Arc;

/// A rig or a frame, as its own file has it.
#[derive(Debug)]
pub(crate) struct StatureFile(pub(super) RigOrFrame);

#[derive(Debug)]
pub(super) enum RigOrFrame {
    Rig(RigDef),
    Frame(Arc<FrameDef>),
}

/// `rigs` or `frames`, and the id that the path gives.
fn folder_and_id(path: &str) -> Option<(&str, Id)> {
    let (namespace, rest) = path.strip_prefix("data/")?.split_once('/')?;
    let (folder, name) = rest.strip_prefix("stature/")?.strip_suffix(".json")?.split_once('/')?;
    matches!(folder, "rigs" | "frames").then(|| (folder, format!("{namespace}:{name}").into()))
}

impl StatureFile {
    /// Whether a pack's file at this path is a rig or a frame.
    pub fn is_path(path: &str) -> bool {
        folder_and_id(path).is_some()
    }

    /// `path` is where the file stands in its pack, which an override's own path is not. `None` after any error.
    pub fn read(file: &Arc<SourceFile>, path: &str, limits: &Limits, out: &mut Vec<Diagnostic>) -> Option<Arc<Self>> {
        let (folder, id) = folder_and_id(path)?;
        let before = out.len();
        let parsed = Json::parse(file, limits, out).and_then(|json| match folder {
            "rigs" => RigDef::read(id, &json, out).map(RigOrFrame::Rig),
            _ => FrameDef::read(id, json, out).map(|def| RigOrFrame::Frame(Arc::new(def))),
        });
        let parsed = parsed.map_err(|error| out.push(error)).ok()?;
        (!out[before..].iter().any(Diagnostic::is_error)).then(|| Arc::new(Self(parsed)))
    }
}
