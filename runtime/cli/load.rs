//! The arguments of every command that loads packs.

use super::output::{self, ContentError};
use crate::pack::PackSource;
use crate::{Diagnostic, Runtime, RuntimeBuilder, Watch};
use anyhow::{Context, Result};
use clap::{Args, ValueHint};
use std::path::PathBuf;

#[derive(Args, Default)]
pub struct Packs {
    /// A pack folder, a .zip or .mcpack, a folder of packs, or one .lua, .geo.json or .bbmodel file. Later ones rank higher
    #[arg(id = "packs", value_name = "PACK", required = true, value_hint = ValueHint::AnyPath)]
    pub paths: Vec<PathBuf>,
    /// Load a dependency, without its tests or warnings
    #[arg(long, value_name = "PACK", value_hint = ValueHint::AnyPath, help_heading = "Loading")]
    with: Vec<PathBuf>,
    /// A script that returns stand-ins for a host's modules, by name
    #[arg(long, value_name = "FILE.lua", value_hint = ValueHint::FilePath, help_heading = "Loading")]
    host: Option<PathBuf>,
    /// Leave Bedrock geometry as it is, even where it is known to have lost its bind pose
    #[arg(long, help_heading = "Loading")]
    no_repair: bool,
}

impl Packs {
    /// Refuses to write over the PNG beside a single file, which is that file's texture.
    pub fn spare_textures(&self, output: &std::path::Path) -> Result<()> {
        let Ok(target) = output.canonicalize() else { return Ok(()) };
        for file in self.paths.iter().filter(|path| path.is_file()) {
            let name = file.file_name().unwrap_or_default().to_string_lossy();
            let beside = file.with_file_name(format!("{}.png", crate::pack::stem(&name)));
            let is_spared = !beside.canonicalize().is_ok_and(|beside| beside == target);
            anyhow::ensure!(
                is_spared,
                "{} is the texture of {name}; choose another name for the output",
                output.display()
            );
        }
        Ok(())
    }

    pub fn sources(&self) -> Vec<PackSource> {
        let dependencies = self.with.iter().map(|path| PackSource::path(path).as_dependency());
        dependencies.chain(self.paths.iter().map(PackSource::path)).collect()
    }

    /// Adds these packs and options to `builder`.
    pub fn build(&self, builder: RuntimeBuilder) -> Result<Runtime> {
        let mut builder = self.sources().into_iter().fold(builder, RuntimeBuilder::pack).repair(!self.no_repair);
        if let Some(path) = &self.host {
            let bytes = std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
            builder = builder.stand_ins(&path.file_name().unwrap_or_default().to_string_lossy(), bytes);
        }
        Ok(builder.build()?)
    }

    /// Loads the packs once.
    pub fn load(&self) -> Result<Loaded> {
        Ok(Loaded::new(self.build(Runtime::builder())?))
    }
}

pub fn watch(watch: bool, poll: bool) -> Watch {
    match (watch, poll) {
        (false, _) => Watch::Off,
        (true, false) => Watch::Events,
        (true, true) => Watch::Poll,
    }
}

/// A runtime whose load has been reported.
pub struct Loaded {
    pub runtime: Runtime,
    shown: Vec<Diagnostic>,
}

impl Loaded {
    pub fn new(mut runtime: Runtime) -> Self {
        // `check` lists every warning. Elsewhere, those of a large pack would bury the answer.
        const MOST_WARNINGS: usize = 10;
        output::printed(&mut runtime);
        let shown: Vec<_> = runtime.diagnostics().cloned().collect();
        let (errors, warnings): (Vec<_>, Vec<_>) = shown.iter().partition(|diagnostic| diagnostic.is_error());
        if warnings.len() > MOST_WARNINGS {
            output::warning(&format!("these packs have {} warnings; `mobsmith check` lists them", warnings.len()));
        } else {
            output::diagnostics(warnings);
        }
        output::diagnostics(errors);
        Self { runtime, shown }
    }

    /// For the window, which does its own reporting.
    pub fn unreported(runtime: Runtime) -> Self {
        Self { runtime, shown: Vec::new() }
    }

    pub fn has_errors(&self) -> bool {
        self.runtime.diagnostics().any(Diagnostic::is_error)
    }

    /// Reports what scripts have done since the last call, and fails when one of them did.
    pub fn settle(&mut self, subject: &str) -> Result<()> {
        output::printed(&mut self.runtime);
        let new: Vec<_> = self.runtime.diagnostics().filter(|found| !self.shown.contains(found)).cloned().collect();
        output::diagnostics(&new);
        let failed = new.iter().any(Diagnostic::is_error);
        self.shown.extend(new);
        if failed { Err(ContentError(format!("`{subject}` could not be posed")).into()) } else { Ok(()) }
    }

    /// The error for something that is not there. After a load with errors, those are the likely cause.
    pub fn missing(&self, message: String) -> anyhow::Error {
        if self.has_errors() { ContentError(message).into() } else { anyhow::anyhow!(message) }
    }
}
