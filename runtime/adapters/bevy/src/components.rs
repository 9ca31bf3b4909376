//! What a game puts on its entities.

use bevy::prelude::*;
use mobsmith::Id;

/// Makes an entity a mob of one of the packs' types, as in `Mob("demo:crab")`.
///
/// Its feet are at its `Transform`, it faces that one's forward, and its legs move as that does. A block is one unit. A
/// uniform scale from 1/16 to 16 scales it.
#[derive(Component, Clone, Debug, PartialEq, Eq)]
#[component(immutable)]
#[require(Transform, Visibility)]
pub struct Mob {
    kind: Id,
}

/// A [`Mob`](struct@Mob) of the type with this id.
#[expect(non_snake_case, reason = "it reads as a tuple struct does, and takes any kind of text")]
pub fn Mob(kind: impl Into<Id>) -> Mob {
    Mob { kind: kind.into() }
}

impl Mob {
    /// The id of its type.
    pub fn kind(&self) -> &Id {
        &self.kind
    }
}

/// Shows an entity to scripts as one of `world.players()`. It is drawn only if it is a [`Mob`](struct@Mob) too.
#[derive(Component, Clone, Copy, Debug, Default)]
#[require(Transform, OwnMovement)]
pub struct MobPlayer;

/// Keeps the plugin from writing an entity's `Transform`, for a game that moves it with its own physics.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct OwnMovement;

/// Keeps a child of a mob at one of that mob's locators, or at a part's pivot, as in `OnLocator("hand")`.
///
/// The plugin writes its translation and rotation. To set something off from that point, make it a child of this.
#[derive(Component, Clone, Debug, PartialEq, Eq)]
#[require(Transform, Visibility)]
pub struct OnLocator {
    pub(crate) name: String,
}

/// An [`OnLocator`](struct@OnLocator) for the locator or part with this name.
#[expect(non_snake_case, reason = "it reads as a tuple struct does, and takes any kind of text")]
pub fn OnLocator(name: impl Into<String>) -> OnLocator {
    OnLocator { name: name.into() }
}
