//! Which texels a stroke reaches.

use super::noise::random;
use super::surface::{Patch, Surface, Texel, outward};
use crate::id::did_you_mean;
use crate::model::{Face, Model, fits_pattern};
use glam::{IVec2, Vec3};
use std::sync::Arc;

/// Some of a surface's faces, and the parts of them that masks leave. Cheap to clone.
#[derive(Clone)]
pub(crate) struct Brush {
    surface: Arc<Surface>,
    patches: Arc<[usize]>,
    masks: Arc<[Mask]>,
}

/// A box of a part.
pub(crate) enum Pick {
    /// From 1, in the order that they were added.
    Number(usize),
    Name(String),
}

#[derive(Clone, Copy)]
enum Mask {
    Band { side: Face, from: f32, to: f32, ragged: f32 },
    Rect { corner: IVec2, size: IVec2 },
    Border(i32),
}

/// Where something `size` across starts on a face. A negative place counts from the far edge, so -1 touches it.
pub(super) fn anchored(place: i32, size: i32, face: i32) -> i32 {
    if place < 0 { face + place + 1 - size } else { place }
}

impl Mask {
    fn holds(self, texel: &Texel) -> bool {
        let face = texel.patch.size;
        match self {
            Self::Band { side, from, to, ragged } => {
                let strand = (texel.place * (1.0 - outward(side).abs()) + 0.01).floor().as_ivec3();
                (from..to + (random(strand, 1) * (ragged + 1.0)).floor()).contains(&texel.depth_from(side).max(0.0))
            }
            Self::Rect { corner, size } => {
                let low = IVec2::new(anchored(corner.x, size.x, face.x), anchored(corner.y, size.y, face.y));
                texel.cell.cmpge(low).all() && texel.cell.cmplt(low + size).all()
            }
            Self::Border(width) => texel.cell.min(face - 1 - texel.cell).min_element() < width,
        }
    }
}

impl Brush {
    pub(super) fn all(surface: Arc<Surface>) -> Self {
        Self { patches: (0..surface.patches.len()).collect(), masks: Arc::default(), surface }
    }

    /// How much work narrowing it takes.
    pub fn weight(&self) -> usize {
        self.patches.len() + self.masks.len() + self.surface.model.as_ref().map_or(0, |model| model.parts.len())
    }

    /// How much work a stroke with it takes.
    pub(super) fn cost(&self) -> u64 {
        let texels: u64 = self.patches().map(|patch| patch.size.as_u64vec2().element_product()).sum();
        texels.saturating_mul(1 + self.masks.len() as u64 / 4)
    }

    fn patches(&self) -> impl Iterator<Item = &Patch> {
        self.patches.iter().map(|&index| &self.surface.patches[index])
    }

    pub(super) fn texels(&self) -> impl Iterator<Item = Texel<'_>> {
        self.patches().flat_map(Patch::texels).filter(|texel| self.masks.iter().all(|mask| mask.holds(texel)))
    }

    /// The least and greatest place among its texels.
    pub(super) fn bounds(&self) -> (Vec3, Vec3) {
        self.texels().fold((Vec3::MAX, Vec3::MIN), |(low, high), texel| (low.min(texel.place), high.max(texel.place)))
    }

    fn keeping(&self, keep: impl Fn(&Patch) -> bool) -> Self {
        let patches = self.patches.iter().copied().filter(|&index| keep(&self.surface.patches[index])).collect();
        Self { patches, ..self.clone() }
    }

    fn masked(&self, mask: Mask) -> Self {
        Self { masks: self.masks.iter().copied().chain([mask]).collect(), ..self.clone() }
    }

    fn model(&self) -> Result<&Model, String> {
        self.surface.model.as_deref().ok_or("this texture is painted without a model, so it has no parts".into())
    }

    /// The parts with any of these names or paths, without their children.
    pub fn parts(&self, patterns: &[String]) -> Result<Self, String> {
        let model = self.model()?;
        let mut chosen = vec![false; model.parts.len()];
        for pattern in patterns {
            let wanted = pattern.to_lowercase();
            let mut found = false;
            for ((part, def), chosen) in model.parts.iter().zip(&model.def.parts).zip(&mut chosen) {
                if fits_pattern(&wanted, &def.name.to_lowercase()) || fits_pattern(&wanted, &part.path.to_lowercase()) {
                    (*chosen, found) = (true, true);
                }
            }
            if !found {
                let help = model.suggest_part(pattern).map(|help| format!("; {help}")).unwrap_or_default();
                return Err(format!("`{}` has no part `{pattern}`{help}", model.def.name));
            }
        }
        Ok(self.keeping(|patch| chosen[patch.part]))
    }

    pub fn boxes(&self, picks: &[Pick]) -> Result<Self, String> {
        let model = self.model()?;
        let name_of = |patch: &Patch| model.def.parts[patch.part].cubes.get(patch.shape)?.name.as_deref();
        let is = |pick: &Pick, patch: &Patch| match pick {
            Pick::Number(number) => patch.shape + 1 == *number,
            Pick::Name(name) => name_of(patch) == Some(name),
        };
        match picks.iter().find(|pick| !self.patches().any(|patch| is(pick, patch))) {
            None => Ok(self.keeping(|patch| picks.iter().any(|pick| is(pick, patch)))),
            Some(Pick::Number(number)) => {
                let count = self.patches().map(|patch| patch.shape + 1).max().unwrap_or(0);
                Err(format!("there is no box {number} here; boxes count from 1, and the last is {count}"))
            }
            Some(Pick::Name(name)) => {
                let help = did_you_mean(name, self.patches().filter_map(name_of));
                let help = help.unwrap_or("a box with no name goes by its number, from 1".into());
                Err(format!("there is no box `{name}` here; {help}"))
            }
        }
    }

    pub fn faces(&self, faces: &[Face]) -> Self {
        self.keeping(|patch| faces.contains(&patch.face))
    }

    /// A slab of each box, `depth` pixels thick and `skip` from one side. Its inner edge frays by up to `ragged`.
    pub fn band(&self, side: Face, depth: f32, skip: f32, ragged: f32) -> Self {
        self.masked(Mask::Band { side, from: skip, to: skip + depth, ragged })
    }

    pub fn rect(&self, corner: IVec2, size: IVec2) -> Self {
        self.masked(Mask::Rect { corner, size })
    }

    pub fn border(&self, width: i32) -> Self {
        self.masked(Mask::Border(width))
    }
}
