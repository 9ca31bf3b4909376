//! Geometry files, legacy and modern. The shape of a file decides how it is read, never its version.

mod build;
mod cube;
mod poly_mesh;
mod repair;
mod space;

pub(super) use build::Skeleton;
pub(super) use cube::{SIDES, face_uv, quarter_turns};
pub(super) use space::radians;

use super::reader::{Reader, as_numbers, field};
use crate::diagnostic::{Diagnostic, Span};
use crate::id::Id;
use crate::json::{Json, Member};
use crate::model::{LocatorDef, PolygonDef};
use cube::Cube;
use glam::Vec3;
use space::to_model;
use std::sync::Arc;

/// One geometry as its file states it, before inheritance.
pub(super) struct Source {
    pub id: Id,
    pub parent: Option<Id>,
    pub span: Span,
    sheet: [Option<f32>; 2],
    bones: Vec<GeometryBone>,
    /// The game joins two bones of one name, in any letter case. GeckoLib draws each by itself.
    joins_bones: bool,
}

/// Positions are absolute, in the file's space, and angles are degrees. `None` keeps what is inherited.
#[derive(Clone)]
struct GeometryBone {
    name: String,
    span: Span,
    parent: Option<String>,
    pivot: Option<Vec3>,
    rotation: Option<Vec3>,
    bind_pose: Option<Vec3>,
    inflate: Option<f32>,
    mirror: Option<bool>,
    never_render: Option<bool>,
    /// Drops the inherited cubes.
    reset: bool,
    cubes: Vec<Cube>,
    /// In model space, with v running up. Their UVs are in 0..1 when the flag is set.
    polygons: Vec<(PolygonDef, bool)>,
    /// In model space.
    locators: Vec<LocatorDef>,
}

impl Source {
    /// Its bones, cubes, polygons and locators.
    pub fn size(&self) -> usize {
        self.bones.iter().map(|bone| 1 + bone.cubes.len() + bone.polygons.len() + bone.locators.len()).sum()
    }
}

/// What Blockbench calls a geometry that its author has not named. Any number of files may use it.
pub(super) const UNNAMED: &str = "geometry.unknown";
const SHEET_KEYS: [&str; 2] = ["texture_width", "texture_height"];
const LEGACY_SHEET_KEYS: [&str; 2] = ["texturewidth", "textureheight"];
const BOUNDS_KEYS: [&str; 3] = ["visible_bounds_width", "visible_bounds_height", "visible_bounds_offset"];
const BONE_KEYS: [&str; 17] = [
    "name",
    "parent",
    "pivot",
    "rotation",
    "bind_pose_rotation",
    "inflate",
    "mirror",
    "neverRender",
    "reset",
    "cubes",
    "locators",
    "poly_mesh",
    "texture_meshes",
    "binding",
    "debug",
    "render_group_id",
    "material",
];

pub(super) fn read(json: &Json, reader: &mut Reader) -> Vec<Arc<Source>> {
    let mut found: Vec<_> =
        reader.list(json, "minecraft:geometry").iter().filter_map(|json| modern(json, reader)).collect();
    let legacy_members = json.members().iter().filter(|member| member.key.starts_with("geometry."));
    found.extend(legacy_members.filter_map(|member| legacy(member, reader)));
    if found.is_empty() && !reader.failed() {
        let help = match json.get("elements").or(json.get("parent")) {
            Some(_) => "this looks like a block model; those go in models/block/",
            None => "it needs a list `minecraft:geometry`, or a key that starts with `geometry.`",
        };
        reader.report(json.warning("this file holds no geometry").with_help(help));
    }
    found.into_iter().map(Arc::new).collect()
}

fn modern(json: &Json, reader: &mut Reader) -> Option<Source> {
    reader.object(json, "a geometry").then_some(())?;
    reader.known_keys(json, &["description", "bones", "cape", "item_display_transforms"]);
    let known = [&SHEET_KEYS[..], &BOUNDS_KEYS, &["identifier"]].concat();
    let description = reader.record(json, "description", &known).unwrap_or(json);
    let sheet = SHEET_KEYS.map(|key| reader.number(description, key).or(reader.is_geckolib.then_some(16.0)));
    // GeckoLib knows a geometry by its file.
    let id = match reader.is_geckolib {
        true => reader.text(description, "identifier").unwrap_or(UNNAMED),
        false => reader.required_text(description, "identifier", "a geometry's `description`")?,
    };
    Some(source(id, &description.get("identifier").unwrap_or(description).span, sheet, json, reader))
}

