//! Reads the arguments and option tables of API calls, with errors that say what was wanted.

use super::context::context;
use super::raise::{raise, refuse};
use crate::diagnostic::Diagnostic;
use crate::id::{Id, did_you_mean};
use glam::{IVec3, Vec3};
use mlua::{Function, Lua, Result, Table, Value};

const MAX_TEXT_BYTES: usize = 1024;
const MAX_ID_BYTES: usize = 200;

/// A value as a message should name it.
pub fn describe(value: &Value) -> String {
    match value {
        Value::Nil => "nil".into(),
        Value::Boolean(flag) => flag.to_string(),
        Value::Integer(number) => number.to_string(),
        Value::Number(number) => number.to_string(),
        Value::String(text) if text.as_bytes().len() <= 40 => format!("the string {:?}", text.to_string_lossy()),
        other => format!("a {}", other.type_name()),
    }
}

pub fn wrong<T>(what: &str, wanted: &str, value: &Value) -> Result<T> {
    refuse(format!("{what} must be {wanted}, and is {}", describe(value)))
}

pub fn as_f64(value: &Value) -> Option<f64> {
    match *value {
        Value::Integer(number) => Some(number as f64),
        Value::Number(number) => Some(number),
        _ => None,
    }
}

/// `what` names the value in an error, such as "`width`".
pub fn number(value: &Value, what: &str) -> Result<f32> {
    as_f64(value).map(|n| n as f32).filter(|n| n.is_finite()).map_or_else(|| wrong(what, "a finite number", value), Ok)
}

pub fn positive(value: &Value, what: &str) -> Result<f32> {
    Some(number(value, what)?).filter(|n| *n > 0.0).map_or_else(|| wrong(what, "above 0", value), Ok)
}

pub fn not_negative(value: &Value, what: &str) -> Result<f32> {
    Some(number(value, what)?).filter(|n| *n >= 0.0).map_or_else(|| wrong(what, "0 or more", value), Ok)
}

/// A reader of numbers from `low` to `high`.
pub fn within(low: f32, high: f32) -> impl Fn(&Value, &str) -> Result<f32> {
    move |value, what| match number(value, what)? {
        number if (low..=high).contains(&number) => Ok(number),
        _ => wrong(what, &format!("from {low} to {high}"), value),
    }
}

/// A whole number that is not negative.
pub fn count(value: &Value, what: &str) -> Result<u32> {
    as_f64(value)
        .filter(|number| f64::from(*number as u32) == *number)
        .map_or_else(|| wrong(what, "a whole number, 0 or more", value), |number| Ok(number as u32))
}

pub fn flag(value: &Value, what: &str) -> Result<bool> {
    value.as_boolean().map_or_else(|| wrong(what, "true or false", value), Ok)
}

pub fn text(value: &Value, what: &str) -> Result<String> {
    match value.as_string() {
        Some(text) if text.as_bytes().len() <= MAX_TEXT_BYTES => Ok(text.to_string_lossy()),
        Some(_) => refuse(format!("{what} is past the limit of {MAX_TEXT_BYTES} bytes")),
        None => wrong(what, "a string", value),
    }
}

pub fn table(value: &Value, what: &str) -> Result<Table> {
    value.as_table().cloned().map_or_else(|| wrong(what, "a table", value), Ok)
}

/// Whether its keys are 1, 2, 3 and so on, so that reading it in order loses nothing.
pub fn is_list(table: &Table) -> bool {
    table.pairs::<Value, Value>().count() == table.sequence_values::<Value>().count()
}

pub fn list(value: &Value, what: &str) -> Result<Table> {
    Some(table(value, what)?)
        .filter(is_list)
        .map_or_else(|| refuse(format!("{what} must be a list with no gaps or names")), Ok)
}

pub fn function(value: &Value, what: &str) -> Result<Function> {
    value.as_function().cloned().map_or_else(|| wrong(what, "a function", value), Ok)
}

pub fn texts(value: &Value, what: &str) -> Result<Vec<String>> {
    const MAX_ENTRIES: usize = 1024;
    let list = table(value, what)?;
    if list.raw_len() > MAX_ENTRIES {
        return refuse(format!("{what} is past the limit of {MAX_ENTRIES} entries"));
    }
    list.sequence_values().map(|item| text(&item?, &format!("each of {what}"))).collect()
}

/// A list of exactly `N` numbers.
pub fn numbers<const N: usize>(value: &Value, what: &str) -> Result<[f32; N]> {
    let Some(list) = value.as_table().filter(|list| list.raw_len() == N) else {
        return wrong(what, &format!("a list of {N} numbers"), value);
    };
    let mut numbers = [0.0; N];
    for (index, slot) in numbers.iter_mut().enumerate() {
        *slot = number(&list.raw_get(index + 1)?, &format!("each of {what}"))?;
    }
    Ok(numbers)
}

