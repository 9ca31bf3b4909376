//! Frames: a size, part factors, hurt regions and channel overrides under one name.

use super::rig::Rig;
use super::{Easing, MAX_FACTORS, SCALES, StatureError, channel, check_range};
use crate::block::Bounds;
use crate::diagnostic::Diagnostic;
use crate::id::{Id, did_you_mean};
use crate::json::Json;
use glam::Vec3;
use schemars::JsonSchema;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::sync::Arc;

/// Blocks.
const MAX_SIZE: f32 = 256.0;
const MAX_REGIONS: usize = 256;
const KEYS: &[&str] = &[
    "size",
    "scale",
    "eye_height",
    "easing",
    "entities",
    "entity_tags",
    "rig",
    "parts",
    "hitbox_from_parts",
    "regions",
    "channels",
    "first_person_arms",
    "comment",
    "$schema",
    "thresholds",
];

/// An entity's size and hurt regions, in `data/<namespace>/stature/frames/<name>.json`.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(expecting = "an object with `size`")]
#[schemars(title = "Frame")]
pub(crate) struct FrameFile {
    /// Width and height in blocks, then depth when it differs from the width.
    #[schemars(length(min = 2, max = 3))]
    size: Vec<f32>,
    /// Multiplies `size` and the model. 1 by default.
    #[schemars(range(min = 0.0625, max = 16))]
    scale: Option<f32>,
    /// Blocks at scale 1. By default, 85% of the height.
    eye_height: Option<f32>,
    /// The curve that changes to it follow.
    #[serde(default)]
    #[schemars(with = "String", extend("enum" = Easing::NAMED.map(|(name, _)| name)))]
    easing: Easing,
    /// Entity types that take this frame by themselves.
    #[serde(default)]
    entities: Vec<String>,
    /// Tags whose entity types take this frame by themselves. The `#` is optional.
    #[serde(default)]
    entity_tags: Vec<String>,
    /// The rig whose groups `parts` and `regions` name. `stature:humanoid` by default.
    pub(super) rig: Option<String>,
    /// Factors on x, y and z, by group.
    #[serde(default)]
    parts: BTreeMap<String, [f32; 3]>,
    /// In place of `size`, takes the entity type's own box times the largest factor on each axis.
    #[serde(default)]
    hitbox_from_parts: bool,
    /// Places that take more or less damage. Where two overlap, the first wins.
    #[serde(default)]
    regions: Vec<RegionFile>,
    /// Overrides, by channel id.
    #[serde(default)]
    channels: BTreeMap<String, f32>,
    /// Keeps the player's arms unscaled in first person.
    #[serde(default)]
    first_person_arms: bool,
}

/// A place that takes more or less damage.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(expecting = "an object with `part`, `multiplier` and `tag`")]
struct RegionFile {
    /// A group of the frame's rig.
    part: String,
    /// Multiplies the damage of a hit there.
    #[schemars(range(min = 0))]
    multiplier: f32,
    /// What `hit.tag` and `entity.lastHit` say.
    #[schemars(length(min = 1))]
    tag: String,
}

/// A checked frame file, before it has its rig.
#[derive(Debug)]
pub(super) struct FrameDef {
    pub id: Id,
    pub written: FrameFile,
    /// For the places of the warnings that linking gives.
    pub json: Json,
}

/// A frame, joined to its rig.
#[derive(Debug, PartialEq)]
pub struct Frame {
    pub(super) id: Id,
    pub(super) size: Vec3,
    pub(super) scale: f32,
    /// As a share of the height.
    pub(super) eye_level: f32,
    pub(super) easing: Easing,
    pub(super) rig: Arc<Rig>,
    /// By path.
    pub(super) factors: Vec<(Arc<str>, Vec3)>,
    pub(super) hitbox_from_parts: bool,
    pub(super) regions: Vec<Region>,
    pub(super) channels: BTreeMap<Id, f32>,
    pub(super) first_person_arms: bool,
}

/// A part of a body that takes more or less damage.
#[derive(Debug, PartialEq)]
pub struct Region {
    tag: Arc<str>,
    multiplier: f32,
    /// Fractions of the entity's box.
    pub(super) bounds: Bounds,
    /// The first path of its group, whose factor it grows by.
    pub(super) path: Arc<str>,
}

impl Frame {
    pub(super) const EYE_LEVEL: f32 = 0.85;

    /// Its id, such as `demo:giant`.
    pub fn id(&self) -> &Id {
        &self.id
    }
}

impl Region {
    /// What a hit there is tagged with.
    pub fn tag(&self) -> &Arc<str> {
        &self.tag
    }

    /// What the damage of a hit there is multiplied by.
    pub fn multiplier(&self) -> f32 {
        self.multiplier
    }
}

