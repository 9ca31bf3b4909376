//! Textures by name and by stable handle.

use super::Image;
use crate::diagnostic::{Diagnostic, Span};
use crate::id::{Id, did_you_mean};
use crate::value::next_revision;
use bytemuck::{Pod, Zeroable};
use std::sync::{Arc, LazyLock};

/// A handle that means the same texture name for the life of a runtime, through every reload.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct TextureId(pub(crate) u32);

impl TextureId {
    /// The pattern that stands in for a texture that is absent.
    pub const MISSING: Self = Self(0);

    /// A small number, for use in a table of uploads.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

type MakeImage = Box<dyn FnOnce() -> Image + Send>;

/// A named image.
pub struct Texture {
    name: Id,
    revision: u64,
    image: LazyLock<Image, MakeImage>,
    /// Known before the pixels are, for an image that came from a file.
    file_size: Option<(u32, u32)>,
    /// Empty unless it is animated.
    frames: Frames,
}

/// The tick of its loop at which each frame of an animation ends, and that frame. `None` is the texture itself.
pub(super) type Frames = Vec<(f64, Option<Arc<Texture>>)>;

impl Texture {
    /// `make` runs when the pixels are first needed.
    pub(crate) fn lazy(name: Id, make: impl FnOnce() -> Image + Send + 'static) -> Arc<Self> {
        Arc::new(Self::plain(name, Box::new(make)))
    }

    fn plain(name: Id, make: MakeImage) -> Self {
        Self { name, revision: next_revision(), image: LazyLock::new(make), file_size: None, frames: Frames::new() }
    }

    /// The same as [`Texture::lazy`], for an image file of this width and height.
    pub(crate) fn of_file(
        name: Id,
        size: (u32, u32),
        frames: Frames,
        make: impl FnOnce() -> Image + Send + 'static,
    ) -> Arc<Self> {
        Arc::new(Self { file_size: Some(size), frames, ..Self::plain(name, Box::new(make)) })
    }

    pub(crate) fn new(name: Id, image: Image) -> Arc<Self> {
        let texture = Self::lazy(name, move || image);
        LazyLock::force(&texture.image);
        texture
    }

    /// Its width and height, unless its pixels have yet to be made.
    pub(crate) fn size(&self) -> Option<(u32, u32)> {
        LazyLock::get(&self.image).map(|image| (image.width(), image.height()))
    }

    /// Its width and height, when it came from an image file.
    pub(crate) fn file_size(&self) -> Option<(u32, u32)> {
        self.file_size
    }

    pub(crate) fn is_animated(&self) -> bool {
        self.frames.len() > 1
    }

    /// Its id, such as `demo:entity/bird`.
    pub fn name(&self) -> &Id {
        &self.name
    }

    /// Changes whenever the pixels do, and is unique within the process.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// The pixels. An animated texture gives those of its first frame.
    pub fn image(&self) -> &Image {
        &self.image
    }
}

/// Every texture of the loaded packs.
#[derive(Clone)]
pub struct Textures {
    /// `None` where a name that once had a texture has none now.
    slots: Vec<Option<Arc<Texture>>>,
    handles: foldhash::HashMap<Id, TextureId>,
    /// The textures with capitals in their names, by those names in lower case.
    folded: foldhash::HashMap<String, TextureId>,
    /// For each animated texture: the tick at which each frame ends, and its handle.
    animations: foldhash::HashMap<TextureId, Arc<[(f64, TextureId)]>>,
}

static MISSING: LazyLock<Arc<Texture>> = LazyLock::new(|| Texture::new(Id::new("std:missing"), Image::missing()));

impl Default for Textures {
    fn default() -> Self {
        let (slots, handles, folded, animations) = Default::default();
        let mut table = Self { slots, handles, folded, animations };
        table.insert(MISSING.clone());
        table
    }
}

impl Textures {
    /// The texture behind a handle, or the missing-texture pattern when it is gone.
    pub fn get(&self, id: TextureId) -> &Texture {
        self.slots.get(id.index()).and_then(Option::as_ref).unwrap_or(&MISSING)
    }

