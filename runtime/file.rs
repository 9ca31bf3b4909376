//! Writes a user's file whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

const PREFIX: &str = ".mobsmith-";
const SUFFIX: &str = ".tmp";

/// The folder to write in, made if need be, and the file to replace. A link is followed, so that it survives.
pub(crate) fn destination(path: &Path) -> io::Result<(PathBuf, PathBuf)> {
    let folder_of = |path: &Path| Path::new(".").join(path.parent().unwrap_or(path));
    let target = dunce::canonicalize(path).or_else(|_| path.read_link().map(|link| folder_of(path).join(link)));
    let target = target.unwrap_or_else(|_| path.into());
    // A rename would pay no heed to this.
    if target.metadata().is_ok_and(|existing| existing.permissions().readonly()) {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"));
    }
    let folder = folder_of(&target);
    fs::create_dir_all(&folder)?;
    Ok((folder, target))
}

/// Writes beside the file, then renames over it, so that a kill or a full disk leaves the old one whole.
pub(crate) fn replace(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    // A pipe or a device, such as /dev/stdout, has no old contents and cannot be renamed over.
    if path.metadata().is_ok_and(|existing| !existing.is_file()) {
        return write(&mut File::create(path)?);
    }
    let (folder, target) = destination(path)?;
    remove_abandoned(&folder);
    let temporary =
        tempfile::Builder::new().prefix(PREFIX).suffix(SUFFIX).make_in(folder, |path| File::create_new(path))?;
    // A drive may have no locks and no permissions, and must still hold files.
    let _ = temporary.as_file().try_lock();
    if let Ok(existing) = target.metadata() {
        let _ = temporary.as_file().set_permissions(existing.permissions());
    }
    let mut out = BufWriter::new(temporary.as_file());
    write(&mut out)?;
    out.into_inner()?.sync_all()?;
    temporary.persist(target)?;
    Ok(())
}

/// Deletes what killed writes have left. A write that is under way holds the lock on its file.
pub(crate) fn remove_abandoned(folder: &Path) {
    let is_ours = |name: &str| name.starts_with(PREFIX) && name.ends_with(SUFFIX);
    for entry in fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .filter(|entry| is_ours(&entry.file_name().to_string_lossy()))
    {
        let Some(metadata) = entry.metadata().ok().filter(fs::Metadata::is_file) else { continue };
        // An empty one may have been made this instant, and not be locked yet.
        let age = metadata.modified().ok().and_then(|time| time.elapsed().ok()).unwrap_or_default();
        let has_begun = metadata.len() > 0 || age > Duration::from_secs(60);
        if has_begun && File::open(entry.path()).is_ok_and(|file| file.try_lock().is_ok()) {
            let _ = fs::remove_file(entry.path());
        }
    }
}

/// Whether a symbolic link stands anywhere on the way from `root` down to `path`.
pub(crate) fn is_behind_link(root: &Path, path: &Path) -> bool {
    path.ancestors().take_while(|step| *step != root).any(Path::is_symlink)
}
