//! Finds the packs in a tree of folders: ours, Bedrock's, a Java mod's assets, and other games' Blockbench projects.
//!
//! It sees only names, so it serves a folder on disk and an archive alike.

use super::layout::{self, Child, Layout, ListFolder};
use crate::diagnostic::Diagnostic;
use foldhash::HashMap;

/// How many folders may lie between a source and a pack in it.
const WRAPPER_DEPTH: usize = 3;
/// The same for a mod's assets or a project, which lie as deep as a build tool wants them.
pub(super) const SEARCH_DEPTH: usize = 12;
/// Someone will point it at their home folder.
pub(super) const MAX_SEARCHED: usize = 20_000;

/// Where one pack lies in a tree.
pub(super) struct Place {
    /// Such as `` or `a/b/`.
    pub prefix: String,
    pub layout: Layout,
    /// Its id, unless its manifest gives one. Empty when it takes the name of the tree.
    pub name: String,
    /// It looks like a pack, and has nothing to load.
    is_hollow: bool,
    /// It has a `manifest.json`, so whatever it is, its author made it on purpose.
    has_manifest: bool,
}

#[derive(Default)]
pub(super) struct Places {
    /// In name order.
    pub all: Vec<Place>,
    /// The archives and single files at the top of a folder of packs.
    pub files: Vec<String>,
    is_cut: bool,
}

/// What may still be found in a folder, given those above it.
#[derive(Clone, Copy)]
struct Wanted {
    packs: bool,
    /// Mods, avatars and projects.
    others: bool,
}

struct Search<'a> {
    list: ListFolder<'a>,
    takes_files: bool,
    found: Places,
    /// The folders that hold models outside any pack.
    with_models: Vec<String>,
    searched: usize,
}

fn has_file(children: &[Child], name: &str) -> bool {
    children.iter().any(|child| !child.is_folder && child.name.eq_ignore_ascii_case(name))
}

fn folders(children: &[Child]) -> impl Iterator<Item = &str> {
    children.iter().filter(|child| child.is_folder).map(|child| &*child.name)
}

fn has_manifest(children: &[Child]) -> bool {
    children.iter().any(|child| !child.is_folder && layout::is_manifest(&child.name))
}

impl Places {
    /// `takes_files` is for a folder on disk, whose top may hold archives and single files.
    pub fn find(list: ListFolder, takes_files: bool) -> Self {
        let mut search = Search { list, takes_files, found: Self::default(), with_models: Vec::new(), searched: 0 };
        search.visit("", Wanted { packs: true, others: true });
        let Search { mut found, with_models, .. } = search;
        found.name_all();
        if !found.files.is_empty() || found.all.iter().any(|place| !place.is_hollow) {
            // A repository's `scripts`, a mod's `data` and a Java package called `entity` only look like packs.
            found.all.retain(|place| !place.is_hollow || place.has_manifest);
        } else if with_models.is_empty() {
            // One is enough to say that there is nothing.
            found.all.truncate(1);
        } else {
            let holds_all = |place: &&Place| with_models.iter().all(|folder| folder.starts_with(&place.prefix));
            let prefix = found.all.iter().find(holds_all).map_or("", |place| &place.prefix);
            found.all = vec![Place::new(prefix, Layout::Projects)];
        }
        found
    }

    /// A pack is named after the outermost folder that holds it alone, and a mod after its own.
    fn name_all(&mut self) {
        let outermost = |place: &Place| place.prefix.split('/').next().unwrap_or_default().to_owned();
        let mut counts = HashMap::<_, usize>::default();
        for place in self.all.iter().filter(|place| place.layout != Layout::Mod) {
            *counts.entry(outermost(place)).or_default() += 1;
        }
        for place in &mut self.all {
            let whole = place.prefix.trim_end_matches('/');
            place.name = match place.layout {
                Layout::Mod => whole.rsplit('/').next().unwrap_or(whole).into(),
                _ if counts[&outermost(place)] == 1 => outermost(place),
                _ => whole.into(),
            };
        }
    }

    /// A warning when the search was given up.
    pub fn warning(&self) -> Option<Diagnostic> {
        self.is_cut.then(|| {
            Diagnostic::warning(format!(
                "the search for mods and projects stopped at the limit of {MAX_SEARCHED} folders"
            ))
            .with_help("name a folder that is nearer to them")
        })
    }
}

impl Place {
    fn new(prefix: &str, layout: Layout) -> Self {
        Self { prefix: prefix.into(), layout, name: String::new(), is_hollow: false, has_manifest: false }
    }
}

