//! What a pack looks like: which files count, and under which key.

use crate::limits::Limits;

pub(super) const MANIFESTS: [&str; 3] = ["pack.json", "manifest.json", "pack.mcmeta"];

/// Each content folder, and the extensions that are read from it.
const CONTENT: [(&str, &[&str]); 15] = [
    ("scripts", &["lua"]),
    ("lib", &["lua"]),
    ("tests", &["lua"]),
    ("textures", &["png", "tga", "mcmeta"]),
    ("models", &["json", "bbmodel"]),
    ("geo", &["json", "bbmodel"]),
    ("geckolib", &["json"]),
    ("animations", &["json"]),
    ("animation_controllers", &["json"]),
    ("render_controllers", &["json"]),
    ("entity", &["json"]),
    ("attachables", &["json"]),
    ("materials", &["material"]),
    ("data", &["json"]),
    ("sounds", &["ogg", "wav", "json"]),
];

/// How the files of a pack lie in its folder.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Layout {
    /// In the content folders.
    Pack,
    /// The same, in a Java mod's `assets/<mod>`. One mod may have several such folders.
    Mod,
    /// Models and their images anywhere, among the scripts and data of some other game.
    Projects,
}

impl Layout {
    /// The key that loaders know a file by, or `None` when none of them reads it.
    pub fn key_of(self, path: &str) -> Option<String> {
        if self != Self::Projects {
            return key_of(path);
        }
        let lower = path.to_ascii_lowercase();
        let folder = match &*extension(path) {
            _ if lower.rsplit('/').skip(1).any(is_build_output) => return None,
            _ if is_model(path) => "models/",
            _ if lower.ends_with(".animation.json") => "animations/",
            "png" | "mcmeta" => "textures/",
            _ => return None,
        };
        content_key(&format!("{}{path}", if lower.starts_with(folder) { "" } else { folder }))
    }

    /// Whether the file or folder of this name, at the top of a pack, may hold anything to read.
    pub fn may_read(self, name: &str) -> bool {
        if self == Self::Projects { !is_build_output(name) } else { is_manifest(name) || is_content_folder(name) }
    }
}

/// Where build tools and test runs keep copies of a repository's own files.
pub(crate) fn is_build_output(folder: &str) -> bool {
    matches!(folder, "build" | "bin" | "out" | "target" | "run" | "runs")
}

/// Whether its name alone says that a file is a model.
pub(crate) fn is_model(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    name.ends_with(".bbmodel") || name.ends_with(".geo.json")
}

/// Whether a folder of packs loads the file of this name as a single file.
pub(super) fn is_single_file(name: &str) -> bool {
    is_model(name) || extension(name) == "lua"
}

/// False for a manifest, and for what a mod keeps under `data/`: its recipes, loot tables and tags.
pub(crate) fn is_content(key: &str) -> bool {
    key.contains('/') && (!key.starts_with("data/") || key.split('/').nth(2) == Some("stature"))
}

/// True for what editors, archivers and operating systems leave beside real files.
pub(crate) fn is_junk(name: &str) -> bool {
    name.starts_with(['.', '#', '~'])
        || name.ends_with('~')
        || matches!(name, "__MACOSX" | "node_modules")
        || name.ends_with(".actual.png")
        || name.ends_with(".diff.png")
}

/// A file's name up to its first dot.
pub(crate) fn stem(path: &str) -> &str {
    let name = path.rsplit('/').next().unwrap_or(path);
    name.split('.').next().unwrap_or(name)
}

pub(super) fn extension(name: &str) -> String {
    name.rsplit_once('.').map_or(String::new(), |(_, extension)| extension.to_ascii_lowercase())
}

pub(super) fn has_content_extension(name: &str) -> bool {
    let extension = extension(name);
    is_class_source(name) || CONTENT.iter().any(|(_, known)| known.contains(&&*extension))
}

/// Java or C++.
pub(crate) fn is_class_source(name: &str) -> bool {
    matches!(&*extension(name), "java" | "cpp" | "h")
}

pub(super) fn is_archive(name: &str) -> bool {
    matches!(&*extension(name), "zip" | "mcpack" | "mcaddon" | "jar")
}

pub(crate) fn is_test(name: &str) -> bool {
    name.to_ascii_lowercase().ends_with(".test.lua")
}

