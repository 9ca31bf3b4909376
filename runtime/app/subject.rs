//! One thing that a pack defines, to look at or to pick.

use crate::Content;
use crate::block::Side;
use crate::id::Id;

/// What the inspector shows.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Subject {
    /// An entity type, or the kind that draws a bare geometry.
    Entity(Id),
    /// A block, and the way that it faces.
    Block(Id, Side),
}

impl Subject {
    /// The entity types that are not hidden, then the blocks.
    pub(super) fn listed(content: &Content) -> impl Iterator<Item = Self> {
        let is_listed = |id: &&Id| content.entity_type(id).is_some_and(|kind| kind.is_listed());
        let entities = content.entity_ids().filter(is_listed).cloned().map(Self::Entity);
        entities.chain(content.blocks().ids().filter_map(|id| Self::block(content, id)))
    }

    pub(super) fn block(content: &Content, id: &Id) -> Option<Self> {
        Some(Self::Block(id.clone(), content.blocks().get(id)?.facing()))
    }

    pub(super) fn id(&self) -> &Id {
        let (Self::Entity(id) | Self::Block(id, _)) = self;
        id
    }

    /// Whether its id holds every word of `search`, in any letter case.
    pub(super) fn matches(&self, search: &str) -> bool {
        has_words(self.id(), search)
    }
}

pub(super) fn has_words(text: &str, search: &str) -> bool {
    let text = text.to_lowercase();
    search.to_lowercase().split_whitespace().all(|word| text.contains(word))
}

/// False for what belongs to a dependency, as the bundled packs are when the user names others.
pub(super) fn is_own(content: &Content, id: &Id) -> bool {
    let pack = content.entity_type(id).map_or(id.namespace(), |kind| kind.pack());
    !content.is_dependency(pack)
}
