//! Chooses the texture that a geometry wears when it is shown by itself.

use super::super::PackImports;
use super::Geometry;
use crate::defs::client::ClientEntity;
use crate::diagnostic::Diagnostic;
use crate::id::{Id, IdMap};
use crate::model::Model;
use crate::pack::stem;
use crate::texture::{Image, Texture, TextureId, TextureIndex, Textures};
use foldhash::HashMap;
use glam::Vec2;
use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::sync::Arc;

/// Where an image of a geometry's name may be its texture, or may be the icon of an item.
const OTHER_FOLDERS: [&str; 7] = ["block/", "blocks/", "item/", "items/", "item/armor/", "armor/", ""];

/// Of an entity's textures, which may be hundreds of dyes.
const MAX_WORN: usize = 32;

#[derive(Clone)]
enum Choice {
    /// Its path follows from the geometry's.
    Named(Id),
    /// It is the default texture of an entity that has this as its default geometry.
    Borrowed(Id),
    Guessed(Id),
}

struct Wardrobe<'a> {
    textures: &'a Textures,
    geometries: &'a IdMap<Geometry>,
    /// The ids of the packs, highest rank first.
    packs: Vec<&'a str>,
    /// By model: the first entity that has it as its default, or else the first that has it at all.
    wearers: HashMap<*const Model, (&'a ClientEntity, bool)>,
    /// Most packs never need it.
    index: OnceCell<TextureIndex<'a>>,
}

pub(super) fn dress(
    geometries: &IdMap<Geometry>,
    entities: &BTreeMap<Id, Arc<ClientEntity>>,
    packs: &[PackImports],
    textures: &mut Textures,
    out: &mut Vec<Diagnostic>,
) -> IdMap<Geometry> {
    let dressed = || entities.values().rev().map(|entity| &**entity).filter(|entity| !entity.textures.is_empty());
    let others = dressed().flat_map(|entity| entity.figures.iter().map(move |figure| (figure, (entity, false))));
    let defaults = dressed().filter_map(|entity| Some((entity.figures.first()?, (entity, true))));
    let wearers = others.chain(defaults).map(|(figure, wearer)| (Arc::as_ptr(&figure.model), wearer)).collect();
    let packs = packs.iter().rev().map(|pack| pack.namespace).collect();
    let (wardrobe, mut known) =
        (Wardrobe { textures, geometries, packs, wearers, index: OnceCell::new() }, HashMap::default());
    let chosen = geometries
        .map(|own| (own.clone(), known.entry(own.id.clone()).or_insert_with(|| wardrobe.choose(own)).clone()));
    drop(wardrobe);
    chosen.map(|(geometry, choice)| {
        let texture = choice.clone().map(|choice| match choice {
            Choice::Named(name) => first_frame(name, &geometry.model, textures, out),
            Choice::Borrowed(name) | Choice::Guessed(name) => name,
        });
        Geometry { texture, is_guess: matches!(choice, Some(Choice::Guessed(_))), ..geometry.clone() }
    })
}

