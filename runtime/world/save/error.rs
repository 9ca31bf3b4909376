//! What can go wrong with a world's file.

use super::format::VERSION;
use std::io;
use std::path::PathBuf;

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
    /// Another program has claimed the file.
    #[error("the world {0} is open in another mobsmith; close that one, or play a copy")]
    InUse(PathBuf),
    /// The last save failed, and went to this file instead.
    #[error("{0}\nThe world as you left it is in {1}. Move that somewhere safe, and open it with --world")]
    Rescued(Box<SaveError>, PathBuf),
}
