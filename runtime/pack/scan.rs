//! From sources to packs.

use super::archive::{self, Packs};
use super::disk::{self, Cache};
use super::file::{Contents, PackFile};
use super::layout::{self, MANIFESTS, id_from_name};
use super::source::{Origin, PackSource};
use super::{LOCAL, Manifest, Pack, STANDARD};
use crate::diagnostic::Diagnostic;
use crate::limits::Limits;
use foldhash::HashMap;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

const WHAT_A_PACK_IS: &str = "a pack is a folder with a pack.json or a scripts folder, a .zip or .mcpack, a folder of \
                              packs, or one .lua, .geo.json or .bbmodel file";

/// What lay at one place.
#[derive(Clone, Debug)]
pub(crate) struct Found {
    /// The same from scan to scan, even while the pack's manifest is broken.
    pub location: String,
    /// The same `Arc` as in the last scan when nothing in it has changed.
    pub pack: Option<Arc<Pack>>,
    pub diagnostics: Vec<Diagnostic>,
}

/// A pack's files before its manifest has given it a name.
#[derive(Clone, Default)]
pub(super) struct Listing {
    /// Path, key and contents.
    files: Vec<(Arc<str>, Arc<str>, Contents)>,
    /// Each after its file's path, which is empty for the pack as a whole.
    pub problems: Vec<(String, Diagnostic)>,
}

impl Listing {
    pub fn add(&mut self, path: String, key: String, contents: Contents) {
        let path = Arc::<str>::from(path);
        let key = if *path == key { path.clone() } else { key.into() };
        self.files.push((path, key, contents));
    }

    /// Notes a file that is not read, when its author must have meant it to be.
    pub fn pass_over(&mut self, path: &str) {
        let lower = path.to_ascii_lowercase();
        let meant = lower.strip_suffix(".txt").or(lower.strip_suffix('u'));
        if let Some(meant) = meant.filter(|meant| layout::key_of(meant).is_some()) {
            let warning = Diagnostic::warning("this file is not read, because of its extension");
            self.problems.push((path.into(), warning.with_help(format!("rename it to `{}`", &path[..meant.len()]))));
        }
    }
}

struct Candidate {
    location: String,
    /// Its id, unless its manifest gives one.
    name: String,
    root: Option<PathBuf>,
    quiet: bool,
    standard: bool,
    listing: Result<Listing, Diagnostic>,
}

/// Reads sources again and again, doing as little as it can each time.
#[derive(Default)]
pub(crate) struct Scanner {
    files: Cache<Contents>,
    archives: Cache<Packs>,
    /// By the address and length of the table.
    embedded: HashMap<(usize, usize), Packs>,
    last: HashMap<String, Arc<Pack>>,
}

impl Scanner {
    pub fn new() -> Self {
        Self::default()
    }

    /// Everything in `sources`, in their order. All single files make up one pack, `local`.
    pub fn scan(&mut self, sources: &[PackSource], limits: &Limits) -> Vec<Found> {
        let start = Instant::now();
        self.files.begin_scan();
        self.archives.begin_scan();
        let mut scan = Scan { scanner: self, limits, quiet: false, candidates: Vec::new() };
        sources.iter().for_each(|source| scan.source(source));
        let mut found: Vec<_> = scan.candidates.into_iter().map(|candidate| candidate.assemble(limits)).collect();
        let last = std::mem::take(&mut self.last);
        for pack in found.iter_mut().filter_map(|found| found.pack.as_mut()) {
            if let Some(same) = last.get(&pack.location).filter(|last| *last == pack) {
                *pack = same.clone();
            }
            self.last.insert(pack.location.clone(), pack.clone());
        }
        tracing::debug!("scanned {} places in {:?}", found.len(), start.elapsed());
        found
    }
}

