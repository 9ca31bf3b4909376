//! How likely it is that an image was painted for a model.
//!
//! A Java mod pairs the two in its code, which is not read. That leaves two kinds of evidence: names that are alike, and
//! paint that lies where the model's faces do.

use super::{Texture, TextureId, Textures};
use crate::id::Id;
use crate::model::Model;
use crate::pack::stem;
use foldhash::{HashMap, HashSet};
use glam::Vec2;
use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};

/// Images that are tried for each word of a name, and for having the sheet's size. They bound the work for one model.
const MAX_BY_WORD: usize = 32;
const MAX_BY_SIZE: usize = 128;
const MAX_WORDS: usize = 6;
/// Last words that mark a map for a shader, which no model wears by itself.
const MAPS: [&str; 7] = ["glowmask", "emissive", "mer", "mers", "e", "n", "s"];
/// Where the game keeps images that are never on a model. A menu's panel fills its sheet much as a large mob does.
const FLAT_FOLDERS: [&str; 5] = ["gui/", "ui/", "font/", "painting/", "mob_effect/"];
/// A word this long does not start another name by chance, as `ant` does `anteater`.
const MIN_PREFIX_BYTES: usize = 7;

/// A bit for each of 64 by 64 points of a sheet.
type Mask = [u64; 64];

/// A name, in lower case.
struct Name {
    words: Vec<String>,
    /// The words with nothing between them, since `lost_soul` and `lostsoul` are one name.
    joined: String,
}

struct Entry<'a> {
    texture: &'a Texture,
    size: (u32, u32),
    name: Name,
    /// The name of its folder, joined.
    folder: String,
    /// Some model of its pack has the same name.
    has_owner: bool,
    painted: OnceCell<Box<Mask>>,
}

