//! `Settings.define` and `Settings.get`.

use super::bindings::bindings;
use super::scope::in_scope;
use crate::defs::Setting;
use crate::diagnostic::{Diagnostic, printable};
use crate::id::{Id, did_you_mean};
use crate::script::sandbox::args::{self, Options};
use crate::script::sandbox::context::record;
use crate::script::sandbox::convert;
use crate::script::sandbox::errors::here;
use crate::script::sandbox::raise::{raise, refuse};
use crate::value::Value as Plain;
use mlua::{Lua, Result, Value};

bindings! {
    "Settings.get", Nothing, get;
}

const MAX_CHOICES: usize = 1024;

fn number(value: &Value, what: &str) -> Result<f64> {
    args::as_f64(value)
        .filter(|number| number.is_finite())
        .map_or_else(|| args::wrong(what, "a finite number", value), Ok)
}

fn scalar(value: &Value, what: &str) -> Result<Plain> {
    match value {
        Value::Boolean(flag) => Ok((*flag).into()),
        Value::String(_) => args::text(value, what).map(Plain::from),
        Value::Integer(_) | Value::Number(_) => number(value, what).map(Plain::from),
        _ => args::wrong(what, "true, false, a number or a string", value),
    }
}

fn choices(value: &Value, what: &str) -> Result<Vec<Plain>> {
    let list = args::list(value, what)?;
    if !(1..=MAX_CHOICES).contains(&list.raw_len()) {
        return refuse(format!("{what} must list from 1 to {MAX_CHOICES} values"));
    }
    list.sequence_values().map(|choice| scalar(&choice?, "each of `choices`")).collect()
}

pub fn define(lua: &Lua, (id, options): (Value, Value)) -> Result<()> {
    let id = args::id(lua, &id, "the id given to `Settings.define`")?;
    let options = Options::new(&options, "Settings.define", &["default", "min", "max", "choices", "help"])?;
    let setting = Setting {
        id,
        default: options.required("default", scalar)?,
        min: options.get("min", number)?,
        max: options.get("max", number)?,
        choices: options.get("choices", choices)?.unwrap_or_default(),
        help: printable(&options.get("help", args::text)?.unwrap_or_default()),
        span: here(lua),
    };
    if setting.min.or(setting.max).is_some() && setting.default.as_number().is_none() {
        return refuse("`min` and `max` are only for a setting whose `default` is a number");
    }
    setting.check(&setting.default).or_else(|why| refuse(format!("the `default` does not fit: {why}")))?;
    if setting.choices.iter().any(|choice| setting.check(choice).is_err()) {
        return refuse("each of `choices` must be of the same kind as `default`, and within `min` and `max`");
    }
    let bytes = setting.help.len() + setting.choices.iter().map(Plain::size).sum::<usize>();
    record(lua, "Settings.define", bytes, |draft| draft.registrations.settings.push(setting))
}

fn get(lua: &Lua, id: Value) -> Result<Value> {
    let id = args::id(lua, &id, "the id given to `Settings.get`")?;
    in_scope(|scope| {
        let assets = scope.assets();
        let Some(setting) = assets.settings.get(&id) else {
            let near = did_you_mean(&id, assets.settings.keys().map(Id::as_str));
            return raise(Diagnostic::error(format!("there is no setting `{id}`")).or_help(near));
        };
        convert::to_lua(lua, setting.value(scope.ledger().settings.get(&id)), false)
    })
}
