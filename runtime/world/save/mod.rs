//! A world's file: a line of text with the version, then gzipped JSON, whose checksum finds damage.

mod format;

use super::World;
use crate::Content;
use flate2::{Compression, read::GzDecoder, write::GzEncoder};
use format::Saved;
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

const HEADER: &str = "mobsmith world ";
const VERSION: u32 = 1;
/// Bytes of JSON, so that a small file cannot inflate without end.
const LARGEST: u64 = 2 << 30;
const AUTOSAVE_INTERVAL: Duration = Duration::from_secs(60);

/// Why a world could not be loaded or saved. Its file is as it was.
#[derive(Debug, thiserror::Error)]
pub enum SaveError {
    /// The file could not be read.
    #[error("cannot read the world {0}: {1}")]
    Read(PathBuf, io::Error),
    /// The file could not be written.
    #[error("cannot save the world to {0}: {1}")]
    Write(PathBuf, io::Error),
    /// The file is damaged, or is not a world.
    #[error("{0} is damaged or is not a world, so it has been left as it is: {1}")]
    Damaged(PathBuf, String),
    /// A newer release wrote the file.
    #[error("{0} is a version {1} world and this mobsmith reads up to version {VERSION}, so it has been left as it is")]
    Newer(PathBuf, u32),
}

/// The file that a world is kept in.
pub struct SaveFile {
    path: PathBuf,
    interval: Duration,
    last_saved: Instant,
    writing: Option<JoinHandle<Result<(), SaveError>>>,
}

impl SaveFile {
    /// Touches nothing yet.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), interval: AUTOSAVE_INTERVAL, last_saved: Instant::now(), writing: None }
    }

    /// Sets how often [`SaveFile::autosave`] writes. It is a minute by default.
    #[must_use]
    pub fn every(self, interval: Duration) -> Self {
        Self { interval, ..self }
    }

    /// The world in the file, or `None` when there is no file yet.
    pub fn load(&self, content: Arc<Content>) -> Result<Option<World>, SaveError> {
        let Some(json) = read(&self.path)? else { return Ok(None) };
        let saved = serde_json::from_slice::<Saved>(&json).map_err(|error| error.to_string());
        let world = saved.and_then(|saved| saved.restore(content));
        world.map(Some).map_err(|reason| SaveError::Damaged(self.path.clone(), reason))
    }

    /// Saves now. The file is replaced whole or not at all, and never when it is damaged or newer.
    pub fn save(&mut self, world: &World) -> Result<(), SaveError> {
        // An earlier write must not finish after this one. Its result no longer matters.
        self.writing.take().map(JoinHandle::join);
        self.last_saved = Instant::now();
        write(&self.path, &Saved::of(world))
    }

    /// Call it each frame. When a save is due it starts one on another thread, whose error a later call gives.
    pub fn autosave(&mut self, world: &World) -> Result<(), SaveError> {
        if let Some(finished) = self.writing.take_if(|writing| writing.is_finished()) {
            return finished.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        }
        if self.writing.is_none() && self.last_saved.elapsed() >= self.interval {
            let (path, saved) = (self.path.clone(), Saved::of(world));
            self.last_saved = Instant::now();
            let thread = std::thread::Builder::new().name("autosave".into()).spawn(move || write(&path, &saved));
            self.writing = Some(thread.map_err(|error| SaveError::Write(self.path.clone(), error))?);
        }
        Ok(())
    }
}

/// The JSON in a world's file, once its version and checksum have passed.
fn read(path: &Path) -> Result<Option<Vec<u8>>, SaveError> {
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
        Some(VERSION) => {}
        Some(newer) if newer > VERSION => return Err(SaveError::Newer(path.into(), newer)),
        _ => return Err(damaged(&format!("it does not start with `{HEADER}{VERSION}`"))),
    }
    let mut json = Vec::new();
    match GzDecoder::new(body).take(LARGEST + 1).read_to_end(&mut json) {
        Ok(length) if length as u64 > LARGEST => Err(damaged("it inflates past the limit of 2 GiB")),
        Ok(_) => Ok(Some(json)),
        Err(error) => Err(damaged(&error.to_string())),
    }
}

fn write(path: &Path, saved: &Saved) -> Result<(), SaveError> {
    read(path)?;
    // Through a link, so that the link survives.
    let target = path.canonicalize().unwrap_or_else(|_| path.into());
    replace(&target, saved).map_err(|error| SaveError::Write(path.into(), error))
}

/// Writes beside `path`, then renames over it, so that a kill or a full disk leaves the old file whole.
fn replace(path: &Path, saved: &Saved) -> io::Result<()> {
    let json = serde_json::to_vec(saved)?;
    if json.len() as u64 > LARGEST {
        return Err(io::Error::other("it is past the limit of 2 GiB"));
    }
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    std::fs::create_dir_all(folder)?;
    let create = |path: &Path| std::fs::File::create_new(path);
    let temporary = tempfile::Builder::new().prefix(".mobsmith-").suffix(".tmp").make_in(folder, create)?;
    if let Ok(existing) = path.metadata() {
        temporary.as_file().set_permissions(existing.permissions())?;
    }
    let mut out = BufWriter::new(temporary.as_file());
    writeln!(out, "{HEADER}{VERSION}")?;
    let mut zipped = GzEncoder::new(out, Compression::fast());
    zipped.write_all(&json)?;
    zipped.finish()?.flush()?;
    temporary.as_file().sync_all()?;
    temporary.persist(path)?;
    Ok(())
}
