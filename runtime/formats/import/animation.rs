//! Animation files, Bedrock's and GeckoLib's.

use super::reader::{Reader, as_number, field, one_or_many};
use crate::anim::{Bone, Channel, Clip, EventKind, Interpolation, Key, Looping, Scalar};
use crate::diagnostic::{Diagnostic, Span};
use crate::id::Id;
use crate::json::{Json, Member};
use crate::molang::Ease;
use std::sync::Arc;

pub(super) const CHANNELS: [&str; 3] = ["position", "rotation", "scale"];
pub(super) const AXES: [&str; 3] = ["x", "y", "z"];
const CLIP_KEYS: [&str; 11] = [
    "loop",
    "animation_length",
    "anim_time_update",
    "blend_weight",
    "start_delay",
    "loop_delay",
    "override_previous_animation",
    "bones",
    "timeline",
    "sound_effects",
    "particle_effects",
];

pub(super) fn read(json: &Json, reader: &mut Reader) -> Vec<Arc<Clip>> {
    let is_marked = ["geckolib_format_version", "azurelib_format_version"].iter().any(|key| json.get(key).is_some());
    reader.is_geckolib |= is_marked && reader.engine.is_none();
    if let Some(includes) = json.get("includes").filter(|includes| !includes.items().is_empty()) {
        reader.unsupported(&includes.span, "`includes`", "those clips have only the ids of their own files");
    }
    reader.section(json, "animations").iter().filter_map(|member| clip(member, reader)).map(Arc::new).collect()
}

/// A clip with the fields that animation files and Blockbench projects spell alike.
pub(super) fn start_clip(name: &str, at: &Span, json: &Json, reader: &mut Reader) -> Clip {
    let id = if name.starts_with("animation.") { Id::new(name) } else { Id::new(format!("{}.{name}", reader.alias)) };
    Clip {
        looping: field(json, "loop").map_or(Looping::Once, |value| looping(value, reader)),
        time_update: reader.molang_at(json, "anim_time_update"),
        blend_weight: reader.molang_at(json, "blend_weight"),
        start_delay: reader.molang_at(json, "start_delay"),
        loop_delay: reader.molang_at(json, "loop_delay"),
        ..Clip::new(id, at.clone())
    }
}

fn looping(json: &Json, reader: &mut Reader) -> Looping {
    match (json.as_bool(), json.as_str().map(str::to_ascii_lowercase).as_deref()) {
        (Some(true), _) | (_, Some("true" | "loop")) => Looping::Loop,
        (Some(false), _) | (_, Some("false" | "once" | "play_once")) => Looping::Once,
        (_, Some("hold" | "hold_on_last_frame")) => Looping::Hold,
        _ => {
            let warning = json.warning("unknown `loop`, so the clip plays once");
            reader.report(warning.with_help("use true, false or \"hold_on_last_frame\""));
            Looping::Once
        }
    }
}

fn clip(Member { key, key_span, value: json }: &Member, reader: &mut Reader) -> Option<Clip> {
    reader.object(json, "an animation").then_some(())?;
    reader.known_keys(json, &CLIP_KEYS);
    let mut clip = start_clip(key, key_span, json, reader);
    clip.overrides = reader.flag(json, "override_previous_animation").unwrap_or(false);
    for Member { key: name, value: json, .. } in reader.members(json, "bones") {
        reader.object(json, "an animated bone");
        reader.known_keys(json, &["position", "rotation", "scale", "relative_to"]);
        let channels = CHANNELS.map(|key| channel(json, key, &mut clip, reader));
        let relative_to = reader.record(json, "relative_to", &["rotation"]);
        let turns_with_entity = relative_to.and_then(|to| reader.text(to, "rotation")) == Some("entity");
        clip.bones.push(Bone { name: name.clone(), path: None, channels, turns_with_entity });
    }
    let lists = [
        ("timeline", EventKind::Timeline),
        ("sound_effects", EventKind::Sound),
        ("particle_effects", EventKind::Particle),
    ];
    for (key, kind) in lists {
        for moment in reader.members(json, key) {
            let time = time_of(moment, reader);
            clip.cues.extend(one_or_many(&moment.value).iter().filter_map(|entry| match kind {
                EventKind::Timeline => reader.instruction(entry, time),
                _ => reader.listed_effect(entry, kind, time),
            }));
        }
    }
    if let Some(warning) = clip.finish(reader.number(json, "animation_length")) {
        reader.report(warning);
    }
    Some(clip)
}

