//! When a world is loaded and saved.

mod disk;
mod error;
mod format;

pub use error::SaveError;

use super::World;
use crate::Content;
use disk::{Lock, read, write};
use format::SavedWorld;
use std::path::PathBuf;
use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

const AUTOSAVE_INTERVAL: Duration = Duration::from_secs(60);

/// The file that a world is kept in.
pub struct SaveFile {
    path: PathBuf,
    interval: Duration,
    last_saved: Instant,
    writing: Option<JoinHandle<Result<(), SaveError>>>,
    _lock: Option<Lock>,
}

impl SaveFile {
    /// Touches nothing yet.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), interval: AUTOSAVE_INTERVAL, last_saved: Instant::now(), writing: None, _lock: None }
    }

    /// The same, for a world that will be played. It fails now if a save could not be written later, and while it lives
    /// no other program can claim the file, where each would undo the other's saves.
    pub fn claim(path: impl Into<PathBuf>) -> Result<Self, SaveError> {
        let file = Self::new(path);
        Ok(Self { _lock: Some(Lock::take(&file.path)?), ..file })
    }

    /// Sets how often [`SaveFile::autosave`] writes. It is a minute by default.
    #[must_use]
    pub fn every(self, interval: Duration) -> Self {
        Self { interval, ..self }
    }

    /// The world in the file, or `None` when there is no file yet.
    pub fn load(&self, content: Arc<Content>) -> Result<Option<World>, SaveError> {
        let Some(json) = read(&self.path)? else { return Ok(None) };
        let saved = serde_json::from_slice::<SavedWorld>(&json).map_err(|error| error.to_string());
        let world = saved.and_then(|saved| saved.restore(content));
        world.map(Some).map_err(|reason| SaveError::Damaged(self.path.clone(), reason))
    }

    /// Saves now. The file is replaced whole or not at all, and never when it is damaged, newer or read-only.
    pub fn save(&mut self, world: &World) -> Result<(), SaveError> {
        // An earlier write must not finish after this one. Its result no longer matters.
        self.writing.take().map(JoinHandle::join);
        self.last_saved = Instant::now();
        write(&self.path, &SavedWorld::of(world))
    }

    /// Saves for the last time. No later save can make up for a failure, so the world then goes to a temporary folder.
    pub fn close(mut self, world: &World) -> Result<(), SaveError> {
        let Err(error) = self.save(world) else { return Ok(()) };
        let rescue = || {
            let folder = tempfile::Builder::new().prefix("mobsmith-").tempdir().ok()?;
            let copy = folder.path().join(self.path.file_name()?);
            write(&copy, &SavedWorld::of(world)).ok()?;
            let _ = folder.keep();
            Some(copy)
        };
        Err(match rescue() {
            Some(copy) => SaveError::Rescued(Box::new(error), copy),
            None => error,
        })
    }

    /// Call it each frame. When a save is due it starts one on another thread, whose error a later call gives.
    pub fn autosave(&mut self, world: &World) -> Result<(), SaveError> {
        if let Some(finished) = self.writing.take_if(|writing| writing.is_finished()) {
            return finished.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        }
        if self.writing.is_none() && self.last_saved.elapsed() >= self.interval {
            let (path, saved) = (self.path.clone(), SavedWorld::of(world));
            self.last_saved = Instant::now();
            let thread = std::thread::Builder::new().name("autosave".into()).spawn(move || write(&path, &saved));
            self.writing = Some(thread.map_err(|error| SaveError::Write(self.path.clone(), error))?);
        }
        Ok(())
    }
}
