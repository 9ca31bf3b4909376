//! Everything that the packs gave, at one moment.

use super::hooks::Hooks;
use crate::anim::{AnimationEvent, Looping};
use crate::block::Blocks;
use crate::defs::client::with_effect;
use crate::defs::{Appearance, Assets, EntityType, Setting};
use crate::diagnostic::Diagnostic;
use crate::effects::Sound;
use crate::formats::import::Imports;
use crate::host::EntityState;
use crate::id::{Id, IdMap, did_you_mean};
use crate::limits::Limits;
use crate::pack::{Digest, Pack};
use crate::stature::Catalog;
use crate::texture::{TextureId, Textures};
use foldhash::{HashMap, HashSet};
use std::sync::{Arc, OnceLock};

/// What the loaded packs define. It never changes: a reload makes a new one.
pub struct Content {
    pub(super) packs: Vec<PackInfo>,
    /// By the id of each: whether it is loaded only as a dependency.
    pub(super) is_dependency: HashMap<Arc<str>, bool>,
    pub(crate) assets: Arc<Assets>,
    /// The entity types in id order, then a type for each geometry, then the placeholder.
    pub(crate) types: Vec<EntityType>,
    pub(super) entity_count: usize,
    pub(super) kinds: HashMap<Id, usize>,
    /// The same by [`Id::address`], which finds the entities that were spawned from this content without reading text.
    pub(super) kinds_by_address: HashMap<usize, usize>,
    /// From each id of each geometry to the index of its type.
    pub(super) geometries: IdMap<usize>,
    #[cfg_attr(
        not(feature = "app"),
        expect(dead_code, reason = "only the window and the command line describe geometries")
    )]
    pub(super) imports: Arc<Imports>,
    pub(super) digest: OnceLock<Digest>,
    pub(crate) hooks: Hooks,
    /// Whether any clip has a cue.
    pub(crate) has_cues: bool,
    /// How many programs the types have between them.
    pub(crate) program_count: usize,
}

/// A pack that is running.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PackInfo {
    /// Its id, which is also its namespace.
    pub id: String,
    /// Its version, such as `1.2.0`.
    pub version: String,
    pub(crate) pack: Arc<Pack>,
}

/// What a host may ask of a clip.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ClipInfo {
    /// 0 for one that is all expressions, which has no end.
    pub seconds: f32,
    /// Whether it starts over at its end.
    pub loops: bool,
}

impl PackInfo {
    /// The path and bytes of each file that is running. After a refused reload, those are not the ones on disk.
    /// Another pack's overrides stand in their places, and tests are left out.
    pub fn files(&self) -> impl Iterator<Item = (&str, &[u8])> {
        self.pack.running_files().map(|(key, _, bytes)| (&**key, bytes))
    }
}

impl Content {
    /// Equal in two programs when they run the same packs, in the same order, with the same [files](PackInfo::files).
    pub fn digest(&self) -> Digest {
        *self.digest.get_or_init(|| Digest::of(self.packs.iter().map(|info| &*info.pack)))
    }

    /// The clip with this id.
    pub fn clip(&self, id: &str) -> Option<ClipInfo> {
        self.assets.clips.get(id).map(|clip| ClipInfo { seconds: clip.length, loops: clip.looping == Looping::Loop })
    }

    /// The running packs, lowest rank first. The standard library, `std`, leads.
    pub fn packs(&self) -> impl Iterator<Item = &PackInfo> {
        self.packs.iter()
    }

    /// Every texture.
    pub fn textures(&self) -> &Arc<Textures> {
        &self.assets.textures
    }

    /// Every block.
    pub fn blocks(&self) -> &Blocks {
        &self.assets.blocks
    }

    /// Rigs, frames and channels.
    pub fn stature(&self) -> &Catalog {
        &self.assets.stature
    }

    /// The limits that it was loaded under.
    pub fn limits(&self) -> &Limits {
        &self.assets.limits
    }

    /// The ids of the entity types, sorted.
    pub fn entity_ids(&self) -> impl Iterator<Item = &Id> {
        self.types[..self.entity_count].iter().map(EntityType::id)
    }

    /// The ids of the geometries, sorted. One geometry may have several. The path of its file is an id too, which is
    /// listed only where files share a stem.
    pub fn geometry_ids(&self) -> impl Iterator<Item = &Id> {
        self.geometries.keys()
    }

    /// The ids of the clips, sorted.
    pub fn clip_ids(&self) -> impl Iterator<Item = &Id> {
        self.assets.clips.keys()
    }

    /// The type with this id.
    pub fn entity_type(&self, id: &str) -> Option<&EntityType> {
        self.kinds.get(id).map(|&index| &self.types[index])
    }

