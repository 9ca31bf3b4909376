//! The reload transaction: builds changed packs beside the running ones, and refuses those that would break.
//!
//! It takes the last load and a scan to the next load, and changes neither, so it runs on any thread.

use super::below::Below;
use super::classes::Classes;
use super::data::DataFiles;
use super::imports::LinkedImports;
use super::textures::PackTextures;
use super::version::{Files, Owners, Problem, Version};
use super::{Content, LoadOptions, link};
use crate::diagnostic::Diagnostic;
use crate::id::{Id, with_few_suggestions};
use crate::pack::{Found, Pack, arrange, with_overrides};
use crate::script::{LuaFiles, Printer, Scripts};
use crate::texture::Textures;
use foldhash::{HashMap, HashSet};
use std::cell::LazyCell;
use std::collections::BTreeMap;
use std::sync::Arc;

/// The outcome of one load.
#[derive(Clone)]
pub(crate) struct Load {
    pub content: Arc<Content>,
    /// By pack, lowest rank first.
    pub scripts: Vec<Scripts>,
    pub diagnostics: Arc<Vec<Diagnostic>>,
    /// Of those diagnostics.
    pub identities: Arc<HashSet<u64>>,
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
    /// The running versions, by location.
    running: HashMap<&'a str, &'a Version>,
    /// By location: the packs that keep running as they were, and why.
    refused: BTreeMap<&'a str, Vec<Diagnostic>>,
    /// By location: the versions that were refused.
    attempts: BTreeMap<&'a str, Version>,
    /// Every version built so far, by the id of its pack, for a later round to reuse.
    built: HashMap<Arc<str>, Vec<Version>>,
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
            attempts: BTreeMap::new(),
            running: previous.iter().flat_map(|load| &load.versions).map(|own| (&*own.files.location, own)).collect(),
            built: HashMap::default(),
            textures: previous.map(|load| load.textures.clone()).unwrap_or_default(),
            linked: previous.map(|load| load.linked.clone()).unwrap_or_default(),
        };
        previous
            .iter()
            .flat_map(|load| load.versions.iter().chain(&load.attempts))
            .for_each(|old| transaction.remember(old));
        // A manifest or an archive that cannot be read is an error in a file that the running version loaded.
        for broken in found.iter().filter(|found| found.pack.is_none()) {
            if transaction.running(&broken.location).is_some() && broken.diagnostics.iter().any(Diagnostic::is_error) {
                transaction.refused.insert(&broken.location, Vec::new());
            }
        }
        // Each round that does not finish refuses at least one more pack.
        loop {
            if let Some(load) = with_few_suggestions(|| transaction.round(&found)) {
                return load;
            }
        }
    }

    /// Gives a [fork](Self::fork)'s VMs other settings.
    #[cfg(feature = "app")]
    pub fn with_settings(mut self, settings: &Arc<crate::script::Settings>) -> Self {
        self.scripts = self.scripts.into_iter().map(|scripts| scripts.with_settings(settings)).collect();
        self
    }

    /// The same content with fresh VMs, which are made when they are first used.
    pub fn fork(&self, printer: &Printer, load_on_demand: bool) -> Self {
        let mut fork = Self { attempts: Vec::new(), ..self.clone() };
        for (version, scripts) in fork.versions.iter_mut().zip(&mut fork.scripts) {
            *scripts = scripts.fork(printer, load_on_demand);
            version.scripts = scripts.clone();
        }
        fork
    }
}

