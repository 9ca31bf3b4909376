//! The latest things that have happened to the one entity that a person is watching.

use crate::host::{Event, HostValue};
use crate::value::Value;
use std::collections::VecDeque;

const MAX_ENTRIES: usize = 8;

#[derive(Default)]
pub(crate) struct WatchLog {
    pub entity: Option<u64>,
    /// Oldest first, each after its tick.
    pub entries: VecDeque<(u64, String)>,
}

impl WatchLog {
    #[inline]
    pub fn note(&mut self, entity: Option<u64>, time: u64, describe: impl FnOnce() -> String) {
        if entity.is_some() && entity == self.entity {
            self.entries.drain(..(self.entries.len() + 1).saturating_sub(MAX_ENTRIES));
            self.entries.push_back((time, describe()));
        }
    }

    #[inline]
    pub fn note_event(&mut self, event: &Event, time: u64) {
        let field = |(key, value): (&str, &HostValue)| match value {
            HostValue::Entity(id) => Some(format!(" {key} #{id}")),
            HostValue::Plain(Value::List(_) | Value::Map(_)) => None,
            HostValue::Plain(plain) => Some(format!(" {key} {}", crate::defs::show_value(plain))),
        };
        self.note(event.entity, time, || {
            event.name.to_string() + &event.fields().filter_map(field).collect::<String>()
        });
    }
}
