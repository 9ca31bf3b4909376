//! The arguments of every command that loads packs.

use super::output::{self, ContentError};
use crate::pack::{PackSource, texture_beside};
use crate::{Content, Diagnostic, NativeCode, Runtime, RuntimeBuilder, Watch};
use anyhow::{Context, Result, bail};
use clap::{Args, ValueHint};
use std::path::{Path, PathBuf};

#[derive(Args, Default)]
pub struct Packs {
    /// A pack folder, a mod or its repository, an archive, a folder of packs, or one model file: .lua, .geo.json, .bbmodel, .java or .cpp. Later ones rank higher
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
    /// Run every drawing callback in Lua, and compile none
    #[arg(long, help_heading = "Loading")]
    no_compile: bool,
    /// When scripts get native code. By default, once they have run crowds for a while
    #[arg(long, value_name = "WHEN", value_parser = ["auto", "always", "never"], help_heading = "Loading")]
    native_code: Option<String>,
}

impl Packs {
    /// The single files that were loaded, whether they were named or lay in a folder that was.
    fn single_files(&self, content: &Content) -> Vec<PathBuf> {
        let given = self.paths.iter().chain(&self.with);
        let folders = given.map(|path| if path.is_dir() { path.clone() } else { path.with_file_name("") });
        let files = content.packs().filter(|info| info.pack.single_file).flat_map(|info| &info.pack.files);
        let names = files.filter(|(key, _)| !key.starts_with("textures/")).map(|(_, file)| &*file.path);
        names
            .flat_map(|name| folders.clone().map(move |folder| folder.join(name)))
            .filter(|file| file.is_file())
            .collect()
    }

    /// The single file that has `image` for its texture.
    pub fn wearer_of(&self, content: &Content, image: &Path) -> Option<PathBuf> {
        let wears = |file: &PathBuf| texture_beside(file).is_some_and(|texture| is_same(&texture, image));
        self.single_files(content).into_iter().find(wears)
    }

    /// Refuses to write over a single file, or over its texture.
    pub fn spare_single_files(&self, content: &Content, output: &Path) -> Result<()> {
        let shown = output.display();
        if self.single_files(content).iter().any(|file| is_same(file, output)) {
            bail!("{shown} is what is being exported; choose another name for the output");
        }
        if let Some(file) = self.wearer_of(content, output) {
            bail!("{shown} is the texture of {}; choose another name for the output", file.display());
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
        builder = builder.compile(!self.no_compile).native_code(match self.native_code.as_deref() {
            Some("always") => NativeCode::Always,
            Some("never") => NativeCode::Never,
            _ => NativeCode::Auto,
        });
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

pub fn is_same(one: &Path, other: &Path) -> bool {
    dunce::canonicalize(one).is_ok_and(|one| dunce::canonicalize(other).is_ok_and(|other| one == other))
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
    /// How many of its diagnostics have been. Without a reload they only grow.
    shown: usize,
}

impl Loaded {
    pub fn new(mut runtime: Runtime) -> Self {
        // `check` lists every warning. Elsewhere, those of a large pack would bury the answer.
        const MAX_WARNINGS: usize = 10;
        output::printed(&mut runtime);
        let (errors, warnings): (Vec<_>, Vec<_>) = runtime.diagnostics().partition(|diagnostic| diagnostic.is_error());
        let shown = errors.len() + warnings.len();
        if warnings.len() > MAX_WARNINGS {
            output::warning(&format!("these packs have {} warnings; `mobsmith check` lists them", warnings.len()));
        } else {
            super::grouped::diagnostics(warnings, super::grouped::IN_JSON);
        }
        output::diagnostics(errors);
        Self { runtime, shown }
    }

    /// For the window, which does its own reporting.
    pub fn unreported(runtime: Runtime) -> Self {
        Self { runtime, shown: 0 }
    }

    pub fn has_errors(&self) -> bool {
        self.runtime.diagnostics().any(Diagnostic::is_error)
    }

    /// Reports what scripts have done since the last call, and fails when one of them did.
    pub fn settle(&mut self, subject: &str) -> Result<()> {
        output::printed(&mut self.runtime);
        let new: Vec<_> = self.runtime.diagnostics().skip(self.shown).collect();
        let failed = new.iter().any(|diagnostic| diagnostic.is_error());
        self.shown += new.len();
        output::diagnostics(new);
        if failed { Err(ContentError(format!("`{subject}` could not be posed")).into()) } else { Ok(()) }
    }

    /// The error for something that is not there. After a load with errors, those are the likely cause.
    pub fn missing(&self, message: String) -> anyhow::Error {
        if self.has_errors() { ContentError(message).into() } else { anyhow::anyhow!(message) }
    }
}
