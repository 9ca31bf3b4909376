//! The pictures in `tests/snapshots`: checking them, updating them, and finding those that no test uses.

use super::compare::compare;
use super::files::inside;
use crate::pack::{Pack, SNAPSHOTS, is_junk};
use crate::{Image, Limits};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// What one run has done with snapshots. Each is known by its pack's id and its name.
pub(super) struct Snapshots {
    update: bool,
    used: BTreeSet<(Arc<str>, String)>,
    pub written: BTreeSet<PathBuf>,
}

impl Snapshots {
    pub fn new(update: bool) -> Self {
        Self { update, used: BTreeSet::new(), written: BTreeSet::new() }
    }

    /// The error is a message for the test's author.
    pub fn check(&mut self, pack: &Pack, name: &str, actual: &Image, tolerance: f32) -> Result<(), String> {
        // When two tests share a snapshot, the second must agree with the first instead of replacing it.
        let may_write = self.used.insert((pack.manifest.id.clone(), name.into())) && self.update;
        let shown = format!("{SNAPSHOTS}{name}");
        let [file, actual_file, diff_file] = ["png", "actual.png", "diff.png"].map(|end| format!("{shown}.{end}"));
        let expected = read(pack, &file)?.map(|bytes| Image::decode(&bytes, &Limits::default()));
        let (problem, difference) = match expected {
            None => (Some(format!("there is no snapshot {file}; `--update` writes it")), None),
            Some(Err(reason)) => (Some(format!("cannot read the snapshot {file}: {reason}")), None),
            Some(Ok(expected)) => {
                let comparison = compare(&expected, actual);
                let problem = if (expected.width(), expected.height()) != (actual.width(), actual.height()) {
                    Some(format!("the snapshot {file} is {expected:?}, and this is {actual:?}"))
                } else {
                    let (found, allowed) = (comparison.share * 100.0, tolerance * 100.0);
                    (found > allowed).then(|| {
                        format!("the picture differs from {file} in {found:.2}% of its pixels; {allowed:.2}% may")
                    })
                };
                (problem, Some(comparison.picture))
            }
        };
        let Some(root) = &pack.root else {
            return problem.map_or(Ok(()), |problem| Err(format!("{problem}\nunzip the pack to write snapshots")));
        };
        match (problem, difference) {
            (Some(_), _) if may_write => drop(self.written.insert(write(root, &file, actual)?)),
            (Some(problem), Some(difference)) => {
                write(root, &actual_file, actual)?;
                write(root, &diff_file, &difference)?;
                return Err(format!("{problem}\nsee {actual_file} and {diff_file}; `--update` accepts the change"));
            }
            (Some(problem), None) => return Err(problem),
            (None, _) => {}
        }
        for stale in [actual_file, diff_file] {
            let _ = inside(root, &stale).map(std::fs::remove_file);
        }
        Ok(())
    }

    /// The files in a pack's snapshot folder that nothing in this run asked for.
    pub fn unused(&self, pack: &Pack) -> Vec<PathBuf> {
        let (mut unused, mut folders) = (Vec::new(), vec![String::new()]);
        while let (Some(prefix), Some(root)) = (folders.pop(), &pack.root) {
            for entry in root.join(SNAPSHOTS).join(&prefix).read_dir().into_iter().flatten().flatten() {
                let name = entry.file_name().to_string_lossy().into_owned();
                let is_used = |name| self.used.contains(&(pack.manifest.id.clone(), format!("{prefix}{name}")));
                if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                    folders.push(format!("{prefix}{name}/"));
                } else if !is_junk(&name) && name.strip_suffix(".png").is_some_and(|name| !is_used(name)) {
                    unused.push(entry.path());
                }
            }
        }
        unused.sort();
        unused
    }
}

fn read(pack: &Pack, file: &str) -> Result<Option<Arc<[u8]>>, String> {
    let Some(root) = &pack.root else {
        return pack.files.get(file).map(|found| found.bytes().map_err(|problem| problem.message().into())).transpose();
    };
    let path = inside(root, file)?;
    let read = || std::fs::read(&path).map(Into::into).map_err(|error| format!("cannot read {file}: {error}"));
    path.is_file().then(read).transpose()
}

fn write(root: &Path, file: &str, image: &Image) -> Result<PathBuf, String> {
    let path = inside(root, file)?;
    crate::file::replace(&path, |out| out.write_all(&image.to_png()))
        .map_err(|error| format!("cannot write {file}: {error}"))?;
    Ok(path)
}
