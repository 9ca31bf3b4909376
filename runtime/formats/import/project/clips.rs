//! A project's animations.

use super::super::animation::{AXES, CHANNELS, shape, start_clip};
use super::super::reader::{Reader, as_numbers, field};
use super::format::Format;
use super::unread;
use crate::anim::{Bone, Channel, Clip, EventKind, Handles, Interpolation, Key, Scalar};
use crate::json::Json;
use crate::molang::Constants;
use glam::Vec3;
use std::sync::Arc;

/// From format 5.0, these axes of position, rotation and scale are the negatives of Bedrock's.
const SIGNS_FROM_5: [Vec3; 3] = [Vec3::new(-1.0, 1.0, 1.0), Vec3::new(-1.0, -1.0, 1.0), Vec3::ONE];

/// The path of the part that a uuid became, or `Some(None)` for an element or a group that became none.
type TargetOf<'a> = &'a dyn Fn(&str) -> Option<Option<Arc<str>>>;

pub(super) fn read(json: &Json, format: Format, target_of: TargetOf, reader: &mut Reader) -> Option<Arc<Clip>> {
    let name = reader.required_text(json, "name", "an animation")?;
    let mut clip = start_clip(name, &json.get("name")?.span, json, reader);
    clip.overrides = reader.flag(json, "override").unwrap_or(false);
    // Before format 3.7, `bones` held a plain list of keyframes for each group.
    for animator in reader.members(json, if json.get("animators").is_some() { "animators" } else { "bones" }) {
        let (uuid, animator) = (&animator.key, &animator.value);
        let mut keys: [Vec<Key>; 3] = Default::default();
        for keyframe in if animator.is_array() { animator.items() } else { reader.list(animator, "keyframes") } {
            let time = reader.number(keyframe, "time").unwrap_or(0.0);
            let name = reader.text(keyframe, "channel").unwrap_or_default();
            match CHANNELS.iter().position(|channel| *channel == name) {
                Some(channel) => keys[channel].extend(key(keyframe, channel, time, &mut clip, reader)),
                None => add_cues(keyframe, name, time, &mut clip, reader),
            }
        }
        let turns_with_entity = reader.flag(animator, "rotation_global").unwrap_or(false);
        if keys.iter().all(Vec::is_empty) && !turns_with_entity {
            continue;
        }
        // Keys that are meant for something else must not move a group of the same name.
        match (reader.text(animator, "type").unwrap_or("bone"), target_of(uuid)) {
            ("bone", Some(None)) => {}
            ("bone", path) => {
                if !format.has_own_interpolation {
                    unread::warn(animator, unread::OF_ANIMATORS, reader);
                }
                let (name, channels) = (reader.text(animator, "name").unwrap_or(uuid), keys.map(Channel::from_keys));
                clip.bones.push(Bone { name: name.into(), path: path.flatten(), channels, turns_with_entity });
            }
            (other, _) => {
                reader.unsupported(&animator.span, &format!("animating a `{other}`"), "its keys are left out")
            }
        }
    }
    if let Some(warning) = clip.finish(reader.number(json, "length")) {
        reader.report(warning);
    }
    if format.has_own_interpolation && !clip.bones.is_empty() {
        let instead = "each angle is interpolated by itself, and a loop does not ease back to its first key";
        reader.unsupported(&clip.span, "this format's way of interpolating", instead);
    }
    Some(Arc::new(clip))
}

/// The lines such as `speed = 180` in Blockbench's panel of variable placeholders. Only a bare word takes its value from
/// there: a query or a variable gets a real one when the clip plays.
pub(super) fn placeholders(project: &Json) -> Constants {
    let lines = project.get("animation_variable_placeholders").and_then(Json::as_str).unwrap_or_default().lines();
    let constant = |line: &str| {
        let (name, value) = line.split_once('=')?;
        let value = value.trim().trim_end_matches(';').parse().ok().filter(|value: &f32| value.is_finite())?;
        Some((name.trim().to_ascii_lowercase(), value))
    };
    lines.filter_map(constant).collect()
}

/// Before format 3.7 a keyframe held its one value itself.
fn data_points<'j>(keyframe: &'j Json, reader: &mut Reader) -> &'j [Json] {
    match reader.list(keyframe, "data_points") {
        [] => std::slice::from_ref(keyframe),
        points => points,
    }
}

fn add_cues(keyframe: &Json, channel: &str, time: f32, clip: &mut Clip, reader: &mut Reader) {
    for point in data_points(keyframe, reader) {
        clip.cues.extend(match channel {
            "sound" => reader.effect(point, EventKind::Sound, time),
            "particle" => reader.effect(point, EventKind::Particle, time),
            "timeline" => field(point, "script")
                .or(field(point, "instructions"))
                .and_then(|script| reader.instruction(script, time)),
            _ => return reader.unsupported(&keyframe.span, &format!("the channel `{channel}`"), "it is left out"),
        });
    }
}

fn key(json: &Json, channel: usize, time: f32, clip: &mut Clip, reader: &mut Reader) -> Option<Key> {
    let signs = if reader.format[0] >= 5 { SIGNS_FROM_5[channel] } else { Vec3::ONE };
    let points = data_points(json, reader);
    let mut value = |point: &Json| -> [Scalar; 3] {
        let point = point.get("values").unwrap_or(point);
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
