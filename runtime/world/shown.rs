//! The entities as they are drawn, between two ticks.

use super::World;
use super::mind::wrapped;
use crate::EntityState;
use crate::stature::Stature;
use glam::Vec3;

/// A move of more blocks than this in a tick is a teleport, and is not smoothed.
const LONGEST_GLIDE: f32 = 9.0;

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
    age: f32,
}

/// A copy of every state, kept from frame to frame so that only its numbers are written.
#[derive(Default)]
pub(super) struct Shown {
    states: Vec<EntityState>,
    /// The population's, when the rest of each state was last copied.
    revision: u64,
    /// The indices of the entities whose stature is changing.
    easing: Vec<usize>,
}

impl Previous {
    #[inline]
    pub fn of(state: &EntityState) -> Self {
        let EntityState { position, yaw, head_yaw, head_pitch, limb_swing, limb_amount, attack_time, age, .. } = *state;
        Self { position, yaw, head_yaw, head_pitch, limb_swing, limb_amount, attack_time, age }
    }

    /// Where an entity was, `back` of a tick before `now`.
    #[inline]
    pub fn position(&self, now: &EntityState, back: f32) -> Vec3 {
        let moved = now.position - self.position;
        if moved.length_squared() < LONGEST_GLIDE * LONGEST_GLIDE { now.position - moved * back } else { now.position }
    }

    #[inline]
    fn blend(&self, now: &EntityState, back: f32, shown: &mut EntityState) {
        let between = |before: f32, now: f32| now - (now - before) * back;
        shown.position = self.position(now, back);
        shown.yaw = now.yaw - wrapped(now.yaw - self.yaw) * back;
        shown.head_yaw = between(self.head_yaw, now.head_yaw);
        shown.head_pitch = between(self.head_pitch, now.head_pitch);
        shown.limb_swing = between(self.limb_swing, now.limb_swing);
        shown.limb_amount = between(self.limb_amount, now.limb_amount);
        shown.age = between(self.age, now.age);
        // A swing that starts over runs on through its end, not backwards.
        let restarted = now.attack_time < self.attack_time - 0.5;
        let attack_time = between(self.attack_time, now.attack_time + f32::from(restarted));
        shown.attack_time = attack_time - f32::from(restarted && attack_time >= 1.0);
        shown.hurt_time = now.hurt_time;
        shown.death_time = (now.death_time - back).max(0.0);
    }
}

/// Makes `shown` equal to `now`. Cloning costs reference counts and perhaps an allocation, so it is the last resort.
#[inline]
fn copy(now: &EntityState, previous: &Previous, shown: &mut EntityState) {
    previous.blend(now, 0.0, shown);
    (shown.id, shown.velocity, shown.health, shown.attack_time) = (now.id, now.velocity, now.health, now.attack_time);
    (shown.young, shown.riding, shown.on_ground) = (now.young, now.riding, now.on_ground);
    if shown.data != now.data {
        shown.data = now.data.clone();
    }
    if shown != now {
        *shown = now.clone();
    }
}

impl World {
    /// Every entity as the last tick left it, with nothing copied.
    pub fn settled(&mut self) -> &[EntityState] {
        self.population.sweep();
        &self.population.states
    }

    /// Every entity, `partial` of the way through the last tick: 1 gives them as they are. The player is the first.
    pub fn interpolated(&mut self, partial: f32) -> &[EntityState] {
        self.population.sweep();
        let (Shown { states: shown, revision, easing }, population) = (&mut self.shown, &self.population);
        let changed = std::mem::replace(revision, population.revision) != population.revision;
        if changed {
            easing.clear();
            shown.truncate(population.states.len());
            shown.extend_from_slice(&population.states[shown.len()..]);
        }
        let back = 1.0 - partial.clamp(0.0, 1.0);
        for (index, ((now, mob), shown)) in population.states.iter().zip(&population.mobs).zip(&mut *shown).enumerate()
        {
            if changed {
                copy(now, &mob.previous, shown);
                if now.stature().is_some_and(Stature::is_easing) {
                    easing.push(index);
                }
            }
            mob.previous.blend(now, back, shown);
        }
        for &index in &*easing {
            if let Some(now) = population.states[index].stature() {
                shown[index].stature_mut().clone_from(now);
                shown[index].stature_mut().advance(-back);
            }
        }
        if let Some((player, state)) = self.player.as_ref().zip(shown.first_mut()) {
            player.turn_head(state);
        }
        shown
    }
}
