//! The textures and clips that go with a model, for a person to choose from.

use super::Content;
use crate::anim::Clip;
use crate::diagnostic::Span;
use crate::formats::import::Geometry;
use crate::id::Id;
use crate::pack::stem;
use crate::texture::TextureIndex;
use std::cmp::Reverse;

impl Content {
    /// The geometry that a kind draws by itself.
    pub(crate) fn geometry_of(&self, kind: &str) -> Option<&Geometry> {
        self.imports.geometries.get(kind.strip_prefix("geometry/")?)
    }

    /// What people know a kind by.
    pub(crate) fn name_of<'a>(&'a self, kind: &'a Id) -> &'a Id {
        self.geometry_of(kind).map_or(kind, |geometry| &geometry.name)
    }

    /// What its files are likely to be called.
    fn stem_of<'a>(&'a self, kind: &'a Id) -> &'a str {
        stem(self.geometry_of(kind).map_or(kind, |geometry| &geometry.file).path())
    }

    /// The images that may have been painted for a kind's model, likeliest first.
    pub(crate) fn textures_for(&self, kind: &Id) -> Vec<Id> {
        let Some((own, model)) = self.entity_type(kind).and_then(|own| Some((own, own.model()?))) else {
            return Vec::new();
        };
        let index = TextureIndex::new(self.textures(), self.imports.geometries.values().map(|own| &own.file));
        let ranked = index.rank(own.pack(), self.stem_of(kind), model, &own.textures(), true);
        ranked.into_iter().filter(|own| own.is_named() || own.is_fitted()).map(|own| own.texture).collect()
    }

    /// The clips that fit a kind's model: those that are named after it, then those of which it has most bones. Where it
    /// has fewer than half the bones of every clip, those that move anything.
    pub(crate) fn clips_for(&self, kind: &Id) -> Vec<&Clip> {
        let Some(model) = self.entity_type(kind).and_then(|own| own.model()) else { return Vec::new() };
        let name = self.stem_of(kind);
        let is_its_file = |Span { file, .. }: &Span| owner_of(&file.path).eq_ignore_ascii_case(name);
        let mut clips: Vec<_> = (self.assets.clips.values())
            .map(|clip| (&**clip, clip.bones_in(model)))
            .filter(|(_, found)| *found > 0)
            .map(|(clip, found)| {
                let is_own = is_its_file(&clip.span) || clip.id.split(['.', ':']).any(|word| word == name);
                (is_own, 100 * found / clip.bones.len(), clip)
            })
            .collect();
        let fits = |(is_own, percent, _): &(bool, usize, _)| *is_own || *percent >= 50;
        if clips.iter().any(fits) {
            clips.retain(fits);
        }
        clips.sort_by_key(|(is_own, percent, _)| Reverse((*is_own, if *is_own { 0 } else { *percent })));
        clips.into_iter().map(|(.., clip)| clip).collect()
    }

    /// With those that no list shows.
    #[cfg(feature = "cli")]
    pub(crate) fn all_geometry_ids(&self) -> impl Iterator<Item = &Id> {
        self.geometries.all_ids()
    }
}

/// The model that a file of clips is named after: `imp`, for `imp.animation.json` and `imp_animations.json` alike.
fn owner_of(path: &str) -> &str {
    let is_filler = |word: &str| ["anim", "anims", "animation", "animations"].contains(&&*word.to_ascii_lowercase());
    stem(path).rsplit_once(['_', '-']).filter(|(_, last)| is_filler(last)).map_or(stem(path), |(name, _)| name)
}
