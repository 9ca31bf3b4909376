//! Finds the packs in each source.

use super::archive::{self, Listings};
use super::disk::{self, Cache};
use super::file::Contents;
use super::layout::{self, id_from_name};
use super::listing::{Candidate, Found, Listing};
use super::source::{Origin, PackSource};
use super::{Changes, LOCAL, STANDARD};
use crate::diagnostic::Diagnostic;
use crate::limits::Limits;
use foldhash::HashMap;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

const WHAT_A_PACK_IS: &str = "a pack is a folder with a pack.json or a scripts folder, a .zip or .mcpack, a folder of \
                              packs, or one .lua, .geo.json or .bbmodel file";

/// Reads sources again and again, doing as little as it can each time.
#[derive(Default)]
pub(crate) struct Scanner {
    single_files: Cache<Contents>,
    archives: Cache<Listings>,
    /// By canonical path.
    folders: HashMap<PathBuf, Folder>,
    /// By the address and length of the table.
    embedded: HashMap<(usize, usize), Listings>,
    /// By location.
    last: BTreeMap<String, (Candidate, Found)>,
}

/// A pack's folder, as it was last read.
struct Folder {
    files: Cache<Contents>,
    listing: Result<Arc<Listing>, Diagnostic>,
}

impl Scanner {
    /// Everything in `sources`, in their order. All single files make up one pack, `local`.
    ///
    /// It always looks for where the packs are, but goes through a pack's folder only when `changes` touches it.
    pub fn scan(&mut self, sources: &[PackSource], changes: &Changes, limits: &Limits) -> Vec<Found> {
        let start = Instant::now();
        self.single_files.begin_scan();
        self.archives.begin_scan();
        let old_folders = std::mem::take(&mut self.folders);
        let mut scan = Scan { scanner: self, changes, limits, old_folders, quiet: false, candidates: Vec::new() };
        sources.iter().for_each(|source| scan.source(source));
        let candidates = scan.candidates;
        let all: Vec<_> = candidates.iter().map(|candidate| self.assemble(candidate, limits)).collect();
        self.last = candidates.into_iter().zip(all.clone()).map(|pair| (pair.0.location.clone(), pair)).collect();
        tracing::debug!("scanned {} places in {:?}", all.len(), start.elapsed());
        all
    }

    /// Whether the last scan could not read some file, which a later one may be able to.
    pub fn met_unreadable_files(&self) -> bool {
        self.single_files.has_failed
            || self.archives.has_failed
            || self.folders.values().any(|folder| folder.files.has_failed)
    }

    /// Gives the last scan's pack again when nothing in it has changed.
    fn assemble(&self, candidate: &Candidate, limits: &Limits) -> Found {
        match self.last.get(&candidate.location) {
            Some((old, found)) if old.is_same(candidate) => found.clone(),
            old => {
                let found = candidate.assemble(limits);
                let same = old.and_then(|(_, old)| old.pack.clone()).filter(|old| Some(old) == found.pack.as_ref());
                Found { pack: same.or(found.pack), ..found }
            }
        }
    }
}

struct Scan<'a> {
    scanner: &'a mut Scanner,
    changes: &'a Changes,
    limits: &'a Limits,
    /// Those of the last scan that this one has not come to.
    old_folders: HashMap<PathBuf, Folder>,
    /// Of the source being read.
    quiet: bool,
    candidates: Vec<Candidate>,
}

