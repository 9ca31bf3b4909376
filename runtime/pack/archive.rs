//! Packs in a flat list of paths: a zip archive, an embedded table, or files in memory.

use super::SNAPSHOTS;
use super::file::Contents;
use super::layout::{self, Child, is_junk};
use super::listing::Listing;
use super::places::{Place, Places, SEARCH_DEPTH};
use crate::diagnostic::Diagnostic;
use crate::limits::{Limits, show_bytes};
use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::Arc;
use zip::ZipArchive;

/// Each pack in a list, after its place there.
pub(super) type Listings = Vec<(Arc<Place>, Arc<Listing>)>;

/// Sorts `paths` into packs. `read` gets the index and key of each file that a loader can use.
pub(super) fn split(paths: &[impl AsRef<str>], mut read: impl FnMut(usize, &str) -> Contents) -> Listings {
    let (mut inside, mut outside) = (Vec::new(), Vec::new());
    for (index, path) in paths.iter().map(AsRef::as_ref).enumerate() {
        match tidy(path) {
            None => outside.push(path),
            Some(path) if path.split('/').any(is_junk) => {}
            Some(path) => inside.push((path, index)),
        }
    }
    inside.sort();
    let places = places_among(inside.iter().map(|(path, _)| path.as_str()));
    let (mut packs, warning) = (Listings::new(), places.warning());
    for place in places.all {
        let (mut listing, prefix) = (Listing::default(), &place.prefix);
        let first = inside.partition_point(|(path, _)| path < prefix);
        for (name, index) in inside[first..].iter().map_while(|(path, i)| Some((path.strip_prefix(prefix)?, *i))) {
            // The test runner reads a folder's snapshots from disk, so that updating them is no change to the pack.
            let snapshot = || (name.starts_with(SNAPSHOTS) && name.ends_with(".png")).then(|| name.into());
            match place.layout.key_of(name).or_else(snapshot) {
                Some(key) => {
                    let contents = read(index, &key);
                    listing.add(name.into(), key, contents);
                }
                None => listing.pass_over(name),
            }
        }
        packs.push((Arc::new(place), Arc::new(listing)));
    }
    if let Some((_, listing)) = packs.first_mut() {
        let problems = Diagnostic::first_few(10, outside.iter(), |path| {
            Diagnostic::error(format!("the entry `{path}` leads outside the pack, so it is not read"))
        });
        Arc::make_mut(listing)
            .problems
            .extend(problems.into_iter().chain(warning).map(|problem| (String::new(), problem)));
    }
    packs
}

/// The path with `/` and no empty steps, or `None` when it is absolute or climbs.
pub(super) fn tidy(path: &str) -> Option<String> {
    let steps: Vec<_> = path.split(['/', '\\']).filter(|step| !matches!(*step, "" | ".")).collect();
    let absolute = path.starts_with(['/', '\\']) || steps.first().is_some_and(|first| first.ends_with(':'));
    (!absolute && !steps.contains(&"..")).then(|| steps.join("/"))
}

/// Where the packs are among these paths.
pub(super) fn places_among<'a>(paths: impl Iterator<Item = &'a str>) -> Places {
    let mut folders = BTreeMap::<_, BTreeSet<_>>::new();
    for path in paths {
        let mut start = 0;
        for step in path.split_inclusive('/').take(2 * SEARCH_DEPTH + 1) {
            let child = Child { name: step.trim_end_matches('/').into(), is_folder: step.ends_with('/') };
            folders.entry(&path[..start]).or_default().insert(child);
            start += step.len();
        }
    }
    Places::find(&|prefix| folders.get(prefix).into_iter().flatten().cloned().collect(), false)
}

/// An archive whose entries are known to be within the limits.
pub(super) struct Zip<R> {
    archive: ZipArchive<R>,
    /// Of its files.
    pub names: Vec<String>,
    /// For each name: its index in the archive, its size, and whether it is a link.
    entries: Vec<(usize, u64, bool)>,
}

fn damaged(path: &Path, error: &dyn std::fmt::Display) -> Diagnostic {
    Diagnostic::error(format!("cannot read the archive {}: {error}", path.display()))
        .with_help("it must be a whole zip archive; if it was being copied, it loads when the copy ends")
}

