//! Names from packs, made safe for code and for paths. Nothing else of a pack's text gets into either.

use foldhash::HashMap;
use heck::{ToLowerCamelCase, ToSnakeCase, ToUpperCamelCase};

/// Letters, digits and single underscores, with a letter first. `prefix` goes before a name that lacks one.
pub(super) fn identifier(name: &str, prefix: &str) -> String {
    const MAX_BYTES: usize = 64;
    let words = name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let mut plain = words.collect::<Vec<_>>().join("_");
    plain.truncate(MAX_BYTES);
    if plain.starts_with(|c: char| c.is_ascii_alphabetic()) { plain } else { format!("{prefix}{plain}") }
}

pub(super) fn snake_case(name: &str) -> String {
    identifier(name, "n").to_snake_case()
}

pub(super) fn camel_case(name: &str) -> String {
    identifier(name, "n").to_lower_camel_case()
}

pub(super) fn class_case(name: &str) -> String {
    identifier(name, "n").to_upper_camel_case()
}

/// To a render controller, a `*` stands for anything.
pub(super) fn bone_name(name: &str) -> String {
    name.replace('*', "_")
}

/// Gives out names that differ in more than their letter case.
#[derive(Clone, Default)]
pub(super) struct Names {
    /// In lower case, each with the last number that was put after it.
    taken: HashMap<String, usize>,
}

impl Names {
    /// `reserved` are words with spaces between them.
    pub fn without(reserved: &str) -> Self {
        Self { taken: reserved.split_whitespace().map(|word| (word.to_lowercase(), 1)).collect() }
    }

    /// `name`, or else the first of `name_2`, `name_3`... that is free.
    pub fn claim(&mut self, name: &str) -> String {
        self.claim_with(name, "_")
    }

    /// The same with another joint before the number.
    pub fn claim_with(&mut self, name: &str, joint: &str) -> String {
        let (key, mut free) = (name.to_lowercase(), name.to_owned());
        while self.taken.contains_key(&free.to_lowercase()) {
            let last = self.taken.entry(key.clone()).and_modify(|last| *last += 1).or_default();
            free = format!("{name}{joint}{last}");
        }
        self.taken.insert(free.to_lowercase(), 1);
        free
    }
}
