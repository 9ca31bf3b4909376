//! [`Json`] to serde types, with errors at the value that does not fit.

use super::{Json, JsonKind};
use crate::diagnostic::Diagnostic;
use crate::id::did_you_mean;
use serde::de::DeserializeOwned;
use serde_path_to_error::Segment;

impl Json {
    /// Reads this value as a `T`. The error names the field at fault and points at it.
    pub fn read<T: DeserializeOwned>(&self) -> Result<T, Diagnostic> {
        serde_path_to_error::deserialize(self.to_serde()).map_err(|error| {
            let mut place = self;
            for segment in error.path() {
                let inner = match segment {
                    Segment::Seq { index } => place.items().get(*index),
                    Segment::Map { key } | Segment::Enum { variant: key } => place.get(key),
                    Segment::Unknown => None,
                };
                place = inner.unwrap_or(place);
            }
            let reason = in_plain_words(error.inner().to_string());
            match error.path().iter().next() {
                Some(_) => place.error(format!("`{}`: {reason}", error.path())),
                None => place.error(reason),
            }
        })
    }

    /// Warns of an object's keys that are not in `known`.
    pub fn warn_of_unknown_keys(&self, known: &[&str], out: &mut Vec<Diagnostic>) {
        const MAX_NAMED: usize = 100;
        let unknown = self.members().iter().filter(|member| !known.contains(&member.key.as_str()));
        out.extend(Diagnostic::first_few(MAX_NAMED, unknown, |member| {
            let warning = Diagnostic::warning(format!("unknown key `{}`", member.key)).at(&member.key_span);
            warning.or_help(did_you_mean(&member.key, known.iter().copied()))
        }));
    }

    fn to_serde(&self) -> serde_json::Value {
        const EXACT_INTEGERS: f64 = (1u64 << 53) as f64;
        match &self.kind {
            JsonKind::Null => serde_json::Value::Null,
            JsonKind::Bool(flag) => (*flag).into(),
            // `90.0` must be readable as an integer too.
            JsonKind::Number(n) if n.fract() == 0.0 && n.abs() < EXACT_INTEGERS => (*n as i64).into(),
            JsonKind::Number(n) => (*n).into(),
            JsonKind::String(text) => text.as_str().into(),
            JsonKind::Array(items) => items.iter().map(Self::to_serde).collect(),
            JsonKind::Object(members) => members.iter().map(|m| (m.key.clone(), m.value.to_serde())).collect(),
        }
    }
}

/// serde names the Rust type that it wanted, and has its own words for JSON's.
fn in_plain_words(reason: String) -> String {
    let Some((found, wanted)) = reason.rsplit_once(", expected ") else { return reason };
    let found = match found {
        "invalid type: map" => "invalid type: object",
        "invalid type: sequence" => "invalid type: list",
        other => other,
    };
    let wanted = match wanted {
        "f32" | "f64" => "a number",
        "u32" | "u64" | "usize" => "a whole number, 0 or more",
        "i32" | "i64" => "a whole number",
        "a sequence" => "a list",
        _ if wanted == "a map" || wanted.starts_with("struct ") => "an object",
        other => other,
    };
    format!("{found}, expected {wanted}")
}