pub(super) fn time_of(member: &Member, reader: &mut Reader) -> f32 {
    member.key.trim().parse().ok().filter(|time: &f32| time.is_finite()).unwrap_or_else(|| {
        let error = Diagnostic::error(format!("`{}` is not a number of seconds", member.key)).at(&member.key_span);
        reader.report(error.or_help(member.key.contains(',').then(|| "write decimals with a point".into())));
        0.0
    })
}

fn channel(bone: &Json, name: &str, clip: &mut Clip, reader: &mut Reader) -> Option<Channel> {
    let json = field(bone, name)?;
    if name == "rotation" && json.items().first().is_some_and(Json::is_object) {
        let turns = reader.pairs(bone, name).into_iter().filter_map(|Member { key, key_span, value }| {
            let axis = AXES.iter().position(|axis| axis.eq_ignore_ascii_case(key));
            if axis.is_none() {
                reader.report(Diagnostic::error(format!("a turn is about `x`, `y` or `z`, not `{key}`")).at(key_span));
            }
            Some((axis?, clip.scalar(reader.molang(value))))
        });
        return Some(Channel::Turns(turns.collect()));
    }
    if !json.is_object() || json.get("vector").is_some() {
        return Some(Channel::Fixed(vector(json, clip, reader)));
    }
    if json.get("post").or(json.get("pre")).is_some() {
        return Some(Channel::Fixed(key(json, 0.0, clip, reader).post));
    }
    // GeckoLib's exporter may leave a whole channel's easing beside its times.
    let timed = json.members().iter().filter(|member| !matches!(&*member.key, "easing" | "easingArgs" | "lerp_mode"));
    Channel::from_keys(timed.map(|member| key(&member.value, time_of(member, reader), clip, reader)).collect())
}

fn vector(json: &Json, clip: &mut Clip, reader: &mut Reader) -> [Scalar; 3] {
    match one_or_many(json.get("vector").unwrap_or(json)) {
        [all] => [clip.scalar(reader.molang(all)); 3],
        [x, y, z] => [x, y, z].map(|axis| clip.scalar(reader.molang(axis))),
        items => {
            reader.report(json.error(format!("expected 1 or 3 values, found {}", items.len())));
            [Scalar::Number(0.0); 3]
        }
    }
}

fn key(json: &Json, time: f32, clip: &mut Clip, reader: &mut Reader) -> Key {
    reader.known_keys(json, &["pre", "post", "lerp_mode", "vector", "easing", "easingArgs"]);
    let [pre, post] = ["pre", "post"].map(|side| field(json, side).map(|value| vector(value, clip, reader)));
    let post = post.or(pre).unwrap_or_else(|| vector(json, clip, reader));
    let shaped = [Some(json), json.get("post"), json.get("pre")].into_iter().flatten();
    let shape = shaped.filter_map(|json| shape(json, reader)).next().unwrap_or(Interpolation::Linear);
    Key { time, pre: pre.unwrap_or(post), post, shape, handles: None }
}

/// What a key's `easing`, or else its `lerp_mode`, asks for.
pub(super) fn shape(json: &Json, reader: &mut Reader) -> Option<Interpolation> {
    let name = field(json, "easing").filter(|easing| easing.as_str() != Some("linear")).or(field(json, "lerp_mode"))?;
    let argument = json.get("easingArgs").and_then(|arguments| arguments.items().first());
    let amount = argument.and_then(as_number);
    if let Some(argument) = argument.filter(|argument| amount.is_none() && argument.as_str().is_some()) {
        reader.unsupported(&argument.span, "Molang in `easingArgs`", "the easing has its usual amount");
    }
    Some(match name.as_str().unwrap_or_default().to_lowercase().as_str() {
        "linear" | "none" => Interpolation::Linear,
        "catmullrom" => Interpolation::CatmullRom,
        "step" if json.get("easing").is_some() => Interpolation::Stairs(amount.unwrap_or(2.0).floor().max(1.0)),
        "step" => Interpolation::Step,
        other => Ease::named(other).map(|ease| Interpolation::Eased(ease, amount)).unwrap_or_else(|| {
            reader.unsupported(&name.span, &format!("the interpolation `{other}`"), "it is linear");
            Interpolation::Linear
        }),
    })
}
