//! `Sounds.define` and `Particles.define`, and starting what they define.

use super::bindings::bindings;
use super::handles;
use super::scope::in_scope;
use crate::diagnostic::Diagnostic;
use crate::effects::{Effect, EffectKind, ParticleDef, Sound, Synth, Wave};
use crate::id::{Id, did_you_mean};
use crate::random::Random;
use crate::script::sandbox::args::{self, Options, within};
use crate::script::sandbox::context::record;
use crate::script::sandbox::errors::here;
use crate::script::sandbox::raise::refuse;
use glam::{Vec3, Vec4};
use mlua::{Lua, Result, Value};

bindings! {
    "world.sound", Nothing, sound;
    "world.particles", Nothing, particles;
}

const MAX_SECONDS: f32 = 10.0;
const MAX_COUNT: f32 = 10_000.0;
const MAX_LISTED: usize = 32;

/// One number in a range, or a short list of them.
fn some_within(low: f32, high: f32) -> impl Fn(&Value, &str) -> Result<Vec<f32>> {
    move |value, what| match value.as_table() {
        None => within(low, high)(value, what).map(|number| vec![number]),
        Some(list) if (1..=MAX_LISTED).contains(&list.raw_len()) => args::list(value, what)?
            .sequence_values()
            .map(|item| within(low, high)(&item?, &format!("each of {what}")))
            .collect(),
        Some(_) => refuse(format!("{what} must list from 1 to {MAX_LISTED} numbers")),
    }
}

fn vibrato(value: &Value, what: &str) -> Result<[f32; 2]> {
    some_within(-100.0, 100.0)(value, what).and_then(|_| args::numbers(value, what))
}

pub fn define_sound(lua: &Lua, (id, options): (Value, Value)) -> Result<()> {
    const KEYS: &[&str] = &[
        "wave",
        "length",
        "frequency",
        "notes",
        "overtones",
        "attack",
        "decay",
        "noise",
        "vibrato",
        "lowpass",
        "volume",
    ];
    let (id, options) =
        (args::id(lua, &id, "the id given to `Sounds.define`")?, Options::new(&options, "Sounds.define", KEYS)?);
    let wave =
        |value: &Value, what: &str| Ok(Wave::ALL[args::choice(value, what, &Wave::ALL.map(|(name, _)| name))?].1);
    let synth = Synth {
        wave: options.get("wave", wave)?.unwrap_or(Wave::Triangle),
        length: options.get("length", within(0.01, MAX_SECONDS))?.unwrap_or(0.3),
        frequency: options.get("frequency", some_within(10.0, 16_000.0))?.unwrap_or(vec![440.0]),
        notes: options.get("notes", some_within(-48.0, 48.0))?.unwrap_or(vec![0.0]),
        overtones: options.get("overtones", some_within(0.1, 32.0))?.unwrap_or_default(),
        attack: options.get("attack", within(0.0, MAX_SECONDS))?.unwrap_or(0.005),
        decay: options.get("decay", within(0.1, 20.0))?.unwrap_or(2.0),
        noise: options.get("noise", within(0.0, 1.0))?.unwrap_or(0.0),
        vibrato: options.get("vibrato", vibrato)?.unwrap_or_default(),
        lowpass: options.get("lowpass", within(20.0, 16_000.0))?.unwrap_or(16_000.0),
        volume: options.get("volume", within(0.0, 1.0))?.unwrap_or(0.7),
    };
    let sound = Sound::from_synth(synth, here(lua));
    record(lua, "Sounds.define", 0, |draft| draft.registrations.sounds.push((id, sound)))
}

