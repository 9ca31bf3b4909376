//! Reading folders, with a cache so that a rescan reads only what has changed.

use super::file::Contents;
use super::layout::{self, Child, Layout, is_junk};
use super::listing::Listing;
use super::places::Places;
use crate::diagnostic::Diagnostic;
use crate::limits::{Limits, show_bytes};
use foldhash::HashMap;
use std::ffi::OsString;
use std::fs::{self, File, Metadata};
use std::io::{self, Read};
use std::path::Path;
use std::time::{Duration, SystemTime};

/// The coarsest clock of a common file system, FAT's. Two saves this close together may have the same time.
const CLOCK_TICK: Duration = Duration::from_secs(2);
const MAX_FOLDER_DEPTH: usize = 64;

/// What the file system says of a file without opening it.
#[derive(Clone, Copy, PartialEq)]
struct FileStamp {
    size: u64,
    modified: Option<SystemTime>,
    /// Unlike `modified`, a tool that copies files cannot set it back.
    changed: Option<SystemTime>,
}

impl FileStamp {
    fn of(metadata: &Metadata) -> Self {
        #[cfg(unix)]
        let changed = {
            use std::os::unix::fs::MetadataExt;
            let since_epoch = Duration::new(metadata.ctime().max(0) as u64, metadata.ctime_nsec() as u32);
            SystemTime::UNIX_EPOCH.checked_add(since_epoch)
        };
        #[cfg(not(unix))]
        let changed = metadata.modified().ok();
        Self { size: metadata.len(), modified: metadata.modified().ok(), changed }
    }

    /// Whether any later save must give another stamp.
    fn is_settled(&self) -> bool {
        self.changed.and_then(|changed| changed.elapsed().ok()).is_some_and(|age| age > CLOCK_TICK)
    }
}

/// What was made of each file, kept for as long as the file stays the same and scans keep asking for it.
pub(super) struct Cache<T> {
    previous: HashMap<OsString, (FileStamp, T)>,
    current: HashMap<OsString, (FileStamp, T)>,
    /// Whether a file could not be read in this scan.
    pub has_failed: bool,
}

impl<T> Default for Cache<T> {
    fn default() -> Self {
        Self { previous: HashMap::default(), current: HashMap::default(), has_failed: false }
    }
}

impl<T: Clone> Cache<T> {
    pub fn begin_scan(&mut self) {
        (self.previous, self.has_failed) = (std::mem::take(&mut self.current), false);
    }

    /// Failures are not kept: a file that another program has locked opens a moment later.
    pub fn get<E>(&mut self, path: &Path, metadata: &Metadata, read: impl FnOnce() -> Result<T, E>) -> Result<T, E> {
        let stamp = FileStamp::of(metadata);
        // A file that is named twice is read twice in one scan.
        let known = self.previous.remove(path.as_os_str()).or_else(|| self.current.remove(path.as_os_str()));
        let (value, settled) = match known {
            Some((known, value)) if known == stamp => (value, true),
            _ => {
                let settled = stamp.is_settled();
                (read().inspect_err(|_| self.has_failed = true)?, settled)
            }
        };
        if settled {
            self.current.insert(path.into(), (stamp, value.clone()));
        }
        Ok(value)
    }
}

impl Cache<Contents> {
    pub fn read(&mut self, path: &Path, metadata: &Metadata, limit: u64) -> Contents {
        if metadata.len() > limit {
            return Contents::too_large(metadata.len(), limit);
        }
        let read = || {
            let mut bytes = Vec::with_capacity(metadata.len() as usize + 1);
            File::open(path)?.take(limit.saturating_add(1)).read_to_end(&mut bytes)?;
            io::Result::Ok(Contents::new(bytes))
        };
        self.get(path, metadata, read).unwrap_or_else(Contents::unreadable)
    }
}

/// A folder's entries, sorted and without junk. One that cannot be read has none.
pub(super) fn children(folder: &Path) -> Vec<Child> {
    let child = |entry: fs::DirEntry| {
        let name = entry.file_name().into_string().ok().filter(|name| !is_junk(name))?;
        let kind = entry.file_type().ok()?;
        Some(Child { name, is_folder: kind.is_dir() || kind.is_symlink() && entry.path().is_dir() })
    };
    let mut children: Vec<_> = fs::read_dir(folder).into_iter().flatten().flatten().filter_map(child).collect();
    children.sort();
    children
}

