//! A pack's image files. They reload by themselves, whatever the state of its scripts.

use crate::diagnostic::{Diagnostic, printable};
use crate::formats::import::read_flipbook;
use crate::id::Id;
use crate::json::Json;
use crate::limits::{Limits, show_bytes};
use crate::pack::{Pack, PackFile};
use crate::texture::{Flipbook, Image, Texture};
use std::collections::BTreeMap;
use std::sync::Arc;

/// A game's whole resource pack has thousands of images and draws few, so past this many they are decoded on first use.
const MAX_DECODED_AT_ONCE: usize = 1000;

pub(super) struct PackTextures {
    pub pack: Arc<Pack>,
    /// By path under `textures/`, without the extension.
    entries: BTreeMap<String, ImageFile>,
}

#[derive(Clone)]
struct ImageFile {
    file: PackFile,
    /// The `.png.mcmeta` beside it.
    metadata: Option<PackFile>,
    /// The last pixels that could be read, or else the missing-texture pattern.
    texture: Arc<Texture>,
    bytes: usize,
    fault: Option<Fault>,
    /// About its metadata.
    warnings: Vec<Diagnostic>,
}

#[derive(Clone)]
enum Fault {
    /// An error if anything wears it. A mod also holds images for its game's menus, in formats of their own.
    Unreadable(Diagnostic),
    /// The pack was full, which may not hold next time.
    CrowdedOut(Diagnostic),
}

/// What reading an image depends on, besides its files.
#[derive(Clone, Copy)]
struct Allowance<'a> {
    bytes: usize,
    decodes_at_once: bool,
    limits: &'a Limits,
}

impl PackTextures {
    pub fn read(pack: &Arc<Pack>, previous: Option<&Arc<Self>>, limits: &Limits) -> Arc<Self> {
        if let Some(previous) = previous.filter(|previous| Arc::ptr_eq(&previous.pack, pack)) {
            return previous.clone();
        }
        // In path order a TGA follows the PNG of its name, and wins, as it does in Bedrock.
        let files: BTreeMap<_, _> =
            pack.files.iter().filter_map(|(key, file)| Some((name_of(key)?, (key, file)))).collect();
        let (mut entries, mut bytes_left) = (BTreeMap::new(), limits.texture_bytes);
        for (&name, &(key, file)) in &files {
            let (old, metadata) =
                (previous.and_then(|old| old.entries.get(name)), pack.files.get(&*format!("{key}.mcmeta")));
            let is_current = |old: &&ImageFile| {
                let fits = old.bytes <= bytes_left && !matches!(old.fault, Some(Fault::CrowdedOut(_)));
                fits && old.file == *file && old.metadata.as_ref() == metadata
            };
            let entry = old.filter(is_current).cloned().unwrap_or_else(|| {
                let decodes_at_once = old.is_some() || files.len() <= MAX_DECODED_AT_ONCE;
                let id = Id::new(format!("{}:{name}", pack.manifest.id));
                ImageFile::read(id, file, metadata, old, Allowance { bytes: bytes_left, decodes_at_once, limits })
            });
            bytes_left = bytes_left.saturating_sub(entry.bytes);
            entries.insert(name.to_owned(), entry);
        }
        Arc::new(Self { pack: pack.clone(), entries })
    }

    pub fn textures(&self) -> impl Iterator<Item = &Arc<Texture>> {
        self.entries.values().map(|entry| &entry.texture)
    }

    pub fn problems(&self, is_worn: &dyn Fn(&Id) -> bool) -> impl Iterator<Item = Diagnostic> {
        self.entries.values().flat_map(move |entry| {
            let fault = entry.fault.clone().map(|fault| match fault {
                Fault::Unreadable(error) if !is_worn(entry.texture.name()) => error.into_warning(),
                Fault::Unreadable(error) | Fault::CrowdedOut(error) => error,
            });
            fault.into_iter().chain(entry.warnings.iter().cloned())
        })
    }
}

/// A texture's path in its id, when `key` is an image under `textures/`.
pub(super) fn name_of(key: &str) -> Option<&str> {
    let path = key.strip_prefix("textures/")?;
    path.strip_suffix(".png").or_else(|| path.strip_suffix(".tga"))
}

impl ImageFile {
    fn read(id: Id, file: &PackFile, metadata: Option<&PackFile>, old: Option<&Self>, allowance: Allowance) -> Self {
        let mut warnings = Vec::new();
        let ((texture, bytes), fault) = match texture_of(&id, file, metadata, allowance, &mut warnings) {
            Ok(read) => (read, None),
            Err(fault) => {
                let kept = old.map(|old| (old.texture.clone(), old.bytes));
                (kept.unwrap_or_else(|| (Texture::lazy(id, Image::missing), 0)), Some(fault))
            }
        };
        Self { file: file.clone(), metadata: metadata.cloned(), texture, bytes, fault, warnings }
    }
}

/// With the bytes that its pixels take.
fn texture_of(
    id: &Id,
    file: &PackFile,
    metadata: Option<&PackFile>,
    Allowance { bytes: room, decodes_at_once, limits }: Allowance,
    out: &mut Vec<Diagnostic>,
) -> Result<(Arc<Texture>, usize), Fault> {
    let error = |message: String| Diagnostic::error(message).in_file(&file.pack, &file.path);
    // Of a game's whole resource pack, most is never seen.
    let unreadable = |error: Diagnostic| Fault::Unreadable(if decodes_at_once { error } else { error.into_warning() });
    let bytes = file.bytes().map_err(unreadable)?;
    let size = Image::measure(&bytes, limits).map_err(error).map_err(unreadable)?;
    let flipbook = metadata.and_then(|file| {
        let json = file.text(limits.json_bytes, "JSON file").and_then(|text| Json::parse(&text, limits, out));
        read_flipbook(&json.map_err(|error| out.push(error.into_warning())).ok()?, size, limits, out)
    });
    let cost = size.0 as usize * size.1 as usize * 4 + flipbook.as_ref().map_or(0, Flipbook::bytes);
    if cost > room {
        let limit = show_bytes(limits.texture_bytes as u64);
        return Err(Fault::CrowdedOut(error(format!(
            "this image takes its pack past the limit of {limit} of decoded textures"
        ))));
    }
    let decoded =
        decodes_at_once.then(|| Image::decode(&bytes, limits)).transpose().map_err(error).map_err(unreadable)?;
    let (limits, name) = (limits.clone(), printable(id));
    let whole = Texture::of_file(id.clone(), size, Vec::new(), move || {
        let decoded = decoded.map_or_else(|| Image::decode(&bytes, &limits), Ok);
        decoded.inspect_err(|error| tracing::warn!("{name}: {error}")).unwrap_or_else(|_| Image::missing())
    });
    let texture = flipbook.map_or(whole.clone(), |flipbook| flipbook.cut(&whole));
    if decodes_at_once {
        texture.image();
    }
    Ok((texture, cost))
}
