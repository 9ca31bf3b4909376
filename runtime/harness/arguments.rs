//! Reading what a test passed in. Every error is a message for the test's author.

use crate::Value;

pub(super) fn text<'a>(value: &'a Value, what: &str) -> Result<&'a str, String> {
    value.as_str().ok_or_else(|| format!("{what} must be a string"))
}

/// The fields of a table that may be left out.
pub(super) fn entries<'a>(value: &'a Value, what: &str) -> Result<Vec<(&'a str, &'a Value)>, String> {
    match value {
        Value::Map(entries) => Ok(entries.iter().map(|(name, value)| (name.as_str(), value)).collect()),
        Value::List(items) if items.is_empty() => Ok(Vec::new()),
        Value::Nil => Ok(Vec::new()),
        _ => Err(format!("{what} must be a table of named values")),
    }
}