impl Scan<'_> {
    fn source(&mut self, source: &PackSource) {
        self.quiet = source.quiet;
        let before = self.candidates.len();
        match &source.origin {
            Origin::Path(path) => self.path(path),
            Origin::Memory(name, files) => {
                let (paths, contents): (Vec<_>, Vec<_>) = files.snapshot().into_iter().unzip();
                self.flat(&format!("<memory {name}>"), name, archive::split(&paths, |at, _| contents[at].clone()));
            }
            Origin::Embedded(name, table) => self.embedded(name, table),
            Origin::Standard(table) => {
                self.embedded(STANDARD, table);
                self.candidates[before..].iter_mut().for_each(|candidate| candidate.standard = true);
            }
        }
        self.candidates.extract_if(before.., |candidate| source.left_out.contains(&candidate.name)).for_each(drop);
    }

    fn embedded(&mut self, name: &str, table: &[(&str, &[u8])]) {
        let split = || {
            let paths: Vec<_> = table.iter().map(|(path, _)| path).collect();
            archive::split(&paths, |at, _| Contents::new(table[at].1))
        };
        let packs = self.scanner.embedded.entry((table.as_ptr().addr(), table.len())).or_insert_with(split).clone();
        self.flat(&format!("<embedded {name}>"), name, packs);
    }

    fn flat(&mut self, location: &str, name: &str, packs: Listings) {
        let prefixes: Vec<_> = packs.iter().map(|(prefix, _)| prefix.clone()).collect();
        for (prefix, listing) in packs {
            let (location, name) = match prefixes.len() {
                1 => (location.into(), name.into()),
                _ => (format!("{location}/{}", prefix.trim_end_matches('/')), layout::name_among(&prefix, &prefixes)),
            };
            self.push(location, &name, None, Ok(listing));
        }
    }

    /// A place that is named twice counts once.
    fn push(&mut self, location: String, name: &str, root: Option<PathBuf>, listing: Result<Arc<Listing>, Diagnostic>) {
        let same = |known: &&mut Candidate| {
            known.location == location
                || root.is_some() && known.root.as_deref().map(Path::as_os_str) == root.as_deref().map(Path::as_os_str)
        };
        match self.candidates.iter_mut().find(same) {
            Some(known) => known.quiet &= self.quiet,
            None => {
                let name = id_from_name(name);
                self.candidates.push(Candidate { location, name, root, quiet: self.quiet, standard: false, listing });
            }
        }
    }

    /// No pack ever has this location, so one that was running here is unloaded instead of kept.
    fn vacant(&mut self, path: &Path, name: &str, problem: Diagnostic) {
        self.push(format!("{}/*", location(path)), name, None, Err(problem));
    }

    fn path(&mut self, given: &Path) {
        let path = std::path::absolute(given).unwrap_or_else(|_| given.into());
        // `..` has no name of its own.
        let path = if path.file_name().is_some() { path } else { path.canonicalize().unwrap_or(path) };
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let problem = match path.metadata() {
            Err(error) => {
                return self.vacant(
                    &path,
                    &name,
                    Diagnostic::error(format!("cannot read {}: {error}", given.display())),
                );
            }
            Ok(metadata) if metadata.is_dir() => return self.folder(&path, &name),
            Ok(_) if layout::is_manifest(&name) => return self.path(path.parent().unwrap_or(Path::new("."))),
            Ok(metadata) if metadata.is_file() && layout::is_archive(&name) => return self.archive(&path, &name),
            Ok(metadata) if metadata.is_file() && matches!(&*layout::extension(&name), "lua" | "json" | "bbmodel") => {
                return self.single_file(&path, &name);
            }
            Ok(_) => Diagnostic::error(format!("{} is not a pack", given.display())).with_help(WHAT_A_PACK_IS),
        };
        self.push(location(&path), &name, None, Err(problem));
    }

    fn folder(&mut self, folder: &Path, name: &str) {
        let list = |prefix: &str| disk::children(&folder.join(prefix));
        if layout::is_pack(&list, "") {
            return self.pack_folder(folder, name);
        }
        let mut empty = true;
        for child in list("") {
            let (path, lower) = (folder.join(&child.name), child.name.to_ascii_lowercase());
            if child.is_folder {
                let prefixes = layout::pack_prefixes(&list, &format!("{}/", child.name));
                for prefix in &prefixes {
                    self.pack_folder(&folder.join(prefix), &layout::name_among(prefix, &prefixes));
                }
                empty &= prefixes.is_empty();
            } else if path.is_file() && layout::is_archive(&lower) {
                self.archive(&path, &child.name);
                empty = false;
            } else if path.is_file() && [".lua", ".geo.json", ".bbmodel"].iter().any(|end| lower.ends_with(end)) {
                self.single_file(&path, &child.name);
                empty = false;
            }
        }
        if empty {
            let warning = Diagnostic::warning(format!("there are no packs in {}", folder.display()));
            self.vacant(folder, name, warning.with_help(WHAT_A_PACK_IS));
        }
    }

    fn pack_folder(&mut self, folder: &Path, name: &str) {
        let root = folder.canonicalize().unwrap_or_else(|_| folder.into());
        let read = || match self.old_folders.remove(&root) {
            Some(old)
                if !self.changes.touches(&root) && old.listing.as_ref().is_ok_and(|old| !old.has_unread_files) =>
            {
                old
            }
            old => {
                let mut files = old.map(|old| old.files).unwrap_or_default();
                files.begin_scan();
                Folder { listing: disk::read_pack(&root, &mut files, self.limits).map(Arc::new), files }
            }
        };
        let listing = self.scanner.folders.entry(root.clone()).or_insert_with(read).listing.clone();
        self.push(location(folder), name, Some(root), listing);
    }

    fn archive(&mut self, path: &Path, name: &str) {
        let Ok(metadata) = path.metadata() else { return };
        let name = name.rsplit_once('.').map_or(name, |(name, _)| name);
        let problem = match self.scanner.archives.get(path, &metadata, || archive::read_zip(path, self.limits)) {
            Ok(packs) if !packs.is_empty() => return self.flat(&location(path), name, packs),
            Ok(_) => Diagnostic::error(format!("there is no pack in {}", path.display()))
                .with_help("zip the folder that holds pack.json, or everything in it"),
            Err(problem) => problem,
        };
        // Each of the packs that it held gets the error, so that each keeps running.
        let held =
            self.scanner.last.values().map(|(old, _)| old).filter(|old| Path::new(&old.location).starts_with(path));
        let mut places: Vec<_> = held.map(|old| (old.location.clone(), old.name.clone())).collect();
        if places.is_empty() {
            places.push((location(path), name.into()));
        }
        places.into_iter().for_each(|(location, name)| self.push(location, &name, None, Err(problem.clone())));
    }

    fn single_file(&mut self, path: &Path, name: &str) {
        if layout::is_test(name) {
            let error = Diagnostic::error(format!("{} is a test, not a pack", path.display()));
            let help =
                format!("it goes in a pack's `tests` folder; `mobsmith test PACK --filter {name}` runs it alone");
            return self.push(location(path), name, None, Err(error.with_help(help)));
        }
        self.push(LOCAL.into(), LOCAL, None, Ok(Arc::default()));
        let local = self.candidates.iter_mut().find(|candidate| candidate.location == LOCAL);
        let Some(Candidate { listing: Ok(listing), .. }) = local else { return };
        for path in [path.into()].into_iter().chain(texture_beside(path)) {
            let name = &*path.file_name().unwrap_or_default().to_string_lossy();
            if let (Some(key), Ok(metadata)) = (layout::single_file_key(name), path.metadata()) {
                let contents = self.scanner.single_files.read(&path, &metadata, layout::size_limit(name, self.limits));
                Arc::make_mut(listing).add(name.into(), key, contents);
            }
        }
    }
}

/// The image that a single file wears.
pub(crate) fn texture_beside(file: &Path) -> Option<PathBuf> {
    let name = file.file_name()?.to_string_lossy();
    let textures = ["png", "PNG"].map(|extension| file.with_file_name(format!("{}.{extension}", layout::stem(&name))));
    textures.into_iter().find(|texture| texture.is_file())
}

fn location(path: &Path) -> String {
    path.components().collect::<PathBuf>().display().to_string()
}