pub fn define_particles(lua: &Lua, (id, options): (Value, Value)) -> Result<()> {
    const KEYS: &[&str] =
        &["count", "colour", "fade", "size", "lifetime", "spread", "speed", "velocity", "gravity", "drag", "emissive"];
    let id = args::id(lua, &id, "the id given to `Particles.define`")?;
    let options = Options::new(&options, "Particles.define", KEYS)?;
    let first = options.get("colour", args::colour)?.unwrap_or([0.85; 4]);
    let spread = |value: &Value, what: &str| {
        if value.is_table() { args::vec3(value, what) } else { args::not_negative(value, what).map(Vec3::splat) }
    };
    let def = ParticleDef {
        id,
        count: options.get("count", within(0.0, MAX_COUNT))?.unwrap_or(12.0) as u32,
        colours: [first, options.get("fade", args::colour)?.unwrap_or(first)].map(Vec4::from),
        size: options.get("size", within(0.001, 16.0))?.unwrap_or(0.1),
        lifetime: options.get("lifetime", within(1.0, 1200.0))?.unwrap_or(20.0),
        spread: options.get("spread", spread)?.unwrap_or(Vec3::splat(0.2)),
        speed: options.get("speed", args::not_negative)?.unwrap_or(0.08),
        velocity: options.get("velocity", args::vec3)?.unwrap_or_default(),
        gravity: options.get("gravity", args::number)?.unwrap_or(0.0),
        drag: options.get("drag", within(0.0, 1.0))?.unwrap_or(0.1),
        emissive: options.get("emissive", args::flag)?.unwrap_or(false),
    };
    record(lua, "Particles.define", 0, |draft| draft.registrations.particles.push(def))
}

/// A missing effect is no reason to stop a mob, so it is a warning.
fn start(lua: &Lua, place: &Value, what: &str, found: std::result::Result<(Id, EffectKind), Diagnostic>) -> Result<()> {
    let place = handles::middle(lua, place, what)?;
    in_scope(|scope| {
        match (found, place) {
            (Ok((id, kind)), Some((position, entity))) => scope.start_effect(Effect { kind, id, position, entity }),
            (Ok(_), None) => {}
            (Err(warning), _) => scope.report(warning),
        }
        Ok(())
    })
}

fn missing<'a>(lua: &Lua, what: &str, id: &Id, known: impl Iterator<Item = &'a Id>) -> Diagnostic {
    Diagnostic::warning(format!("there {what} `{id}`")).at(&here(lua)).or_help(did_you_mean(id, known.map(Id::as_str)))
}

fn sound(lua: &Lua, (name, place, options): (Value, Value, Value)) -> Result<()> {
    let (id, name) = (args::id(lua, &name, "a sound's id")?, args::text(&name, "a sound's id")?);
    let options = Options::new(&options, "world.sound", &["volume", "pitch"])?;
    let volume = options.get("volume", within(0.0, 16.0))?.unwrap_or(1.0);
    let pitch = options.get("pitch", within(0.05, 16.0))?.unwrap_or(1.0);
    let (assets, time) = in_scope(|scope| Ok((scope.assets(), scope.ledger().time)))?;
    let found = match assets.sounds.find(&name, id.namespace(), Random::keyed(time, []).below(u32::MAX).into()) {
        Some((sound, own)) => sound
            .check()
            .map(|()| (own.sound, EffectKind::Sound { volume: volume * own.volume, pitch: pitch * own.pitch })),
        None => Err(missing(lua, "is no sound", &id, assets.sounds.by_id.keys().chain(assets.sounds.events.keys()))),
    };
    start(lua, &place, "the place given to `world.sound`", found)
}

fn particles(lua: &Lua, (name, place, options): (Value, Value, Value)) -> Result<()> {
    let (id, assets) = (args::id(lua, &name, "the id of some particles")?, in_scope(|scope| Ok(scope.assets()))?);
    let count = Options::new(&options, "world.particles", &["count"])?.get("count", within(0.0, MAX_COUNT))?;
    let found = match assets.particles.get(&id) {
        Some(def) => Ok((id, EffectKind::Particles { count: count.map_or(def.count, |count| count as u32) })),
        None => Err(missing(lua, "are no particles", &id, assets.particles.keys())),
    };
    start(lua, &place, "the place given to `world.particles`", found)
}
