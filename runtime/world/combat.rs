//! Shots and blows: whom they hit, in which region, and what that costs.

use super::World;
use super::population::Population;
use crate::{EntityState, Hit, Runtime, Shot};
use glam::Vec3;

/// Hits are remembered for this many ticks, and up to this many, for the window to show.
const RECENT_TICKS: u64 = 40;
const MAX_RECENT: usize = 64;

impl World {
    /// Fires a shot, runs its victim's `hurt`, and gives the hit as it finally landed.
    pub fn shoot(&mut self, runtime: &mut Runtime, shot: &Shot) -> Option<Hit> {
        self.shoot_past(runtime, shot, None)
    }

    pub(super) fn shoot_past(&mut self, runtime: &mut Runtime, shot: &Shot, spared: Option<u64>) -> Option<Hit> {
        self.settle(runtime);
        let hit = self.aim(shot, spared)?;
        let hit = self.land(runtime, hit);
        self.settle(runtime);
        hit
    }

    /// The hits of the last two seconds, oldest first, each with its age in ticks. Each has a point.
    pub fn recent_hits(&self) -> impl Iterator<Item = (&Hit, u64)> {
        let aged = self.recent_hits.iter().map(|(hit, tick)| (hit, self.clock.ticks - tick));
        aged.filter(|&(_, age)| age < RECENT_TICKS)
    }

    /// The first entity on a ray, other than `spared`.
    pub fn entity_along(&mut self, from: Vec3, direction: Vec3, spared: Option<u64>) -> Option<u64> {
        self.aim(&Shot::new(from, direction, 0.0), spared).map(|hit| hit.entity)
    }

    /// The hit that a shot would make if it passed through `spared`. It changes nothing.
    pub(super) fn aim(&mut self, shot: &Shot, spared: Option<u64>) -> Option<Hit> {
        let range = self.terrain.clip(shot.from, shot.direction, shot.range);
        let index = self.population.first_hit(shot, range, spared)?;
        let (state, mob) = (&self.population.states[index], &self.population.mobs[index]);
        let (entity, landed) = (state.id, mob.traits.body(state).cast(shot.from, shot.direction, range)?);
        Some(shot.hit(entity, Some(landed)))
    }

    /// Records the tag, runs `hurt`, then lowers health. `None` when the victim is already dead or gone.
    pub(super) fn land(&mut self, runtime: &mut Runtime, mut hit: Hit) -> Option<Hit> {
        let Population { states, mobs, .. } = &self.population;
        let can_be_hurt = |&index: &usize| states[index].is_alive() && mobs[index].traits.is_target();
        let index = self.population.index_of(hit.entity).filter(can_be_hurt)?;
        let earlier = self.population.states[index].last_hit().map(String::from);
        let (state, mob) = self.population.edit(index);
        state.set_last_hit(hit.tag.as_deref());
        mob.has_died = false;
        runtime.hurt(self, &mut hit);
        if hit.cancelled {
            self.population.edit(index).0.set_last_hit(earlier.as_deref());
            return Some(hit);
        }
        hit.damage = if hit.damage > 0.0 { hit.damage.min(f32::MAX) } else { 0.0 };
        let (state, mob) = self.population.edit(index);
        if hit.damage > 0.0 {
            state.health = (state.health - hit.damage).max(0.0);
            state.hurt_time = EntityState::HURT_TICKS;
            state.limb_amount = 1.5;
        }
        let mut shown = hit.clone();
        shown.point.get_or_insert(state.position + Vec3::Y * mob.traits.size_of(state).y);
        if self.recent_hits.len() == MAX_RECENT {
            self.recent_hits.pop_front();
        }
        self.recent_hits.push_back((shown, self.clock.ticks));
        self.announce_death(runtime, hit.entity, hit.attacker);
        Some(hit)
    }

    /// Tells the runtime of an entity that is dead, once.
    pub(super) fn announce_death(&mut self, runtime: &mut Runtime, id: u64, attacker: Option<u64>) {
        let Some(index) = self.population.index_of(id) else { return };
        if !self.population.states[index].is_alive() && !self.population.mobs[index].has_died {
            let had_health = self.population.states[index].health > 0.0;
            runtime.died(self, id, attacker);
            // A death that a script caused is announced after the body has begun to fall, and a handler may undo that.
            if !had_health && self.population.states[index].health > 0.0 {
                self.population.edit(index).0.death_time = 0.0;
            }
        }
        self.population.mobs[index].has_died = !self.population.states[index].is_alive();
    }
}
