//! Keeps the files that a test names inside its pack.

use crate::pack::is_junk;
use std::path::{Path, PathBuf};

/// A name must be a file's name on every system, and stay in its folder.
pub(super) fn check_name(name: &str, what: &str, folder: &str) -> Result<(), String> {
    let is_valid = |step: &str| {
        let allowed = |c: char| c.is_alphanumeric() || matches!(c, '_' | '-' | '.' | ' ');
        !step.is_empty() && step.chars().all(allowed) && !step.starts_with(' ') && !is_junk(&format!("{step}.png"))
    };
    if name.len() <= 200 && name.split('/').all(is_valid) {
        return Ok(());
    }
    Err(format!("`{name}` cannot name {what} in {folder}: use letters, digits, `_` and `-`, with `/` between folders"))
}

/// The path of `file`, unless a symbolic link would take it elsewhere.
pub(super) fn inside(root: &Path, file: &str) -> Result<PathBuf, String> {
    let path = root.join(file);
    let has_link = crate::file::is_behind_link(root, &path);
    if has_link { Err(format!("{file} is behind a symbolic link, which tests do not follow")) } else { Ok(path) }
}
