//! The places that a host can take packs from.

use super::file::Contents;
use super::{ReceivedPacks, STANDARD};
use parking_lot::Mutex;
use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

type EmbeddedFiles = &'static [(&'static str, &'static [u8])];

/// Everything under `scripts/`.
pub(crate) static STANDARD_FILES: EmbeddedFiles = include!(concat!(env!("OUT_DIR"), "/scripts.rs"));
static BUNDLED_FILES: EmbeddedFiles = include!(concat!(env!("OUT_DIR"), "/packs.rs"));

/// Where one pack, or several, come from. A path converts to one.
#[derive(Clone)]
pub struct PackSource {
    pub(super) origin: Origin,
    pub(super) quiet: bool,
    /// Names of packs in it that are passed over.
    pub(super) left_out: Vec<String>,
}

#[derive(Clone)]
pub(super) enum Origin {
    Path(PathBuf),
    Memory(String, MemoryFiles),
    Received(ReceivedPacks),
    Embedded(String, EmbeddedFiles),
    Standard(EmbeddedFiles),
}

impl PackSource {
    fn new(origin: Origin) -> Self {
        Self { origin, quiet: false, left_out: Vec::new() }
    }

    /// A pack folder, a mod or its repository, an archive, a folder of packs, or one `.lua`, `.geo.json` or `.bbmodel` file.
    /// With the feature `java`, one `.java` or `.cpp` file too.
    pub fn path(path: impl Into<PathBuf>) -> Self {
        Self::new(Origin::Path(path.into()))
    }

    /// A pack, or a folder of packs or of their archives, held in memory. `name` is its id when it has no `pack.json`.
    pub fn memory(name: impl Into<String>, files: MemoryFiles) -> Self {
        Self::new(Origin::Memory(name.into(), files))
    }

    /// A zip archive held in memory. `name` is the id of its pack when that has no `pack.json`.
    pub fn archive(name: &str, bytes: impl AsRef<[u8]>) -> Self {
        let files = MemoryFiles::new();
        files.write(format!("{}.zip", super::layout::id_from_name(name)), bytes);
        Self::memory(name, files)
    }

    /// A pack, or a folder of packs, compiled into the program as pairs of path and contents.
    pub fn embedded(name: impl Into<String>, files: &'static [(&'static str, &'static [u8])]) -> Self {
        Self::new(Origin::Embedded(name.into(), files))
    }

    /// The packs that come with mobsmith.
    pub fn bundled() -> Self {
        Self::embedded("bundled", BUNDLED_FILES)
    }

    pub(crate) fn standard() -> Self {
        Self::new(Origin::Standard(STANDARD_FILES)).as_dependency()
    }

    /// Loads it without its tests or warnings.
    #[must_use]
    pub fn as_dependency(mut self) -> Self {
        self.quiet = true;
        self
    }

    /// The bundled packs, less those whose places are taken by packs with these ids, and those that depend on them.
    pub(crate) fn bundled_beside(ids: &[&str]) -> Self {
        // Another pack of that name may have nothing of what a dependent needs.
        let left_out = ids.iter().copied().chain(Self::bundled_dependents(ids).map(|(name, _)| name));
        Self { left_out: left_out.map(String::from).collect(), ..Self::bundled() }
    }

    /// Each other bundled pack that depends on one of these ids, with that id.
    pub(crate) fn bundled_dependents<'a>(ids: &[&'a str]) -> impl Iterator<Item = (&'a str, &'a str)> {
        BUNDLED_FILES.iter().filter_map(|(path, bytes)| {
            let name = path.strip_suffix("/pack.json").filter(|name| !ids.contains(name))?;
            let manifest: serde_json::Value = serde_json::from_slice(bytes).ok()?;
            Some((name, *ids.iter().find(|id| manifest["depends"].get(id).is_some())?))
        })
    }

    /// Its path, when it is on disk.
    pub(crate) fn on_disk(&self) -> Option<&Path> {
        if let Origin::Path(path) = &self.origin { Some(path) } else { None }
    }
}

impl fmt::Debug for PackSource {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.origin {
            Origin::Path(path) => write!(f, "PackSource::path({path:?})"),
            Origin::Memory(name, _) => write!(f, "PackSource::memory({name:?})"),
            Origin::Received(_) => write!(f, "PackSource::from(ReceivedPacks)"),
            Origin::Embedded(name, _) => write!(f, "PackSource::embedded({name:?})"),
            Origin::Standard(_) => write!(f, "PackSource::embedded({STANDARD:?})"),
        }
    }
}

impl From<ReceivedPacks> for PackSource {
    fn from(packs: ReceivedPacks) -> Self {
        Self::new(Origin::Received(packs))
    }
}

macro_rules! from_paths {
    ($($path:ty),*) => {
        $(impl From<$path> for PackSource {
            fn from(path: $path) -> Self {
                Self::path(path)
            }
        })*
    };
}

from_paths!(&str, String, &Path, PathBuf, &PathBuf);

/// The files of a pack in memory. Clones share them, so keep one to edit; the next reload sees the edits.
#[derive(Clone, Debug, Default)]
pub struct MemoryFiles(Arc<Mutex<BTreeMap<String, Contents>>>);

impl MemoryFiles {
    /// No files yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds or replaces a file. `path` is relative to the pack, such as `scripts/crab.lua`.
    pub fn write(&self, path: impl AsRef<str>, bytes: impl AsRef<[u8]>) -> &Self {
        self.0.lock().insert(path.as_ref().replace('\\', "/"), Contents::new(bytes.as_ref()));
        self
    }

    /// Removes a file, if it is there.
    pub fn remove(&self, path: impl AsRef<str>) -> &Self {
        self.0.lock().remove(&path.as_ref().replace('\\', "/"));
        self
    }

    pub(super) fn snapshot(&self) -> BTreeMap<String, Contents> {
        self.0.lock().clone()
    }
}
