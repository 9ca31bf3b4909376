//! What is kept so that entities can be drawn between two ticks.

use super::EntityState;
use glam::Vec3;

/// A move of more blocks than this in a tick is a teleport, and is not smoothed.
const MAX_GLIDE: f32 = 9.0;

/// What an entity was before the last tick.
#[derive(Clone, Copy, Default)]
pub(crate) struct Previous {
    position: Vec3,
    yaw: f32,
    head_yaw: f32,
    head_pitch: f32,
    limb_swing: f32,
    limb_amount: f32,
    attack_time: f32,
    age: f64,
}

/// The same angle, from -180 to 180.
#[inline]
pub(crate) fn wrapped(degrees: f32) -> f32 {
    if degrees.abs() <= 180.0 { degrees } else { (degrees + 180.0).rem_euclid(360.0) - 180.0 }
}

impl EntityState {
    /// It as it is drawn `along` of the way, from 0 to 1, to its state of the next tick. Angles go the short way round,
    /// a move of more than 9 blocks is a teleport, and what is no number is `next`'s.
    #[must_use]
    pub fn lerp(&self, next: &Self, along: f32) -> Self {
        let (mut shown, back) = (next.clone(), 1.0 - along.clamp(0.0, 1.0));
        Previous::of(self).blend(next, back, &mut shown);
        if next.stature().is_some_and(|stature| stature.is_easing()) {
            shown.stature_mut().advance(-back);
        }
        shown
    }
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