struct Scan<'a> {
    scanner: &'a mut Scanner,
    limits: &'a Limits,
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

    fn flat(&mut self, location: &str, name: &str, packs: Packs) {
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
    fn push(&mut self, location: String, name: &str, root: Option<PathBuf>, listing: Result<Listing, Diagnostic>) {
        let same = |known: &&mut Candidate| known.location == location || root.is_some() && known.root == root;
        match self.candidates.iter_mut().find(same) {
            Some(known) => known.quiet &= self.quiet,
            None => {
                let name = id_from_name(name);
                self.candidates.push(Candidate { location, name, root, quiet: self.quiet, standard: false, listing });
            }
        }
    }

    fn path(&mut self, given: &Path) {
        let path = std::path::absolute(given).unwrap_or_else(|_| given.into());
        // `..` has no name of its own.
        let path = if path.file_name().is_some() { path } else { path.canonicalize().unwrap_or(path) };
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let problem = match path.metadata() {
            Err(error) => Diagnostic::error(format!("cannot read {}: {error}", given.display())),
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
            self.push(format!("{}/*", location(folder)), name, None, Err(warning.with_help(WHAT_A_PACK_IS)));
        }
    }

    fn pack_folder(&mut self, folder: &Path, name: &str) {
        let root = folder.canonicalize().unwrap_or_else(|_| folder.into());
        let listing = disk::read_pack(&root, &mut self.scanner.files, self.limits);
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
        self.push(location(path), name, None, Err(problem));
    }

    fn single_file(&mut self, path: &Path, name: &str) {
        self.push(LOCAL.into(), LOCAL, None, Ok(Listing::default()));
        let local = self.candidates.iter_mut().find(|candidate| candidate.location == LOCAL);
        let Some(Candidate { listing: Ok(listing), .. }) = local else { return };
        let textures = ["png", "PNG"].map(|extension| format!("{}.{extension}", layout::stem(name)));
        let texture = textures.iter().find(|texture| path.with_file_name(texture).is_file());
        for name in [name].into_iter().chain(texture.map(String::as_str)) {
            let path = path.with_file_name(name);
            if let (Some(key), Ok(metadata)) = (layout::single_file_key(name), path.metadata()) {
                let contents = self.scanner.files.read(&path, &metadata, layout::size_limit(name, self.limits));
                listing.add(name.into(), key, contents);
            }
        }
    }
}

fn location(path: &Path) -> String {
    path.components().collect::<PathBuf>().display().to_string()
}

impl Candidate {
    fn assemble(self, limits: &Limits) -> Found {
        let Self { location, name, root, quiet, standard, listing } = self;
        let Listing { mut files, mut problems } = match listing {
            Ok(listing) => listing,
            Err(problem) => return Found { location, pack: None, diagnostics: vec![problem.in_pack(&name)] },
        };
        // Of two spellings of one key, the one that needs no correction comes first.
        files.sort_by(|a, b| (&a.1, a.0 != a.1, &a.0).cmp(&(&b.1, b.0 != b.1, &b.0)));
        let manifests = MANIFESTS.map(|wanted| {
            let (path, _, contents) = files.iter().find(|(_, key, _)| **key == *wanted)?;
            Some(PackFile::new(name.as_str().into(), path.clone(), contents.clone()))
        });
        let mut diagnostics = Vec::new();
        let manifest = match &manifests {
            _ if standard => Some(Manifest::standard()),
            [own, bedrock, _] => Manifest::read(&name, own.as_ref(), bedrock.as_ref(), limits, &mut diagnostics),
        };
        let id = manifest.as_ref().map_or_else(|| name.into(), |manifest| manifest.id.clone());
        let mut kept: Vec<(Arc<str>, PackFile)> = Vec::with_capacity(files.len());
        for (path, key, contents) in files.into_iter().filter(|(_, key, _)| !(quiet && key.starts_with("tests/"))) {
            let file = PackFile::new(id.clone(), path, contents);
            match kept.last() {
                Some((last, first)) if *last == key && first.hash == file.hash => {}
                Some((last, first)) if *last == key => {
                    let message = format!("this file is not read, because `{}` has the same name", first.path);
                    problems.push((file.path.to_string(), Diagnostic::warning(message)));
                }
                _ => kept.push((key, file)),
            }
        }
        problems.sort_by(|a, b| a.0.cmp(&b.0));
        diagnostics.extend(problems.into_iter().map(|(path, problem)| match &*path {
            "" => problem.in_pack(&id),
            path => problem.in_file(&id, path),
        }));
        diagnostics.retain(|diagnostic| diagnostic.is_error() || !quiet);
        let pack = manifest.map(|manifest| {
            let (single_file, files) = (location == LOCAL, BTreeMap::from_iter(kept));
            Arc::new(Pack { manifest, location: location.clone(), root, quiet, single_file, files })
        });
        Found { location, pack, diagnostics }
    }
}
