//! Reads a block model, checks it, and applies each cuboid's `rotation` and `rescale`.

use super::file::{CUBOID_KEYS, CuboidFile, FACE_KEYS, FaceFile, MODEL_KEYS, ModelFile};
use super::{Bounds, Side};
use crate::diagnostic::{Diagnostic, Span};
use crate::id::{Id, did_you_mean};
use crate::json::Json;
use crate::limits::Limits;
use crate::model::rotation_matrix;
use glam::{Affine3A, Vec3};
use std::hash::BuildHasher;
use std::sync::Arc;

const FOLDER: &str = "models/block/";
/// In sixteenths. Far past any use, and near enough that no sum of them overflows.
const MAX_COORDINATE: f32 = 4096.0;
/// In blocks: more than a rotation's rounding error, less than anything that an author means.
pub(super) const HAIR: f32 = 1e-5;

/// A checked model, which any number of blocks may share.
#[derive(Debug)]
pub(crate) struct BlockModel {
    pub id: Id,
    pub(super) cuboids: Vec<Cuboid>,
    /// The slots that its faces use.
    pub(super) slots: Vec<String>,
    /// The tints that its faces use, each with its first mention.
    pub(super) tints: Vec<(Id, Option<Span>)>,
    pub(super) fingerprint: u64,
}

#[derive(Debug)]
pub(super) struct Cuboid {
    /// In blocks, as written.
    pub bounds: Bounds,
    /// Its rotation, then its rescale.
    pub placement: Affine3A,
    pub rotated: bool,
    pub rescale: bool,
    pub shade: bool,
    /// By [`Side`].
    pub faces: [Option<CuboidFace>; 6],
}

#[derive(Clone, Debug, Default)]
pub(super) struct CuboidFace {
    /// An index into [`BlockModel::slots`].
    pub slot: usize,
    /// An index into [`BlockModel::tints`].
    pub tint: Option<usize>,
    /// In 0..1 of the texture.
    pub uv: Option<[f32; 4]>,
    pub quarter_turns: u8,
    pub cull: bool,
}

impl BlockModel {
    /// `path` is where the file stands in its pack, which an override's own path is not. `None` after any error.
    pub fn read(
        json: &Json,
        namespace: &str,
        path: &str,
        limits: &Limits,
        out: &mut Vec<Diagnostic>,
    ) -> Option<Arc<Self>> {
        let written: ModelFile = json.read().map_err(|error| out.push(error)).ok()?;
        json.warn_of_unknown_keys(MODEL_KEYS, out);
        let Some(elements) = json.get("elements") else {
            out.push(json.error("a block model is an object with `textures` and `elements`"));
            return None;
        };
        if written.elements.len() > limits.block_cuboids {
            let limit = limits.block_cuboids;
            out.push(elements.error(format!("`elements` is past the limit of {limit} cuboids in a block")));
            return None;
        }
        let name = path.strip_prefix(FOLDER).unwrap_or(path);
        let id = format!("{namespace}:{}", name.strip_suffix(".json").unwrap_or(name)).into();
        let model = Self { id, cuboids: Vec::new(), slots: Vec::new(), tints: Vec::new(), fingerprint: 0 };
        let mut reader = BlockReader { model, declared: &written.textures, problems: Vec::new() };
        for element in elements.items() {
            match reader.cuboid(element) {
                Ok(cuboid) => reader.model.cuboids.push(cuboid),
                Err(error) => reader.problems.push(error),
            }
        }
        let BlockReader { mut model, mut problems, .. } = reader;
        let valid = !problems.iter().any(Diagnostic::is_error);
        out.append(&mut problems);
        // Of the values rather than the text, so that reformatting the file remeshes nothing.
        model.fingerprint = foldhash::quality::FixedState::default().hash_one(format!("{:?}", model.cuboids));
        valid.then(|| Arc::new(model))
    }

    /// A full cube with one slot.
    pub(super) fn plain_cube() -> Self {
        let faces = Side::ALL.map(|_| Some(CuboidFace { cull: true, ..CuboidFace::default() }));
        let placement = Affine3A::IDENTITY;
        let cube = Cuboid { bounds: Bounds::UNIT, placement, rotated: false, rescale: true, shade: true, faces };
        let slots = vec!["default".into()];
        Self { id: Id::new("std:cube"), cuboids: vec![cube], slots, tints: Vec::new(), fingerprint: 0 }
    }
}

struct BlockReader<'a> {
    model: BlockModel,
    declared: &'a [String],
    problems: Vec<Diagnostic>,
}