pub fn vec3(value: &Value, what: &str) -> Result<Vec3> {
    numbers(value, what).map(Vec3::from_array)
}

/// Three arguments that are a place.
pub fn point([x, y, z]: [&Value; 3]) -> Result<Vec3> {
    Ok(Vec3::new(number(x, "`x`")?, number(y, "`y`")?, number(z, "`z`")?))
}

/// The block that three arguments lie in. They are floored first, since 32 bits would round 4.9999999 up.
pub fn cell(place: [&Value; 3]) -> Result<IVec3> {
    point(place)?;
    Ok(place.map(|value| as_f64(value).unwrap_or_default().floor() as i32).into())
}

/// `{r, g, b [, a]}` in 0..1, or `"#rrggbb[aa]"`.
pub fn colour(value: &Value, what: &str) -> Result<[f32; 4]> {
    let hex = |text: &str| {
        let digits = text.strip_prefix('#').filter(|d| matches!(d.len(), 6 | 8) && !d.starts_with('+'))?;
        let packed = u32::from_str_radix(digits, 16).ok()?;
        Some(if digits.len() == 6 { packed << 8 | 0xff } else { packed }.to_be_bytes().map(|c| f32::from(c) / 255.0))
    };
    let channels = match value {
        Value::Table(list) if list.raw_len() == 3 => Some(vec3(value, what)?.extend(1.0).to_array()),
        Value::Table(list) if list.raw_len() == 4 => Some(numbers(value, what)?),
        Value::String(text) => hex(&text.to_str()?),
        _ => None,
    };
    match channels {
        Some(channels) if channels.iter().all(|c| (0.0..=1.0).contains(c)) => Ok(channels),
        Some(_) => refuse(format!("each of {what} must be from 0 to 1; divide 0-255 values by 255")),
        None => wrong(what, "a colour: {r, g, b}, {r, g, b, a} or \"#rrggbb\"", value),
    }
}

/// A bare name means the pack that is running.
pub fn id(lua: &Lua, value: &Value, what: &str) -> Result<Id> {
    let name = text(value, what)?;
    let is_plain = |piece: &str| !piece.is_empty() && !piece.contains(|c: char| c.is_control() || c.is_whitespace());
    if name.len() > MAX_ID_BYTES || name.split(':').count() > 2 || !name.split(':').all(is_plain) {
        return wrong(what, "`name` or `namespace:name`, without spaces", value);
    }
    Ok(Id::qualified(&name, &context(lua).env.pack))
}

/// One of a few names, as its index.
pub fn choice(value: &Value, what: &str, names: &[&str]) -> Result<usize> {
    let name = text(value, what)?;
    names.iter().position(|known| *known == name).map_or_else(|| unknown(&format!("value of {what}"), &name, names), Ok)
}

pub fn unknown<T>(kind: &str, name: &str, known: &[&str]) -> Result<T> {
    let help = did_you_mean(name, known.iter().copied()).unwrap_or_else(|| format!("use one of: {}", known.join(", ")));
    raise(Diagnostic::error(format!("`{name}` is not a known {kind}")).with_help(help))
}

/// A table of named options, none of them unknown.
pub struct Options(Option<Table>);

impl Options {
    /// Nil is a table with nothing in it.
    pub fn new(value: &Value, call: &str, known: &[&str]) -> Result<Self> {
        if value.is_nil() {
            return Ok(Self(None));
        }
        let options = table(value, &format!("the options of `{call}`"))?;
        options.for_each(|key: Value, _: Value| match key.as_string().map(|key| key.to_string_lossy()) {
            Some(key) if known.contains(&key.as_str()) => Ok(()),
            Some(key) => unknown(&format!("option of `{call}`"), &key, known),
            None => refuse(format!("the options of `{call}` need names, such as `{} = ...`", known[0])),
        })?;
        Ok(Self(Some(options)))
    }

    pub fn get<T>(&self, key: &str, read: impl FnOnce(&Value, &str) -> Result<T>) -> Result<Option<T>> {
        match self.0.as_ref().map(|options| options.raw_get(key)).transpose()? {
            None | Some(Value::Nil) => Ok(None),
            Some(value) => read(&value, &format!("`{key}`")).map(Some),
        }
    }

    pub fn required<T>(&self, key: &str, read: impl FnOnce(&Value, &str) -> Result<T>) -> Result<T> {
        self.get(key, read)?.map_or_else(|| refuse(format!("the option `{key}` is missing")), Ok)
    }
}
