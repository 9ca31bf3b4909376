//! Render controllers: which geometry an entity shows, with which textures, materials and parts.

use crate::defs::Material;
use crate::model::{Model, fits_pattern};
use crate::molang::Code;
use std::ops::Range;
use std::sync::Arc;

/// What a value of the entity's program names.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) enum Resource {
    #[default]
    Nothing,
    /// An index into the entity's figures.
    Geometry(usize),
    /// A geometry that the entity lists but no pack has.
    LostGeometry,
    /// An index into the entity's textures.
    Texture(usize),
    Material(ClientMaterial),
}

/// A Bedrock material, as near as ours come.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct ClientMaterial {
    pub material: Material,
    /// False when nothing is known of it, so that it is only a guess that alpha means opacity.
    pub is_known: bool,
    /// True for one that draws no colour.
    pub is_invisible: bool,
    /// True for one whose second texture is an enchantment's shimmer, which is left out.
    pub has_glint: bool,
}

/// One use of a render controller, compiled. The default draws the entity's default geometry, texture and material.
#[derive(Debug, Default)]
pub(crate) struct RenderPass {
    pub condition: Option<Code>,
    pub geometry: Option<Code>,
    /// Each after the first is drawn over it.
    pub textures: Vec<Code>,
    /// Lower-case patterns. The last that matches a bone counts.
    pub materials: Vec<(Arc<str>, Code)>,
    pub visibility: Vec<(Arc<str>, Code)>,
    /// For the bones that no pattern gives a material.
    pub surface: ClientMaterial,
    /// `color`, `overlay_color` and `is_hurt_color`, by channel.
    pub colors: [[Option<Code>; 4]; 3],
    /// The offset, then the scale.
    pub uv: Option<[Code; 4]>,
    pub ignores_lighting: bool,
}

/// For each part that has something to draw: its index, its rule of `materials` and its rule of `visibility`.
pub(super) struct PartRules(pub Vec<(usize, Option<usize>, Option<usize>)>);

/// One geometry in one material with one texture.
#[derive(Clone, Debug)]
pub(crate) struct ClientDraw {
    /// Which render controller it comes from, and which of that one's textures.
    pub pass: usize,
    pub overlay_index: usize,
    pub figure: usize,
    /// An index into the entity's textures. `None` when the entity has no texture to give.
    pub texture: Option<usize>,
    pub surface: ClientMaterial,
    pub tint: [f32; 4],
    pub overlay: [f32; 4],
    /// Replaces the red flash.
    pub hurt: Option<[f32; 4]>,
    pub uv_offset: [f32; 2],
    pub uv_scale: [f32; 2],
    /// Where its hidden parts are in [`Draws::hidden`].
    pub hidden: Range<usize>,
}

/// The draws of some entities, and working memory.
#[derive(Default)]
pub(crate) struct Draws {
    pub list: Vec<ClientDraw>,
    pub hidden: Vec<usize>,
    pub(super) surfaces: Vec<ClientMaterial>,
    pub(super) shown: Vec<bool>,
}

impl Draws {
    pub fn clear(&mut self) {
        self.list.clear();
        self.hidden.clear();
    }
}

impl PartRules {
    pub fn new(pass: &RenderPass, model: &Model) -> Self {
        let drawn =
            model.def.parts.iter().enumerate().filter(|(_, part)| !part.cubes.is_empty() || !part.polygons.is_empty());
        let rules = drawn.map(|(index, part)| {
            let name = part.name.to_lowercase();
            let last = |rules: &[(Arc<str>, Code)]| rules.iter().rposition(|(pattern, _)| fits_pattern(pattern, &name));
            (index, last(&pass.materials), last(&pass.visibility))
        });
        Self(rules.collect())
    }
}

impl RenderPass {
    /// Whether it draws the same for every entity, so that it need be evaluated only once.
    pub fn is_constant(&self) -> bool {
        let rules = self.materials.iter().chain(&self.visibility).map(|(_, code)| code);
        let lists = self.textures.iter().chain(self.colors.iter().flatten().flatten()).chain(self.uv.iter().flatten());
        self.condition.iter().chain(&self.geometry).chain(rules).chain(lists).all(|code| code.is_constant())
    }
}