/// The image files of all the packs, ready to be compared with models.
pub(crate) struct TextureIndex<'a> {
    entries: HashMap<TextureId, Entry<'a>>,
    /// By pack, and each of: an image's joined name, its folder's, and each of its words.
    by_word: BTreeMap<(&'a str, String), Vec<TextureId>>,
    by_size: HashMap<(&'a str, (u32, u32)), Vec<TextureId>>,
}

/// The evidence for one image.
pub(crate) struct Likeness {
    pub texture: Id,
    /// From 0 to 1 for the same name.
    name: f32,
    /// The correlation of its paint with the model's faces, up to 1. `None` when either fills the whole sheet.
    overlap: Option<f32>,
    /// It has fewer pixels than the sheet has texels, as an item's icon does.
    is_small: bool,
    /// It is named after some other model, whose faces may well lie in much the same places.
    is_anothers: bool,
    /// Of two variants, the one with fewer is the usual one.
    words: usize,
}

impl Likeness {
    /// What a name scores when one of the two holds all the words of the other.
    const RELATED: f32 = 0.6;

    /// Whether its name is like the model's, and its paint does not speak against it.
    pub fn is_named(&self) -> bool {
        self.name >= Self::RELATED && !self.is_small && self.overlap.is_none_or(|overlap| overlap > 0.15)
    }

    /// Whether its paint is evidence enough, with little or no help from its name.
    pub fn is_fitted(&self) -> bool {
        let needed = if self.is_anothers { 0.95 } else { 0.7 };
        !self.is_small && self.overlap.is_some_and(|overlap| overlap + 0.5 * self.name > needed)
    }

    fn score(&self) -> f32 {
        let against = f32::from(self.is_small) + 0.3 * f32::from(self.is_anothers) + 0.1 * self.words as f32;
        self.name + 2.0 * self.overlap.unwrap_or(0.3) - against
    }
}

impl Name {
    /// Words end at punctuation, before a capital, and between letters and digits.
    fn new(text: &str) -> Self {
        let characters: Vec<_> = text.chars().collect();
        let go_together =
            |a: &char, b: &char| a.is_numeric() && b.is_numeric() || a.is_alphabetic() && b.is_lowercase();
        let words = characters.chunk_by(go_together).filter(|word| word[0].is_alphanumeric());
        let mut words: Vec<_> = words.map(|word| String::from_iter(word).to_lowercase()).collect();
        if words.len() > 1 {
            words.pop_if(|last| ["texture", "texturemap", "tex"].contains(&&**last));
        }
        Self { joined: words.concat(), words }
    }

    fn holds(&self, other: &Self) -> bool {
        !other.words.is_empty() && other.words.iter().all(|word| self.words.contains(word))
            || other.joined.len() >= MIN_PREFIX_BYTES && self.joined.starts_with(&other.joined)
    }

    fn likeness(&self, Entry { name, folder, .. }: &Entry) -> f32 {
        let starts_alike = (1..name.words.len()).any(|count| name.words[..count].concat() == self.joined);
        if name.joined == self.joined {
            1.0
        } else if starts_alike || *folder == self.joined {
            0.8
        } else if name.holds(self) || self.holds(name) || self.words.first() == Some(folder) {
            Likeness::RELATED
        } else {
            0.55 * strsim::sorensen_dice(&self.joined, &name.joined) as f32
        }
    }
}

impl<'a> TextureIndex<'a> {
    /// `models` has the pack and path of each model's file.
    pub fn new(textures: &'a Textures, models: impl Iterator<Item = &'a Id>) -> Self {
        let owners: HashSet<_> = models.map(|file| (file.namespace(), Name::new(stem(file.path())).joined)).collect();
        let (entries, by_word, by_size) = Default::default();
        let mut index = Self { entries, by_word, by_size };
        // In name order, since handles depend on what earlier loads held.
        for (id, texture) in textures.iter().map(|own| (own.1.name(), own)).collect::<BTreeMap<_, _>>().into_values() {
            let (pack, mut steps) = (texture.name().namespace(), texture.name().path().rsplit('/'));
            let [name, folder] = [(); 2].map(|()| Name::new(steps.next().unwrap_or_default()));
            let is_map = name.words.len() > 1 && name.words.last().is_some_and(|last| MAPS.contains(&&**last));
            let is_flat = FLAT_FOLDERS.iter().any(|folder| texture.name().path().starts_with(folder));
            let Some(size) = texture.file_size().filter(|_| !is_map && !is_flat) else { continue };
            for word in name.words.iter().chain([&name.joined, &folder.joined]).collect::<BTreeSet<_>>() {
                index.by_word.entry((pack, word.clone())).or_default().push(id);
            }
            index.by_size.entry((pack, size)).or_default().push(id);
            let (has_owner, folder) = (owners.contains(&(pack, name.joined.clone())), folder.joined);
            index.entries.insert(id, Entry { texture, size, name, folder, has_owner, painted: OnceCell::new() });
        }
        index
    }

    /// The images of `pack` that have the shape of the model's sheet and may be meant for it, likeliest first. `known`
    /// are images that count as named after it. `by_size` also tries those that have nothing but their size in common.
    pub fn rank(&self, pack: &str, name: &str, model: &Model, known: &[TextureId], by_size: bool) -> Vec<Likeness> {
        let (name, sheet) = (Name::new(name), model.def.slots[0].sheet);
        let starting = self.by_word.range((pack, name.joined.clone())..);
        let starting = starting.take_while(|((own, word), _)| *own == pack && word.starts_with(&name.joined));
        let with_word = |word: &String| self.by_word.get(&(pack, word.clone())).into_iter().flatten().take(MAX_BY_WORD);
        let sized = self.by_size.get(&(pack, (sheet.x as u32, sheet.y as u32))).filter(|_| by_size);
        let tried: BTreeSet<_> = (starting.flat_map(|(_, ids)| ids).take(MAX_BY_WORD))
            .chain(name.words.iter().take(MAX_WORDS).flat_map(with_word))
            .chain(sized.into_iter().flatten().take(MAX_BY_SIZE))
            .chain(known.iter().take(MAX_BY_WORD))
            .collect();
        let faces = faces_of(model);
        let judge = |id: &TextureId| {
            let entry = self.entries.get(id).filter(|entry| has_shape(entry.size, sheet))?;
            let by_name = name.likeness(entry);
            Some(Likeness {
                texture: entry.texture.name().clone(),
                name: if known.iter().take(MAX_BY_WORD).any(|own| own == id) { by_name.max(0.7) } else { by_name },
                overlap: correlation(&faces, entry.painted.get_or_init(|| Box::new(paint_of(entry.texture)))),
                is_anothers: entry.has_owner && entry.name.joined != name.joined,
                words: entry.name.words.len(),
                is_small: (entry.size.0 as f32) < sheet.x,
            })
        };
        let mut ranked: Vec<_> = tried.into_iter().filter_map(judge).collect();
        ranked.sort_by(|a, b| b.score().total_cmp(&a.score()).then_with(|| a.texture.cmp(&b.texture)));
        ranked
    }
}

fn has_shape((width, height): (u32, u32), sheet: Vec2) -> bool {
    (width as f32 * sheet.y / (height as f32 * sheet.x) - 1.0).abs() <= 0.01
}

fn faces_of(model: &Model) -> Mask {
    let mut mask = [0; 64];
    for quad in model.meshes[0].quads() {
        // The points lie in the middles of their cells.
        let [low, high] = [Vec2::min, Vec2::max].map(|end| {
            let corner = quad.uvs.into_iter().reduce(end).unwrap_or_default();
            (corner * 64.0 - 0.5).ceil().clamp(Vec2::ZERO, Vec2::splat(64.0)).as_uvec2()
        });
        let row = ((1u128 << high.x) - (1u128 << low.x)) as u64;
        mask[low.y as usize..high.y as usize].iter_mut().for_each(|bits| *bits |= row);
    }
    mask
}

fn paint_of(texture: &Texture) -> Mask {
    let image = texture.image();
    let is_painted =
        |x: u32, y: u32| image.pixel((2 * x + 1) * image.width() / 128, (2 * y + 1) * image.height() / 128)[3] >= 128;
    std::array::from_fn(|y| (0..64).fold(0, |bits, x| bits | u64::from(is_painted(x, y as u32)) << x))
}

fn correlation(a: &Mask, b: &Mask) -> Option<f32> {
    let share = |bits: &dyn Fn(usize) -> u64| (0..64).map(|y| bits(y).count_ones()).sum::<u32>() as f32 / 4096.0;
    let (in_a, in_b, in_both) = (share(&|y| a[y]), share(&|y| b[y]), share(&|y| a[y] & b[y]));
    let spread = (in_a * (1.0 - in_a) * in_b * (1.0 - in_b)).sqrt();
    (spread > 0.0).then(|| (in_both - in_a * in_b) / spread).or((in_b == 0.0).then_some(0.0))
}
