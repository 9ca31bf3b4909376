//! The reload transaction: builds changed packs beside the running ones, and refuses those that would break.
//!
//! It takes the last load and a scan to the next load, and changes neither, so it runs on any thread.

use super::data::DataFiles;
use super::imports::LinkedImports;
use super::textures::PackTextures;
use super::version::{Files, Problem, Version, environment};
use super::{Content, LoadOptions, link};
use crate::diagnostic::Diagnostic;
use crate::pack::{Found, Pack, arrange, with_overrides};
use crate::script::{LuaFiles, Printer, Scripts};
use crate::texture::Textures;
use std::collections::BTreeMap;
use std::sync::Arc;

/// The outcome of one load.
#[derive(Clone)]
pub(crate) struct Load {
    pub content: Arc<Content>,
    /// By pack, lowest rank first.
    pub scripts: Vec<Scripts>,
    pub diagnostics: Arc<Vec<Diagnostic>>,
    /// The scan that it was built from.
    pub found: Arc<Vec<Found>>,
    /// The ids of the packs whose latest files were refused.
    pub refused: Vec<String>,
    versions: Vec<Version>,
    /// Refused versions, so that a broken pack is not run again for another pack's change.
    attempts: Vec<Version>,
    textures: Vec<Arc<PackTextures>>,
    linked: Arc<LinkedImports>,
}

struct Transaction<'a> {
    options: &'a LoadOptions,
    previous: Option<&'a Load>,
    found: &'a [Found],
    /// By location: the packs that keep running as they were, and why.
    refused: BTreeMap<&'a str, Vec<Diagnostic>>,
    attempts: Vec<Version>,
    /// Every version built so far, for a later round to reuse.
    built: Vec<Version>,
    textures: Vec<Arc<PackTextures>>,
    linked: Arc<LinkedImports>,
}

impl Load {
    pub fn new(previous: Option<&Self>, found: Vec<Found>, options: &LoadOptions) -> Self {
        let found = Arc::new(found);
        let mut transaction = Transaction {
            options,
            previous,
            found: &found,
            refused: BTreeMap::new(),
            attempts: Vec::new(),
            built: previous.into_iter().flat_map(|load| load.versions.iter().chain(&load.attempts)).cloned().collect(),
            textures: previous.map(|load| load.textures.clone()).unwrap_or_default(),
            linked: previous.map(|load| load.linked.clone()).unwrap_or_default(),
        };
        // A manifest or an archive that cannot be read is an error in a file that the running version loaded.
        for broken in found.iter().filter(|found| found.pack.is_none()) {
            if transaction.running(&broken.location).is_some() && broken.diagnostics.iter().any(Diagnostic::is_error) {
                transaction.refused.insert(&broken.location, Vec::new());
            }
        }
        // Each round that does not finish refuses one more pack.
        loop {
            if let Some(load) = transaction.round(&found) {
                return load;
            }
        }
    }

    /// The same content with fresh VMs, which are made when they are first used.
    pub fn fork(&self, printer: &Printer) -> Self {
        let mut fork = Self { attempts: Vec::new(), ..self.clone() };
        for (version, scripts) in fork.versions.iter_mut().zip(&mut fork.scripts) {
            *scripts = scripts.fork(printer);
            version.scripts = scripts.clone();
        }
        fork
    }
}

