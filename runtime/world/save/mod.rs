//! When a world is loaded and saved.

mod disk;
mod entity;
mod error;
mod format;
mod keyframe;
mod player;

pub use error::SaveError;
pub use keyframe::Keyframe;

use super::World;
use crate::Runtime;
use disk::{Lock, read, write};
use format::SavedWorld;
use std::path::PathBuf;
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

const AUTOSAVE_INTERVAL: Duration = Duration::from_secs(60);

impl World {
    /// What its file would hold, with what this runtime's scripts have under way.
    pub fn to_json(&self, runtime: &Runtime) -> Result<Vec<u8>, String> {
        serde_json::to_vec(&SavedWorld::of(self, runtime)).map_err(|error| error.to_string())
    }

    /// Reads that again, and gives the runtime its share.
    pub fn from_json(json: &[u8], runtime: &mut Runtime) -> Result<Self, String> {
        serde_json::from_slice::<SavedWorld>(json).map_err(|error| error.to_string())?.restore(runtime)
    }

    /// Takes up what no file holds from the world that this one was saved from: a pause, and statures in mid-change.
    pub fn carry_on_from(&mut self, old: &Self) {
        self.clock.paused = old.clock.paused;
        for ((state, _), old) in self.population.edit_all().zip(old.entities()) {
            if let Some(easing) = old.stature().filter(|stature| stature.is_easing()) {
                state.stature_mut().clone_from(easing);
            }
        }
    }
}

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
    pub fn load(&self, runtime: &mut Runtime) -> Result<Option<World>, SaveError> {
        let Some(json) = read(&self.path)? else { return Ok(None) };
        World::from_json(&json, runtime).map(Some).map_err(|reason| SaveError::Damaged(self.path.clone(), reason))
    }

    /// Saves now. The file is replaced whole or not at all, and never when it is damaged, newer or read-only.
    pub fn save(&mut self, world: &World, runtime: &Runtime) -> Result<(), SaveError> {
        // An earlier write must not finish after this one. Its result no longer matters.
        self.writing.take().map(JoinHandle::join);
        self.last_saved = Instant::now();
        write(&self.path, &SavedWorld::of(world, runtime))
    }

    /// Saves for the last time. No later save can make up for a failure, so the world then goes to a temporary folder.
    pub fn close(mut self, world: &World, runtime: &Runtime) -> Result<(), SaveError> {
        let Err(error) = self.save(world, runtime) else { return Ok(()) };
        let rescue = || {
            let folder = tempfile::Builder::new().prefix("mobsmith-").tempdir().ok()?;
            let copy = folder.path().join(self.path.file_name()?);
            write(&copy, &SavedWorld::of(world, runtime)).ok()?;
            let _ = folder.keep();
            Some(copy)
        };
        Err(match rescue() {
            Some(copy) => SaveError::Rescued(Box::new(error), copy),
            None => error,
        })
    }

    /// Call it each frame. When a save is due it starts one on another thread, whose error a later call gives.
    pub fn autosave(&mut self, world: &World, runtime: &Runtime) -> Result<(), SaveError> {
        if let Some(finished) = self.writing.take_if(|writing| writing.is_finished()) {
            return finished.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        }
        if self.writing.is_none() && self.last_saved.elapsed() >= self.interval {
            let (path, saved) = (self.path.clone(), SavedWorld::of(world, runtime));
            self.last_saved = Instant::now();
            let thread = std::thread::Builder::new().name("autosave".into()).spawn(move || write(&path, &saved));
            self.writing = Some(thread.map_err(|error| SaveError::Write(self.path.clone(), error))?);
        }
        Ok(())
    }
}
