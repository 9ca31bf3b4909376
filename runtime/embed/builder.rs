//! The choices that a host makes before its packs load.

use super::Runtime;
use super::reloader::{Reloader, Watch};
use crate::content::LoadOptions;
use crate::host::HostModule;
use crate::limits::Limits;
use crate::pack::PackSource;
use crate::script::{NativeCode, Printer, Settings};
use std::path::PathBuf;
use std::sync::Arc;

/// Each posing thread holds a copy of every pack's VM, so more would only cost memory.
pub(crate) const MAX_THREADS: usize = 64;

/// Why a runtime could not start. Faults in a pack's content are never this: they are [`Runtime::diagnostics`].
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LoadError {
    /// A pack's path leads nowhere.
    #[error("there is no pack at `{}`", .0.display())]
    NotFound(PathBuf),
    /// The system refused the thread that loads packs.
    #[error("cannot start the thread that loads packs: {0}")]
    Thread(#[source] std::io::Error),
}

/// Made by [`Runtime::builder`].
#[must_use]
pub struct RuntimeBuilder {
    sources: Vec<PackSource>,
    settings: Settings,
    repair: bool,
    threads: usize,
    watch: Watch,
}

impl Runtime {
    /// Starts with no packs, the default limits, one posing thread and no watching.
    pub fn builder() -> RuntimeBuilder {
        RuntimeBuilder {
            sources: vec![PackSource::standard()],
            settings: Settings::default(),
            repair: true,
            threads: 1,
            watch: Watch::Off,
        }
    }
}

impl RuntimeBuilder {
    /// Adds a pack, or a folder of packs. Later ones rank higher, and a pack always outranks its dependencies.
    pub fn pack(mut self, source: impl Into<PackSource>) -> Self {
        self.sources.push(source.into());
        self
    }

    /// Replaces the default limits.
    pub fn limits(mut self, limits: Limits) -> Self {
        self.settings.limits = limits;
        self
    }

    /// Seeds `math.random` in ticks, handlers and commands. Give a world the same one each time it is opened.
    pub fn seed(mut self, seed: u64) -> Self {
        self.settings.seed = seed;
        self
    }

    /// Offers scripts a module, as `require("host:NAME")`.
    pub fn module(mut self, module: HostModule) -> Self {
        self.settings.modules.push(module);
        self
    }

    /// Gives a Lua script that returns stand-ins for a host's modules, by name. `name` is what errors call it.
    #[cfg(feature = "cli")]
    pub(crate) fn stand_ins(mut self, name: &str, source: impl AsRef<[u8]>) -> Self {
        self.settings.stand_ins =
            Some(crate::script::LuaFile::new(crate::pack::PackFile::from_bytes("host", name, source.as_ref())));
        self
    }

    /// Whether to restore the bind poses that Mojang's newer sample geometry lost. On by default.
    pub fn repair(mut self, repair: bool) -> Self {
        self.repair = repair;
        self
    }

    /// Chooses when scripts get native code, for a test that must take one path or the other.
    pub fn native_code(mut self, when: NativeCode) -> Self {
        self.settings.native_code = when;
        self
    }

    /// Whether drawing callbacks are compiled to vector instructions where they can be. On by default. The poses are
    /// the same.
    pub fn compile(mut self, compile: bool) -> Self {
        self.settings.never_compiles = !compile;
        self
    }

    #[cfg(feature = "cli")]
    pub(crate) fn for_export(mut self) -> Self {
        self.settings.names_locals = true;
        self
    }

    /// Counts the runs of each line. Every callback then runs in Lua's interpreter.
    #[cfg(feature = "cli")]
    pub(crate) fn counting_lines(mut self) -> Self {
        self.settings.coverage = Some(Arc::<crate::script::Coverage>::default());
        self
    }

    /// Poses large crowds on this many threads, from 1 to 64, each with its own copy of every pack's VM. The poses are
    /// the same.
    pub fn threads(mut self, threads: usize) -> Self {
        self.threads = threads.clamp(1, MAX_THREADS);
        self
    }

    /// Rebuilds packs in the background as they are saved. [`Runtime::update`] swaps them in.
    pub fn watch(mut self, watch: Watch) -> Self {
        self.watch = watch;
        self
    }

    /// Loads the packs.
    pub fn build(self) -> Result<Runtime, LoadError> {
        if let Some(path) = self.sources.iter().filter_map(PackSource::on_disk).find(|path| !path.exists()) {
            return Err(LoadError::NotFound(path.into()));
        }
        let Self { sources, mut settings, repair, threads, watch } = self;
        if settings.coverage.is_some() {
            (settings.never_compiles, settings.native_code) = (true, NativeCode::Never);
        }
        let options = LoadOptions { settings: Arc::new(settings), repair, threads, printer: Printer::default() };
        let (reloader, load) = Reloader::start(sources, options.clone(), watch).map_err(LoadError::Thread)?;
        Ok(Runtime::new(load, options, Some(reloader)))
    }
}
