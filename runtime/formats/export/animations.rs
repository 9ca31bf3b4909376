//! Baked clips as a Bedrock or GeckoLib `.animation.json`.

use super::baked::{Baked, CHANNELS, ROTATION, SCALE, Track, channels};
use super::json::{number, numbers, to_file};
use super::losses::Losses;
use super::names::{Names, snake_case};
use super::shipment::Shipment;
use crate::anim::Looping;
use crate::model::PartPose;
use glam::Vec3;
use serde_json::{Map, Value, json};

/// What turns a change of each channel into Bedrock's units and signs.
pub(super) const UNITS: [Vec3; 3] = [Vec3::new(1.0, -1.0, 1.0), Vec3::splat(180.0 / std::f32::consts::PI), Vec3::ONE];

/// A track's keys as a clip has them, which is as changes to the pose `base`.
pub(super) fn changed_keys(track: &Track, base: &[PartPose]) -> Vec<(f32, Vec3)> {
    let base = channels(&base[track.part])[track.channel];
    let change = |value: Vec3| match track.channel {
        SCALE => Vec3::select(base.cmpeq(Vec3::ZERO), Vec3::ONE, value / base),
        _ => (value - base) * UNITS[track.channel],
    };
    // A thousandth of a degree or of a pixel is more than anyone can see.
    let digits = if track.channel == ROTATION { 1e3 } else { 1e4 };
    track.keys.iter().map(|&(time, value)| (time, (change(value) * digits).round() / digits)).collect()
}

/// The pose that geometry holds, which has no scale.
pub(super) fn geometry_pose(mob: &Shipment, losses: &mut Losses) -> Vec<PartPose> {
    let mut pose = mob.rest();
    pose.iter_mut().for_each(|bone| bone.scale = Vec3::ONE);
    let scaled = mob.clips.iter().flat_map(|clip| clip.changes(&pose)).filter(|track| track.channel == SCALE);
    for track in scaled.filter(|track| !pose[track.part].visible()) {
        losses.add("a clip cannot show a part that is hidden at rest", &mob.bones[track.part].name);
    }
    pose
}

/// Each clip that moves anything, with its id.
pub(super) fn named<'a>(
    prefix: &str,
    clips: &'a [Baked],
    base: &[PartPose],
    names: &mut Names,
) -> Vec<(String, &'a Baked)> {
    let moving = clips.iter().filter(|clip| clip.changes(base).next().is_some());
    let last_word = |clip: &Baked| snake_case(clip.name.rsplit(['.', ':']).next().unwrap_or_default());
    moving.map(|clip| (names.claim(&format!("animation.{prefix}.{}", last_word(clip))), clip)).collect()
}

/// `bones` are the names that the geometry has.
pub(super) fn keyframed(clip: &Baked, base: &[PartPose], bones: &[String]) -> Value {
    let mut moved = Map::new();
    for track in clip.changes(base) {
        let keys = changed_keys(track, base);
        let timed = keys
            .iter()
            .map(|(time, value)| (format!("{:?}", (f64::from(*time) * 1e4).round() / 1e4), numbers(value.to_array())));
        let channel = if let [only] = keys[..] { numbers(only.1.to_array()) } else { Value::Object(timed.collect()) };
        moved.entry(&bones[track.part]).or_insert(json!({}))[CHANNELS[track.channel]] = channel;
    }
    let looping =
        if clip.looping == Looping::Hold { json!("hold_on_last_frame") } else { json!(clip.looping == Looping::Loop) };
    json!({ "loop": looping, "animation_length": number((clip.seconds * 1e4).round() / 1e4), "bones": moved })
}

pub(super) fn animations_file(animations: Map<String, Value>) -> Vec<u8> {
    to_file(&json!({ "format_version": "1.8.0", "animations": animations }))
}

/// The clips fit the `.geo.json` of each mob.
pub(crate) fn to_animations(mobs: &[Shipment], losses: &mut Losses) -> Vec<u8> {
    let (mut animations, mut names) = (Map::new(), Names::default());
    for mob in mobs {
        let (base, bones) =
            (geometry_pose(mob, losses), mob.bones.iter().map(|bone| bone.name.clone()).collect::<Vec<_>>());
        let clips = named(&mob.name, &mob.clips, &base, &mut names);
        if clips.is_empty() {
            losses.add("these have no clips, since nothing of them moves", &mob.id);
        }
        animations.extend(clips.into_iter().map(|(id, clip)| (id, keyframed(clip, &base, &bones))));
    }
    animations_file(animations)
}