impl<'a> Transaction<'a> {
    fn running(&self, location: &str) -> Option<&'a Version> {
        self.running.get(location).copied()
    }

    fn remember(&mut self, version: &Version) {
        self.built.entry(version.files.pack.manifest.id.clone()).or_default().push(version.clone());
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
        let mut table = self.previous.map_or_else(Textures::default, |load| load.content.textures().emptied());
        self.textures.iter().flat_map(|pack| pack.textures()).for_each(|texture| _ = table.insert(texture.clone()));
        self.linked = LinkedImports::new(&files, &self.linked, &mut table, self.options);
        let mut linking = self.linked.diagnostics.clone();

        let (mut versions, mut problems) = self.run_all_scripts(&order, files)?;
        let content = link::content(&versions, &self.linked, table, self.options, &mut linking);
        let (owners, mut unowned) = (Owners::new(&versions), Vec::new());
        for diagnostic in linking {
            match owners.of(&diagnostic) {
                Some((pack, key)) => problems[pack].push(Problem { key, diagnostic }),
                None => unowned.push(diagnostic),
            }
        }
        if self.refuse_badly_linked(&order, &versions, &mut problems) {
            return None;
        }
        let worn = LazyCell::new(|| content.worn_textures());
        let is_worn = |name: &Id| content.textures().find(name).is_some_and(|texture| worn.contains(&texture));
        diagnostics.extend(self.textures.iter().flat_map(|pack| pack.problems(&is_worn)));
        for (version, own) in versions.iter_mut().zip(problems) {
            match self.refused.get(version.files.location.as_str()) {
                Some(reasons) => diagnostics.extend_from_slice(reasons),
                None => {
                    version.failed = Arc::new(Problem::failed_files(&own).cloned().collect());
                    diagnostics.extend(own.into_iter().map(|problem| problem.diagnostic));
                }
            }
        }
        diagnostics.extend(unowned);
        let diagnostics = content.worth_showing(diagnostics);
        let refused = versions.iter().filter(|version| self.refused.contains_key(version.files.location.as_str()));
        Some(Load {
            refused: refused.map(|version| version.files.pack.manifest.id.to_string()).collect(),
            identities: Arc::new(diagnostics.iter().map(Diagnostic::identity).collect()),
            diagnostics: Arc::new(diagnostics),
            content: Arc::new(content),
            scripts: versions.iter().map(|version| version.scripts.clone()).collect(),
            found: found.clone(),
            versions,
            attempts: std::mem::take(&mut self.attempts).into_values().collect(),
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
        let loaded: HashSet<_> = order.iter().collect();
        for (_, (found, pack)) in candidates.iter().enumerate().filter(|(index, _)| !loaded.contains(index)) {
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
        let mut earlier = self.built.get(&pack.manifest.id).into_iter().flatten().map(|version| &version.files);
        if let Some(same) = earlier.find(|files| files.location == location && Arc::ptr_eq(&files.pack, &pack)) {
            return same.clone();
        }
        let last = self.running(location).map(|running| &running.files);
        let classes = Arc::new(Classes::translate(&pack, &self.options.settings.limits));
        let lua = Arc::new(LuaFiles::new(&pack, &classes.scripts, last.map(|files| &*files.lua)));
        let data = Arc::new(DataFiles::read(&pack, last.map(|files| &*files.data), self.options));
        Files { location: location.into(), scanned: scanned.clone(), pack, classes, lua, data }
    }

    /// From the newest files, even for a pack that is refused.
    fn read_textures(&mut self, order: &[(&Found, Arc<Pack>)]) {
        let newest = |(found, chosen): &(&Found, Arc<Pack>)| {
            found.pack.clone().filter(|pack| pack.manifest.id == chosen.manifest.id).unwrap_or_else(|| chosen.clone())
        };
        let old: HashMap<_, _> = self.textures.iter().map(|old| (&old.pack.manifest.id, old)).collect();
        let read = |pack: &Arc<Pack>| {
            PackTextures::read(pack, old.get(&pack.manifest.id).copied(), &self.options.settings.limits)
        };
        self.textures =
            with_overrides(&order.iter().map(newest).collect::<Vec<_>>(), &mut Vec::new()).iter().map(read).collect();
    }

    /// Gives each pack's version and its own problems. One that they break is refused on the spot, and those above it
    /// build against the version that keeps running. `None` when that version's other files need a new round.
    fn run_all_scripts(
        &mut self,
        order: &[(&'a Found, Arc<Pack>)],
        files: Vec<Files>,
    ) -> Option<(Vec<Version>, Vec<Vec<Problem>>)> {
        let (mut versions, mut problems, mut below) =
            (Vec::<Version>::new(), Vec::new(), Below::new(&self.linked.imports));
        let mut is_stale = false;
        for ((found, _), files) in order.iter().zip(files) {
            let mut version = self.kept(&found.location).cloned().unwrap_or_else(|| self.run_scripts(files, &below));
            let mut own = version.problems(&self.options.settings);
            if let Some(running) = self.broken_by(&version, &own) {
                // Its scripts may have failed only because they saw the geometry of a pack that has since been refused.
                if is_stale && version.scripts.use_imports() {
                    return None;
                }
                is_stale |= !version.files.differ_only_in_scripts(&running.files);
                self.refuse(&found.location, &version, std::mem::take(&mut own));
                if version.files.pack.manifest != running.files.pack.manifest {
                    return None;
                }
                version = running.clone();
            }
            below.add(&version);
            versions.push(version);
            problems.push(own);
        }
        (!is_stale).then_some((versions, problems))
    }

    fn run_scripts(&mut self, files: Files, below: &Below) -> Version {
        let LoadOptions { settings, threads, printer, .. } = self.options;
        let env = below.environment(&files, settings);
        let reused =
            self.built.get(&env.pack).into_iter().flatten().find_map(|version| version.scripts.reused_in(&env));
        let scripts = reused.unwrap_or_else(|| Scripts::load(env, *threads, printer));
        let version = Version { files, scripts, failed: Arc::default() };
        self.remember(&version);
        version
    }

    /// Refuses the packs that linking breaks, up to the first whose change may be what broke the others. False when
    /// there are none.
    fn refuse_badly_linked(
        &mut self,
        order: &[(&'a Found, Arc<Pack>)],
        versions: &[Version],
        problems: &mut [Vec<Problem>],
    ) -> bool {
        let mut any = false;
        for (index, (version, own)) in versions.iter().zip(problems).enumerate() {
            let Some(running) = self.broken_by(version, own) else { continue };
            any = true;
            self.refuse(&order[index].0.location, version, std::mem::take(own));
            if !Arc::ptr_eq(&version.files.pack, &running.files.pack) {
                // So those above it get another chance.
                for (found, _) in &order[index + 1..] {
                    if self.attempts.remove(&*found.location).is_some() {
                        self.refused.remove(&*found.location);
                    }
                }
                break;
            }
        }
        any
    }

    fn refuse(&mut self, location: &'a str, attempt: &Version, reasons: Vec<Problem>) {
        self.refused.insert(location, reasons.into_iter().map(|problem| problem.diagnostic).collect());
        self.attempts.insert(location, attempt.clone());
    }

    /// The running version, when a new one has an error in a file which that loaded cleanly.
    fn broken_by(&self, version: &Version, problems: &[Problem]) -> Option<&'a Version> {
        let location = version.files.location.as_str();
        let running = self.running(location).filter(|_| !self.refused.contains_key(location))?;
        Problem::failed_files(problems).any(|key| running.loaded_cleanly(key)).then_some(running)
    }
}
