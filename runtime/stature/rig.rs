//! Rigs: names for groups of model parts, and where each group sits in the entity's box.

use super::StatureError;
use crate::block::Bounds;
use crate::diagnostic::{Diagnostic, Span};
use crate::id::Id;
use crate::json::Json;
use glam::Vec3;
use schemars::JsonSchema;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

pub(super) const HUMANOID: &str = "stature:humanoid";
const MAX_GROUPS: usize = 1024;
const MAX_PATH_BYTES: usize = 1024;

/// Names for groups of model parts, in `data/<namespace>/stature/rigs/<name>.json`.
#[derive(Deserialize, JsonSchema)]
#[serde(expecting = "an object with `groups`")]
#[schemars(title = "Rig")]
pub(crate) struct RigFile {
    /// A rig whose groups this one starts from, such as `stature:humanoid`.
    parent: Option<String>,
    /// Its groups by name. Each replaces the parent's group of that name.
    // Each is read by itself, so that its error can say more than that neither form fits.
    #[schemars(with = "BTreeMap<String, GroupFile>")]
    groups: BTreeMap<String, serde::de::IgnoredAny>,
}

/// A list of part paths, or an object that also has a box.
#[derive(JsonSchema)]
#[serde(untagged)]
enum GroupFile {
    Paths(Vec<String>),
    Boxed(BoxedGroupFile),
}

#[derive(Deserialize, JsonSchema)]
#[serde(expecting = "a list of paths, or an object with `paths`")]
struct BoxedGroupFile {
    /// Parts of the model, such as `body.left_arm`. The empty path is the root.
    paths: Vec<String>,
    /// The least x, y and z, then the greatest, as fractions of the entity's box: right to left, feet to head, back
    /// to front. By default, all of it.
    #[serde(rename = "box")]
    bounds: Option<[f32; 6]>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct RigGroup {
    /// Never empty.
    pub paths: Vec<Arc<str>>,
    /// Fractions of the entity's box.
    pub bounds: Bounds,
}

pub(super) type Groups = BTreeMap<Arc<str>, Arc<RigGroup>>;

/// A rig file, before it has its parent's groups.
#[derive(Debug)]
pub(super) struct RigDef {
    pub id: Id,
    pub parent: Option<(Id, Span)>,
    pub groups: Groups,
}

#[derive(Debug, PartialEq)]
pub(super) struct Rig {
    pub id: Id,
    pub groups: Groups,
    /// The groups that its own file declares.
    pub own: Vec<Arc<str>>,
}

impl Rig {
    pub fn humanoid() -> &'static Arc<Self> {
        const GROUPS: [(&str, &[&str], [f32; 6]); 7] = [
            ("head", &["head", "hat"], [0.0, 0.72, 0.0, 1.0, 1.0, 1.0]),
            ("torso", &["body"], [0.2, 0.35, 0.2, 0.8, 0.72, 0.8]),
            ("arm.left", &["left_arm"], [0.8, 0.35, 0.3, 1.0, 0.7, 0.7]),
            ("arm.right", &["right_arm"], [0.0, 0.35, 0.3, 0.2, 0.7, 0.7]),
            ("leg.left", &["left_leg"], [0.55, 0.0, 0.3, 0.8, 0.35, 0.7]),
            ("leg.right", &["right_leg"], [0.2, 0.0, 0.3, 0.45, 0.35, 0.7]),
            ("all", &[""], [0.0, 0.0, 0.0, 1.0, 1.0, 1.0]),
        ];
        static RIG: LazyLock<Arc<Rig>> = LazyLock::new(|| {
            let groups = Groups::from(GROUPS.map(|(name, paths, corners)| {
                let paths = paths.iter().map(|&path| path.into()).collect();
                (name.into(), Arc::new(RigGroup { paths, bounds: bounds_of(corners) }))
            }));
            Arc::new(Rig { id: Id::new(HUMANOID), own: groups.keys().cloned().collect(), groups })
        });
        &RIG
    }

    pub fn group_names(&self) -> impl Iterator<Item = &str> {
        self.groups.keys().map(|name| &**name)
    }
}

impl RigDef {
    /// The caller drops the result when `out` gained an error.
    pub fn read(id: Id, json: &Json, out: &mut Vec<Diagnostic>) -> Result<Self, Diagnostic> {
        if id.as_str() == HUMANOID {
            let error = json.error(format!("the built-in rig `{HUMANOID}` cannot be replaced"));
            return Err(error.with_help(format!("give this rig another name, and `\"parent\": \"{HUMANOID}\"`")));
        }
        let written: RigFile = json.read()?;
        json.warn_of_unknown_keys(&["parent", "groups", "comment", "$schema"], out);
        let mut groups = Groups::new();
        let Some(members) = json.get("groups").map(Json::members) else {
            return Err(json.error("a rig is an object with `groups`"));
        };
        if written.groups.len() > MAX_GROUPS {
            return Err(json.error(format!("this rig is past the limit of {MAX_GROUPS} groups")));
        }
        for member in members {
            match read_group(&member.key, &member.value, out) {
                Ok(group) => drop(groups.insert(member.key.as_str().into(), Arc::new(group))),
                Err(error) => out.push(error),
            }
        }
        let parent = written.parent.zip(json.get("parent"));
        let parent = parent.map(|(name, at)| (Id::qualified(&name, id.namespace()), at.span.clone()));
        Ok(Self { id, parent, groups })
    }
}

fn read_group(name: &str, json: &Json, out: &mut Vec<Diagnostic>) -> Result<RigGroup, Diagnostic> {
    let field = |key| json.get(key).unwrap_or(json);
    json.warn_of_unknown_keys(&["paths", "box", "comment"], out);
    if json.get("box").is_some_and(|at| at.items().len() != 6 || at.items().iter().any(|n| n.as_f32().is_none())) {
        let error = field("box").error(format!("the `box` of the group `{name}` is not six numbers"));
        return Err(error.with_help("give the least x, y and z, then the greatest, as fractions of the entity's box"));
    }
    let written = if json.is_array() { GroupFile::Paths(json.read()?) } else { GroupFile::Boxed(json.read()?) };
    let (paths, bounds) = match written {
        GroupFile::Paths(paths) => (paths, Bounds::UNIT),
        GroupFile::Boxed(BoxedGroupFile { paths, bounds }) => (paths, bounds.map_or(Bounds::UNIT, bounds_of)),
    };
    if paths.is_empty() {
        return Err(field("paths").error(format!("the group `{name}` has no paths")));
    }
    for (path, at) in paths.iter().zip(field("paths").items()) {
        check_path(path).map_err(|error| at.error(error.0))?;
    }
    if let Some(axis) = (0..3).find(|&axis| bounds.min[axis] > bounds.max[axis]) {
        let axis = ["x", "y", "z"][axis];
        return Err(
            field("box").error(format!("the `box` of the group `{name}` has its least {axis} above its greatest"))
        );
    }
    Ok(RigGroup { paths: paths.into_iter().map(Into::into).collect(), bounds })
}

fn bounds_of(corners: [f32; 6]) -> Bounds {
    Bounds { min: Vec3::from_slice(&corners[..3]), max: Vec3::from_slice(&corners[3..]) }
}

pub(super) fn check_path(path: &str) -> Result<(), StatureError> {
    if path.len() > MAX_PATH_BYTES {
        return Err(StatureError(format!("this part path is past the limit of {MAX_PATH_BYTES} bytes")));
    }
    if !path.is_empty() && path.split('.').any(|segment| segment.trim().is_empty()) {
        return Err(StatureError(format!("`{path}` is not a part path: a name between its dots is empty")));
    }
    Ok(())
}