fn legacy(Member { key, key_span, value: json }: &Member, reader: &mut Reader) -> Option<Source> {
    reader.object(json, "a geometry").then_some(())?;
    reader.known_keys(json, &[&LEGACY_SHEET_KEYS[..], &BOUNDS_KEYS, &["bones", "cape", "debug"]].concat());
    let sheet = LEGACY_SHEET_KEYS.map(|key| reader.number(json, key));
    Some(source(key, key_span, sheet, json, reader))
}

fn source(name: &str, span: &Span, sheet: [Option<f32>; 2], json: &Json, reader: &mut Reader) -> Source {
    let (id, parent) = match name.split_once(":geometry.") {
        Some((id, parent)) => (id, Some(Id::new(format!("geometry.{parent}")))),
        None => (name, None),
    };
    let bones: Vec<_> = reader.list(json, "bones").iter().filter_map(|json| bone(json, reader)).collect();
    let joins_bones = !reader.is_geckolib || parent.is_some();
    if !joins_bones {
        warn_of_like_names(&bones, reader);
    }
    let sheet = sheet.map(|side| side.filter(|side| *side != 0.0));
    Source { id: Id::new(id), parent, span: span.clone(), sheet, bones, joins_bones }
}

/// GeckoLib's clips tell `Body` from `body`, and ours do not.
fn warn_of_like_names(bones: &[GeometryBone], reader: &mut Reader) {
    let mut firsts = foldhash::HashMap::default();
    for GeometryBone { name, span, .. } in bones {
        let first = *firsts.entry(name.to_lowercase()).or_insert(name);
        if first != name {
            let message =
                format!("`{name}` and `{first}` differ only in letter case, so a clip may move the wrong one");
            reader.report(Diagnostic::warning(message).at(span).with_help("rename one of the two bones"));
        }
    }
}

fn bone(json: &Json, reader: &mut Reader) -> Option<GeometryBone> {
    reader.object(json, "a bone").then_some(())?;
    reader.known_keys(json, &BONE_KEYS);
    for (key, instead) in [("texture_meshes", "they are not drawn"), ("binding", "the bone follows its own parent")] {
        if let Some(value) = field(json, key) {
            reader.unsupported(&value.span, &format!("`{key}`"), instead);
        }
    }
    if reader.is_geckolib {
        cube::warn_of_mirrored_faces(json, reader);
    }
    Some(GeometryBone {
        parent: reader.text(json, "parent").map(Into::into),
        pivot: reader.numbers(json, "pivot"),
        rotation: reader.numbers(json, "rotation"),
        bind_pose: reader.numbers(json, "bind_pose_rotation"),
        inflate: reader.number(json, "inflate"),
        mirror: reader.flag(json, "mirror"),
        never_render: reader.flag(json, "neverRender"),
        reset: reader.flag(json, "reset").unwrap_or(false),
        cubes: reader.list(json, "cubes").iter().filter_map(|json| Cube::read(json, reader)).collect(),
        polygons: field(json, "poly_mesh").map(|mesh| poly_mesh::read(mesh, reader)).unwrap_or_default(),
        locators: reader.members(json, "locators").iter().map(|member| locator(member, reader)).collect(),
        name: reader.required_text(json, "name", "a bone")?.into(),
        span: json.get("name")?.span.clone(),
    })
}

fn locator(Member { key, value: json, .. }: &Member, reader: &mut Reader) -> LocatorDef {
    let offset = as_numbers(json).map(Vec3::from).or_else(|| reader.numbers(json, "offset"));
    if offset.is_none() && !json.is_object() {
        reader.report(json.error("a locator must be a list of 3 numbers, or an object with `offset`"));
    }
    LocatorDef {
        name: key.clone(),
        offset: to_model(offset.unwrap_or_default()),
        rotation: radians(reader.numbers(json, "rotation").unwrap_or_default()),
        inherits_scale: !reader.flag(json, "ignore_inherited_scale").unwrap_or(false),
    }
}
