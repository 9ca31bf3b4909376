//! A pack's files as one test has changed them, in memory. Every error is a message for the test's author.

use crate::limits::show_bytes;
use crate::pack::{Pack, key_of};
use std::collections::BTreeMap;
use std::sync::Arc;

/// Edits are held outside the Lua heap, whose limit does not see them.
const MAX_BYTES: usize = 128 << 20;
const MAX_FILES: usize = 4096;

pub(super) struct Edits {
    pub pack: Arc<Pack>,
    /// By key. `None` for a file that has been removed.
    pub changed: BTreeMap<String, Option<String>>,
}

impl Edits {
    pub fn new(pack: Arc<Pack>) -> Self {
        Self { pack, changed: BTreeMap::new() }
    }

    pub fn read(&self, path: &str) -> Result<Option<String>, String> {
        let key = key(path)?;
        if let Some(text) = self.changed.get(&key) {
            return Ok(text.clone());
        }
        let file = self.pack.files.get(key.as_str()).map(|file| file.text(usize::MAX, "file")).transpose();
        file.map(|file| file.map(|file| file.text.clone())).map_err(|problem| problem.message().into())
    }

    pub fn write(&mut self, path: &str, text: &str) -> Result<(), String> {
        let key = key(path)?;
        let others = self.changed.iter().filter(|(other, _)| **other != key);
        let held: usize = others.clone().map(|(key, text)| key.len() + text.as_ref().map_or(0, String::len)).sum();
        if held + key.len() + text.len() > MAX_BYTES || others.count() >= MAX_FILES {
            let bytes = show_bytes(MAX_BYTES as u64);
            return Err(format!("a test may change at most {MAX_FILES} files, of {bytes} in all"));
        }
        self.changed.insert(key, Some(text.into()));
        Ok(())
    }

    pub fn remove(&mut self, path: &str) -> Result<(), String> {
        let key = key(path)?;
        if !self.changed.get(&key).map_or(self.pack.files.contains_key(key.as_str()), Option::is_some) {
            return Err(format!("this pack has no {key}"));
        }
        self.changed.insert(key, None);
        Ok(())
    }
}

fn key(path: &str) -> Result<String, String> {
    let key = key_of(path).filter(|key| key.contains('/'));
    key.ok_or_else(|| format!("`{path}` is not a content file of a pack, such as scripts/crab.lua"))
}