impl Wardrobe<'_> {
    fn find(&self, pack: &str, path: &str) -> Option<TextureId> {
        self.textures.find(&format!("{pack}:{path}"))
    }

    fn name(&self, texture: TextureId) -> Id {
        self.textures.get(texture).name().clone()
    }

    fn choose(&self, Geometry { model, file, is_geckolib, .. }: &Geometry) -> Option<Choice> {
        let (pack, path, stem, slot) = (file.namespace(), file.path(), stem(file.path()), &model.def.slots[0]);
        if slot.texture.is_some() {
            return None;
        }
        let mirrored = [path.into(), format!("entity/{path}")].into_iter().filter(|_| path.contains('/'));
        let plain = mirrored.chain([format!("entity/{stem}")]).find_map(|path| self.find(pack, &path));
        // A mod often leaves the image of an older model behind, under the plainest name.
        let is_stale = |id: &TextureId| {
            let sheets = self.textures.get(*id).file_size().map_or(1.0, |size| sheets_in(size, slot.sheet));
            *is_geckolib && (sheets - sheets.round().max(1.0)).abs() > 0.01
        };
        if let Some(named) = plain.filter(|id| !is_stale(id)) {
            return Some(Choice::Named(self.name(named)));
        }
        let elsewhere =
            plain.or_else(|| OTHER_FOLDERS.iter().find_map(|folder| self.find(pack, &format!("{folder}{stem}"))));
        let (wearer, is_default) = self.wearers.get(&Arc::as_ptr(model)).copied().unzip();
        // As in the game, an entity's path means the highest pack's file.
        let worn = wearer.iter().flat_map(|entity| &entity.textures).take(MAX_WORN);
        let worn: Vec<_> = worn.map(|own| self.packs.iter().find_map(|pack| self.find(pack, &own.path))).collect();
        if let (Some(true), Some(&Some(first))) = (is_default, worn.first()) {
            return Some(Choice::Borrowed(self.name(first)));
        }
        let is_large =
            |id: &TextureId| self.textures.get(*id).file_size().is_some_and(|size| size.0 as f32 >= slot.sheet.x);
        if let Some(named) = elsewhere.filter(|id| !is_geckolib && is_large(id)) {
            return Some(Choice::Named(self.name(named)));
        }
        let known: Vec<_> = worn.into_iter().flatten().collect();
        let index =
            self.index.get_or_init(|| TextureIndex::new(self.textures, self.geometries.values().map(|own| &own.file)));
        let ranked = index.rank(pack, stem, model, &known, *is_geckolib);
        let likeliest = match wearer {
            // What an entity lists is all that it can wear, even when those files are the game's and are absent.
            Some(_) => (ranked.into_iter().map(|own| own.texture))
                .find(|name| known.iter().any(|id| self.textures.get(*id).name() == name))
                .or_else(|| Some(self.name(*known.first()?))),
            None => {
                ranked.into_iter().find(|own| own.is_named() || *is_geckolib && own.is_fitted()).map(|own| own.texture)
            }
        };
        let named = elsewhere.map(|id| self.name(id));
        match likeliest {
            Some(texture) if Some(&texture) != named.as_ref() => Some(Choice::Guessed(texture)),
            _ => named.map(Choice::Named),
        }
    }
}

/// How many sheets tall an image of this size is.
fn sheets_in((width, height): (u32, u32), sheet: Vec2) -> f32 {
    height as f32 * sheet.x / (width as f32 * sheet.y)
}

/// An image that stacks several sheets holds the frames of an animation, but without a `.png.mcmeta` nothing times them.
fn first_frame(name: Id, model: &Model, textures: &mut Textures, out: &mut Vec<Diagnostic>) -> Id {
    let (texture, sheet) = (textures.get(textures.find(&name).unwrap_or_default()), model.def.slots[0].sheet);
    let Some((width, height)) = texture.file_size().filter(|_| !texture.is_animated()) else { return name };
    let frames = sheets_in((width, height), sheet);
    if frames < 2.0 || frames.fract() != 0.0 || frames > height as f32 {
        return name;
    }
    let height = height / frames as u32;
    let warning = Diagnostic::warning(format!("`{name}` is {frames} sheets tall, and only the top one is worn"));
    let help =
        format!(r#"to play them, put {{"animation": {{"height": {height}}}}} in a .png.mcmeta beside the image"#);
    out.push(warning.at(&model.def.span).with_help(help));
    // Geometries share the copy, unless their sheets cut the image at different heights.
    let height_of = |name: &str| textures.find(name).map(|cut| textures.get(cut).image().height());
    let mut name = Id::new(format!("{name}/first_frame"));
    if height_of(&name).is_some_and(|other| other != height) {
        name = Id::new(format!("{name}_of_{frames}"));
    }
    if height_of(&name) != Some(height) {
        // An image that turns out to be damaged is replaced by a small one.
        let whole = texture.image();
        let frame = Image::from_fn(width, height, |x, y| whole.pixel(x % whole.width(), y % whole.height()));
        textures.insert(Texture::new(name.clone(), frame));
    }
    name
}