impl FrameDef {
    /// The caller drops the result when `out` gained an error.
    pub fn read(id: Id, json: Json, out: &mut Vec<Diagnostic>) -> Result<Self, Diagnostic> {
        let def = Self { id, written: json.read()?, json };
        def.json.warn_of_unknown_keys(KEYS, out);
        let FrameFile { size, scale, eye_height, parts, regions, channels, .. } = &def.written;
        let mut require =
            |at: &Json, result: Result<f32, StatureError>| out.extend(result.err().map(|e| at.error(e.0)));
        for (key, value, range) in [("scale", scale, SCALES), ("eye_height", eye_height, 0.0..=MAX_SIZE)] {
            require(def.at(&[key]), check_range(&format!("`{key}`"), value.unwrap_or(1.0), range));
        }
        let (part_at, channel_at) = (def.places_in("parts"), def.places_in("channels"));
        for (group, factors) in parts {
            let checked = factors.iter().try_fold(1.0, |_, &factor| check_range("a factor in `parts`", factor, SCALES));
            require(part_at(group), checked);
        }
        for (id, &value) in channels {
            require(channel_at(id), check_range("an override in `channels`", value, channel::OVERRIDES));
        }
        drop((part_at, channel_at));
        if !matches!(size.len(), 2 | 3) || !size.iter().all(|&side| side > 0.0 && side <= MAX_SIZE) {
            let form = "`size` must be [width, height] or [width, height, depth]";
            out.push(def.at(&["size"]).error(format!("{form}, each above 0 and at most {MAX_SIZE} blocks")));
        }
        if regions.len() > MAX_REGIONS {
            return Err(def.at(&["regions"]).error(format!("`regions` is past the limit of {MAX_REGIONS}")));
        }
        for (region, at) in regions.iter().zip(def.at(&["regions"]).items()) {
            let field = |key| at.get(key).unwrap_or(at);
            at.warn_of_unknown_keys(&["part", "multiplier", "tag", "comment"], out);
            if !(region.multiplier.is_finite() && region.multiplier >= 0.0) {
                out.push(field("multiplier").error("a region's `multiplier` must be a finite number, at least 0"));
            }
            for (key, _) in [("part", &region.part), ("tag", &region.tag)].iter().filter(|f| f.1.trim().is_empty()) {
                out.push(field(key).error(format!("a region's `{key}` must not be empty")));
            }
        }
        Ok(def)
    }

    /// The value under these keys, or the nearest one above it.
    pub fn at(&self, keys: &[&str]) -> &Json {
        keys.iter().fold(&self.json, |json, key| json.get(key).unwrap_or(json))
    }

    /// The same for each member of the object under `key`, without a search for each.
    fn places_in<'a>(&'a self, key: &str) -> impl Fn(&str) -> &'a Json + use<'a> {
        let object = self.at(&[key]);
        let places: BTreeMap<_, _> = object.members().iter().map(|member| (&*member.key, &member.value)).collect();
        move |name| places.get(name).copied().unwrap_or(object)
    }

    pub fn claims_type(&self, kind: &Id) -> bool {
        self.written.entities.iter().any(|named| same_id(named, self.id.namespace(), kind, kind.namespace()))
    }

    pub fn claims_tag(&self, kind: &Id, tag: &str) -> bool {
        let tag = tag.trim_start_matches('#');
        let mut claimed = self.written.entity_tags.iter().map(|named| named.trim_start_matches('#'));
        claimed.any(|named| named == tag || same_id(named, self.id.namespace(), tag, kind.namespace()))
    }

    /// The groups that `parts` and `regions` name.
    pub fn used_groups(&self) -> impl Iterator<Item = &str> {
        self.written.parts.keys().chain(self.written.regions.iter().map(|region| &region.part)).map(String::as_str)
    }

    pub fn link(&self, rig: &Arc<Rig>, channels: &BTreeMap<Id, f32>, out: &mut Vec<Diagnostic>) -> Frame {
        let written = &self.written;
        let mut group = |name: &str, at: &Json| {
            let found = rig.groups.get(name);
            if found.is_none() {
                let warning = at.warning(format!("the rig `{}` has no group `{name}`, so this does nothing", rig.id));
                out.push(warning.or_help(did_you_mean(name, rig.group_names())));
            }
            found
        };
        // In file order, so that of two groups that share a path the later one sets it.
        let mut factors = BTreeMap::new();
        for member in self.json.get("parts").map_or(&[][..], Json::members) {
            if let Some((group, &factor)) = group(&member.key, &member.value).zip(written.parts.get(&member.key)) {
                factors.extend(group.paths.iter().map(|path| (path.clone(), Vec3::from(factor))));
            }
        }
        let regions = written.regions.iter().zip(self.at(&["regions"]).items()).filter_map(|(region, at)| {
            let group = group(&region.part, at.get("part").unwrap_or(at))?;
            let (tag, path) = (region.tag.as_str().into(), group.paths[0].clone());
            Some(Region { tag, multiplier: region.multiplier, bounds: group.bounds, path })
        });
        let regions = regions.collect();
        if let Some(first) = factors.keys().nth(MAX_FACTORS) {
            let fault = format!("`parts` reaches {} paths, past the limit of {MAX_FACTORS}", factors.len());
            out.push(self.at(&["parts"]).warning(format!("{fault}, so those from `{first}` on are not scaled")));
        }
        let channel_at = self.places_in("channels");
        let overrides = written.channels.iter().filter_map(|(name, &value)| {
            let known = ["stature", self.id.namespace()].map(|namespace| Id::qualified(name, namespace));
            let id = known.into_iter().find(|id| channels.contains_key(id));
            if id.is_none() {
                let warning = channel_at(name).warning(format!("unknown channel `{name}`"));
                out.push(warning.or_help(did_you_mean(name, channels.keys().map(Id::as_str))));
            }
            Some((id?, value))
        });
        let size = Vec3::new(written.size[0], written.size[1], *written.size.get(2).unwrap_or(&written.size[0]));
        Frame {
            id: self.id.clone(),
            size,
            scale: written.scale.unwrap_or(1.0),
            eye_level: written.eye_height.map_or(Frame::EYE_LEVEL, |height| height / size.y),
            easing: written.easing,
            rig: rig.clone(),
            factors: factors.into_iter().take(MAX_FACTORS).collect(),
            hitbox_from_parts: written.hitbox_from_parts,
            regions,
            channels: overrides.collect(),
            first_person_arms: written.first_person_arms,
        }
    }
}

/// Compares two ids, either of which may leave out its own namespace.
fn same_id(a: &str, namespace_of_a: &str, b: &str, namespace_of_b: &str) -> bool {
    a.split_once(':').unwrap_or((namespace_of_a, a)) == b.split_once(':').unwrap_or((namespace_of_b, b))
}