    /// A kind for an [`EntityState`] that draws this geometry by itself. All of a geometry's ids give the same kind.
    pub fn geometry_kind(&self, geometry: &str) -> Option<&Id> {
        self.geometries.get(geometry).map(|&index| self.types[index].id())
    }

    /// A new entity of this type, with the type's health, data and first state, and the frame that claims it.
    pub fn spawn(&self, id: u64, kind: &str) -> Option<EntityState> {
        let kind = self.entity_type(kind)?;
        let mut entity = EntityState::new(id, kind.id().clone());
        (entity.health, entity.data) = (kind.health(), kind.data().clone());
        entity.await_state(kind.def.behaviour.first_state.as_ref());
        if self.stature().claim(kind.id(), kind.tags()).is_some() {
            entity.stature_mut().refresh(self.stature(), kind.id(), kind.tags());
        }
        Some(entity)
    }

    /// After a reload: gives an entity the keys that its type's data has gained, and its frame as that is now.
    pub fn refresh(&self, entity: &mut EntityState) {
        let kind = self.entity_type(&entity.kind);
        kind.into_iter().for_each(|kind| entity.data.fill_from(kind.data()));
        let tags = kind.map_or(&[][..], |kind| kind.tags());
        if entity.stature().is_some() || self.stature().claim(&entity.kind, tags).is_some() {
            let id = entity.kind.clone();
            entity.stature_mut().refresh(self.stature(), &id, tags);
        }
    }

    /// The name and help of each command that a pack registered, sorted.
    pub fn commands(&self) -> impl Iterator<Item = (&str, &str)> {
        self.hooks.commands.iter().map(|(name, command)| (name.as_str(), command.help.as_str()))
    }

    /// The ids of the items, sorted.
    pub fn item_ids(&self) -> impl Iterator<Item = &Id> {
        self.assets.items.keys()
    }

    /// The entity type that an item is when it lies in the world, which is also how to draw it.
    pub fn item_kind(&self, item: &str) -> Option<&Id> {
        self.assets.items.get(item)
    }

    /// The sound that an [`Effect`](crate::Effect) names.
    pub fn sound(&self, id: &str) -> Option<&Sound> {
        self.assets.sounds.by_id.get(id)
    }

    /// What packs let players choose, in id order.
    pub fn settings(&self) -> impl Iterator<Item = &Setting> {
        self.assets.settings.values()
    }

    /// Fills in the sound or particle that a type's client entity maps a cue's short name to.
    pub(crate) fn with_effect(&self, event: AnimationEvent, kind: &Id) -> AnimationEvent {
        match self.entity_type(kind).map(|kind| &kind.appearance) {
            Some(Appearance::Client(look)) => with_effect(event, &look.entity),
            _ => event,
        }
    }

    /// The textures that a type or a block is known to wear. A script may choose others as it draws.
    pub(super) fn worn_textures(&self) -> HashSet<TextureId> {
        let blocks = self.blocks().ids().filter_map(|id| self.blocks().get(id));
        let on_blocks = blocks.flat_map(|block| block.shape(block.facing()).quads()).map(|quad| quad.texture);
        self.types.iter().flat_map(EntityType::textures).chain(on_blocks).collect()
    }

    pub(crate) fn suggest_entity(&self, id: &str) -> Option<String> {
        did_you_mean(id, self.entity_ids().map(Id::as_str))
    }

    /// The index of a kind's type, or of the placeholder.
    #[inline]
    pub(crate) fn index_of(&self, kind: &Id) -> usize {
        self.kinds.get(kind).copied().unwrap_or(self.types.len() - 1)
    }

    /// The same for one of a crowd, given the index for the entity before it. Hashing the text comes last.
    #[inline]
    pub(crate) fn index_after(&self, previous: usize, kind: &Id) -> usize {
        if self.types[previous].id() == kind {
            return previous;
        }
        self.kinds_by_address.get(&kind.address()).copied().unwrap_or_else(|| self.index_of(kind))
    }

    /// Whether a pack is loaded only as a dependency.
    pub(crate) fn is_dependency(&self, pack: &str) -> bool {
        self.is_dependency.get(pack) == Some(&true)
    }

    pub(crate) fn has_pack(&self, pack: &str) -> bool {
        self.is_dependency.contains_key(pack)
    }

    /// False for a warning about a pack that is loaded only as a dependency.
    pub(crate) fn shows(&self, diagnostic: &Diagnostic) -> bool {
        diagnostic.is_error() || !self.is_dependency(diagnostic.pack())
    }

    /// Each problem once: a broken library, for one, is met by every script that requires it.
    pub(super) fn worth_showing(&self, mut diagnostics: Vec<Diagnostic>) -> Vec<Diagnostic> {
        let mut seen = foldhash::HashSet::default();
        diagnostics.retain(|diagnostic| self.shows(diagnostic) && seen.insert(diagnostic.identity()));
        diagnostics
    }
}
