//! The loaded things that callbacks and renderers name by id.

use super::{Blend, Filter, Material, Setting};
use crate::anim::Clip;
use crate::block::{Block, Blocks, RenderMode, Side};
use crate::diagnostic::{Diagnostic, Span};
use crate::effects::{ParticleDef, Sounds};
use crate::host::TypeFacts;
use crate::id::{Id, IdMap, did_you_mean};
use crate::limits::Limits;
use crate::model::{Mesh, Quad, Sides};
use crate::stature::Catalog;
use crate::texture::{TextureId, Textures};
use crate::value::next_revision;
use foldhash::HashMap;
use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

/// In a column of texture handles or block indices: the function gave nil.
pub(crate) const NO_NAME: f32 = -1.0;

pub(crate) struct Assets {
    /// Differs for every load.
    pub revision: u64,
    pub textures: Arc<Textures>,
    pub blocks: Blocks,
    /// The placeholder, then each block in id order.
    pub block_looks: Vec<BlockLook>,
    pub clips: IdMap<Arc<Clip>>,
    pub stature: Catalog,
    pub limits: Limits,
    pub types: HashMap<Id, TypeFacts>,
    pub settings: BTreeMap<Id, Setting>,
    pub sounds: Sounds,
    pub particles: BTreeMap<Id, ParticleDef>,
    /// From each item to the entity type that it is when dropped.
    pub items: BTreeMap<Id, Id>,
}

/// A block as it is drawn outside a chunk: carried, held, or by itself.
pub(crate) struct BlockLook {
    pub block: Arc<Block>,
    by_facing: [OnceLock<Vec<BlockPiece>>; 6],
}

/// The faces of a block that share a texture and a tint, in blocks from its least corner.
pub(crate) struct BlockPiece {
    pub mesh: Arc<Mesh>,
    pub texture: TextureId,
    pub tint: [u8; 3],
    /// False for the faces of a cuboid with `"shade": false`.
    pub is_shaded: bool,
}

impl Assets {
    pub fn new(textures: Textures, blocks: Blocks, clips: IdMap<Arc<Clip>>, stature: Catalog, limits: Limits) -> Self {
        let textures = Arc::new(textures);
        blocks
            .ids()
            .filter_map(|id| blocks.get(id))
            .for_each(|block| _ = block.textures.set(Arc::downgrade(&textures)));
        let all = std::iter::once(Block::placeholder()).chain(blocks.ids().filter_map(|id| blocks.get(id)));
        let block_looks = all.map(|block| BlockLook { block: block.clone(), by_facing: Default::default() }).collect();
        let (types, settings, sounds, particles, items) = Default::default();
        Self {
            revision: next_revision(),
            textures,
            blocks,
            block_looks,
            clips,
            stature,
            limits,
            types,
            settings,
            sounds,
            particles,
            items,
        }
    }

    pub fn facts(&self, kind: &Id) -> &TypeFacts {
        self.types.get(kind).unwrap_or(TypeFacts::UNKNOWN)
    }

    /// What a name means to a pack: the clip of exactly that id, or else the pack's own.
    pub fn find_clip(&self, name: &str, pack: &str) -> Option<&Arc<Clip>> {
        self.clips.get(name).or_else(|| self.clips.get(&Id::qualified(name, pack)))
    }

    /// Whether an entity of this type has a filter's `type` and `tag`. With no entity, it must ask for neither.
    pub fn admits(&self, filter: &Filter, kind: Option<&Id>) -> bool {
        let has_tag = |tag| kind.and_then(|kind| self.types.get(kind)).is_some_and(|facts| facts.tags.contains(tag));
        filter.kind.as_ref().is_none_or(|wanted| Some(wanted) == kind) && filter.tag.as_ref().is_none_or(has_tag)
    }

    /// The error for a state that a type lacks. A type that is not loaded lacks none.
    pub fn check_state(&self, kind: &Id, name: &str) -> Result<(), Diagnostic> {
        let Some(TypeFacts { states, .. }) = self.types.get(kind) else { return Ok(()) };
        if states.iter().any(|state| **state == *name) {
            return Ok(());
        }
        let names: Vec<_> = states.iter().map(Id::as_str).collect();
        let error =
            Diagnostic::error(format!("`{kind}` has no state `{name}`")).or_help(did_you_mean(name, names.clone()));
        Err(error.with_help(match names[..] {
            [] => "give its definition `state` and `states`".into(),
            _ => format!("use one of: {}", names.join(", ")),
        }))
    }

    /// An index into [`Assets::block_looks`].
    pub fn find_block(&self, id: &str) -> Option<usize> {
        self.block_looks[1..].binary_search_by(|look| look.block.id().as_str().cmp(id)).ok().map(|index| index + 1)
    }

    /// The same, or the placeholder's and a warning at `span`.
    pub fn block_index(&self, id: &Id, span: Option<&Span>, warnings: &mut Vec<Diagnostic>) -> usize {
        self.find_block(id).unwrap_or_else(|| {
            let warning = Diagnostic::warning(format!("the block `{id}` does not exist")).in_pack(id.namespace());
            warnings.push(warning.at(span).or_help(self.blocks.suggest(id)));
            0
        })
    }
}

impl BlockLook {
    pub fn material(&self) -> Material {
        let blend = match self.block.render() {
            RenderMode::Solid => Blend::Opaque,
            RenderMode::Cutout => Blend::Cutout,
            RenderMode::Translucent => Blend::Translucent,
        };
        Material { blend, cull: true, ..Material::default() }
    }

    pub fn pieces(&self, facing: Side) -> &[BlockPiece] {
        self.by_facing[facing as usize].get_or_init(|| {
            let mut groups: BTreeMap<_, Vec<Quad>> = BTreeMap::new();
            for quad in self.block.shape(facing).quads() {
                groups
                    .entry((quad.texture, quad.tint, quad.shade < 1.0 || quad.normal.y > 0.5))
                    .or_default()
                    .extend(Quad::new(0, quad.corners, quad.uvs, Sides::Solid));
            }
            let piece = |((texture, tint, is_shaded), quads)| BlockPiece {
                mesh: Arc::new(Mesh::new(quads, 1)),
                texture,
                tint,
                is_shaded,
            };
            groups.into_iter().map(piece).collect()
        })
    }
}
