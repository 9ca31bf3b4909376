//! A project's animations.

use super::super::animation::{AXES, CHANNELS, shape, start_clip};
use super::super::reader::{Reader, as_numbers};
use crate::anim::{Bone, Channel, Clip, EventKind, Handles, Interpolation, Key, Scalar};
use crate::json::Json;
use glam::Vec3;
use std::sync::Arc;

/// From format 5.0, these axes of position, rotation and scale are the negatives of Bedrock's.
const SIGNS_FROM_5: [Vec3; 3] = [Vec3::new(-1.0, 1.0, 1.0), Vec3::new(-1.0, -1.0, 1.0), Vec3::ONE];

/// `path_of` gives the path of the part that a group's uuid became.
pub(super) fn read(json: &Json, path_of: &dyn Fn(&str) -> Option<Arc<str>>, reader: &mut Reader) -> Option<Arc<Clip>> {
    let name = reader.required_text(json, "name", "an animation")?;
    let mut clip = start_clip(name, &json.get("name")?.span, json, reader);
    clip.overrides = reader.flag(json, "override").unwrap_or(false);
    for animator in reader.members(json, "animators") {
        let (uuid, animator) = (&animator.key, &animator.value);
        let mut keys: [Vec<Key>; 3] = Default::default();
        for keyframe in reader.list(animator, "keyframes") {
            let time = reader.number(keyframe, "time").unwrap_or(0.0);
            let name = reader.text(keyframe, "channel").unwrap_or_default();
            match CHANNELS.iter().position(|channel| *channel == name) {
                Some(channel) => keys[channel].extend(key(keyframe, channel, time, &mut clip, reader)),
                None => add_cues(keyframe, name, time, &mut clip, reader),
            }
        }
        if keys.iter().any(|keys| !keys.is_empty()) {
            if reader.flag(animator, "quaternion_interpolation") == Some(true) {
                reader.unsupported(
                    &animator.span,
                    "`quaternion_interpolation`",
                    "each angle is interpolated by itself",
                );
            }
            clip.bones.push(Bone {
                name: reader.text(animator, "name").unwrap_or(uuid).into(),
                path: path_of(uuid),
                channels: keys.map(Channel::from_keys),
                turns_with_entity: reader.flag(animator, "rotation_global").unwrap_or(false),
            });
        }
    }
    if let Some(warning) = clip.finish(reader.number(json, "length")) {
        reader.report(warning);
    }
    Some(Arc::new(clip))
}

fn add_cues(keyframe: &Json, channel: &str, time: f32, clip: &mut Clip, reader: &mut Reader) {
    for point in reader.list(keyframe, "data_points") {
        clip.cues.extend(match channel {
            "sound" => reader.effect(point, EventKind::Sound, time),
            "particle" => reader.effect(point, EventKind::Particle, time),
            "timeline" => point.get("script").and_then(|script| reader.instruction(script, time)),
            _ => return reader.unsupported(&keyframe.span, &format!("the channel `{channel}`"), "it is left out"),
        });
    }
}

fn key(json: &Json, channel: usize, time: f32, clip: &mut Clip, reader: &mut Reader) -> Option<Key> {
    let signs = if reader.format[0] >= 5 { SIGNS_FROM_5[channel] } else { Vec3::ONE };
    let points = reader.list(json, "data_points");
    let mut value = |point: &Json| -> [Scalar; 3] {
        std::array::from_fn(|axis| match point.get(AXES[axis]).map(|value| reader.molang(value)) {
            Some(value) => clip.scalar(if signs[axis] < 0.0 { value.negated() } else { value }),
            None => Scalar::Number(f32::from(CHANNELS[channel] == "scale")),
        })
    };
    let pre = value(points.first()?);
    let post = points.get(1).map_or(pre, value);
    let shape = match reader.text(json, "interpolation").unwrap_or("linear") {
        "linear" => shape(json, reader).unwrap_or(Interpolation::Linear),
        "catmullrom" => Interpolation::CatmullRom,
        "bezier" => Interpolation::Bezier,
        "step" => Interpolation::Step,
        other => {
            reader.unsupported(&json.span, &format!("the interpolation `{other}`"), "it is linear");
            Interpolation::Linear
        }
    };
    let handle = |key: &str, default: f32| json.get(key).and_then(as_numbers).map_or(Vec3::splat(default), Vec3::from);
    let handles = Handles {
        time: [handle("bezier_left_time", -0.1), handle("bezier_right_time", 0.1)],
        value: ["bezier_left_value", "bezier_right_value"].map(|key| handle(key, 0.0) * signs),
    };
    Some(Key { time, pre, post, shape, handles: Some(Box::new(handles)) })
}
