//! `pack.json`, and the little that matters in a Bedrock `manifest.json`.

use super::file::PackFile;
use super::layout::id_from_name;
use crate::diagnostic::{Diagnostic, SourceFile, Span};
use crate::json::Json;
use crate::limits::Limits;
use schemars::JsonSchema;
use semver::{Version, VersionReq};
use serde::Deserialize;
use std::collections::BTreeMap;
use std::sync::Arc;

/// The id of the standard library, which every pack depends on.
pub(crate) const STANDARD: &str = "std";

const FORMAT: u32 = 1;

/// A mobsmith pack's manifest.
#[derive(Deserialize, JsonSchema)]
#[schemars(title = "pack.json")]
#[expect(dead_code, reason = "some fields are for people and for the schema")]
pub(crate) struct PackJson {
    /// The JSON Schema that editors check this file against.
    #[serde(rename = "$schema")]
    schema: Option<String>,
    /// The version of the pack format. 1 is the only one so far.
    format: Option<u32>,
    /// The pack's namespace: lower-case letters, digits, `_`, `-` and `.`.
    id: String,
    /// The pack's own version, such as `1.4.0`.
    version: Option<String>,
    /// A title for people.
    name: Option<String>,
    /// What the pack adds.
    description: Option<String>,
    /// Who made it.
    #[serde(default)]
    authors: Vec<String>,
    /// The terms under which others may use it.
    license: Option<String>,
    /// Packs that must be loaded, each with the versions that will do, such as `^1.2` or `*`.
    #[serde(default)]
    depends: BTreeMap<String, String>,
    /// Packs that load before this one when they are there.
    #[serde(default)]
    optional: BTreeMap<String, String>,
    /// Packs beside which this one does not load.
    #[serde(default)]
    conflicts: BTreeMap<String, String>,
}

const KEYS: [&str; 11] = [
    "$schema",
    "format",
    "id",
    "version",
    "name",
    "description",
    "authors",
    "license",
    "depends",
    "optional",
    "conflicts",
];

/// Who a pack is, and what it needs.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Manifest {
    pub id: Arc<str>,
    /// 0.0.0 when none is given.
    pub version: Version,
    pub depends: Vec<Requirement>,
    pub optional: Vec<Requirement>,
    pub conflicts: Vec<Requirement>,
    /// A Bedrock manifest's `min_engine_version`: zero when it gives none, and `None` without such a manifest.
    pub engine_version: Option<[u32; 3]>,
}

/// Another pack, at some of its versions.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Requirement {
    pub id: Arc<str>,
    pub versions: VersionReq,
    pub span: Span,
}

impl Requirement {
    /// `*` takes pre-releases too, which semver alone would not.
    pub fn accepts(&self, version: &Version) -> bool {
        self.versions == VersionReq::STAR || self.versions.matches(version)
    }
}

impl Manifest {
    fn named(id: &str) -> Self {
        let (depends, optional, conflicts) = Default::default();
        Self { id: id.into(), version: Version::new(0, 0, 0), depends, optional, conflicts, engine_version: None }
    }

    pub(super) fn standard() -> Self {
        let version = Version::parse(env!("CARGO_PKG_VERSION")).expect("cargo checks the package's version");
        Self { version, ..Self::named(STANDARD) }
    }

    /// Whether this pack may use the libraries and renderers of the pack `id`.
    pub fn uses(&self, id: &str) -> bool {
        id == STANDARD || self.depends.iter().chain(&self.optional).any(|requirement| *requirement.id == *id)
    }

    /// `None` when the pack must be skipped. `name` is its id when it has no `pack.json`.
    pub(super) fn read(
        name: &str,
        own: Option<&PackFile>,
        bedrock: Option<&PackFile>,
        limits: &Limits,
        out: &mut Vec<Diagnostic>,
    ) -> Option<Self> {
        let parse =
            |file: &PackFile, out: &mut _| Json::parse(&file.text(limits.json_bytes, "JSON file")?, limits, out);
        let mut manifest = match own.map(|file| parse(file, out)) {
            Some(Ok(json)) => Self::from_pack_json(&under_its_id(json, limits), out)?,
            Some(Err(problem)) => {
                out.push(problem);
                return None;
            }
            None if is_reserved(name) => {
                let error = Diagnostic::error(format!("a pack cannot be called `{name}`"));
                out.push(error.in_pack(name).with_help("rename its folder, or give it a pack.json with another id"));
                return None;
            }
            None => Self::named(name),
        };
        match bedrock.map(|file| parse(file, out)) {
            Some(Ok(json)) if own.is_none() && is_behaviour_pack(&json) => {
                let warning = Diagnostic::warning("this is a Bedrock behaviour pack, so it is skipped");
                out.push(warning.in_pack(name).with_help("models and animations are in the resource pack beside it"));
                return None;
            }
            Some(Ok(json)) => {
                let header = |key| {
                    json.get("header")
                        .and_then(|header| header.get(key))
                        .map(|json| json.as_version().unwrap_or_default())
                };
                manifest.engine_version = Some(header("min_engine_version").unwrap_or_default());
                if let (None, Some([major, minor, patch])) = (own, header("version")) {
                    manifest.version = Version::new(major.into(), minor.into(), patch.into());
                }
            }
            Some(Err(problem)) if own.is_none() => {
                out.push(problem);
                return None;
            }
            Some(Err(problem)) => out.push(problem.into_warning()),
            None => {}
        }
        Some(manifest)
    }