pub(super) fn is_manifest(name: &str) -> bool {
    MANIFESTS.iter().any(|manifest| manifest.eq_ignore_ascii_case(name))
}

pub(super) fn is_content_folder(name: &str) -> bool {
    name.eq_ignore_ascii_case("overrides") || CONTENT.iter().any(|(folder, _)| folder.eq_ignore_ascii_case(name))
}

/// The id of a pack that is named after a folder or archive.
pub(crate) fn id_from_name(name: &str) -> String {
    let id: String = name.to_lowercase().chars().map(|c| if is_id_character(c) { c } else { '_' }).collect();
    let id = id.trim_matches('.');
    if id.is_empty() { "pack".into() } else { id.into() }
}

fn is_id_character(c: char) -> bool {
    c.is_alphanumeric() && !c.is_uppercase() || matches!(c, '_' | '-' | '.')
}

/// The key that loaders know a file by, or `None` when none of them reads it. The extension and the folders that the
/// layout fixes are put in lower case; the names that an author chose are kept.
pub(crate) fn key_of(path: &str) -> Option<String> {
    if is_manifest(path) {
        return Some(path.to_ascii_lowercase());
    }
    let (folder, rest) = path.split_once('/')?;
    if folder.eq_ignore_ascii_case("overrides") {
        let (target, path) = rest.split_once('/')?;
        return Some(format!("overrides/{}/{}", target.to_lowercase(), content_key(path)?));
    }
    content_key(path)
}

fn content_key(path: &str) -> Option<String> {
    let (first, _) = path.split_once('/')?;
    let (folder, extensions) = CONTENT.iter().find(|(folder, _)| folder.eq_ignore_ascii_case(first))?;
    let (name, extension) = path.rsplit_once('.')?;
    let extension = extensions.iter().find(|known| known.eq_ignore_ascii_case(extension))?;
    if path.split('/').any(is_junk) {
        return None;
    }
    let mut key = String::with_capacity(path.len());
    let folders = name.matches('/').count();
    for (depth, part) in name.split('/').enumerate() {
        let fixed: &[&str] = match (*folder, depth) {
            _ if depth == folders => &[],
            (_, 0) => std::slice::from_ref(folder),
            ("models" | "textures", 1) => &["entity", "block"],
            ("geckolib", 1) => &["models", "animations"],
            ("data", 2 | 3) => &["stature", "rigs", "frames"],
            _ => &[],
        };
        key += fixed.iter().find(|known| known.eq_ignore_ascii_case(part)).unwrap_or(&part);
        key.push(if depth == folders { '.' } else { '/' });
    }
    Some(with_image_extension_lowered(key + extension))
}

/// The key of a file that is given by itself.
pub(super) fn single_file_key(name: &str) -> Option<String> {
    let extension = extension(name);
    let folder = match &*extension {
        "lua" | "java" | "cpp" | "h" => "scripts",
        "json" | "bbmodel" => "models/entity",
        "png" | "mcmeta" => "textures/entity",
        _ => return None,
    };
    let (name, _) = name.rsplit_once('.').filter(|(name, _)| !name.is_empty())?;
    Some(with_image_extension_lowered(format!("{folder}/{name}.{extension}")))
}

/// The key of `a.PNG.mcmeta` must follow from that of its image, `a.png`.
fn with_image_extension_lowered(key: String) -> String {
    let image = key.strip_suffix(".mcmeta").and_then(|image| image.rsplit_once('.'));
    image.map(|(name, extension)| format!("{name}.{}.mcmeta", extension.to_ascii_lowercase())).unwrap_or(key)
}

/// A file larger than this is refused unread.
pub(super) fn size_limit(name: &str, limits: &Limits) -> u64 {
    const IMAGE_METADATA: u64 = 1 << 20;
    match &*extension(name) {
        "lua" | "java" | "cpp" | "h" => limits.script_bytes as u64,
        "ogg" | "wav" => limits.sound_bytes as u64,
        "png" | "tga" => u64::from(limits.texture_side).pow(2).saturating_mul(4).saturating_add(IMAGE_METADATA),
        _ => limits.json_bytes as u64,
    }
}

/// An entry of a folder.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Child {
    pub name: String,
    pub is_folder: bool,
}

/// Lists the folder at a prefix such as `` or `a/b/`, sorted and without junk.
pub(super) type ListFolder<'a> = &'a dyn Fn(&str) -> Vec<Child>;