/// Where the packs are in a folder.
pub(super) fn places_in(folder: &Path) -> Places {
    Places::find(&|prefix| children(&folder.join(prefix)), true)
}

/// Reads the pack in `root`, which is a canonical path.
pub(super) fn read_pack(
    root: &Path,
    layout: Layout,
    cache: &mut Cache<Contents>,
    limits: &Limits,
) -> Result<Listing, Diagnostic> {
    let mut walk = Walk { root, layout, cache, limits, held: 0, listing: Listing::default() };
    walk.folder(root, "", false)?;
    Ok(walk.listing)
}

struct Walk<'a> {
    root: &'a Path,
    layout: Layout,
    cache: &'a mut Cache<Contents>,
    limits: &'a Limits,
    /// Bytes read so far.
    held: u64,
    listing: Listing,
}

impl Walk<'_> {
    fn folder(&mut self, folder: &Path, prefix: &str, behind_link: bool) -> Result<(), Diagnostic> {
        let entries = match fs::read_dir(folder) {
            Ok(entries) => entries,
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(()),
            Err(error) => {
                self.cache.has_failed = true;
                return Err(Diagnostic::error(format!("cannot read {}: {error}", folder.display())));
            }
        };
        for entry in entries.flatten() {
            let name = entry.file_name();
            let name = name.to_string_lossy();
            if (!prefix.is_empty() || self.layout.may_read(&name)) && !is_junk(&name) {
                self.entry(&entry, format!("{prefix}{name}"), behind_link)?;
            }
        }
        Ok(())
    }

    fn entry(&mut self, entry: &fs::DirEntry, name: String, behind_link: bool) -> Result<(), Diagnostic> {
        // An entry that has gone was an editor's, in the middle of a save.
        let Ok(kind) = entry.file_type() else { return Ok(()) };
        let mut path = entry.path();
        let is_folder = kind.is_dir() || kind.is_symlink() && path.is_dir();
        let key = if is_folder { None } else { self.layout.key_of(&name) };
        if !is_folder && key.is_none() {
            self.listing.pass_over(&name);
            return Ok(());
        }
        if kind.is_symlink() {
            let Some(target) = self.follow(&path, &name) else { return Ok(()) };
            path = target;
        }
        let reason = match key {
            Some(key) => {
                return self.file(if kind.is_symlink() { path.metadata() } else { entry.metadata() }, &path, name, key);
            }
            // A link to a folder above it holds nothing new.
            None if kind.is_symlink() && entry.path().starts_with(&path) => return Ok(()),
            // Links to folders are followed once along a path, so they cannot loop.
            None if kind.is_symlink() && behind_link => "a symbolic link behind another".into(),
            None if name.matches('/').count() > MAX_FOLDER_DEPTH => {
                format!("nested past the limit of {MAX_FOLDER_DEPTH} folders")
            }
            None => return self.folder(&path, &format!("{name}/"), behind_link || kind.is_symlink()),
        };
        self.listing.problems.push((name, Diagnostic::warning(format!("this folder is {reason}, so it is not read"))));
        Ok(())
    }

    fn follow(&mut self, link: &Path, name: &str) -> Option<std::path::PathBuf> {
        let problem = match dunce::canonicalize(link) {
            Ok(target) if target.starts_with(self.root) => return Some(target),
            Ok(_) => Diagnostic::error("this symbolic link leads outside the pack, so it is not read")
                .with_help("copy the file into the pack, or put it in a pack that this one depends on"),
            Err(error) => Diagnostic::error(format!("this symbolic link leads nowhere: {error}")),
        };
        self.listing.problems.push((name.into(), problem));
        None
    }

    fn file(
        &mut self,
        metadata: io::Result<Metadata>,
        path: &Path,
        name: String,
        key: String,
    ) -> Result<(), Diagnostic> {
        // Opening a pipe or a device would block.
        let contents = match metadata {
            Ok(metadata) if metadata.is_file() => {
                self.cache.read(path, &metadata, layout::size_limit(&key, self.limits))
            }
            Err(error) if error.kind() != io::ErrorKind::NotFound => {
                self.cache.has_failed = true;
                Contents::unreadable(error)
            }
            _ => return Ok(()),
        };
        self.held += contents.held().unwrap_or(0);
        let most = self.limits.archive_bytes.max(self.limits.texture_bytes as u64);
        if self.held > most {
            return Err(Diagnostic::error(format!("this pack's files are over the limit of {}", show_bytes(most))));
        }
        self.listing.add(name, key, contents);
        Ok(())
    }
}
