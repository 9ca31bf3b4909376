//! A renderer with every name resolved: the draws that one entity type makes.

use super::{Dynamic, Material, PoseProgramDef};
use crate::id::Id;
use crate::model::Model;
use crate::texture::TextureId;
use glam::Affine3A;
use std::sync::Arc;

pub(crate) struct Look {
    pub model: Arc<Model>,
    /// The base model's first.
    pub passes: Vec<Pass>,
    pub programs: Vec<LookProgram>,
    /// For each column of the programs: what it holds when its program has been stopped.
    pub neutral_columns: Vec<f32>,
}

/// One script's share of a look.
pub(crate) struct LookProgram {
    /// The index of its pack, in rank order.
    pub pack: usize,
    pub def: PoseProgramDef,
    pub first_column: usize,
    /// True for the one that runs the model's callbacks.
    pub poses: bool,
    /// Its number among the programs of all entity types.
    pub serial: usize,
}

pub(crate) struct Pass {
    /// As `dump` numbers it.
    pub layer: u32,
    pub shape: PassShape,
    /// A column that is not 0 for the entities that show it.
    pub when: Option<usize>,
    pub material: Material,
    pub paint: Paint,
}

pub(crate) enum PassShape {
    /// One of the base model's meshes.
    Base {
        slot: usize,
    },
    /// A mesh of another model, with an anchor for each of its parts.
    Model {
        model: Arc<Model>,
        slot: usize,
        anchors: Arc<[Anchor]>,
    },
    Block {
        block: Dynamic<Id>,
        anchor: Anchor,
        held: bool,
    },
}

/// How a part of a layer or attachment follows the base model.
#[derive(Clone, Copy)]
pub(crate) struct Anchor {
    /// A part of the base model. One and two past its last are the body's root and the head's.
    pub part: usize,
    /// From this part's space to that one's. `None` when this part is that one's twin, and takes its `skipDraw` too.
    pub local: Option<Affine3A>,
    pub never_drawn: bool,
}

/// What each instance of a pass looks like.
#[derive(Clone)]
pub(crate) struct Paint {
    /// Columns that override `texture`. The first that is not nil wins.
    pub texture_columns: Vec<usize>,
    /// `None` leaves out the entities that no column gives a texture, as for armour.
    pub texture: Option<TextureId>,
    pub tint: Dynamic<[f32; 4]>,
    pub overlay: Dynamic<[f32; 4]>,
    pub uv_offset: Dynamic<[f32; 2]>,
}

impl PassShape {
    /// Whether any of it follows the root of `base`, and not one of its parts.
    pub fn hangs_from_root_of(&self, base: &Model) -> bool {
        match self {
            Self::Base { .. } => false,
            Self::Model { anchors, .. } => anchors.iter().any(|anchor| anchor.part >= base.root()),
            Self::Block { anchor, .. } => anchor.part >= base.root(),
        }
    }
}
