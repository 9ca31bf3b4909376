//! A model as its author described it, before baking.

use super::{CubeDef, PartPose};
use crate::diagnostic::Span;
use crate::id::Id;
use glam::{Vec2, Vec3};

#[derive(Clone, Debug, Default)]
pub(crate) struct ModelDef {
    /// For messages: a Lua class or a geometry id.
    pub name: String,
    /// At least one. Only a Blockbench project has more.
    pub slots: Vec<SlotDef>,
    /// In any order. Baking puts parents first.
    pub parts: Vec<PartDef>,
    /// The rest pose of the root above every part. It pivots at the feet.
    pub root: PartPose,
    pub baby: BabyDef,
    pub span: Option<Span>,
}

/// One of the textures that a model's faces use.
#[derive(Clone, Debug)]
pub(crate) struct SlotDef {
    /// Texels that UVs are divided by.
    pub sheet: Vec2,
    /// The texture that came with the model.
    pub texture: Option<Id>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct PartDef {
    /// Need not be unique.
    pub name: String,
    /// An index into [`ModelDef::parts`].
    pub parent: Option<usize>,
    pub rest: PartPose,
    /// Radians. Turns this part's own cubes beneath its animation.
    pub bind_rotation: Vec3,
    /// Hides the part and all below it, whatever its pose.
    pub never_render: bool,
    /// Replaces the slot's sheet size for this part.
    pub sheet: Option<Vec2>,
    pub cubes: Vec<CubeDef>,
    pub polygons: Vec<PolygonDef>,
    pub locators: Vec<LocatorDef>,
    pub span: Option<Span>,
}

/// A free face. A triangle repeats its last corner.
#[derive(Clone, Debug)]
pub(crate) struct PolygonDef {
    /// Pixels from the part's pivot, counter-clockwise seen from outside.
    pub corners: [Vec3; 4],
    /// Texels, v down.
    pub uvs: [Vec2; 4],
    pub slot: usize,
    pub span: Option<Span>,
}

/// A named point that follows a part. The bind rotation does not move it.
#[derive(Clone, Debug)]
pub(crate) struct LocatorDef {
    pub name: String,
    /// Pixels from the part's pivot.
    pub offset: Vec3,
    /// Radians.
    pub rotation: Vec3,
    pub inherits_scale: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct BabyDef {
    pub head_scale: f32,
    /// `yHeadOffs` and `zHeadOffs`. `None` puts the head where the halved body would carry it.
    pub head_offset: Option<Vec2>,
    /// Names of top-level parts. `None` means `head`, `hat` and `hair`.
    pub head_parts: Option<Vec<String>>,
}

impl Default for BabyDef {
    fn default() -> Self {
        Self { head_scale: 0.75, head_offset: None, head_parts: None }
    }
}
