//! Finds the packs in each source.

use super::archive::{self, Listings};
use super::disk::{self, Cache};
use super::file::Contents;
use super::layout::{self, Layout, id_from_name};
use super::listing::{Candidate, Found, Listing, WHAT_A_PACK_IS};
use super::received::ReceivedPack;
use super::source::{Origin, PackSource};
use super::{Changes, LOCAL, STANDARD, mods};
use crate::diagnostic::Diagnostic;
use crate::limits::Limits;
use foldhash::HashMap;
use std::collections::BTreeMap;
use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

/// Reads sources again and again, doing as little as it can each time.
#[derive(Default)]
pub(crate) struct Scanner {
    single_files: Cache<Contents>,
    archives: Cache<Listings>,
    archives_in_memory: InMemory,
    /// By canonical path.
    folders: HashMap<PathBuf, Folder>,
    /// By the address and length of the table.
    embedded: HashMap<(usize, usize), Listings>,
    /// By location.
    last: BTreeMap<String, (Candidate, Found)>,
}

/// Archives that have been inflated, by what messages call them.
type InMemory = HashMap<PathBuf, (Contents, Result<Listings, Diagnostic>)>;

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
        let (old_folders, old_in_memory) =
            (std::mem::take(&mut self.folders), std::mem::take(&mut self.archives_in_memory));
        let mut scan =
            Scan { scanner: self, changes, limits, old_folders, old_in_memory, quiet: false, candidates: Vec::new() };
        sources.iter().for_each(|source| scan.source(source));
        let mut candidates = scan.candidates;
        mods::join(&mut candidates);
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
    old_in_memory: InMemory,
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
            Origin::Memory(name, files) => self.memory(name, files.snapshot()),
            Origin::Received(packs) => packs.snapshot().into_iter().for_each(|pack| self.received(pack, source.quiet)),
            Origin::Embedded(name, table) => self.embedded(name, table),
            Origin::Standard(table) => {
                self.embedded(STANDARD, table);
                self.candidates[before..].iter_mut().for_each(|candidate| candidate.standard = true);
            }
        }
        self.candidates.extract_if(before.., |candidate| source.left_out.contains(&candidate.name)).for_each(drop);
    }

    fn memory(&mut self, name: &str, mut files: BTreeMap<String, Contents>) {
        let location = format!("<memory {name}>");
        let archives: Vec<_> =
            files.extract_if(.., |path, _| !path.contains('/') && layout::is_archive(path)).collect();
        let (paths, contents): (Vec<_>, Vec<_>) = files.into_iter().unzip();
        if !paths.is_empty() || archives.is_empty() {
            self.flat(&location, name, archive::split(&paths, |at, _| contents[at].clone()));
        }
        for (file, contents) in archives {
            let path = PathBuf::from(format!("{location}/{file}"));
            let known = self.old_in_memory.remove(&path).filter(|(old, _)| old.is_same(&contents));
            let packs = known.map(|(_, packs)| packs).unwrap_or_else(|| {
                let zip = archive::open_zip_in(Cursor::new(contents.bytes().unwrap_or_default()), &path, self.limits);
                zip.map(|zip| archive::read_zip(zip, self.limits))
            });
            self.packs_of_archive(&path, &file, packs.clone(), true);
            self.scanner.archives_in_memory.insert(path, (contents, packs));
        }
    }

    fn received(&mut self, ReceivedPack { id, traits, files }: ReceivedPack, is_dependency: bool) {
        let mut listing = Listing::default();
        files.into_iter().for_each(|(key, contents)| listing.add(key.clone(), key, contents));
        self.quiet = is_dependency || traits.quiet;
        let location = if traits.single_file { LOCAL.into() } else { format!("<received {id}>") };
        self.push(location, &id, None, Ok(Arc::new(listing))).is_mod = traits.is_mod;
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
        let is_alone = packs.len() == 1;
        for (place, listing) in packs {
            let is_mod = place.layout == Layout::Mod;
            let name = if place.name.is_empty() || is_alone && !is_mod { name } else { &place.name };
            let inside = place.prefix.trim_end_matches('/');
            let location = if is_alone || inside.is_empty() { location.into() } else { format!("{location}/{inside}") };
            self.push(location, name, None, Ok(listing)).is_mod = is_mod;
        }
    }

    /// A place that is named twice counts once.
    fn push(
        &mut self,
        location: String,
        name: &str,
        root: Option<PathBuf>,
        listing: Result<Arc<Listing>, Diagnostic>,
    ) -> &mut Candidate {
        let same = |known: &Candidate| {
            known.location == location
                || root.is_some() && known.root.as_deref().map(Path::as_os_str) == root.as_deref().map(Path::as_os_str)
        };
        let index = self.candidates.iter().position(same).unwrap_or_else(|| {
            let name = id_from_name(name);
            self.candidates.push(Candidate {
                location,
                name,
                root,
                quiet: true,
                standard: false,
                is_mod: false,
                listing,
            });
            self.candidates.len() - 1
        });
        self.candidates[index].quiet &= self.quiet;
        &mut self.candidates[index]
    }

    /// No pack ever has this location, so one that was running here is unloaded instead of kept.
    fn vacant(&mut self, path: &Path, name: &str, problem: Diagnostic) {
        self.push(format!("{}/*", location(path)), name, None, Err(problem));
    }

    fn path(&mut self, given: &Path) {
        let path = std::path::absolute(given).unwrap_or_else(|_| given.into());
        // `..` has no name of its own.
        let path = if path.file_name().is_some() { path } else { dunce::canonicalize(&path).unwrap_or(path) };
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
            Ok(metadata) if metadata.is_file() && layout::is_archive(&name) => {
                self.archive(&path, &name, true);
                return;
            }
            Ok(metadata) if metadata.is_file() && matches!(&*layout::extension(&name), "lua" | "json" | "bbmodel") => {
                return self.single_file(&path, &name);
            }
            Ok(metadata) if metadata.is_file() && layout::is_class_source(&name) => match cfg!(feature = "java") {
                true => return self.single_file(&path, &name),
                false => Diagnostic::error(format!("this program was built without the feature that reads {name}"))
                    .with_help("`mobsmith import` turns it into a pack"),
            },
            Ok(_) => Diagnostic::error(format!("{} is not a pack", given.display())).with_help(WHAT_A_PACK_IS),
        };
        self.push(location(&path), &name, None, Err(problem));
    }

    fn folder(&mut self, folder: &Path, name: &str) {
        let places = disk::places_in(folder);
        // Packs rank in name order, whether each is a folder or a file.
        let folders = places.all.iter().map(|place| (place.prefix.split('/').next().unwrap_or_default(), Some(place)));
        let mut children: Vec<_> = folders.chain(places.files.iter().map(|file| (&**file, None))).collect();
        children.sort_by_key(|(name, _)| *name);
        let mut is_empty = true;
        for (child, place) in children {
            let path = folder.join(place.map_or(child, |place| &place.prefix));
            match place {
                Some(place) => {
                    self.pack_folder(&path, if place.name.is_empty() { name } else { &place.name }, place.layout)
                }
                None if !path.is_file() => continue,
                // Most of the jars in a game's `mods` folder are code and nothing else.
                None if layout::is_archive(child) => {
                    is_empty &= !self.archive(&path, child, layout::extension(child) != "jar");
                    continue;
                }
                None => self.single_file(&path, child),
            }
            is_empty = false;
        }
        let none = Diagnostic::warning(format!("there are no packs in {}", folder.display())).with_help(WHAT_A_PACK_IS);
        if let Some(warning) = places.warning().or(is_empty.then_some(none)) {
            self.vacant(folder, name, warning);
        }
    }

    fn pack_folder(&mut self, folder: &Path, name: &str, layout: Layout) {
        let root = dunce::canonicalize(folder).unwrap_or_else(|_| folder.into());
        let read = || match self.old_folders.remove(&root) {
            Some(old)
                if !self.changes.touches(&root) && old.listing.as_ref().is_ok_and(|old| !old.has_unread_files) =>
            {
                old
            }
            old => {
                let mut files = old.map(|old| old.files).unwrap_or_default();
                files.begin_scan();
                Folder { listing: disk::read_pack(&root, layout, &mut files, self.limits).map(Arc::new), files }
            }
        };
        let listing = self.scanner.folders.entry(root.clone()).or_insert_with(read).listing.clone();
        self.push(location(folder), name, Some(root), listing).is_mod = layout == Layout::Mod;
    }

    /// False when it holds no pack and need not, which is then no error.
    fn archive(&mut self, path: &Path, name: &str, must_hold_a_pack: bool) -> bool {
        let Ok(metadata) = path.metadata() else { return false };
        let read = || archive::open_zip(path, self.limits).map(|zip| archive::read_zip(zip, self.limits));
        let packs = self.scanner.archives.get(path, &metadata, read);
        self.packs_of_archive(path, name, packs, must_hold_a_pack)
    }

    fn packs_of_archive(
        &mut self,
        path: &Path,
        name: &str,
        packs: Result<Listings, Diagnostic>,
        must_hold_a_pack: bool,
    ) -> bool {
        let name = name.rsplit_once('.').map_or(name, |(name, _)| name);
        let problem = match packs {
            Ok(packs) if !packs.is_empty() => {
                self.flat(&location(path), name, packs);
                return true;
            }
            Ok(_) if !must_hold_a_pack => return false,
            Ok(_) => Diagnostic::error(format!("there is no pack in {}", path.display()))
                .with_help("zip the folder that holds pack.json, or everything in it. An archive inside an archive is not opened: unzip the outer one"),
            Err(problem) => problem,
        };
        // Each of the packs that it held gets the error, so that each keeps running.
        let held =
            self.scanner.last.values().map(|(old, _)| old).filter(|old| Path::new(&old.location).starts_with(path));
        let mut places: Vec<_> = held.map(|old| (old.location.clone(), old.name.clone())).collect();
        let problem = if places.is_empty() && !must_hold_a_pack { problem.into_warning() } else { problem };
        if places.is_empty() {
            places.push((location(path), name.into()));
        }
        places.into_iter().for_each(|(location, name)| _ = self.push(location, &name, None, Err(problem.clone())));
        true
    }

    fn single_file(&mut self, path: &Path, name: &str) {
        if layout::is_test(name) {
            let error = Diagnostic::error(format!("{} is a test, not a pack", path.display()));
            let help =
                format!("it goes in a pack's `tests` folder; `mobsmith test PACK --filter {name}` runs it alone");
            self.push(location(path), name, None, Err(error.with_help(help)));
            return;
        }
        self.push(LOCAL.into(), LOCAL, None, Ok(Arc::default()));
        let local = self.candidates.iter_mut().find(|candidate| candidate.location == LOCAL);
        let Some(Candidate { listing: Ok(listing), .. }) = local else { return };
        let images = texture_beside(path).into_iter().flat_map(|image| [image.with_added_extension("mcmeta"), image]);
        for path in [path.into()].into_iter().chain(header_beside(path)).chain(images) {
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
    let stem = layout::stem(&name);
    // `PigModel.java` may wear `pig.png`.
    let mob = layout::is_class_source(&name).then(|| stem.replace("Model", "").to_lowercase());
    let names = [stem.into()].into_iter().chain(mob).flat_map(|stem: String| [stem.clone() + ".png", stem + ".PNG"]);
    names.map(|name| file.with_file_name(name)).find(|texture| texture.is_file())
}

/// The `.h` of a `.cpp`.
pub(crate) fn header_beside(file: &Path) -> Option<PathBuf> {
    file.extension()
        .filter(|end| end.eq_ignore_ascii_case("cpp"))
        .map(|_| file.with_extension("h"))
        .filter(|h| h.is_file())
}

fn location(path: &Path) -> String {
    path.components().collect::<PathBuf>().display().to_string()
}
