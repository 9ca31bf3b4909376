//! `Clips.define`, playing clips on an entity, and finding its parts as they are posed.

use super::bindings::bindings;
use super::scope::{in_scope, with_entity};
use crate::anim::{Bone, Channel, Clip, Cue, EventKind, Interpolation, Key, Looping, Scalar};
use crate::defs::Assets;
use crate::diagnostic::Diagnostic;
use crate::host::{PlayedClip, TICK_SECONDS};
use crate::molang::Ease;
use crate::script::sandbox::args::{self, Options};
use crate::script::sandbox::context::{context, record};
use crate::script::sandbox::errors::here;
use crate::script::sandbox::raise::{raise, refuse};
use crate::value::widen;
use glam::Vec3;
use mlua::{IntoLuaMulti, Lua, MultiValue, Result, Value};
use std::sync::Arc;

bindings! {
    "entity:play", Nothing, play;
    "entity:stop", Nothing, stop;
    "entity:isPlaying", Nothing, is_playing;
    "entity:locate", Anything, locate;
}

const MAX_PLAYED: usize = 16;
const MAX_SPEED: f32 = 100.0;
/// Each channel, and what turns a part's units and signs into a clip's, which are Bedrock's.
const CHANNELS: [(&str, Vec3); 3] = [
    ("position", Vec3::new(1.0, -1.0, 1.0)),
    ("rotation", Vec3::splat(180.0 / std::f32::consts::PI)),
    ("scale", Vec3::ONE),
];

/// The entries of a table whose keys are seconds, in order.
fn timed<T>(lua: &Lua, value: &Value, what: &str, read: impl Fn(f32, &Value) -> Result<T>) -> Result<Vec<T>> {
    let mut entries = Vec::new();
    args::table(value, what)?.for_each(|time: Value, entry: Value| {
        let time = args::not_negative(&time, &format!("each key of {what}, which is a time in seconds,"))?;
        context(lua).charge(size_of::<Key>())?;
        entries.push((time, read(time, &entry)?));
        Ok(())
    })?;
    entries.sort_by(|a, b| a.0.total_cmp(&b.0));
    Ok(entries.into_iter().map(|(_, entry)| entry).collect())
}

fn key(time: f32, entry: &Value, what: &str, unit: Vec3) -> Result<Key> {
    let values = (args::vec3(entry, what)? * unit).to_array().map(Scalar::Number);
    let shape = match args::table(entry, what)?.raw_get::<Value>("ease")? {
        Value::Nil => Interpolation::Linear,
        name => match &*args::text(&name, "`ease`")? {
            "linear" => Interpolation::Linear,
            "smooth" => Interpolation::CatmullRom,
            "spline" => Interpolation::Spline,
            "step" => Interpolation::Stairs(1.0),
            name => match Ease::named(&format!("ease{name}")).or_else(|| Ease::named(name)) {
                Some(ease) => Interpolation::Eased(ease, None),
                None => {
                    return args::unknown(
                        "`ease`",
                        name,
                        &["linear", "smooth", "spline", "step", "inQuad", "outBack", "inOutSine"],
                    );
                }
            },
        },
    };
    Ok(Key { time, pre: values, post: values, shape, handles: None })
}

fn bone(lua: &Lua, name: &Value, options: &Value) -> Result<Bone> {
    let name = args::text(name, "each key of `bones`")?;
    context(lua).charge(size_of::<Bone>() + name.len())?;
    let options = Options::new(options, &format!("bones.{name}"), &CHANNELS.map(|(channel, _)| channel))?;
    let [position, rotation, scale] = CHANNELS.map(|(channel, unit)| {
        options.get(channel, |keys, what| {
            let each = format!("each {what} of `{name}`");
            // A lone {x, y, z} holds for the whole clip.
            if keys
                .as_table()
                .is_some_and(|list| list.raw_get::<Value>(1).is_ok_and(|first| args::as_f64(&first).is_some()))
            {
                return Ok(vec![key(0.0, keys, &each, unit)?]);
            }
            timed(lua, keys, what, |time, entry| key(time, entry, &each, unit))
        })
    });
    let channels = [position?, rotation?, scale?].map(|keys| keys.and_then(Channel::from_keys));
    Ok(Bone { path: name.contains('.').then(|| name.as_str().into()), name, channels, turns_with_entity: false })
}

pub fn define(lua: &Lua, (id, options): (Value, Value)) -> Result<()> {
    let id = args::id(lua, &id, "the id given to `Clips.define`")?;
    let options = Options::new(&options, "Clips.define", &["length", "loop", "bones", "cues"])?;
    let Some(span) = record(lua, "Clips.define", 0, |_| ()).map(|()| here(lua))? else {
        return refuse("`Clips.define` must be called from a pack's own file");
    };
    let mut clip = Clip::new(id, span);
    let looping = |value: &Value, what: &str| match value {
        Value::Boolean(loops) => Ok(if *loops { Looping::Loop } else { Looping::Once }),
        Value::String(text) if *text == "hold" => Ok(Looping::Hold),
        _ => args::wrong(what, "true, false or \"hold\"", value),
    };
    clip.looping = options.get("loop", looping)?.unwrap_or(Looping::Once);
    if let Some(bones) = options.get("bones", args::table)? {
        bones.for_each(|name: Value, options: Value| bone(lua, &name, &options).map(|bone| clip.bones.push(bone)))?;
    }
    clip.bones.sort_by(|a, b| a.name.cmp(&b.name));
    let cue = |time, name: &Value| {
        let name = args::text(name, "each of `cues`")?;
        context(lua).charge(name.len())?;
        Ok(Cue { time, kind: EventKind::Timeline, name: name.into(), locator: None, script: None })
    };
    clip.cues = options.get("cues", |cues, what| timed(lua, cues, what, cue))?.unwrap_or_default();
    let warning = clip.finish(options.get("length", args::positive)?);
    record(lua, "Clips.define", 0, |draft| {
        draft.registrations.warnings.extend(warning);
        draft.registrations.clips.push(Arc::new(clip));
    })
}

