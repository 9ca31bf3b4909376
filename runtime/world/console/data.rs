//! The `data` command, and the JSON that commands take.

use super::{Reply, entities, first_word};
use crate::limits::show_bytes;
use crate::world::World;
use crate::{EntityData, HostError, Limits, Value};

/// Levels of tables, the data's own included, that a script can write back.
const MAX_DEPTH: usize = 32;

pub(super) fn parse_json(text: &str) -> Result<Value, HostError> {
    serde_json::from_str(text).map_err(|error| HostError::new(format!("this is not valid JSON: {error}")))
}

fn depth(value: &Value) -> usize {
    match value {
        Value::List(items) => 1 + items.iter().map(depth).max().unwrap_or(0),
        Value::Map(entries) => 1 + entries.values().map(depth).max().unwrap_or(0),
        _ => 0,
    }
}

pub(super) fn check_limits(data: &EntityData, limits: &Limits) -> Result<(), HostError> {
    let fault = if data.size() > limits.entity_data {
        format!("past the limit of {}", show_bytes(limits.entity_data as u64))
    } else if data.iter().any(|(_, value)| depth(value) >= MAX_DEPTH) {
        format!("nested past the limit of {MAX_DEPTH} levels")
    } else {
        return Ok(());
    };
    Err(HostError::new(format!("that is {fault} for an entity's data")))
}

/// JSON with whole numbers as people write them.
fn show(value: &Value) -> String {
    match value {
        Value::Number(number) => number.to_string(),
        Value::List(items) => format!("[{}]", items.iter().map(show).collect::<Vec<_>>().join(", ")),
        Value::Map(entries) => show_entries(entries.iter().map(|(key, value)| (key.as_str(), value))),
        other => serde_json::to_string(other).unwrap_or_default(),
    }
}

fn show_entries<'a>(entries: impl Iterator<Item = (&'a str, &'a Value)>) -> String {
    let entries: Vec<_> = entries.map(|(key, value)| format!("{}: {}", show(&key.into()), show(value))).collect();
    format!("{{{}}}", entries.join(", "))
}

impl World {
    pub(super) fn data(&mut self, text: &str) -> Reply {
        let (targets, rest) = first_word(text);
        let (key, value) = first_word(rest);
        let selected = self.select(targets)?;
        if value.is_empty() {
            let lines = selected.iter().map(|&index| &self.population.states[index].data).map(|data| match key {
                "" => show_entries(data.iter()),
                _ => show(data.get(key).unwrap_or(&Value::Nil)),
            });
            return Ok(self.listing(&selected, lines));
        }
        let is_plain_text = !value.starts_with(['{', '[', '"']);
        let value = parse_json(value).or_else(|error| if is_plain_text { Ok(value.into()) } else { Err(error) })?;
        // All are tried first, so that one which has no room leaves none changed.
        for &index in &selected {
            let mut data = self.population.states[index].data.clone();
            data.set(key, value.clone());
            check_limits(&data, self.content.limits())?;
        }
        for (done, &index) in selected.iter().enumerate() {
            let changed =
                self.population.edit(index).0.change_within(&self.memory, |state| state.data.set(key, value.clone()));
            changed.map_err(|full| HostError::new(format!("{full}, so only {} changed", entities(done))))?;
        }
        Ok(format!("set {key} to {} for {}", show(&value), entities(selected.len())))
    }
}
