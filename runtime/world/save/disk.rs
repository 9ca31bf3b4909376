//! A save's bytes on disk: a line of text with the version, then gzipped JSON, whose checksum finds damage.

use super::SaveError;
use super::format::{SavedWorld, VERSION};
use crate::file;
use flate2::{Compression, read::GzDecoder, write::GzEncoder};
use std::fs::{File, TryLockError};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

const HEADER: &str = "mobsmith world ";
/// Bytes of JSON, so that a small file cannot inflate without end.
const MAX_JSON_BYTES: u64 = 2 << 30;

/// Keeps a second program out of a world. It is a file of its own, because each save replaces the world's.
pub(super) struct Lock {
    path: PathBuf,
    _held: File,
}

impl Lock {
    pub fn take(world: &Path) -> Result<Self, SaveError> {
        let unwritable = |error| SaveError::Write(world.into(), error);
        let (folder, target) = file::destination(world).map_err(unwritable)?;
        file::remove_abandoned(&folder);
        let path = folder.join(format!(".{}.lock", target.file_name().unwrap_or_default().display()));
        let file = File::options().write(true).create(true).truncate(false).open(&path).map_err(unwritable)?;
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => Err(SaveError::InUse(world.into())),
            // A network drive may have no locks, and must still hold worlds.
            Ok(()) | Err(TryLockError::Error(_)) => Ok(Self { path, _held: file }),
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        let _ = std::fs::remove_file(&self.path);
    }
}

/// The JSON in a world's file, once its version and checksum have passed.
pub(super) fn read(path: &Path) -> Result<Option<Vec<u8>>, SaveError> {
    let damaged = |reason: &str| SaveError::Damaged(path.into(), reason.into());
    let bytes = match std::fs::read(path) {
        Ok(bytes) => bytes,
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
        Err(error) => return Err(SaveError::Read(path.into(), error)),
    };
    let (first_line, body) = bytes.split_at(bytes.iter().position(|&byte| byte == b'\n').map_or(0, |end| end + 1));
    let version = str::from_utf8(first_line).ok().and_then(|line| line.strip_prefix(HEADER)?.trim_end().parse().ok());
    match version {
        _ if bytes.is_empty() => return Err(damaged("it is empty; delete it to start a new world")),
        Some(1..=VERSION) => {}
        Some(newer) if newer > VERSION => return Err(SaveError::Newer(path.into(), newer)),
        _ => return Err(damaged(&format!("it does not start with `{HEADER}{VERSION}`"))),
    }
    let mut json = Vec::new();
    match GzDecoder::new(body).take(MAX_JSON_BYTES + 1).read_to_end(&mut json) {
        Ok(length) if length as u64 > MAX_JSON_BYTES => Err(damaged("it inflates past the limit of 2 GiB")),
        Ok(_) => Ok(Some(json)),
        Err(error) => Err(damaged(&error.to_string())),
    }
}

/// Replaces the file whole or not at all, and never when it is damaged, newer or read-only.
pub(super) fn write(path: &Path, saved: &SavedWorld) -> Result<(), SaveError> {
    read(path)?;
    replace(path, saved).map_err(|error| SaveError::Write(path.into(), error))
}

fn replace(path: &Path, saved: &SavedWorld) -> io::Result<()> {
    let json = serde_json::to_vec(saved)?;
    if json.len() as u64 > MAX_JSON_BYTES {
        return Err(io::Error::other("it is past the limit of 2 GiB"));
    }
    if let Err(error) = serde_json::from_slice::<SavedWorld>(&json) {
        return Err(io::Error::other(format!("it would not load again: {error}")));
    }
    file::replace(path, |out| {
        writeln!(out, "{HEADER}{VERSION}")?;
        let mut zipped = GzEncoder::new(out, Compression::fast());
        zipped.write_all(&json).and_then(|()| zipped.try_finish())
    })
}
