//! A value that a pack lets players choose.

use crate::diagnostic::Span;
use crate::id::{Id, did_you_mean};
use crate::value::Value;

/// What `Settings.define` said.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Setting {
    /// Such as `demo:rage`.
    pub id: Id,
    /// A boolean, a number or a string. Every value of the setting is of the same kind.
    pub default: Value,
    /// The least that a number may be.
    pub min: Option<f64>,
    /// The most that a number may be.
    pub max: Option<f64>,
    /// The only values that it may have, unless this is empty.
    pub choices: Vec<Value>,
    /// One line for players.
    pub help: String,
    pub(crate) span: Option<Span>,
}

/// As it is typed in a console.
pub(crate) fn show_value(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Number(number) => number.to_string(),
        other => serde_json::to_string(other).unwrap_or_default(),
    }
}

impl Setting {
    const MAX_TEXT_BYTES: usize = 1024;

    /// What its values may be, to finish "it must be".
    pub(crate) fn range(&self) -> String {
        match (&self.default, self.min, self.max) {
            _ if !self.choices.is_empty() => {
                format!("one of {}", self.choices.iter().map(show_value).collect::<Vec<_>>().join(", "))
            }
            (Value::Bool(_), ..) => "true or false".into(),
            (Value::String(_), ..) => format!("text of at most {} bytes", Self::MAX_TEXT_BYTES),
            (_, Some(min), Some(max)) => format!("a number from {min} to {max}"),
            (_, Some(min), None) => format!("a number, {min} or more"),
            (_, None, Some(max)) => format!("a number, {max} or less"),
            (_, None, None) => "a number".into(),
        }
    }

    pub(crate) fn check(&self, value: &Value) -> Result<(), String> {
        let fits = match (value, &self.default) {
            (Value::Bool(_), Value::Bool(_)) => true,
            (Value::String(text), Value::String(_)) => text.len() <= Self::MAX_TEXT_BYTES,
            (Value::Number(number), Value::Number(_)) => {
                (self.min.unwrap_or(f64::MIN)..=self.max.unwrap_or(f64::MAX)).contains(number)
            }
            _ => false,
        };
        if fits && (self.choices.is_empty() || self.choices.contains(value)) {
            return Ok(());
        }
        let near = value.as_str().and_then(|text| did_you_mean(text, self.choices.iter().filter_map(Value::as_str)));
        let help = near.map(|help| format!("; {help}")).unwrap_or_default();
        Err(format!("`{}` must be {}, not `{}`{help}", self.id, self.range(), show_value(value)))
    }

    /// What typed text means for this setting. It may still be out of range.
    pub(crate) fn parse(&self, text: &str) -> Value {
        let parsed = match self.default {
            Value::Bool(_) => text.parse().map(Value::Bool).ok(),
            Value::Number(_) => text.parse().map(Value::Number).ok(),
            _ => None,
        };
        parsed.unwrap_or_else(|| text.into())
    }

    /// A stored value that no longer fits is kept, in case the pack changes back, and the default stands in for it.
    pub(crate) fn value<'a>(&'a self, stored: Option<&'a Value>) -> &'a Value {
        stored.filter(|value| self.check(value).is_ok()).unwrap_or(&self.default)
    }
}
