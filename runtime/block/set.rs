//! The blocks of the loaded packs.

use super::bake::Dress;
use super::{BlockModel, Shape, Side};
use crate::id::{Id, did_you_mean};
use crate::texture::{TextureId, Textures};
use crate::value::EntityData;
use std::collections::BTreeMap;
use std::hash::BuildHasher;
use std::sync::{Arc, LazyLock, OnceLock, Weak};

/// How a block's textures combine with what is behind them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum RenderMode {
    /// Every texel is drawn.
    #[default]
    Solid,
    /// A texel is drawn whole, or not at all when its alpha is below one half.
    Cutout,
    /// Mixed with what is behind it, by alpha.
    Translucent,
}

impl RenderMode {
    /// Each of them, in the order to draw them.
    pub const ALL: &[Self] = &[Self::Solid, Self::Cutout, Self::Translucent];

    /// Its name in scripts.
    pub fn name(self) -> &'static str {
        ["solid", "cutout", "translucent"][self as usize]
    }

    /// The mode with this name.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|mode| mode.name() == name)
    }
}

/// What `Blocks.define` says of a block, apart from its model and textures.
#[derive(Clone, Debug, Default)]
pub(super) struct BlockTraits {
    pub facing: Side,
    pub render: RenderMode,
    pub collides: bool,
    pub fluid: bool,
    pub properties: EntityData,
}

/// A kind of block. Each facing is baked when it is first asked for.
#[derive(Debug)]
pub struct Block {
    id: Id,
    traits: BlockTraits,
    model: Arc<BlockModel>,
    dress: Dress,
    fingerprint: u64,
    shapes: [OnceLock<Shape>; 6],
    /// The table that its textures are in, once that is complete.
    pub(crate) textures: OnceLock<Weak<Textures>>,
}

impl Block {
    pub(super) fn new(id: Id, traits: BlockTraits, model: Arc<BlockModel>, dress: Dress) -> Self {
        let fingerprint = foldhash::quality::FixedState::default().hash_one((model.fingerprint, &dress, traits.render));
        Self { id, traits, model, dress, fingerprint, shapes: Default::default(), textures: OnceLock::new() }
    }

    /// A full cube in the missing-texture pattern, to stand in for a block whose pack is absent.
    pub fn placeholder() -> &'static Arc<Self> {
        static PLACEHOLDER: LazyLock<Arc<Block>> = LazyLock::new(|| {
            let id = Id::new("std:missing");
            let dress = Dress { textures: vec![(id.clone(), TextureId::MISSING)], tints: Vec::new() };
            let traits = BlockTraits { collides: true, ..BlockTraits::default() };
            Arc::new(Block::new(id, traits, Arc::new(BlockModel::plain_cube()), dress))
        });
        &PLACEHOLDER
    }

    /// Its id, such as `demo:slab`.
    pub fn id(&self) -> &Id {
        &self.id
    }

    /// The facing that it is placed in when none is given.
    pub fn facing(&self) -> Side {
        self.traits.facing
    }

    /// How it is drawn.
    pub fn render(&self) -> RenderMode {
        self.traits.render
    }

    /// Whether entities swim in it.
    pub fn is_fluid(&self) -> bool {
        self.traits.fluid
    }

    /// Its `properties`, which only a host gives meaning to.
    pub fn properties(&self) -> &EntityData {
        &self.traits.properties
    }

    /// Changes when a mesh that holds this block, or touches it, would. New pixels in a texture do not change it.
    /// It means nothing to another runtime, so do not store it.
    pub fn fingerprint(&self) -> u64 {
        self.fingerprint
    }

    /// Its quads and boxes when it faces this way.
    #[inline]
    pub fn shape(&self, facing: Side) -> &Shape {
        self.shapes[facing as usize].get_or_init(|| Shape::bake(&self.model, &self.dress, facing, self.traits.collides))
    }
}

/// Every block, by id.
#[derive(Clone, Debug, Default)]
pub struct Blocks(pub(super) BTreeMap<Id, Arc<Block>>);

impl Blocks {
    /// The block with this id.
    pub fn get(&self, id: &str) -> Option<&Arc<Block>> {
        self.0.get(id)
    }

    /// Their ids, sorted.
    pub fn ids(&self) -> impl Iterator<Item = &Id> {
        self.0.keys()
    }

    /// "did you mean" for an id that is not here.
    pub(crate) fn suggest(&self, id: &str) -> Option<String> {
        did_you_mean(id, self.ids().map(Id::as_str))
    }
}
