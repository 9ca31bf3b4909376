//! The files in a source that no pack takes, counted by kind.
//!
//! A scan never opens the folders that its layouts do not name, so this goes through the source once more.

use super::layout::{self, is_junk};
use super::places::{MAX_SEARCHED, Places};
use super::scan::texture_beside;
use super::{SNAPSHOTS, WORLDS, archive, disk};
use crate::limits::Limits;
use foldhash::{HashMap, HashSet};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// Files of one kind that are not read.
#[derive(serde::Serialize)]
pub(crate) struct PassedOver {
    /// A noun in the singular.
    pub kind: &'static str,
    pub count: usize,
    /// The path of the first.
    pub example: String,
}

/// Each kind and the ends of its files' names. The first that fits counts, and they are reported in this order.
const KINDS: [(&str, &[&str]); 11] = [
    ("Blockbench project", &[".bbmodel"]),
    ("geometry file", &[".geo.json"]),
    ("animation file", &[".animation.json"]),
    ("Hytale or OptiFine file", &[".blockymodel", ".blockyanim", ".jem", ".jpm"]),
    ("Lua script", &[".lua"]),
    ("image", &[".png", ".tga", ".jpg", ".jpeg", ".gif", ".webp", ".png.mcmeta"]),
    ("sound", &[".ogg", ".wav", ".mp3", ".fsb"]),
    ("archive", &[".zip", ".jar", ".mcpack", ".mcaddon"]),
    ("data file", &[".json", ".nbt", ".mcstructure", ".mcfunction", ".lang", ".mcmeta"]),
    ("code file", &[".java", ".kt", ".class", ".js", ".ts"]),
    ("other file", &[""]),
];
/// One that holds a build's output, lies behind a link or is past the limit.
const FOLDER: &str = "unopened folder";

/// By the place of each kind in [`KINDS`].
#[derive(Default)]
struct Tally(BTreeMap<usize, PassedOver>);

/// What `sources` hold that is not read, apart from what is meant for people: notes and licences.
pub(crate) fn passed_over(sources: &[PathBuf], limits: &Limits) -> Vec<PassedOver> {
    let mut tally = Tally::default();
    for source in sources {
        let name = source.file_name().unwrap_or_default().to_string_lossy();
        match source.parent().filter(|_| layout::is_manifest(&name)) {
            Some(folder) => tally.folder(&Path::new(".").join(folder), limits),
            None if source.is_dir() => tally.folder(source, limits),
            None if layout::is_archive(&name) => _ = tally.archive(source, limits),
            None => {}
        }
    }
    tally.0.into_values().collect()
}

impl Tally {
    fn add(&mut self, rank: usize, source: &Path, path: &str) {
        let kind = KINDS.get(rank).map_or(FOLDER, |kind| kind.0);
        let example = || source.join(path).display().to_string().replace(std::path::MAIN_SEPARATOR, "/");
        let first = || PassedOver { kind, count: 0, example: example() };
        self.0.entry(rank).or_insert_with(first).count += 1;
    }

    fn folder(&mut self, source: &Path, limits: &Limits) {
        let places = disk::places_in(source);
        let mut taken = HashSet::default();
        for name in &places.files {
            let path = source.join(name);
            if layout::is_archive(name) && !self.archive(&path, limits) {
                continue;
            }
            let image = texture_beside(&path).filter(|_| !layout::is_archive(name));
            let image = image.and_then(|image| Some(image.file_name()?.to_string_lossy().into_owned()));
            taken.extend(image.into_iter().flat_map(|image| [format!("{image}.mcmeta"), image]).chain([name.clone()]));
        }
        let leads_to_a_pack: HashSet<_> = places.all.iter().flat_map(|place| prefixes(&place.prefix)).collect();
        let (mut files, mut waiting, mut opened) = (Vec::new(), vec![String::new()], 0);
        while let Some(prefix) = waiting.pop() {
            for child in disk::children(&source.join(&prefix)) {
                let path = format!("{prefix}{}", child.name);
                let (is_apart, inner) = (layout::is_build_output(&child.name), format!("{path}/"));
                if !child.is_folder {
                    files.extend((!taken.contains(&path)).then_some(path));
                } else if leads_to_a_pack.contains(&*inner) {
                    waiting.push(inner);
                } else if is_apart && !prefix.split('/').any(layout::is_content_folder)
                    || source.join(&path).is_symlink()
                    || opened >= MAX_SEARCHED
                {
                    self.add(KINDS.len(), source, &path);
                } else {
                    opened += 1;
                    waiting.push(inner);
                }
            }
        }
        files.sort();
        self.files(source, &files, &places);
    }

    /// False when it holds no pack.
    fn archive(&mut self, source: &Path, limits: &Limits) -> bool {
        // One that does not open has had its error.
        let Ok(zip) = archive::open_zip(source, limits) else { return true };
        let names = zip.names.iter().filter_map(|name| archive::tidy(name));
        let mut files: Vec<_> = names.filter(|path| !path.split('/').any(is_junk)).collect();
        files.sort();
        let places = archive::places_among(files.iter().map(String::as_str));
        if !places.all.is_empty() {
            self.files(source, &files, &places);
        }
        !places.all.is_empty()
    }

    fn files(&mut self, source: &Path, files: &[String], places: &Places) {
        let layouts: HashMap<_, _> = places.all.iter().map(|place| (&*place.prefix, place.layout)).collect();
        for path in files {
            let is_read = prefixes(path).any(|prefix| {
                let (layout, inside) = (layouts.get(prefix), &path[prefix.len()..]);
                let key = layout.and_then(|layout| layout.key_of(inside));
                key.is_some_and(|key| layout::is_content(&key) || layout::is_manifest(&key))
                    || layout.is_some() && [SNAPSHOTS, WORLDS].iter().any(|folder| inside.starts_with(folder))
            });
            let name = path.rsplit('/').next().unwrap_or(path).to_ascii_lowercase();
            let is_for_people = name.ends_with(".md") || ["readme", "licen"].iter().any(|word| name.starts_with(word));
            let rank = KINDS.iter().position(|(_, ends)| ends.iter().any(|end| name.ends_with(end)));
            rank.filter(|_| !is_read && !is_for_people).into_iter().for_each(|rank| self.add(rank, source, path));
        }
    }
}

/// ``, `a/` and `a/b/` for `a/b/c`.
fn prefixes(path: &str) -> impl Iterator<Item = &str> {
    std::iter::once("").chain(path.match_indices('/').map(|(at, _)| &path[..=at]))
}
