//! `mobsmith package`

use super::load::{Packs, is_same};
use super::output::{self, ContentError, Status, count};
use crate::Runtime;
use crate::formats::export::{Losses, to_zip};
use crate::limits::show_bytes;
use crate::pack::is_junk;
use anyhow::{Context, Result, bail, ensure};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

/// Check a pack, and write it as a .zip whose bytes depend on its files alone
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  mobsmith package my_mobs -o my_mobs-1.0.0.zip\n  \
                        mobsmith package my_mobs --with base.zip -o my_mobs.zip")]
pub struct Package {
    #[command(flatten)]
    packs: Packs,
    /// The .zip to write
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
}

impl Package {
    pub fn run(self) -> Result<Status> {
        let is_archive = self
            .output
            .extension()
            .is_some_and(|ending| ["zip", "mcpack"].iter().any(|known| ending.eq_ignore_ascii_case(known)));
        ensure!(is_archive, "a package is a .zip, and {} is not", self.output.display());
        let mut runtime = self.packs.build(Runtime::builder())?;
        runtime.check();
        output::printed(&mut runtime);
        output::diagnostics(runtime.diagnostics());
        let errors = runtime.diagnostics().filter(|problem| problem.is_error()).count();
        if errors > 0 {
            bail!(ContentError(format!("nothing is packaged, because of {}", count(errors, "error"))));
        }
        let own: Vec<_> = runtime.content().packs().filter(|info| !info.pack.quiet).collect();
        let ([pack], Some(root)) =
            (&own[..], own.first().filter(|info| !info.pack.single_file).and_then(|info| info.pack.root.as_ref()))
        else {
            bail!("name the folder of one pack, and give the packs that it needs with --with")
        };
        let mut losses = Losses::default();
        let files = self.files(root, runtime.content().limits().archive_bytes, &mut losses)?;
        losses.warnings().for_each(output::note);
        output::save(&self.output, &to_zip(&files)?)?;
        output::note(format!(
            "wrote {}: {} {}, {}",
            self.output.display(),
            pack.id,
            pack.version,
            count(files.len(), "file")
        ));
        Ok(Status::Success)
    }

    /// By their paths in the pack. A link is followed only as far as the pack's own folder, as it is in loading.
    fn files(&self, root: &Path, limit: u64, losses: &mut Losses) -> Result<BTreeMap<String, Vec<u8>>> {
        let (mut files, mut size) = (BTreeMap::new(), 0);
        let mut walk = WalkDir::new(root).min_depth(1).follow_links(true).sort_by_file_name().into_iter();
        while let Some(entry) = walk.next() {
            let entry = match entry {
                Err(error) if error.loop_ancestor().is_some() || error.path().is_some_and(Path::is_symlink) => {
                    losses.add("left out links that lead nowhere", error.path().unwrap_or(root).display());
                    continue;
                }
                entry => entry?,
            };
            let words = entry.path().strip_prefix(root)?.iter().map(|word| word.to_string_lossy());
            let (path, kind) = (words.collect::<Vec<_>>().join("/"), entry.file_type());
            let reason = if is_leftover(&entry.file_name().to_string_lossy()) {
                "left out hidden and editors' files"
            } else if entry.path_is_symlink() && !dunce::canonicalize(entry.path())?.starts_with(root) {
                "left out links that lead out of the pack"
            } else if kind.is_dir() || is_same(entry.path(), &self.output) {
                continue;
            } else if !kind.is_file() || path.ends_with(".zip") || path.ends_with(".mcpack") {
                "left out archives, and what is no plain file"
            } else {
                size += entry.metadata()?.len();
                ensure!(
                    size <= limit,
                    "this pack is past the limit of {} for an archive, at {path}",
                    show_bytes(limit)
                );
                files.insert(
                    path,
                    std::fs::read(entry.path()).with_context(|| format!("cannot read {}", entry.path().display()))?,
                );
                continue;
            };
            losses.add(reason, path);
            if kind.is_dir() {
                walk.skip_current_dir();
            }
        }
        Ok(files)
    }
}

/// Loading passes over these too, most of them for their endings.
fn is_leftover(name: &str) -> bool {
    let name = name.to_lowercase();
    is_junk(&name)
        || ["thumbs.db", "desktop.ini", "__macosx", ".swp", ".swo", ".bak", ".tmp", ".orig", ".rej"]
            .iter()
            .any(|ending| name.ends_with(ending))
}
