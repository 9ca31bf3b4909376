//! What the test runner needs: a fresh runtime for each test, whose files the test may change in memory.

use super::reloader::rebuild;
use super::{Reload, Runtime};
use crate::defs::Assets;
use crate::diagnostic::Diagnostic;
use crate::ledger::Ledger;
use crate::pack::{Changes, PackFile, PackSource, Scanner};
use crate::script::{Printer, Support, TestVm};
use std::collections::BTreeMap;
use std::sync::Arc;

impl Runtime {
    /// The same content with fresh VMs, in which each script runs when it is first needed. It has its own printed output.
    pub(crate) fn fork(&self) -> Self {
        self.fork_into(Printer::default(), true)
    }

    /// A [fork](Self::fork) for a test that restarts, whose printed output runs on.
    pub(crate) fn fork_again(&self) -> Self {
        self.fork_into(self.printer(), true)
    }

    pub(crate) fn ledger(&mut self) -> &mut Ledger {
        &mut self.behaviour.ledger
    }

    pub(crate) fn seed(&self) -> u64 {
        self.behaviour.seed
    }

    /// What a [`HostScope`](crate::script::HostScope) lends to a test.
    pub(crate) fn assets(&self) -> Arc<Assets> {
        self.load.content.assets.clone()
    }

    /// A VM for one of a pack's tests.
    pub(crate) fn test_vm(&self, pack: &str, support: &'static [Support]) -> Result<TestVm, Diagnostic> {
        let scripts = self.load.scripts.iter().find(|scripts| *scripts.environment().pack == *pack);
        let scripts = scripts.ok_or_else(|| Diagnostic::error(format!("the pack `{pack}` is not loaded")))?;
        TestVm::new(scripts.environment().clone(), support)
    }

    /// The first of [`Runtime::diagnostics`].
    pub(crate) fn load_diagnostics(&self) -> &[Diagnostic] {
        &self.load.diagnostics
    }

    /// The rest of them.
    pub(crate) fn callback_diagnostics(&self) -> &[Diagnostic] {
        &self.behaviour.problems.list
    }

    pub(crate) fn printer(&self) -> Printer {
        self.options.printer.clone()
    }

    /// Gives a fork the bundled packs, as the window has them.
    pub(crate) fn add_bundled_packs(&mut self) {
        let own: Vec<_> = self.content().packs().map(|pack| &*pack.id).collect();
        let bundled = [PackSource::bundled_beside(&own).as_dependency()];
        let mut found = self.load.found.to_vec();
        // The standard library is the first.
        found.splice(1..1, Scanner::default().scan(&bundled, &Changes::Anything, self.content().limits()));
        rebuild(&self.load, found, &self.options).map(|built| self.commit(built));
    }

    /// The runs of each line of the scripts and libraries that are under test, when those were counted.
    #[cfg(feature = "cli")]
    pub(crate) fn coverage(&self) -> Vec<(Arc<crate::pack::Pack>, PackFile, BTreeMap<usize, u64>)> {
        let Some(coverage) = &self.options.settings.coverage else { return Vec::new() };
        let tested = self.content().packs().zip(&self.load.scripts).filter(|(info, _)| !info.pack.quiet);
        let files = tested.flat_map(|(info, scripts)| {
            let files = scripts.environment().own_files();
            files.under("lib/").chain(files.under("scripts/")).map(move |(_, file)| (info, file))
        });
        files
            .map(|(info, lua)| (info.pack.clone(), lua.file.clone(), coverage.of(lua, self.content().limits())))
            .collect()
    }

    /// Reloads a fork as though these files of a pack had been saved, by key, or deleted where there is no text. The
    /// disk is untouched. `None` when that changes nothing.
    pub(crate) fn reload_edited(
        &mut self,
        pack: &str,
        edits: &BTreeMap<String, Option<String>>,
    ) -> Result<Option<Reload>, String> {
        let mut found = self.load.found.to_vec();
        let edited = found.iter_mut().filter_map(|found| found.pack.as_mut()).find(|found| *found.manifest.id == *pack);
        let files = &mut Arc::make_mut(edited.ok_or_else(|| format!("the pack `{pack}` is not loaded"))?).files;
        for (key, text) in edits {
            match text {
                Some(text) => {
                    files.insert(key.as_str().into(), PackFile::from_bytes(pack, key.as_str(), text.as_bytes()))
                }
                None => files.remove(key.as_str()),
            };
        }
        Ok(rebuild(&self.load, found, &self.options).map(|built| self.commit(built)))
    }
}