impl BlockReader<'_> {
    fn cuboid(&mut self, json: &Json) -> Result<Cuboid, Diagnostic> {
        let field = |key| json.get(key).unwrap_or(json);
        json.warn_of_unknown_keys(CUBOID_KEYS, &mut self.problems);
        let written: CuboidFile = json.read()?;
        if !json.is_object() {
            return Err(json.error("a cuboid is an object with `min`, `max` and `faces`"));
        }
        for (key, point) in [("min", written.min), ("max", written.max), ("origin", written.origin)] {
            within_reach(&point, key, field(key))?;
        }
        if let Some(axis) = (0..3).find(|&axis| written.min[axis] > written.max[axis]) {
            let (name, min, max) = (["x", "y", "z"][axis], written.min[axis], written.max[axis]);
            return Err(field("min").error(format!("`min` is above `max` on {name}: {min} is more than {max}")));
        }
        let mut faces = [const { None }; 6];
        for member in field("faces").members() {
            let Some((side, face)) = Side::from_name(&member.key).zip(written.faces.get(&member.key)) else {
                let error = Diagnostic::error(format!("`faces`: unknown face `{}`", member.key)).at(&member.key_span);
                self.problems.push(error.with_help(suggest_side(&member.key)));
                continue;
            };
            match self.face(side, face, &member.value) {
                Ok(face) => faces[side as usize] = Some(face),
                Err(error) => self.problems.push(error),
            }
        }

        let bounds = Bounds { min: Vec3::from(written.min) / 16.0, max: Vec3::from(written.max) / 16.0 };
        let degrees = Vec3::from(written.rotation).map(|angle| (angle.clamp(-180.0, 180.0) / 15.0).round() * 15.0);
        let origin = Vec3::from(written.origin) / 16.0;
        let turn = rotation_matrix(degrees.map(f32::to_radians));
        let mut placement = Affine3A::from_mat3_translation(turn, origin - turn * origin);
        if written.rescale {
            let turned = Bounds::around(bounds.corners().map(|corner| placement.transform_point3(corner)));
            let outside = || {
                json.error("this cuboid lies wholly outside the block, so `rescale` cannot fit it in")
                    .with_help("move it within 0 to 16, or give it `\"rescale\": false`")
            };
            placement = turned.and_then(squeeze).ok_or_else(outside)? * placement;
        }
        let rotated = degrees != Vec3::ZERO;
        Ok(Cuboid { bounds, placement, rotated, rescale: written.rescale, shade: written.shade, faces })
    }

    fn face(&mut self, side: Side, written: &FaceFile, json: &Json) -> Result<CuboidFace, Diagnostic> {
        let field = |key| json.get(key).unwrap_or(json);
        json.warn_of_unknown_keys(FACE_KEYS, &mut self.problems);
        let FaceFile { texture, uv, uv_rotation, cullface, tint } = written;
        let Some(quarter_turns) = (0..4).find(|&turns| f32::from(turns) * 90.0 == *uv_rotation) else {
            let message = format!("`uv_rotation` is {uv_rotation}, and must be 0, 90, 180 or 270");
            return Err(field("uv_rotation").error(message));
        };
        within_reach(&uv.unwrap_or_default(), "uv", field("uv"))?;
        if let Some(named) = cullface
            && ![side, side.opposite()].map(Side::name).contains(&named.as_str())
        {
            let (own, touching) = (side.name(), side.opposite().name());
            let message = format!("`cullface` is `{named}`, but only the neighbour on its own side hides a face");
            self.problems.push(field("cullface").warning(message).with_help(format!("write `{own}` or `{touching}`")));
        }
        let slots = &mut self.model.slots;
        let slot = slots.iter().position(|known| known == texture).unwrap_or_else(|| {
            if !self.declared.contains(texture) {
                let warning = field("texture").warning(format!("`textures` does not declare the slot `{texture}`"));
                self.problems.push(warning.or_help(did_you_mean(texture, self.declared.iter().map(String::as_str))));
            }
            slots.push(texture.clone());
            slots.len() - 1
        });
        let tint = tint.as_deref().map(|tint| self.tint(Id::new(tint), field("tint"))).transpose()?;
        Ok(CuboidFace { slot, tint, uv: uv.map(|uv| uv.map(|n| n / 16.0)), quarter_turns, cull: cullface.is_some() })
    }

    fn tint(&mut self, id: Id, json: &Json) -> Result<usize, Diagnostic> {
        if id.namespace().is_empty() {
            let help = format!("write `builtin:{0}` or `{1}:{0}`", id.path(), self.model.id.namespace());
            return Err(json.error(format!("`tint`: the id `{id}` has no namespace")).with_help(help));
        }
        let tints = &mut self.model.tints;
        Ok(tints.iter().position(|(known, _)| *known == id).unwrap_or_else(|| {
            tints.push((id, Some(json.span.clone())));
            tints.len() - 1
        }))
    }
}

fn suggest_side(name: &str) -> String {
    match name {
        "up" => Some("did you mean `top`?".into()),
        "down" => Some("did you mean `bottom`?".into()),
        _ => did_you_mean(name, Side::ALL.map(Side::name)),
    }
    .unwrap_or_else(|| "the faces are north, south, east, west, top and bottom".into())
}

fn within_reach(numbers: &[f32], key: &str, json: &Json) -> Result<(), Diagnostic> {
    if numbers.iter().all(|number| number.abs() <= MAX_COORDINATE) {
        return Ok(());
    }
    Err(json.error(format!("`{key}` must lie between -{MAX_COORDINATE} and {MAX_COORDINATE} sixteenths")))
}

/// Maps `bounds` onto the share of them that is inside the block. `None` when there is none.
fn squeeze(bounds: Bounds) -> Option<Affine3A> {
    let (mut scale, mut shift) = (Vec3::ONE, Vec3::ZERO);
    for axis in 0..3 {
        let (low, high) = (bounds.min[axis], bounds.max[axis]);
        if low >= -HAIR && high <= 1.0 + HAIR {
            continue;
        }
        let inside = high.min(1.0) - low.max(0.0);
        if inside <= HAIR {
            return None;
        }
        scale[axis] = inside / (high - low);
        shift[axis] = low.max(0.0) - low * scale[axis];
    }
    Some(Affine3A::from_translation(shift) * Affine3A::from_scale(scale))
}