impl<'a> Transaction<'a> {
    fn running(&self, location: &str) -> Option<&'a Version> {
        self.previous?.versions.iter().find(|version| version.files.location == location)
    }

    fn kept(&self, location: &str) -> Option<&'a Version> {
        self.running(location).filter(|_| self.refused.contains_key(location))
    }

    fn round(&mut self, found: &Arc<Vec<Found>>) -> Option<Load> {
        let mut diagnostics: Vec<_> = self.found.iter().flat_map(|found| &found.diagnostics).cloned().collect();
        let order = self.order(&mut diagnostics)?;
        let scanned: Vec<_> = order.iter().map(|(_, pack)| pack.clone()).collect();
        let packs = with_overrides(&scanned, &mut diagnostics);
        let files: Vec<_> = order
            .iter()
            .zip(packs)
            .map(|((found, scanned), pack)| self.files(&found.location, scanned, pack))
            .collect();
        self.read_textures(&order);
        diagnostics.extend(self.textures.iter().flat_map(|pack| pack.errors()).cloned());
        let mut table = self.previous.map_or_else(Textures::default, |load| load.content.textures().emptied());
        self.textures.iter().flat_map(|pack| pack.textures()).for_each(|texture| _ = table.insert(texture.clone()));
        self.linked = LinkedImports::new(&files, &self.linked, &mut table, self.options);
        let mut linking = self.linked.diagnostics.clone();

        let mut versions: Vec<Version> = Vec::new();
        for files in files {
            versions.push(self.kept(&files.location).cloned().unwrap_or_else(|| self.run_scripts(files, &versions)));
        }
        let mut problems = Vec::new();
        versions
            .iter()
            .enumerate()
            .for_each(|(index, version)| version.problems(index, &self.options.settings, &mut problems));
        let content = link::content(&versions, &self.linked, table, self.options, &mut linking);
        problems.extend(linking.into_iter().map(|diagnostic| Problem::located(diagnostic, &versions)));

        if let Some(index) = (0..versions.len()).find(|&index| self.breaks(&versions[index], index, &problems)) {
            let own = problems.into_iter().filter(|problem| problem.owner == Some(index));
            self.refused.insert(&order[index].0.location, own.map(|problem| problem.diagnostic).collect());
            self.attempts.push(versions.swap_remove(index));
            return None;
        }
        for (index, version) in versions.iter_mut().enumerate() {
            let own = || problems.iter().filter(|problem| problem.owner == Some(index));
            match self.refused.get(version.files.location.as_str()) {
                Some(reasons) => diagnostics.extend_from_slice(reasons),
                None => {
                    version.failed =
                        Arc::new(own().filter(|p| p.diagnostic.is_error()).filter_map(|p| p.key.clone()).collect());
                    diagnostics.extend(own().map(|problem| problem.diagnostic.clone()));
                }
            }
        }
        diagnostics
            .extend(problems.into_iter().filter(|problem| problem.owner.is_none()).map(|problem| problem.diagnostic));
        let refused = versions.iter().filter(|version| self.refused.contains_key(version.files.location.as_str()));
        Some(Load {
            refused: refused.map(|version| version.files.pack.manifest.id.to_string()).collect(),
            diagnostics: Arc::new(content.worth_showing(diagnostics)),
            content: Arc::new(content),
            scripts: versions.iter().map(|version| version.scripts.clone()).collect(),
            found: found.clone(),
            versions,
            attempts: std::mem::take(&mut self.attempts),
            textures: std::mem::take(&mut self.textures),
            linked: self.linked.clone(),
        })
    }

    /// The packs that can load, lowest rank first. `None` when a pack's changed manifest had to be refused.
    fn order(&mut self, diagnostics: &mut Vec<Diagnostic>) -> Option<Vec<(&'a Found, Arc<Pack>)>> {
        let chosen = |found: &'a Found| {
            Some((found, self.kept(&found.location).map(|kept| &kept.files.scanned).or(found.pack.as_ref())?.clone()))
        };
        let candidates: Vec<_> = self.found.iter().filter_map(chosen).collect();
        let (packs, mut said): (Vec<_>, _) = (candidates.iter().map(|(_, pack)| pack.clone()).collect(), Vec::new());
        let order = arrange(&packs, &mut said);
        for (_, (found, pack)) in candidates.iter().enumerate().filter(|(index, _)| !order.contains(index)) {
            let manifest = |pack: &Pack| pack.files.get("pack.json").cloned();
            if self.running(&found.location).is_some_and(|running| manifest(&running.files.scanned) != manifest(pack)) {
                said.retain(|diagnostic| *diagnostic.pack() == *pack.manifest.id);
                self.refused.insert(&found.location, said);
                return None;
            }
        }
        diagnostics.append(&mut said);
        Some(order.into_iter().map(|index| candidates[index].clone()).collect())
    }

    fn files(&self, location: &str, scanned: &Arc<Pack>, pack: Arc<Pack>) -> Files {
        if let Some(kept) = self.kept(location) {
            return kept.files.clone();
        }
        let earlier = || self.built.iter().map(|version| &version.files).filter(|files| files.location == location);
        if let Some(same) = earlier().find(|files| Arc::ptr_eq(&files.pack, &pack)) {
            return same.clone();
        }
        let last = self.running(location).map(|running| &running.files);
        let lua = Arc::new(LuaFiles::new(&pack, last.map(|files| &*files.lua)));
        let data = Arc::new(DataFiles::read(&pack, last.map(|files| &*files.data), self.options));
        Files { location: location.into(), scanned: scanned.clone(), pack, lua, data }
    }

    /// From the newest files, even for a pack that is refused.
    fn read_textures(&mut self, order: &[(&Found, Arc<Pack>)]) {
        let newest = |(found, chosen): &(&Found, Arc<Pack>)| {
            found.pack.clone().filter(|pack| pack.manifest.id == chosen.manifest.id).unwrap_or_else(|| chosen.clone())
        };
        let read = |pack: &Arc<Pack>| {
            let previous = self.textures.iter().find(|old| old.pack.manifest.id == pack.manifest.id);
            PackTextures::read(pack, previous, &self.options.settings.limits)
        };
        self.textures =
            with_overrides(&order.iter().map(newest).collect::<Vec<_>>(), &mut Vec::new()).iter().map(read).collect();
    }

    fn run_scripts(&mut self, files: Files, below: &[Version]) -> Version {
        let LoadOptions { settings, threads, printer, .. } = self.options;
        let env = environment(&files, below, &self.linked.imports, settings);
        let reused = self.built.iter().find_map(|version| version.scripts.reused_in(&env));
        let scripts = reused.unwrap_or_else(|| Scripts::load(env, *threads, printer));
        let version = Version { files, scripts, failed: Arc::default() };
        self.built.push(version.clone());
        version
    }

    /// Whether a new version has an error in a file that the running version loaded cleanly.
    fn breaks(&self, version: &Version, index: usize, problems: &[Problem]) -> bool {
        let location = version.files.location.as_str();
        let Some(running) = self.running(location).filter(|_| !self.refused.contains_key(location)) else {
            return false;
        };
        let errors = problems.iter().filter(|problem| problem.owner == Some(index) && problem.diagnostic.is_error());
        errors.filter_map(|problem| problem.key.as_ref()).any(|key| running.loaded_cleanly(key))
    }
}
