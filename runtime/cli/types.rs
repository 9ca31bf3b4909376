//! `mobsmith types`

use super::new::{EDITOR, editor_files};
use super::output::{self, Status, count};
use anyhow::{Result, ensure};
use std::path::PathBuf;

/// Bring a pack's editor types up to date. Only its .mobsmith folder changes
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  mobsmith types my_mobs")]
pub struct Types {
    /// The pack's folder
    #[arg(value_name = "DIR", default_value = ".", value_hint = clap::ValueHint::DirPath)]
    folder: PathBuf,
}

impl Types {
    pub fn run(self) -> Result<Status> {
        let shown = self.folder.display();
        ensure!(self.folder.join("pack.json").is_file(), "{shown} is not a pack: it has no pack.json");
        let mut written = 0;
        for (name, text) in editor_files().into_iter().filter(|(name, _)| name.starts_with(EDITOR)) {
            let path = self.folder.join(name);
            let has_link = crate::file::is_behind_link(&self.folder, &path);
            ensure!(!has_link, "{} is behind a symbolic link, so it is not the pack's own", path.display());
            if !std::fs::read(&path).is_ok_and(|old| old == text.as_bytes()) {
                output::save(&path, text.as_bytes())?;
                written += 1;
            }
        }
        let folder = output::shown(&self.folder.join(EDITOR));
        output::result(match written {
            0 => format!("{folder} is up to date"),
            _ => format!("wrote {} in {folder}", count(written, "file")),
        })?;
        Ok(Status::Success)
    }
}
