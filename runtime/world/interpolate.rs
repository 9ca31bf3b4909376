//! The entities as they are drawn, between two ticks.

use super::World;
use super::population::Interpolated;
use crate::EntityState;
use crate::host::Previous;
use crate::stature::Stature;

/// Makes `shown` equal to `now`. Cloning costs reference counts and perhaps an allocation, so it is the last resort.
#[inline]
fn copy(now: &EntityState, previous: &Previous, shown: &mut EntityState) {
    previous.blend(now, 0.0, shown);
    (shown.id, shown.velocity, shown.health, shown.attack_time) = (now.id, now.velocity, now.health, now.attack_time);
    (shown.young, shown.riding, shown.on_ground) = (now.young, now.riding, now.on_ground);
    shown.set_state(now.state(), now.state_ticks());
    if shown.data != now.data {
        shown.data = now.data.clone();
    }
    if shown.played() != now.played() {
        now.played().clone_into(shown.played_mut());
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

    /// Every entity, `partial` of the way through the last tick: 1 gives them as they are.
    pub fn interpolated(&mut self, partial: f32) -> &[EntityState] {
        self.population.sweep();
        let (Interpolated { states: shown, revision, easing }, population) = (&mut self.interpolated, &self.population);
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
        for player in self.players.iter().filter(|player| !player.is_puppet) {
            population.index_of(player.id).into_iter().for_each(|index| player.turn_head(&mut shown[index]));
        }
        shown
    }
}
