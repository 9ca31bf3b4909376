//! Where a pack's bytes come from, its manifest, the order of packs, and watching them.
//!
//! Nothing here knows what a file means, beyond which folders and extensions a loader can use.

mod archive;
mod changes;
mod digest;
mod disk;
mod file;
mod layout;
mod listing;
mod manifest;
mod mods;
mod order;
mod overrides;
mod places;
mod received;
mod scan;
mod source;
#[cfg(feature = "cli")]
mod survey;
mod watch;

pub(crate) use changes::Changes;
pub use digest::Digest;
pub(crate) use file::PackFile;
#[cfg(feature = "cli")]
pub(crate) use layout::{id_from_name, is_build_output, is_content, is_model};
pub(crate) use layout::{is_class_source, stem};
pub(crate) use layout::{is_junk, is_test, key_of};
pub(crate) use listing::Found;
pub(crate) use manifest::{Manifest, STANDARD};
#[cfg(feature = "cli")]
pub(crate) use manifest::{PackJson, is_reserved};
pub(crate) use order::arrange;
pub(crate) use overrides::with_overrides;
pub use received::ReceivedPacks;
pub(crate) use received::encode_packs;
pub(crate) use scan::Scanner;
#[cfg(feature = "cli")]
pub(crate) use scan::header_beside;
#[cfg(feature = "cli")]
pub(crate) use scan::texture_beside;
#[cfg(feature = "cli")]
pub(crate) use source::STANDARD_FILES;
pub use source::{MemoryFiles, PackSource};
#[cfg(feature = "cli")]
pub(crate) use survey::{PassedOver, passed_over};
pub(crate) use watch::Watcher;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

/// The id of the pack that single files make up.
const LOCAL: &str = "local";
pub(crate) const SNAPSHOTS: &str = "tests/snapshots/";
/// Where the saves that tests load are.
pub(crate) const WORLDS: &str = "tests/worlds/";

/// One pack as it was when it was scanned. It holds its bytes, so later saves do not change it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Pack {
    pub manifest: Manifest,
    /// Where it was found, for messages.
    pub location: String,
    /// Its folder, when it is a folder on disk.
    pub root: Option<PathBuf>,
    /// Loaded only as a dependency: it has no tests, and its warnings are not shown.
    pub quiet: bool,
    /// Made of single files, presented as `scripts/x.lua`, `models/entity/x.geo.json` and `textures/entity/x.png`.
    pub single_file: bool,
    /// It is a Java mod's `assets/<mod>`.
    pub is_mod: bool,
    /// The manifest and every file that a loader may use, by the key that [`layout::key_of`] gives.
    pub files: BTreeMap<Arc<str>, PackFile>,
}

impl Pack {
    /// Each after its key. Tests never run in a game, and overrides are already in the packs that they are for.
    pub fn running_files(&self) -> impl Iterator<Item = (&Arc<str>, &PackFile, &[u8])> {
        let running = self.files.iter().filter(|(key, _)| !key.starts_with("tests/") && !key.starts_with("overrides/"));
        running.filter_map(|(key, file)| Some((key, file, file.readable_bytes()?)))
    }
}
