//! One kind of entity, as the loaded packs describe it.

use super::client::ClientLook;
use super::{EntityDef, Look, Spawning};
use crate::host::TypeFacts;
use crate::id::Id;
use crate::model::{Model, PartPose};
use crate::value::EntityData;
use glam::Vec3;
use std::sync::Arc;

/// A kind of entity: what `Entities.define` said of it, and what its model implies.
pub struct EntityType {
    pub(crate) def: EntityDef,
    pub(crate) pack: Arc<str>,
    pub(crate) appearance: Appearance,
    pub(crate) size: Vec3,
    /// Blocks. 0 casts none.
    pub(crate) shadow: f32,
    /// Blocks from its feet that it may reach while it moves, for culling.
    pub(crate) reach: f32,
}

/// One part of a type's base model, at rest.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct RestPart<'a> {
    /// Such as `head.beak`.
    pub path: &'a str,
    /// Its parent's place among [`EntityType::parts`], which is before its own.
    pub parent: Option<usize>,
    /// Relative to its parent.
    pub pose: PartPose,
}

pub(crate) enum Appearance {
    /// Registered from Lua, or a bare geometry.
    Passes(Look),
    /// From a Bedrock client entity.
    Client(ClientLook),
}

impl EntityType {
    /// Its id, such as `demo:bird`.
    pub fn id(&self) -> &Id {
        &self.def.id
    }

    /// The id of the pack that gave it its look.
    pub fn pack(&self) -> &str {
        &self.pack
    }

    /// The width, height and depth of its box, in blocks, before any frame or scale.
    pub fn size(&self) -> Vec3 {
        self.size
    }

    /// Hit points at spawn.
    pub fn health(&self) -> f32 {
        self.def.health
    }

    /// Blocks a tick when it walks.
    pub fn speed(&self) -> f32 {
        self.def.speed
    }

    /// Multiplies the world's gravity. 0 floats.
    pub fn gravity(&self) -> f32 {
        self.def.gravity
    }

    /// The tags that frames may claim it by.
    pub fn tags(&self) -> &[String] {
        &self.def.tags
    }

    /// The defaults of `entity.data`.
    pub fn data(&self) -> &EntityData {
        &self.def.data
    }

    /// Its `properties`, which only a host gives meaning to.
    pub fn properties(&self) -> &EntityData {
        &self.def.properties
    }

    /// The names of its `states`, sorted.
    pub fn states(&self) -> impl Iterator<Item = &Id> {
        self.def.behaviour.states.iter().map(|state| &state.name)
    }

    /// Whether it must be given to [`Runtime::tick`](crate::Runtime::tick): it has a `tick`, `states` or `goals`, or it
    /// is a projectile.
    pub fn has_tick(&self) -> bool {
        let behaviour = &self.def.behaviour;
        !(behaviour.tick.is_empty() && behaviour.states.is_empty() && behaviour.goals.is_empty())
            || self.is_projectile()
    }

    /// True for one that the runtime moves, and that a host's physics should leave alone.
    pub fn is_projectile(&self) -> bool {
        self.def.projectile.is_some()
    }

    /// The item that it is, for the type of what `world.drop` leaves. Its `data` has the `count`.
    pub fn item(&self) -> Option<&Id> {
        self.def.item.as_ref()
    }

    /// Whether shots can hit it. They pass through projectiles and items.
    pub fn is_target(&self) -> bool {
        !self.is_projectile() && self.def.item.is_none()
    }

    /// Whether it keeps out of others that do. `None` leaves that to whether it is [on a path](crate::Runtime::on_paths).
    pub fn pushes(&self) -> Option<bool> {
        self.def.pushes.or((!self.def.behaviour.goals.is_empty()).then_some(true))
    }

    /// Its `spawning`.
    pub fn spawning(&self) -> Option<&Spawning> {
        self.def.spawning.as_ref()
    }

    pub(crate) fn facts(&self) -> TypeFacts {
        TypeFacts {
            health: self.health(),
            tags: self.tags().into(),
            states: self.states().cloned().collect(),
            seats: self.def.seats.clone().unwrap_or_default(),
            size: self.size,
            gravity: self.gravity(),
            model: self.model().cloned(),
            is_projectile: self.is_projectile(),
            is_target: self.is_target(),
        }
    }

    /// False for a type that asked to be left out of pickers, such as a player.
    pub fn is_listed(&self) -> bool {
        !self.def.hidden
    }

    /// The parts of its base model, in the order of [`Posed::parts`](crate::Posed::parts).
    pub fn parts(&self) -> impl Iterator<Item = RestPart<'_>> {
        let parts = self.model().into_iter().flat_map(|model| model.parts.iter().zip(&model.rest));
        parts.map(|(part, &pose)| RestPart { path: &part.path, parent: part.parent, pose })
    }

    /// The names of its base model's locators.
    pub fn locators(&self) -> impl Iterator<Item = &str> {
        self.model()
            .into_iter()
            .flat_map(|model| &model.def.parts)
            .flat_map(|part| &part.locators)
            .map(|locator| &*locator.name)
    }

    /// Whether it has animation state that moves on with time.
    #[inline]
    pub(crate) fn advances(&self) -> bool {
        match &self.appearance {
            Appearance::Passes(look) => look.programs.first().is_some_and(|program| program.def.advances),
            Appearance::Client(look) => look.entity.has_state,
        }
    }

    /// Its base model.
    pub(crate) fn model(&self) -> Option<&Arc<Model>> {
        match &self.appearance {
            Appearance::Passes(look) => Some(&look.model),
            Appearance::Client(look) => look.model(),
        }
    }

    /// The textures that it is known to wear, its base model's first. A script may choose others as it draws.
    pub(crate) fn textures(&self) -> Vec<crate::texture::TextureId> {
        match &self.appearance {
            Appearance::Passes(look) => look.passes.iter().filter_map(|pass| pass.paint.texture).collect(),
            Appearance::Client(look) => look.textures.iter().map(|(texture, _)| *texture).collect(),
        }
    }
}