pub(super) fn open_zip(path: &Path, limits: &Limits) -> Result<Zip<BufReader<File>>, Diagnostic> {
    open_zip_in(BufReader::new(File::open(path).map_err(|error| damaged(path, &error))?), path, limits)
}

/// Its limits are checked against what it declares before anything is inflated. `path` is what errors call it.
pub(super) fn open_zip_in<R: Read + Seek>(mut file: R, path: &Path, limits: &Limits) -> Result<Zip<R>, Diagnostic> {
    let damaged = |error: &dyn std::fmt::Display| damaged(path, error);
    let check_count = |count: u64| {
        let most = limits.archive_entries;
        let message = format!("this archive has {count} entries, over the limit of {most} for one archive");
        if count > most as u64 { Err(Diagnostic::error(message)) } else { Ok(()) }
    };
    check_count(declared_entries(&mut file).map_err(|error| damaged(&error))?)?;
    let zip = ZipArchive::new(file).map_err(|error| damaged(&error))?;
    check_count(zip.len() as u64)?;

    let (mut names, mut entries, mut inflated) = (Vec::new(), Vec::new(), 0u64);
    for index in 0..zip.len() {
        let entry = zip.by_index_data(index).map_err(|error| damaged(&error))?;
        inflated = inflated.saturating_add(entry.size());
        // Many tools write UTF-8 names without the flag that says so.
        let name = match str::from_utf8(entry.name_raw()) {
            Ok(name) => name.to_owned(),
            Err(_) => entry.name().map_err(|error| damaged(&error))?.into_owned(),
        };
        if !name.ends_with(['/', '\\']) {
            names.push(name);
            entries.push((index, entry.size(), entry.is_symlink()));
        }
    }
    if inflated > limits.archive_bytes {
        let (size, most) = (show_bytes(inflated), show_bytes(limits.archive_bytes));
        return Err(Diagnostic::error(format!(
            "this archive inflates to {size}, over the limit of {most} for one archive"
        )));
    }
    Ok(Zip { archive: zip, names, entries })
}

pub(super) fn read_zip(zip: Zip<impl Read + Seek>, limits: &Limits) -> Listings {
    let Zip { archive: mut zip, names, entries } = zip;
    split(&names, |at, key| match (entries[at], layout::size_limit(key, limits)) {
        ((_, _, true), _) => Contents::unreadable("it is a symbolic link, which an archive may not hold"),
        ((_, size, _), limit) if size > limit => Contents::too_large(size, limit),
        ((index, size, _), _) => inflate(&mut zip, index, size).unwrap_or_else(Contents::unreadable),
    })
}

fn inflate(zip: &mut ZipArchive<impl Read + Seek>, index: usize, size: u64) -> io::Result<Contents> {
    let mut bytes = Vec::new();
    zip.by_index(index)?.take(size.saturating_add(1)).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > size {
        return Err(io::Error::other("it inflates to more than the archive declares"));
    }
    Ok(Contents::new(bytes))
}

/// The count in the archive's last record. The zip library gives it only after it has read every entry's header.
fn declared_entries(file: &mut (impl Read + Seek)) -> io::Result<u64> {
    const MAX_TAIL_BYTES: u64 = 66_000;
    let (length, mut tail) = (file.seek(SeekFrom::End(0))?, Vec::new());
    file.seek(SeekFrom::Start(length.saturating_sub(MAX_TAIL_BYTES)))?;
    file.take(MAX_TAIL_BYTES).read_to_end(&mut tail)?;
    let field = |signature: &[u8], offset: usize, width: usize| {
        let at = tail.windows(4).rposition(|window| window == signature)? + offset;
        Some(tail.get(at..at + width)?.iter().rev().fold(0, |number, &byte| number << 8 | u64::from(byte)))
    };
    Ok(match field(b"PK\x05\x06", 10, 2) {
        Some(0xffff) => field(b"PK\x06\x06", 32, 8).unwrap_or(0xffff),
        count => count.unwrap_or(0),
    })
}