impl Search<'_> {
    fn visit(&mut self, prefix: &str, wanted: Wanted) {
        let children = (self.list)(prefix);
        let is_pack = wanted.packs && self.is_pack(prefix, &children);
        if has_file(&children, "pack.json") {
            return self.found.all.extend(is_pack.then(|| Place::new(prefix, Layout::Pack)));
        }
        let is_avatar = has_file(&children, "avatar.json");
        if prefix.is_empty() && self.takes_files && !is_pack {
            // A Figura avatar's scripts are written for Figura.
            let is_single = |name: &str| if is_avatar { layout::is_model(name) } else { layout::is_single_file(name) };
            let files = children.iter().filter(|child| !child.is_folder).map(|child| child.name.clone());
            self.found.files = files.filter(|name| is_single(name) || layout::is_archive(name)).collect();
        }
        if wanted.others && is_avatar && (!prefix.is_empty() || self.found.files.is_empty()) {
            return self.found.all.push(Place::new(prefix, Layout::Projects));
        }
        if wanted.others && self.is_mod(prefix, &children, is_pack) {
            return self.found.all.push(Place::new(prefix, Layout::Mod));
        }
        let is_full = is_pack && self.holds_content(prefix, &children);
        if is_pack {
            let has_manifest = has_file(&children, "manifest.json");
            self.found.all.push(Place { is_hollow: !is_full, has_manifest, ..Place::new(prefix, Layout::Pack) });
            if is_full && has_manifest {
                return;
            }
        }
        if wanted.others && children.iter().any(|child| !child.is_folder && layout::is_model(&child.name)) {
            self.with_models.push(prefix.into());
        }
        let depth = prefix.matches('/').count();
        for name in folders(&children).filter(|name| !(is_full && layout::is_content_folder(name))) {
            let is_code = matches!(name, "java" | "kotlin" | "scala") || is_pack && name == "data";
            let is_promising = is_assets(prefix) || !is_code && !layout::is_build_output(name);
            let inner = Wanted {
                packs: wanted.packs
                    && !is_full
                    && !(is_pack && layout::is_content_folder(name))
                    && depth < WRAPPER_DEPTH,
                others: wanted.others && is_promising && depth < SEARCH_DEPTH && self.may_search(),
            };
            if inner.packs || inner.others {
                self.visit(&format!("{prefix}{name}/"), inner);
            }
        }
    }

    fn may_search(&mut self) -> bool {
        self.searched += 1;
        self.found.is_cut |= self.searched > MAX_SEARCHED;
        !self.found.is_cut
    }

    fn is_pack(&self, prefix: &str, children: &[Child]) -> bool {
        let is_content = |name: &str| {
            let inside = (self.list)(&format!("{prefix}{name}/"));
            match &*name.to_ascii_lowercase() {
                // Sounds alone make no pack: they need something to play them.
                "sounds" => false,
                // It is also the id of a mod.
                "geckolib" => {
                    let is_its_own = |name: &str| ["models", "animations"].contains(&&*name.to_ascii_lowercase());
                    folders(&inside).next().is_some() && folders(&inside).all(is_its_own)
                }
                // A folder of packs may hold a pack that is called `lib` or `models`.
                _ => !has_manifest(&inside),
            }
        };
        has_manifest(children) || folders(children).filter(|name| layout::is_content_folder(name)).any(is_content)
    }

    /// A game may keep its own packs in a folder called `assets` too. Those have scripts or client entities.
    fn is_mod(&mut self, prefix: &str, children: &[Child], is_pack: bool) -> bool {
        let above = prefix.trim_end_matches('/').rsplit_once('/').map_or("", |(above, _)| above);
        if !is_assets(above) {
            return false;
        }
        // A mod may have a folder of images that is called `entity`.
        let is_telling = |child: &&Child| ["scripts", "lib", "entity"].contains(&&*child.name.to_ascii_lowercase());
        let telling: Vec<_> = children.iter().filter(is_telling).cloned().collect();
        let is_ours = is_pack && (has_manifest(children) || self.holds_content(prefix, &telling));
        !is_ours && self.holds_content(prefix, children)
    }

    /// Whether the pack at `prefix` has a file to load. When the search has been given up, it may.
    fn holds_content(&mut self, prefix: &str, children: &[Child]) -> bool {
        let tops = folders(children).filter(|name| layout::is_content_folder(name));
        let mut waiting: Vec<_> = tops.map(|name| format!("{name}/")).collect();
        while let Some(folder) = waiting.pop() {
            let inside = (self.list)(&format!("{prefix}{folder}"));
            let key = |child: &Child| layout::key_of(&format!("{folder}{}", child.name)).filter(|_| !child.is_folder);
            let has_content = inside.iter().filter_map(key).any(|key| layout::is_content(&key));
            if has_content || folder.matches('/').count() >= SEARCH_DEPTH || !self.may_search() {
                return true;
            }
            waiting.extend(folders(&inside).map(|name| format!("{folder}{name}/")));
        }
        false
    }
}

fn is_assets(prefix: &str) -> bool {
    prefix.trim_end_matches('/').rsplit('/').next().is_some_and(|name| name.eq_ignore_ascii_case("assets"))
}
