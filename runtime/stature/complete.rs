//! What may come next in a `stature` command.

use super::command::VERBS;
use super::{Catalog, Command, Easing};
use crate::id::Id;
use std::collections::BTreeSet;

impl Command {
    /// The words that may follow `stature` and then `words`, sorted. `selectors` are those that the host offers.
    pub fn complete<'a>(words: &[&str], catalog: &'a Catalog, selectors: &[&'a str]) -> Vec<&'a str> {
        let mut next = BTreeSet::new();
        match *words {
            [] => next.extend(VERBS),
            ["frame"] => next.extend(["apply", "clear", "list"]),
            ["part" | "set" | "channel" | "get" | "reset"] | ["frame", "apply" | "clear"] => next.extend(selectors),
            ["part", _] => {
                next.extend(catalog.rigs.values().flat_map(|rig| rig.group_names()).chain(["list", "reset"]))
            }
            ["channel", _] => next.extend(catalog.channel_ids().map(Id::as_str).chain(["list"])),
            ["part" | "channel", _, name] if !matches!(name, "list" | "reset") => next.extend(["reset"]),
            ["set", _, _, _] => next.extend(Easing::NAMED.map(|(name, _)| name)),
            ["frame", "apply", _] => next.extend(catalog.frame_ids().map(Id::as_str)),
            _ => {}
        }
        next.into_iter().collect()
    }
}
