//! What an entity's type and stature make of it.

use super::physics::Collider;
use crate::senses::{STEP_HEIGHT, channel_of};
use crate::stature::{Body, Catalog, channel};
use crate::{Content, EntityState};
use glam::Vec3;

/// What a tick needs of an entity's type, copied so that it looks nothing up.
#[derive(Clone, Copy, Debug)]
pub(super) struct Traits {
    /// False while no pack defines the type. Such an entity stays just as it is.
    pub known: bool,
    pub has_tick: bool,
    pub size: Vec3,
    pub speed: f32,
    pub gravity: f32,
    pub role: Role,
    /// `None` leaves it to whether the entity is on a path.
    pub pushes: Option<bool>,
}

/// Who moves an entity, and whether it can be hit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Role {
    Mob,
    Player,
    /// The runtime moves it.
    Projectile,
    Item,
}

impl Default for Traits {
    fn default() -> Self {
        Self {
            known: false,
            has_tick: false,
            size: Vec3::ONE,
            speed: 0.0,
            gravity: 1.0,
            role: Role::Mob,
            pushes: Some(false),
        }
    }
}

impl Traits {
    pub fn of(content: &Content, kind: &str) -> Self {
        content.entity_type(kind).map_or_else(Self::default, |kind| Self {
            known: true,
            has_tick: kind.has_tick(),
            size: kind.size(),
            speed: kind.speed(),
            gravity: kind.gravity(),
            role: match kind.item() {
                Some(_) => Role::Item,
                None if kind.is_projectile() => Role::Projectile,
                None => Role::Mob,
            },
            pushes: kind.pushes(),
        })
    }

    /// A player must still get about while its pack is absent.
    pub fn of_player(content: &Content, kind: &str) -> Self {
        let stand_in = Self { size: Vec3::new(0.6, 1.8, 0.6), speed: 0.22, ..Self::default() };
        Self { role: Role::Player, ..Some(Self::of(content, kind)).filter(|own| own.known).unwrap_or(stand_in) }
    }

    pub fn is_target(&self) -> bool {
        matches!(self.role, Role::Mob | Role::Player)
    }

    /// The entity's box as it is now. A baby's is half the size.
    #[inline]
    pub fn size_of(&self, state: &EntityState) -> Vec3 {
        state.size(self.size)
    }

    pub fn eye_height(&self, state: &EntityState) -> f32 {
        state.eye_height(self.size)
    }

    pub fn body<'a>(&self, state: &'a EntityState) -> Body<'a> {
        Body::new(state.position, state.yaw, self.size_of(state), state.stature())
    }

    #[inline]
    pub fn collider(&self, state: &EntityState, catalog: &Catalog) -> Collider {
        Collider::new(self.size_of(state), STEP_HEIGHT * channel_of(state, catalog, channel::STEP_HEIGHT), self.gravity)
    }
}
