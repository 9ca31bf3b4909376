//! `world.effects()` and `world.hud()`: what a window would have played and shown.

use crate::{Effect, EffectKind, HudItem, Runtime, Value};

pub(super) fn table<'a>(fields: impl IntoIterator<Item = (&'a str, Value)>) -> Value {
    Value::Map(
        fields.into_iter().filter(|(_, value)| *value != Value::Nil).map(|(key, value)| (key.into(), value)).collect(),
    )
}

pub(super) fn effects(effects: Vec<Effect>) -> Value {
    let describe = |Effect { kind, id, position, .. }| {
        let own = match kind {
            EffectKind::Sound { volume, pitch } => {
                vec![("kind", "sound".into()), ("volume", volume.into()), ("pitch", pitch.into())]
            }
            EffectKind::Particles { count } => vec![("kind", "particles".into()), ("count", f64::from(count).into())],
        };
        let place = ["x", "y", "z"].into_iter().zip(position.to_array().map(Value::from));
        table(own.into_iter().chain(place).chain([("id", id.as_str().into())]))
    };
    Value::List(effects.into_iter().map(describe).collect())
}

pub(super) fn hud(runtime: &Runtime) -> Value {
    let describe = |HudItem { key, text, value, .. }: &HudItem| {
        table([
            ("key", key.as_str().into()),
            ("text", text.as_str().into()),
            ("value", value.map_or(Value::Nil, Value::from)),
        ])
    };
    Value::List(runtime.hud().map(describe).collect())
}