    /// The handle of a texture that exists. A name in another letter case serves too, as it would on Windows.
    pub fn find(&self, name: &str) -> Option<TextureId> {
        let exact = |name: &str| self.handles.get(name).copied().filter(|id| self.slots[id.index()].is_some());
        exact(name).or_else(|| {
            let name = name.to_lowercase();
            exact(&name).or_else(|| self.folded.get(&name).copied())
        })
    }

    /// The same, or the missing-texture pattern and a warning at `span`.
    pub(crate) fn find_or_warn(&self, name: &Id, span: Option<&Span>, warnings: &mut Vec<Diagnostic>) -> TextureId {
        self.find(name).unwrap_or_else(|| {
            let bare = name.trim_end_matches(".png").replacen(":textures/", ":", 1);
            let near = match self.find(&bare) {
                Some(_) => Some(format!("did you mean `{bare}`?")),
                None => did_you_mean(name, self.iter().map(|(_, texture)| texture.name.as_str())),
            };
            let warning = Diagnostic::warning(format!("the texture `{name}` does not exist")).in_pack(name.namespace());
            let help = format!("it would be textures/{}.png in the pack `{}`", name.path(), name.namespace());
            warnings.push(warning.at(span).or_help(near).with_help(help));
            TextureId::MISSING
        })
    }

    /// Every texture that exists.
    pub fn iter(&self) -> impl Iterator<Item = (TextureId, &Texture)> {
        (0..).zip(&self.slots).filter_map(|(index, slot)| Some((TextureId(index), &**slot.as_ref()?)))
    }

    /// The same, to put in another table.
    pub(crate) fn shared(&self) -> impl Iterator<Item = &Arc<Texture>> {
        self.slots.iter().flatten()
    }

    /// The handle that `name` has, or will have once a texture takes that name.
    pub(crate) fn handle(&mut self, name: &Id) -> TextureId {
        self.find(name).unwrap_or_else(|| self.exact_handle(name))
    }

    fn exact_handle(&mut self, name: &Id) -> TextureId {
        *self.handles.entry(name.clone()).or_insert_with(|| {
            self.slots.push(None);
            TextureId(self.slots.len() as u32 - 1)
        })
    }

    pub(crate) fn insert(&mut self, texture: Arc<Texture>) -> TextureId {
        let id = self.exact_handle(&texture.name);
        if texture.name.contains(char::is_uppercase) {
            self.folded.insert(texture.name.to_lowercase(), id);
        }
        self.animations.remove(&id);
        if texture.is_animated() {
            let handle = |(end, frame): &(f64, Option<_>)| (*end, frame.clone().map_or(id, |frame| self.insert(frame)));
            let frames = texture.frames.iter().map(handle).collect();
            self.animations.insert(id, frames);
        }
        self.slots[id.index()] = Some(texture);
        id
    }

    pub(crate) fn has_animations(&self) -> bool {
        !self.animations.is_empty()
    }

    /// For an animated texture, a function from ticks to the frame that shows then.
    pub(crate) fn animation(&self, id: TextureId) -> Option<impl Fn(f64) -> TextureId + Copy> {
        let frames = self.animations.get(&id)?;
        Some(move |ticks: f64| {
            let ticks = ticks.rem_euclid(frames[frames.len() - 1].0);
            frames[frames.partition_point(|(end, _)| *end <= ticks) % frames.len()].1
        })
    }

    /// A table with the same handles and no textures, for the next load to fill.
    pub(crate) fn emptied(&self) -> Self {
        let mut slots = vec![None; self.slots.len()];
        slots[TextureId::MISSING.index()] = Some(MISSING.clone());
        Self { slots, handles: self.handles.clone(), folded: Default::default(), animations: Default::default() }
    }
}
