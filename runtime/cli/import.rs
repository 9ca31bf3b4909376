//! `mobsmith import`

use super::new::{create, editor_files, id_of};
use super::output::{self, Status, count};
use crate::Limits;
use crate::diagnostic::{Diagnostic, SourceFile};
use crate::formats::classes::{Script, Textures, translate};
use crate::pack::{PackFile, header_beside, is_build_output, is_class_source, is_junk, texture_beside};
use anyhow::{Context, Result, ensure};
use clap::ValueHint;
use std::collections::BTreeSet;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Turn Java or C++ model classes into a pack of Lua
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  mobsmith import PigModel.java -o pig\n  mobsmith import my_mod/src -o my_mobs")]
pub struct Import {
    /// A .java or .cpp file, or a folder of them. Classes that are not models serve as parents and constants
    #[arg(value_name = "PATH", required = true, value_hint = ValueHint::AnyPath)]
    paths: Vec<PathBuf>,
    /// The pack's folder. No file in it is overwritten
    #[arg(short, long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    output: PathBuf,
}

#[derive(Default)]
struct Found {
    sources: BTreeSet<PathBuf>,
    images: BTreeSet<PathBuf>,
}

impl Import {
    pub fn run(self) -> Result<Status> {
        let (found, limits) = (self.find()?, Limits::default());
        let (mut sources, mut diagnostics) = (Vec::new(), Vec::new());
        for path in &found.sources {
            match read(path, &limits) {
                Ok(source) => sources.push(source),
                Err(error) => diagnostics.push(error),
            }
        }
        let images = Vec::from_iter(found.images);
        let names: Vec<_> = images.iter().map(|image| image.to_string_lossy().replace('\\', "/")).collect();
        let (scripts, problems) = translate(&sources, &names, Textures::Copied, &limits);
        diagnostics.extend(problems);
        super::grouped::diagnostics(&diagnostics, "each is a comment in its script");

        let (present, absent): (Vec<_>, Vec<_>) = scripts.iter().partition(|script| exists(&self.script_path(script)));
        for script in present {
            output::warning(&format!("{} is there already, and is kept", self.script_path(script).display()));
        }
        if absent.is_empty() {
            return Err(output::ContentError(format!("no model came of {}", count(found.sources.len(), "file"))).into());
        }
        self.write(&absent, &images)?;
        let errors = diagnostics.iter().filter(|diagnostic| diagnostic.is_error()).count();
        let textured = absent.iter().filter(|script| script.image.is_some()).count();
        output::result(format!(
            "Imported {}, {textured} with a texture, into {folder}: {}, {}. Next:\n\n  mobsmith check {folder}\n  mobsmith view {folder}",
            count(absent.len(), "model"),
            count(errors, "error"),
            count(diagnostics.len() - errors, "warning"),
            folder = self.output.display(),
        ))?;
        Ok(Status::Success)
    }

    fn find(&self) -> Result<Found> {
        let mut found = Found::default();
        for path in &self.paths {
            if path.metadata().with_context(|| format!("cannot read {}", path.display()))?.is_dir() {
                found.search(path, true);
            } else {
                ensure!(is_class_source(&path.to_string_lossy()), "{} is not a .java or .cpp file", path.display());
                found.sources.extend([path.clone()].into_iter().chain(header_beside(path)));
                found.images.extend(texture_beside(path));
            }
            // A mod keeps its images in `resources`, beside `java`.
            let whole = dunce::canonicalize(path).unwrap_or_default();
            let code =
                whole.ancestors().find(|above| above.ends_with("java") && above.with_file_name("resources").is_dir());
            code.into_iter().for_each(|code| found.search(&code.with_file_name("resources"), false));
        }
        let mut seen = BTreeSet::new();
        found.sources.retain(|path| seen.insert(dunce::canonicalize(path).unwrap_or_else(|_| path.clone())));
        Ok(found)
    }

    fn script_path(&self, script: &Script) -> PathBuf {
        self.output.join(format!("scripts/{}.lua", script.name))
    }

    fn write(&self, scripts: &[&Script], images: &[PathBuf]) -> Result<()> {
        let manifest = serde_json::json!({ "format": 1, "id": id_of(&self.output), "version": "0.1.0" });
        let mut others = editor_files();
        others.push(("pack.json".into(), format!("{manifest:#}\n")));
        for (name, text) in others.into_iter().filter(|(name, _)| !exists(&self.output.join(name))) {
            create(&self.output.join(name), text.as_bytes())?;
        }
        for script in scripts {
            let texture = self.output.join(format!("textures/entity/{}.png", script.name));
            if let Some(image) = script.image.map(|at| &images[at]).filter(|_| !exists(&texture)) {
                create(&texture, &std::fs::read(image).with_context(|| format!("cannot read {}", image.display()))?)?;
            }
            create(&self.script_path(script), script.lua.as_bytes())?;
        }
        Ok(())
    }
}

impl Found {
    fn search(&mut self, folder: &Path, wants_sources: bool) {
        // A Java package may be named `build` or `run`, but only at the top does a tool make one.
        let is_wanted = |entry: &walkdir::DirEntry| {
            let name = entry.file_name().to_string_lossy();
            entry.depth() == 0 || !(is_junk(&name) || entry.depth() == 1 && is_build_output(&name))
        };
        for entry in walkdir::WalkDir::new(folder).into_iter().filter_entry(is_wanted) {
            let Ok(entry) = entry.inspect_err(|error| output::warning(&error.to_string())) else { continue };
            let name = entry.file_name().to_string_lossy().to_ascii_lowercase();
            if name.ends_with(".png") && entry.path().is_file() {
                self.images.insert(entry.into_path());
            } else if wants_sources && is_class_source(&name) && entry.path().is_file() {
                self.sources.insert(entry.into_path());
            }
        }
    }
}

fn exists(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

fn read(path: &Path, limits: &Limits) -> Result<Arc<SourceFile>, Diagnostic> {
    let (name, mut bytes) = (path.display().to_string(), Vec::new());
    let fault = |message: String| Diagnostic::error(message).in_file("", &name);
    let read =
        std::fs::File::open(path).and_then(|file| file.take(limits.script_bytes as u64 + 1).read_to_end(&mut bytes));
    if read.map_err(|error| fault(format!("cannot read this file: {error}")))? > limits.script_bytes {
        let limit = crate::limits::show_bytes(limits.script_bytes as u64);
        return Err(fault(format!("this file is over the limit of {limit} for one source file")));
    }
    PackFile::from_bytes("", &*name, bytes).text(limits.script_bytes, "source file")
}
