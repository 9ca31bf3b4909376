//! `Hud`.

use super::bindings::bindings;
use super::scope::in_scope;
use crate::diagnostic::printable;
use crate::id::Id;
use crate::ledger::HudItem;
use crate::script::sandbox::args::{self, Options};
use crate::script::sandbox::context::context;
use crate::script::sandbox::raise::refuse;
use mlua::{Lua, Result, Value};

bindings! {
    "Hud.bar", Nothing, bar;
    "Hud.text", Nothing, text;
    "Hud.remove", Nothing, remove;
}

/// For one pack.
const MAX_ITEMS: usize = 32;

fn key(lua: &Lua, name: &Value) -> Result<Id> {
    args::id(lua, name, "the key of something on the HUD")
}

fn words(value: &Value, what: &str) -> Result<String> {
    args::as_f64(value)
        .map_or_else(|| args::text(value, what), |number| Ok(number.to_string()))
        .map(|text| printable(&text))
}

fn show(lua: &Lua, name: &Value, options: &Options, text: String, value: Option<f32>) -> Result<()> {
    let (key, pack) = (key(lua, name)?, context(lua).env.pack.clone());
    let (colour, ticks) = (options.get("colour", args::colour)?, options.get("ticks", args::positive)?);
    in_scope(|scope| {
        let ledger = scope.ledger();
        if !ledger.hud.contains_key(&key) && ledger.hud.values().filter(|item| item.pack == pack).count() >= MAX_ITEMS {
            return refuse(format!("this pack is past the limit of {MAX_ITEMS} things on the HUD"));
        }
        let (colour, ends) =
            (colour.map(|[r, g, b, _]| [r, g, b]), ticks.map(|ticks| ledger.time.saturating_add(ticks.ceil() as u64)));
        ledger.hud.insert(key.clone(), HudItem { key, text, value, colour, pack, ends });
        Ok(())
    })
}

fn bar(lua: &Lua, (name, options): (Value, Value)) -> Result<()> {
    let options = Options::new(&options, "Hud.bar", &["text", "value", "colour", "ticks"])?;
    let value = options.get("value", args::number)?.unwrap_or(1.0).clamp(0.0, 1.0);
    show(lua, &name, &options, options.get("text", words)?.unwrap_or_default(), Some(value))
}

fn text(lua: &Lua, (name, text, options): (Value, Value, Value)) -> Result<()> {
    let options = Options::new(&options, "Hud.text", &["colour", "ticks"])?;
    show(lua, &name, &options, words(&text, "the text given to `Hud.text`")?, None)
}

fn remove(lua: &Lua, name: Value) -> Result<()> {
    let key = key(lua, &name)?;
    in_scope(|scope| Ok(scope.ledger().hud.remove(&key))).map(drop)
}
