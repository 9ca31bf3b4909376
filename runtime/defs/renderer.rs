//! A renderer as a script registered it.

use super::Blend;
use crate::diagnostic::{Diagnostic, Span};
use crate::id::Id;
use crate::model::Model;
use glam::Affine3A;
use std::sync::Arc;

/// Armour layers that a renderer has. They take the layer numbers after the base model's.
pub(crate) const ARMOR_LAYERS: u32 = 4;

/// A value that is fixed, or that a function gives for each entity.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Dynamic<T> {
    Fixed(T),
    /// The first of the columns that a posing loop writes the function's result to.
    Column(usize),
}

/// A registration, or one script's additions to a dependency's renderer.
#[derive(Clone, Debug)]
pub(crate) struct RendererDef {
    pub entity: Id,
    /// `None` for additions.
    pub model: Option<Arc<Model>>,
    /// Blocks. `None` follows the entity's width.
    pub shadow: Option<f32>,
    /// Changes to the base model's look, in order.
    pub materials: Vec<MaterialDef>,
    /// The column of an overridden `getTexture`, which wins over the materials unless it gives nil.
    pub get_texture: Option<usize>,
    pub layers: Vec<LayerDef>,
    pub program: PoseProgramDef,
    pub span: Option<Span>,
}

/// The loop in its pack's VM that runs a renderer's callbacks for a packet of entities.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct PoseProgramDef {
    pub index: usize,
    /// How many columns its material functions and conditions write.
    pub columns: usize,
    /// Whether its model has an `advance`.
    pub advances: bool,
}

/// `None` leaves a setting as it was.
#[derive(Clone, Debug, Default)]
pub(crate) struct MaterialDef {
    pub texture: Option<Dynamic<Id>>,
    /// sRGB and alpha, 0 to 1.
    pub tint: Option<Dynamic<[f32; 4]>>,
    pub overlay: Option<Dynamic<[f32; 4]>>,
    pub uv_offset: Option<Dynamic<[f32; 2]>>,
    pub blend: Option<Blend>,
    pub emissive: Option<bool>,
    pub cull: Option<bool>,
    pub span: Option<Span>,
}

/// Armour, a layer or an attachment.
#[derive(Clone, Debug)]
pub(crate) struct LayerDef {
    pub shape: LayerShape,
    /// `None` takes the base model's pose, path by path.
    pub mount: Option<Mount>,
    /// A column that is not 0 for the entities that show it.
    pub when: Option<usize>,
    /// Its place among the armour layers. Armour shows where its texture function gives one.
    pub armor: Option<u32>,
    pub material: MaterialDef,
}

#[derive(Clone, Debug)]
pub(crate) enum LayerShape {
    Base,
    Model(Arc<Model>),
    Block(Dynamic<Id>),
}

/// Where an attachment rides.
#[derive(Clone, Debug)]
pub(crate) struct Mount {
    pub path: String,
    /// From the attachment's pixels to the part's.
    pub transform: Affine3A,
    /// A held item, which the `stature:held_item` channel scales.
    pub held: bool,
}

impl Mount {
    pub fn part_of(&self, model: &Model) -> Result<usize, Diagnostic> {
        model.find(&self.path).ok_or_else(|| {
            let message = format!("`{}` has no part `{}` to attach to", model.def.name, self.path);
            Diagnostic::error(message).or_help(model.suggest_part(&self.path))
        })
    }
}