fn find(lua: &Lua, name: &Value) -> Result<Arc<Clip>> {
    let (name, assets): (_, Arc<Assets>) = (args::text(name, "a clip's id")?, in_scope(|scope| Ok(scope.assets()))?);
    let found = assets.find_clip(&name, &context(lua).env.pack).cloned();
    found.map_or_else(|| raise(assets.no_such_clip(&name)), Ok)
}

/// What each tick of a fade of this many seconds adds. 0 for no fade.
fn fade(seconds: &Value, what: &str) -> Result<f32> {
    args::not_negative(seconds, what).map(|seconds| if seconds > 0.0 { (TICK_SECONDS / seconds).min(1.0) } else { 0.0 })
}

fn play(lua: &Lua, (id, name, options): (u64, Value, Value)) -> Result<()> {
    let (clip, options) =
        (find(lua, &name)?, Options::new(&options, "play", &["fade", "speed", "weight", "loop", "override"])?);
    let fade = options.get("fade", fade)?.unwrap_or(0.0);
    let mut new = PlayedClip {
        clip: clip.id.clone(),
        ticks: 0,
        start: 0.0,
        speed: options.get("speed", args::not_negative)?.unwrap_or(1.0),
        weight: options.get("weight", args::not_negative)?.unwrap_or(1.0),
        loops: options.get("loop", args::flag)?,
        overrides: options.get("override", args::flag)?.unwrap_or(false),
        level: if fade > 0.0 { 0.0 } else { 1.0 },
        fade,
        age: 0.0,
    };
    if new.speed > MAX_SPEED {
        return refuse(format!("`speed` is past the limit of {MAX_SPEED}"));
    }
    let start = |played: &mut Vec<PlayedClip>| {
        match played.iter().position(|old| old.clip == clip.id) {
            Some(at) => {
                let old = &mut played[at];
                // A loop or a still pose may be asked for in every tick, and runs on. Anything else starts over.
                if new.loops.unwrap_or(clip.wraps()) || clip.length == 0.0 {
                    let start = old.seconds() - old.ticks as f32 * TICK_SECONDS * new.speed;
                    (new.ticks, new.age) = (old.ticks, old.age);
                    (new.start, new.level) =
                        (if old.speed == new.speed { old.start } else { start }, new.level.max(old.level));
                }
                *old = new;
            }
            None if played.len() == MAX_PLAYED => {
                return refuse(format!("this entity is past the limit of {MAX_PLAYED} clips at once"));
            }
            None => played.push(new),
        }
        Ok(())
    };
    if with_entity(id, |entity| start(entity.played_mut()))?.is_some() {
        in_scope(|scope| Ok(scope.ledger().playing.insert(id)))?;
    }
    Ok(())
}

fn stop(lua: &Lua, (id, name, seconds): (u64, Value, Value)) -> Result<()> {
    let clip = find(lua, &name)?;
    let fade = if seconds.is_nil() { 0.0 } else { fade(&seconds, "the fade given to `stop`")? };
    let stop = |played: &mut PlayedClip| {
        played.fade = if played.clip == clip.id { -fade } else { played.fade };
        played.clip != clip.id || fade > 0.0
    };
    let stop_all = |entity: &mut crate::host::EntityState| {
        if !entity.played().is_empty() {
            entity.played_mut().retain_mut(stop);
        }
        Ok(())
    };
    with_entity(id, stop_all).map(drop)
}

fn is_playing(lua: &Lua, (id, name): (u64, Value)) -> Result<bool> {
    let clip = find(lua, &name)?;
    let is_it = |played: &PlayedClip| played.clip == clip.id && played.fade >= 0.0;
    in_scope(|scope| Ok(scope.host().entity(id).is_some_and(|entity| entity.played().iter().any(is_it))))
}

fn locate(lua: &Lua, (id, name): (u64, Value)) -> Result<MultiValue> {
    let name = args::text(&name, "the name given to `locate`")?;
    in_scope(|scope| {
        let Some(kind) = scope.host().entity(id).map(|entity| entity.kind.clone()) else {
            return ().into_lua_multi(lua);
        };
        let Some(place) = scope.locate(id, &name) else {
            let near = scope.assets().facts(&kind).model.as_ref().and_then(|model| model.suggest_place(&name));
            return raise(Diagnostic::error(format!("`{kind}` has no locator or part `{name}`")).or_help(near));
        };
        (widen(place.x), widen(place.y), widen(place.z)).into_lua_multi(lua)
    })
}
