//! A pack's image files. They reload by themselves, whatever the state of its scripts.

use crate::diagnostic::{Diagnostic, printable};
use crate::id::Id;
use crate::limits::{Limits, show_bytes};
use crate::pack::{Pack, PackFile};
use crate::texture::{Image, Texture};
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
    /// The last pixels that could be read, and how many bytes they take.
    pixels: Option<(Arc<Texture>, usize)>,
    error: Option<Diagnostic>,
    /// The error is that the pack was full, so it may not hold next time.
    is_crowded_out: bool,
}

impl PackTextures {
    pub fn read(pack: &Arc<Pack>, previous: Option<&Arc<Self>>, limits: &Limits) -> Arc<Self> {
        if let Some(previous) = previous.filter(|previous| Arc::ptr_eq(&previous.pack, pack)) {
            return previous.clone();
        }
        // In path order a TGA follows the PNG of its name, and wins, as it does in Bedrock.
        let files: BTreeMap<&str, &PackFile> =
            pack.files.iter().filter_map(|(key, file)| Some((name_of(key)?, file))).collect();
        let (mut entries, mut bytes_left) = (BTreeMap::new(), limits.texture_bytes);
        for (&name, &file) in &files {
            let old = previous.and_then(|previous| previous.entries.get(name));
            let fits = |entry: &ImageFile| entry.pixels.as_ref().is_none_or(|(_, bytes)| *bytes <= bytes_left);
            let entry = match old.filter(|old| old.file == *file && !old.is_crowded_out && fits(old)) {
                Some(old) => old.clone(),
                None => {
                    let id = Id::new(format!("{}:{name}", pack.manifest.id));
                    let at_once = old.is_some() || files.len() <= MAX_DECODED_AT_ONCE;
                    ImageFile::read(id, file, old, bytes_left, at_once, limits)
                }
            };
            bytes_left = bytes_left.saturating_sub(entry.pixels.as_ref().map_or(0, |(_, bytes)| *bytes));
            entries.insert(name.to_owned(), entry);
        }
        Arc::new(Self { pack: pack.clone(), entries })
    }

    pub fn textures(&self) -> impl Iterator<Item = &Arc<Texture>> {
        self.entries.values().filter_map(|entry| Some(&entry.pixels.as_ref()?.0))
    }

    pub fn errors(&self) -> impl Iterator<Item = &Diagnostic> {
        self.entries.values().filter_map(|entry| entry.error.as_ref())
    }
}

/// A texture's path in its id, when `key` is an image under `textures/`.
pub(super) fn name_of(key: &str) -> Option<&str> {
    let path = key.strip_prefix("textures/")?;
    path.strip_suffix(".png").or_else(|| path.strip_suffix(".tga"))
}

impl ImageFile {
    fn read(id: Id, file: &PackFile, old: Option<&Self>, bytes_left: usize, at_once: bool, limits: &Limits) -> Self {
        let fault = |message: String| Diagnostic::error(message).in_file(&file.pack, &file.path);
        let mut is_crowded_out = false;
        let read = file.bytes().and_then(|bytes| {
            let (width, height) = Image::measure(&bytes, limits).map_err(fault)?;
            let size = width as usize * height as usize * 4;
            is_crowded_out = size > bytes_left;
            if is_crowded_out {
                let limit = show_bytes(limits.texture_bytes as u64);
                return Err(fault(format!("this image takes its pack past the limit of {limit} of decoded textures")));
            }
            if at_once {
                return Ok((Texture::new(id, Image::decode(&bytes, limits).map_err(fault)?), size));
            }
            let (limits, name) = (limits.clone(), printable(&id));
            let decode = move || {
                let decoded = Image::decode(&bytes, &limits).inspect_err(|error| tracing::warn!("{name}: {error}"));
                decoded.unwrap_or_else(|_| Image::missing())
            };
            Ok((Texture::lazy(id, decode), size))
        });
        // Such a pack also holds images for its game's menus, in formats of their own.
        let error = read
            .as_ref()
            .err()
            .cloned()
            .map(|error| if at_once || is_crowded_out { error } else { error.into_warning() });
        Self { file: file.clone(), pixels: read.ok().or_else(|| old?.pixels.clone()), error, is_crowded_out }
    }
}