    fn from_pack_json(json: &Json, out: &mut Vec<Diagnostic>) -> Option<Self> {
        // A newer format may have changed any other field, so it is the only thing to report.
        if let Some(format) = json.get("format")
            && let Some(found) = format.as_f32().filter(|found| *found != FORMAT as f32)
        {
            let error = format.error(format!("this pack has format {found}, and this mobsmith reads format {FORMAT}"));
            out.push(error.or_help((found > FORMAT as f32).then(|| "it needs a newer mobsmith".into())));
            return None;
        }
        if !json.is_object() {
            out.push(json.error("pack.json must hold an object").with_help(r#"the shortest is {"id": "my_pack"}"#));
            return None;
        }
        json.warn_of_unknown_keys(&KEYS, out);
        let fields = json.read::<PackJson>().map_err(|problem| out.push(problem)).ok()?;
        let (id, at) = (&fields.id, |key| json.get(key).unwrap_or(json));
        let mut errors = Vec::new();
        if is_reserved(id) {
            errors.push(at("id").error(format!("the id `{id}` is reserved")));
        } else if id.len() > 128 || id_from_name(id) != *id {
            let error = at("id").error("an id is made of lower-case letters, digits, `_`, `-` and `.`");
            errors.push(error.with_help(format!("write `{}`", id_from_name(&id[..id.floor_char_boundary(64)]))));
        }
        let mut manifest = Self::named(id);
        match fields.version.as_deref().map(parse_version) {
            Some(Ok(version)) => manifest.version = version,
            Some(Err(reason)) => {
                errors
                    .push(at("version").error(format!("not a version: {reason}")).with_help("write one like `1.4.0`"));
            }
            None => {}
        }
        [manifest.depends, manifest.optional, manifest.conflicts] =
            ["depends", "optional", "conflicts"].map(|key| requirements(json.get(key), &mut errors));
        let valid = errors.is_empty();
        out.append(&mut errors);
        valid.then_some(manifest)
    }
}

/// The same manifest, with places that name the pack by its id instead of by its folder.
fn under_its_id(json: Json, limits: &Limits) -> Json {
    let file = &json.span.file;
    let id = json.get("id").and_then(Json::as_str).filter(|id| **id != *file.pack && id_from_name(id) == *id);
    id.and_then(|id| Json::parse(&SourceFile::new(id, file.path.clone(), &*file.text), limits, &mut Vec::new()).ok())
        .unwrap_or(json)
}

pub(crate) fn is_reserved(id: &str) -> bool {
    id == STANDARD || id == "host"
}

/// `1` and `1.2` stand for `1.0.0` and `1.2.0`.
fn parse_version(text: &str) -> Result<Version, semver::Error> {
    let text = text.trim().trim_start_matches('v');
    Version::parse(text).or_else(|error| {
        [".0", ".0.0"].iter().find_map(|zeros| Version::parse(&format!("{text}{zeros}")).ok()).ok_or(error)
    })
}

fn requirements(table: Option<&Json>, errors: &mut Vec<Diagnostic>) -> Vec<Requirement> {
    let mut requirements = Vec::new();
    for member in table.map(Json::members).unwrap_or_default() {
        match VersionReq::parse(member.value.as_str().unwrap_or_default()) {
            Ok(versions) => {
                requirements.push(Requirement {
                    id: member.key.as_str().into(),
                    versions,
                    span: member.key_span.clone(),
                });
            }
            Err(reason) => {
                let error = member.value.error(format!("not a range of versions: {reason}"));
                errors.push(error.with_help("write one like `^1.2`, `>=1.0, <3` or `*`"));
            }
        }
    }
    requirements
}

fn is_behaviour_pack(manifest: &Json) -> bool {
    let modules = manifest.get("modules").map(Json::items).unwrap_or_default();
    let has = |wanted: &str| modules.iter().any(|module| module.get("type").and_then(Json::as_str) == Some(wanted));
    ["data", "client_data", "script", "javascript"].into_iter().any(has) && !has("resources")
}
