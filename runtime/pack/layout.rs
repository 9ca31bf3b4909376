//! What a pack looks like: which files count, under which key, and which folders are packs.

use crate::limits::Limits;

pub(super) const MANIFESTS: [&str; 3] = ["pack.json", "manifest.json", "pack.mcmeta"];

/// Each content folder, and the extensions that are read from it.
const CONTENT: [(&str, &[&str]); 14] = [
    ("scripts", &["lua"]),
    ("lib", &["lua"]),
    ("tests", &["lua"]),
    ("textures", &["png", "tga"]),
    ("models", &["json", "bbmodel"]),
    ("geo", &["json", "bbmodel"]),
    ("animations", &["json"]),
    ("animation_controllers", &["json"]),
    ("render_controllers", &["json"]),
    ("entity", &["json"]),
    ("attachables", &["json"]),
    ("materials", &["material"]),
    ("data", &["json"]),
    ("sounds", &["ogg", "wav", "json"]),
];

/// How many folders may lie between a source and a pack in it.
pub(super) const WRAPPER_DEPTH: usize = 3;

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
    CONTENT.iter().any(|(_, known)| known.contains(&&*extension))
}

pub(super) fn is_archive(name: &str) -> bool {
    matches!(&*extension(name), "zip" | "mcpack" | "mcaddon")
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
            ("data", 2 | 3) => &["stature", "rigs", "frames"],
            _ => &[],
        };
        key += fixed.iter().find(|known| known.eq_ignore_ascii_case(part)).unwrap_or(&part);
        key.push(if depth == folders { '.' } else { '/' });
    }
    Some(key + extension)
}

/// The key of a file that is given by itself.
pub(super) fn single_file_key(name: &str) -> Option<String> {
    let extension = extension(name);
    let folder = match &*extension {
        "lua" => "scripts",
        "json" | "bbmodel" => "models/entity",
        "png" => "textures/entity",
        _ => return None,
    };
    let (name, _) = name.rsplit_once('.').filter(|(name, _)| !name.is_empty())?;
    Some(format!("{folder}/{name}.{extension}"))
}

/// A file larger than this is refused unread.
pub(super) fn size_limit(name: &str, limits: &Limits) -> u64 {
    const IMAGE_METADATA: u64 = 1 << 20;
    match &*extension(name) {
        "lua" => limits.script_bytes as u64,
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

pub(super) fn is_pack(list: ListFolder, prefix: &str) -> bool {
    let has_manifest = |children: &[Child]| children.iter().any(|child| !child.is_folder && is_manifest(&child.name));
    let children = list(prefix);
    // A folder of packs may hold a pack that is called `lib` or `models`.
    let is_content = |child: &Child| {
        // Sounds alone make no pack: they need something to play them.
        child.is_folder
            && is_content_folder(&child.name)
            && !child.name.eq_ignore_ascii_case("sounds")
            && !has_manifest(&list(&format!("{prefix}{}/", child.name)))
    };
    has_manifest(&children) || children.iter().any(is_content)
}

/// The prefix of each pack at or below `prefix`, in name order.
pub(super) fn pack_prefixes(list: ListFolder, prefix: &str) -> Vec<String> {
    if is_pack(list, prefix) {
        return vec![prefix.into()];
    }
    if prefix.matches('/').count() >= WRAPPER_DEPTH {
        return Vec::new();
    }
    let folders = list(prefix).into_iter().filter(|child| child.is_folder);
    folders.flat_map(|child| pack_prefixes(list, &format!("{prefix}{}/", child.name))).collect()
}

/// The name of the pack at `prefix` among `all`: that of the outermost folder that holds it alone.
pub(super) fn name_among(prefix: &str, all: &[String]) -> String {
    let outermost = prefix.split_inclusive('/').next().unwrap_or_default();
    let alone = all.iter().filter(|other| other.starts_with(outermost)).count() == 1;
    if alone { outermost } else { prefix }.trim_end_matches('/').into()
}
