//! Finishes a command that is being typed.

use crate::block::Side;
use crate::host::split_command;
use crate::world::World;
use crate::{Id, Value, stature};
use std::collections::BTreeSet;

impl World {
    /// The whole lines that finish the last word of `text`, sorted. An id also matches by what follows its colon.
    pub fn complete(&self, text: &str) -> Vec<String> {
        let word = text.rsplit(char::is_whitespace).next().unwrap_or_default();
        let word = if word.len() == text.trim_start().len() { word.strip_prefix('/').unwrap_or(word) } else { word };
        let before = &text[..text.len() - word.len()];
        let (name, rest) = split_command(before);
        let (word, start, end) = match word.split_once('[') {
            Some((selector, filter)) => (filter.strip_prefix("type=").unwrap_or(""), format!("{selector}[type="), "]"),
            None => (word, String::new(), ""),
        };
        let options: BTreeSet<&str> = match end {
            "" => self.next_words(name, &rest.split_whitespace().collect::<Vec<_>>()).into_iter().collect(),
            _ => self.content.entity_ids().map(Id::as_str).collect(),
        };
        let fits =
            |option: &&str| option.starts_with(word) || option.split_once(':').is_some_and(|id| id.1.starts_with(word));
        options.into_iter().filter(fits).map(|option| format!("{before}{start}{option}{end}")).collect()
    }

    fn next_words(&self, name: &str, words: &[&str]) -> Vec<&str> {
        const SELECTORS: [&str; 3] = ["@e", "@n", "@s"];
        match (self.newer_command(name).unwrap_or(name), words) {
            ("daytime", []) if self.is_own_command(name) => vec!["run", "stop"],
            ("give", []) if self.is_own_command(name) => self.content.item_ids().map(Id::as_str).collect(),
            ("wildlife", []) if self.is_own_command(name) => vec!["on", "off"],
            ("" | "help", []) => self.command_names().collect(),
            ("spawn", []) => {
                let is_listed = |id: &&str| self.content.entity_type(id).is_some_and(|kind| kind.is_listed());
                self.content.entity_ids().map(Id::as_str).filter(is_listed).collect()
            }
            ("kill" | "data" | "tp", []) => SELECTORS.into(),
            ("tp", [targets]) if targets.starts_with('@') => SELECTORS.into(),
            ("setblock", [] | [_] | [_, _]) => vec!["~"],
            ("setblock", [_, _, _]) => self.content.blocks().ids().map(Id::as_str).chain(["air"]).collect(),
            ("setblock", [_, _, _, _]) => Side::ALL.map(Side::name).into(),
            ("data", [targets]) => {
                let first = self.select(targets).unwrap_or_default().into_iter().take(super::MAX_LISTED);
                first.flat_map(|index| self.population.states[index].data.iter()).map(|(key, _)| key).collect()
            }
            ("set", []) => self.content.settings().map(|setting| setting.id.as_str()).collect(),
            ("set", [name]) => {
                let named = self.content.settings().filter(|setting| [&*setting.id, setting.id.path()].contains(name));
                named
                    .flat_map(|setting| match setting.default {
                        Value::Bool(_) => vec!["true", "false"],
                        _ => setting.choices.iter().filter_map(Value::as_str).collect(),
                    })
                    .collect()
            }
            ("stature", _) => stature::Command::complete(words, self.content.stature(), &SELECTORS),
            _ => Vec::new(),
        }
    }
}
