//! One version of one pack, built as far as it can be without linking.

use super::classes::Classes;
use super::data::DataFiles;
use crate::diagnostic::Diagnostic;
use crate::pack::{Pack, STANDARD};
use crate::script::{LuaFiles, Scripts, Settings};
use foldhash::HashMap;
use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::sync::Arc;

/// A pack's files, read.
#[derive(Clone)]
pub(super) struct Files {
    /// Where it was found. This, and not its id, says which pack a changed one replaces.
    pub location: String,
    /// As it was scanned.
    pub scanned: Arc<Pack>,
    /// With other packs' overrides in place.
    pub pack: Arc<Pack>,
    pub classes: Arc<Classes>,
    pub lua: Arc<LuaFiles>,
    pub data: Arc<DataFiles>,
}

#[derive(Clone)]
pub(super) struct Version {
    pub files: Files,
    pub scripts: Scripts,
    /// The keys of the files that had an error.
    pub failed: Arc<BTreeSet<Arc<str>>>,
}

/// One of a pack's diagnostics.
pub(super) struct Problem {
    /// The key of the file that it keeps from loading.
    pub key: Option<Arc<str>>,
    pub diagnostic: Diagnostic,
}

impl Files {
    /// Whether nothing but its own Lua could tell the two apart.
    pub fn differ_only_in_scripts(&self, other: &Self) -> bool {
        let [own, others] = [self, other].map(|files| {
            files.pack.files.iter().filter(|(key, _)| !key.ends_with(".lua") || key.starts_with("overrides/"))
        });
        own.eq(others)
    }
}

impl Version {
    /// Whether this version has that file, and it loaded without an error.
    pub fn loaded_cleanly(&self, key: &str) -> bool {
        self.files.pack.files.contains_key(key) && !self.failed.contains(key)
    }

    /// What its own files and scripts gave, apart from linking.
    pub fn problems(&self, settings: &Settings) -> Vec<Problem> {
        let mut out = Vec::new();
        let mut add = |key: Option<&Arc<str>>, diagnostic| out.push(Problem { key: key.cloned(), diagnostic });
        for (key, file) in self.files.data.iter() {
            file.diagnostics.iter().for_each(|diagnostic| add(Some(key), diagnostic.clone()));
        }
        self.files.classes.problems.iter().for_each(|(key, problem)| add(key.as_ref(), problem.clone()));
        self.files.data.java_models().into_iter().for_each(|warning| add(None, warning));
        // The standard library's own tests vouch for it, and most of it is never required.
        if &*self.files.pack.manifest.id != STANDARD {
            self.files.lua.library_errors(&settings.limits).for_each(|(key, error)| add(Some(key), error));
        }
        self.scripts.errors().iter().for_each(|(key, error)| add(Some(key), error.clone()));
        self.scripts.registrations().warnings.iter().for_each(|warning| add(None, warning.clone()));
        out
    }
}

impl Problem {
    pub fn failed_files(problems: &[Self]) -> impl Iterator<Item = &Arc<str>> {
        problems.iter().filter(|problem| problem.diagnostic.is_error()).filter_map(|problem| problem.key.as_ref())
    }
}

/// Finds whose a diagnostic of linking is.
pub(super) struct Owners<'a> {
    versions: &'a [Version],
    packs: HashMap<&'a str, usize>,
    /// By the pack and path that a file has in messages. Only errors need it.
    files: OnceCell<HashMap<(&'a str, &'a str), Owner>>,
}

/// The index of a pack, and the key of one of its files.
type Owner = (usize, Option<Arc<str>>);

impl<'a> Owners<'a> {
    pub fn new(versions: &'a [Version]) -> Self {
        Self {
            versions,
            packs: versions.iter().map(|own| &*own.files.pack.manifest.id).zip(0..).collect(),
            files: OnceCell::new(),
        }
    }

    pub fn of(&self, diagnostic: &Diagnostic) -> Option<Owner> {
        // Backwards, so that an override goes to the lower pack, which it serves.
        let all_files = || {
            let of_pack = |(index, version): (usize, &'a Version)| {
                version
                    .files
                    .pack
                    .files
                    .iter()
                    .map(move |(key, file)| ((&*file.pack, &*file.path), (index, Some(key.clone()))))
            };
            self.versions.iter().enumerate().rev().flat_map(of_pack).collect()
        };
        let path = diagnostic.file().filter(|_| diagnostic.is_error());
        let by_file = path.and_then(|path| self.files.get_or_init(all_files).get(&(diagnostic.pack(), path)).cloned());
        by_file.or_else(|| Some((*self.packs.get(diagnostic.pack())?, None)))
    }
}
