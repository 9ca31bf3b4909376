//! JSON as an author would have typed it.

use super::shapes::tidy;
use glam::Vec3;
use serde_json::{Value, json};

pub(super) fn to_file(value: &Value) -> Vec<u8> {
    let mut text = String::new();
    lay_out(value, 0, &mut text);
    (text + "\n").into_bytes()
}

pub(super) fn number(value: f32) -> Value {
    let value = tidy(value);
    if value.fract() == 0.0 && value.abs() < 1e15 { json!(value as i64) } else { json!(value) }
}

pub(super) fn numbers<const N: usize>(values: [f32; N]) -> Value {
    values.into_iter().map(number).collect()
}

pub(super) fn degrees(radians: Vec3) -> Value {
    numbers(radians.to_array().map(f32::to_degrees))
}

/// Indented JSON in which vectors, faces and box-unwrapped cubes each keep to one line.
fn lay_out(value: &Value, depth: usize, text: &mut String) {
    let (ends, entries): (_, Vec<_>) = match value {
        Value::Array(items) => (['[', ']'], items.iter().map(|item| (String::new(), item)).collect()),
        Value::Object(fields) => (['{', '}'], fields.iter().map(|(key, v)| (format!("{}: ", json!(key)), v)).collect()),
        plain => return text.push_str(&plain.to_string()),
    };
    let is_simple =
        |inner: &Value| inner.as_array().map_or(!inner.is_object(), |items| items.iter().all(Value::is_number));
    let one_line = is_simple(value) || value.get("uv").is_some() && entries.iter().all(|(_, inner)| is_simple(inner));
    let line = |depth: usize| if one_line { String::new() } else { format!("\n{}", "  ".repeat(depth)) };
    text.push(ends[0]);
    for (index, (key, inner)) in entries.into_iter().enumerate() {
        if index > 0 {
            text.push_str(if one_line { ", " } else { "," });
        }
        text.push_str(&(line(depth + 1) + &key));
        lay_out(inner, depth + 1, text);
    }
    text.push_str(&line(depth));
    text.push(ends[1]);
}
