//! One entity in a world's file. Its state is with the rest of what scripts have under way.

use crate::stature::Stature;
use crate::world::World;
use crate::world::physics::Footing;
use crate::world::population::Mob;
use crate::world::steering::Steering;
use crate::{EntityData, EntityState, Id, Value};
use glam::Vec3;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::sync::Arc;

/// Lua numbers hold ids exactly only below 2^53, and a world needs room to spawn more.
pub(super) const MAX_COUNTER: u64 = 1 << 52;

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct SavedEntity {
    pub id: u64,
    #[serde(rename = "type")]
    kind: Id,
    position: [f32; 3],
    velocity: [f32; 3],
    yaw: f32,
    age: f64,
    health: f32,
    young: bool,
    riding: bool,
    on_ground: bool,
    data: EntityData,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    name: Option<Arc<str>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    last_hit: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    stature: Option<Box<Stature>>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    variables: BTreeMap<Id, Value>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    moving_to: Option<[f32; 3]>,
    #[serde(default, skip_serializing_if = "is_default")]
    motion: Motion,
    #[serde(default, skip_serializing_if = "is_default")]
    steering: Steering,
}

/// What it is in the middle of.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
struct Motion {
    /// Swing, and amount.
    limbs: [f32; 2],
    /// Yaw, and pitch.
    head: [f32; 2],
    attack_time: f32,
    hurt_time: f32,
    death_time: f32,
    has_died: bool,
    rests: bool,
    swimming: bool,
}

/// JSON has no way to write the others, and one of them must not cost the whole world.
pub(super) fn finite(number: f32) -> f32 {
    if number.is_finite() { number } else { 0.0 }
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl SavedEntity {
    pub fn of(world: &World, state: &EntityState, mob: &Mob) -> Self {
        Self {
            id: state.id,
            kind: state.kind.clone(),
            position: state.position.to_array().map(finite),
            velocity: state.velocity.to_array().map(finite),
            yaw: finite(state.yaw),
            age: if state.age.is_finite() { state.exact_age() } else { 0.0 },
            health: finite(state.health),
            young: state.young,
            riding: state.riding,
            on_ground: state.on_ground,
            data: state.data.clone(),
            name: state.shared_name().cloned(),
            last_hit: state.last_hit().map(Into::into),
            stature: state.stature().cloned().map(Box::new),
            variables: state.variables().iter().cloned().collect(),
            moving_to: mob.steering.errand.map(Into::into),
            motion: Motion {
                limbs: [state.limb_swing, state.limb_amount].map(finite),
                head: [state.head_yaw, state.head_pitch].map(finite),
                attack_time: finite(state.attack_time),
                hurt_time: finite(state.hurt_time),
                death_time: finite(state.death_time),
                has_died: mob.has_died,
                rests: mob.footing.rests(&world.terrain, &mob.traits.collider(state, world.content.stature()), state),
                swimming: mob.footing.swimming,
            },
            steering: mob.steering.storable(),
        }
    }

    pub fn add_to(self, world: &mut World) {
        let (mut state, motion) = (EntityState::new(self.id, self.kind), self.motion);
        (state.position, state.velocity) = (self.position.map(finite).into(), self.velocity.map(finite).into());
        [state.yaw, state.health] = [self.yaw, self.health].map(finite);
        state.set_exact_age(self.age.clamp(0.0, MAX_COUNTER as f64));
        (state.young, state.riding, state.on_ground, state.data) = (self.young, self.riding, self.on_ground, self.data);
        [state.limb_swing, state.limb_amount] = motion.limbs.map(finite);
        [state.head_yaw, state.head_pitch] = motion.head.map(finite);
        [state.attack_time, state.hurt_time, state.death_time] =
            [motion.attack_time, motion.hurt_time, motion.death_time].map(finite);
        state.set_name(self.name.as_deref());
        state.set_last_hit(self.last_hit.as_deref());
        if let Some(stature) = self.stature {
            *state.stature_mut() = *stature;
        }
        self.variables.into_iter().for_each(|(name, value)| state.set_variable(&name, value));
        world.population.add(state, &world.content);

        let (state, mob) = world.population.edit(world.population.states.len() - 1);
        let collider = mob.traits.collider(state, world.content.stature());
        mob.footing = Footing::new(&world.terrain, &collider, state.position, motion.rests, motion.swimming);
        (mob.has_died, mob.steering) = (motion.has_died, self.steering.storable());
        mob.steering.errand = self.moving_to.map(Vec3::from);
    }
}
