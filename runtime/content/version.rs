//! One version of one pack, built as far as it can be without linking.

use super::data::DataFiles;
use crate::diagnostic::Diagnostic;
use crate::formats::import::Imports;
use crate::pack::{Pack, STANDARD};
use crate::script::{Environment, LuaFiles, PackCode, Scripts, Settings};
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

/// A diagnostic, and whose it is.
pub(super) struct Problem {
    /// The index of a pack among those being linked.
    pub owner: Option<usize>,
    /// The key of that pack's file which it keeps from loading.
    pub key: Option<Arc<str>>,
    pub diagnostic: Diagnostic,
}

impl Version {
    /// Whether this version has that file, and it loaded without an error.
    pub fn loaded_cleanly(&self, key: &str) -> bool {
        self.files.pack.files.contains_key(key) && !self.failed.contains(key)
    }

    /// What its own files and scripts gave, apart from linking.
    pub fn problems(&self, owner: usize, settings: &Settings, out: &mut Vec<Problem>) {
        let mut add = |key: Option<&Arc<str>>, diagnostic| {
            out.push(Problem { owner: Some(owner), key: key.cloned(), diagnostic })
        };
        for (key, file) in self.files.data.iter() {
            file.diagnostics.iter().for_each(|diagnostic| add(Some(key), diagnostic.clone()));
        }
        // The standard library's own tests vouch for it, and most of it is never required.
        if &*self.files.pack.manifest.id != STANDARD {
            self.files.lua.library_errors(&settings.limits).for_each(|(key, error)| add(Some(key), error));
        }
        self.scripts.errors().iter().for_each(|(key, error)| add(Some(key), error.clone()));
        self.scripts.registrations().warnings.iter().for_each(|warning| add(None, warning.clone()));
    }
}

impl Problem {
    /// Finds the owner from the file that the diagnostic names.
    pub fn located(diagnostic: Diagnostic, versions: &[Version]) -> Self {
        let holder = |(index, version): (usize, &Version)| {
            let is_named = |file: &crate::pack::PackFile| {
                *file.pack == *diagnostic.pack() && Some(&*file.path) == diagnostic.file()
            };
            version.files.pack.files.iter().find(|(_, file)| is_named(file)).map(|(key, _)| (index, key.clone()))
        };
        let (owner, key) =
            diagnostic.is_error().then(|| versions.iter().enumerate().find_map(holder)).flatten().unzip();
        let named = || versions.iter().position(|version| *version.files.pack.manifest.id == *diagnostic.pack());
        Self { owner: owner.or_else(named), key, diagnostic }
    }
}

/// What the scripts of `files` can see, given the packs below it.
pub(super) fn environment(
    files: &Files,
    below: &[Version],
    imports: &Arc<Imports>,
    settings: &Arc<Settings>,
) -> Arc<Environment> {
    let entry = |files: &Files| {
        let manifest = &files.pack.manifest;
        let used = below.iter().map(|lower| &lower.files.pack.manifest.id).filter(|id| manifest.uses(id)).cloned();
        (manifest.id.clone(), PackCode { files: files.lua.clone(), dependencies: used.collect() })
    };
    let manifest = &files.pack.manifest;
    let dependencies = below.iter().filter(|lower| manifest.uses(&lower.files.pack.manifest.id));
    let registered =
        dependencies.flat_map(|lower| &lower.scripts.registrations().renderers).filter(|def| def.model.is_some());
    let clients = imports.entities.values().filter(|own| own.pack == manifest.id || manifest.uses(&own.pack));
    Arc::new(Environment {
        pack: manifest.id.clone(),
        packs: below.iter().map(|lower| &lower.files).chain([files]).map(entry).collect(),
        imports: imports.clone(),
        renderers: registered.map(|def| def.entity.clone()).chain(clients.map(|own| own.id.clone())).collect(),
        settings: settings.clone(),
    })
}
