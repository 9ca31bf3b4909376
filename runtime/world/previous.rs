//! What is kept so that entities can be drawn between two ticks.

use super::steering::wrapped;
use crate::EntityState;
use glam::Vec3;

/// A move of more blocks than this in a tick is a teleport, and is not smoothed.
const MAX_GLIDE: f32 = 9.0;

/// What an entity was before the last tick.
#[derive(Clone, Copy, Default)]
pub(super) struct Previous {
    position: Vec3,
    yaw: f32,
    head_yaw: f32,
    head_pitch: f32,
    limb_swing: f32,
    limb_amount: f32,
    attack_time: f32,
    age: f64,
}

/// A copy of every state, kept from frame to frame so that only its numbers are written.
#[derive(Default)]
pub(super) struct Interpolated {
    pub states: Vec<EntityState>,
    /// The population's, when the rest of each state was last copied.
    pub revision: u64,
    /// The indices of the entities whose stature is changing.
    pub easing: Vec<usize>,
}

impl Previous {
    #[inline]
    pub fn of(state: &EntityState) -> Self {
        let EntityState { position, yaw, head_yaw, head_pitch, limb_swing, limb_amount, attack_time, .. } = *state;
        Self { position, yaw, head_yaw, head_pitch, limb_swing, limb_amount, attack_time, age: state.exact_age() }
    }

    /// Where an entity was, `back` of a tick before `now`.
    #[inline]
    pub fn position(&self, now: &EntityState, back: f32) -> Vec3 {
        let moved = now.position - self.position;
        if moved.length_squared() < MAX_GLIDE * MAX_GLIDE { now.position - moved * back } else { now.position }
    }

    #[inline]
    pub fn blend(&self, now: &EntityState, back: f32, shown: &mut EntityState) {
        let between = |before: f32, now: f32| now - (now - before) * back;
        shown.position = self.position(now, back);
        shown.yaw = now.yaw - wrapped(now.yaw - self.yaw) * back;
        shown.head_yaw = between(self.head_yaw, now.head_yaw);
        shown.head_pitch = between(self.head_pitch, now.head_pitch);
        // It only falls when it starts over.
        shown.limb_swing = between(self.limb_swing.min(now.limb_swing), now.limb_swing);
        shown.limb_amount = between(self.limb_amount, now.limb_amount);
        shown.set_exact_age(now.exact_age() - (now.exact_age() - self.age) * f64::from(back));
        // A swing that starts over runs on through its end, not backwards.
        let restarted = now.attack_time < self.attack_time - 0.5;
        let attack_time = between(self.attack_time, now.attack_time + f32::from(restarted));
        shown.attack_time = attack_time - f32::from(restarted && attack_time >= 1.0);
        shown.hurt_time = now.hurt_time;
        shown.death_time = (now.death_time - back).max(0.0);
    }
}
