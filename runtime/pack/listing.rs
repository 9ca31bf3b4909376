//! From the files that lay at one place to a pack.

use super::file::{Contents, PackFile};
use super::layout::{self, MANIFESTS};
use super::{LOCAL, Manifest, Pack};
use crate::diagnostic::Diagnostic;
use crate::limits::Limits;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

pub(super) const WHAT_A_PACK_IS: &str = "a pack is a folder with a pack.json or a scripts folder, a resource pack, a mod \
     or its repository, an archive or a folder of those, or one .lua, .geo.json, .bbmodel, .java or .cpp file";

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
    /// A file that another program has locked opens a moment later, and no event says so.
    pub has_unread_files: bool,
}

impl Listing {
    pub fn add(&mut self, path: String, key: String, contents: Contents) {
        let path = Arc::<str>::from(path);
        let key = if *path == key { path.clone() } else { key.into() };
        self.has_unread_files |= contents.held().is_none();
        self.files.push((path, key, contents));
    }

    /// Its files outside `models/`, which a mod's build fills by the thousand.
    pub fn count_handmade(&self) -> usize {
        self.files.iter().filter(|(_, key, _)| !key.starts_with("models/")).count()
    }

    /// Whether it has a manifest that says what it is. A `pack.mcmeta` does not.
    pub fn has_own_manifest(&self) -> bool {
        self.files.iter().any(|(_, key, _)| MANIFESTS[..2].contains(&&**key))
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

/// Joins listings, each after what goes before its paths. Of two files with one key, the later listing's counts.
impl<'a> FromIterator<(String, &'a Listing)> for Listing {
    fn from_iter<I: IntoIterator<Item = (String, &'a Listing)>>(parts: I) -> Self {
        let (mut all, mut holders) = (Self::default(), foldhash::HashMap::default());
        for (rank, (prefix, part)) in Vec::from_iter(parts).into_iter().enumerate().rev() {
            let placed = |path: &str| if path.is_empty() { String::new() } else { format!("{prefix}{path}") };
            all.problems.extend(part.problems.iter().map(|(path, problem)| (placed(path), problem.clone())));
            for (path, key, contents) in &part.files {
                let (holder, index) = *holders.entry(key).or_insert((rank, all.files.len()));
                if holder == rank {
                    all.add(placed(path), key.to_string(), contents.clone());
                } else if !all.files[index].2.is_same(contents) {
                    all.problems.push((placed(path), same_name(&all.files[index].0)));
                }
            }
        }
        all
    }
}

fn same_name(winner: &str) -> Diagnostic {
    Diagnostic::warning(format!("this file is not read, because `{winner}` has the same name"))
}

/// A place that may hold a pack.
pub(super) struct Candidate {
    pub location: String,
    /// Its id, unless its manifest gives one.
    pub name: String,
    pub root: Option<PathBuf>,
    pub quiet: bool,
    pub standard: bool,
    /// It is a mod's `assets/<mod>`.
    pub is_mod: bool,
    pub listing: Result<Arc<Listing>, Diagnostic>,
}

impl Candidate {
    /// Whether it must assemble to what `other`, from the same location, does. It does not look at the files.
    pub fn is_same(&self, other: &Self) -> bool {
        matches!((&self.listing, &other.listing), (Ok(own), Ok(others)) if Arc::ptr_eq(own, others))
            && (&self.name, &self.root, self.quiet, self.is_mod)
                == (&other.name, &other.root, other.quiet, other.is_mod)
    }

    pub fn assemble(&self, limits: &Limits) -> Found {
        let (location, name, quiet) = (self.location.clone(), self.name.as_str(), self.quiet);
        let Listing { mut files, mut problems, .. } = match &self.listing {
            Ok(listing) => Listing::clone(listing),
            Err(problem) => return Found { location, pack: None, diagnostics: vec![problem.clone().in_pack(name)] },
        };
        // Of two spellings of one key, the one that needs no correction comes first.
        files.sort_by(|a, b| (&a.1, a.0 != a.1, &a.0).cmp(&(&b.1, b.0 != b.1, &b.0)));
        let manifests = MANIFESTS.map(|wanted| {
            let (path, _, contents) = files.iter().find(|(_, key, _)| **key == *wanted)?;
            Some(PackFile::new(name.into(), path.clone(), contents.clone()))
        });
        let mut diagnostics = Vec::new();
        let manifest = match &manifests {
            _ if self.standard => Some(Manifest::standard()),
            [own, bedrock, _] => Manifest::read(name, own.as_ref(), bedrock.as_ref(), limits, &mut diagnostics),
        };
        let id = manifest.as_ref().map_or_else(|| name.into(), |manifest| manifest.id.clone());
        let mut kept: Vec<(Arc<str>, PackFile)> = Vec::with_capacity(files.len());
        for (path, key, contents) in files.into_iter().filter(|(_, key, _)| !(quiet && key.starts_with("tests/"))) {
            let file = PackFile::new(id.clone(), path, contents);
            match kept.last() {
                Some((last, first)) if *last == key && first.hash == file.hash => {}
                Some((last, first)) if *last == key => problems.push((file.path.to_string(), same_name(&first.path))),
                _ => kept.push((key, file)),
            }
        }
        // A pack.json by itself is a pack on purpose: it can gather others under `depends`.
        if manifest.is_some() && manifests[0].is_none() && !kept.iter().any(|(key, _)| layout::is_content(key)) {
            let warning = Diagnostic::warning(format!("there is nothing to load in {location}"));
            problems.push((String::new(), warning.with_help(WHAT_A_PACK_IS)));
        }
        problems.sort_by(|a, b| a.0.cmp(&b.0));
        diagnostics.extend(problems.into_iter().map(|(path, problem)| match &*path {
            "" => problem.in_pack(&id),
            path => problem.in_file(&id, path),
        }));
        diagnostics.retain(|diagnostic| diagnostic.is_error() || !quiet);
        let pack = manifest.map(|manifest| {
            let (single_file, files) = (location == LOCAL, BTreeMap::from_iter(kept));
            let (location, root, is_mod) = (location.clone(), self.root.clone(), self.is_mod);
            Arc::new(Pack { manifest, location, root, quiet, single_file, is_mod, files })
        });
        Found { location, pack, diagnostics }
    }
}
