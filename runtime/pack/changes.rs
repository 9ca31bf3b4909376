//! Where a scan has to look.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// What may have changed on disk since the last scan.
#[derive(Clone)]
pub(crate) enum Changes {
    Anything,
    /// These files and folders, by their real paths.
    Only(BTreeSet<PathBuf>),
}

impl Default for Changes {
    fn default() -> Self {
        Self::Only(BTreeSet::new())
    }
}

impl Changes {
    pub fn merge(&mut self, other: Self) {
        match (&mut *self, other) {
            (Self::Only(paths), Self::Only(more)) => paths.extend(more),
            _ => *self = Self::Anything,
        }
    }

    /// Whether anything in `folder`, a canonical path, or any folder above it is among them.
    pub(super) fn touches(&self, folder: &Path) -> bool {
        match self {
            Self::Anything => true,
            Self::Only(paths) => paths.iter().any(|path| path.starts_with(folder) || folder.starts_with(path)),
        }
    }
}
