//! The two questions that scripts ask of a crowd: who is near, and whom a ray meets.

use super::population::{Mob, Population};
use super::search::{Place, Query};
use crate::block::Bounds;
use crate::{EntityState, Shot};
use glam::Vec3;

struct Near<'a> {
    states: &'a [EntityState],
    mobs: &'a [Mob],
    centre: Vec3,
    radius: f32,
    found: Vec<(f32, usize)>,
}

impl Query for Near<'_> {
    fn least_distance(&self, bounds: Bounds, _: f32) -> f32 {
        self.centre.max(bounds.min).min(bounds.max).distance(self.centre)
    }

    fn cut_off(&self) -> (f32, usize) {
        (self.radius, usize::MAX)
    }

    #[inline]
    fn visit(&mut self, index: usize) {
        let (state, mob) = (&self.states[index], &self.mobs[index]);
        let distance = state.position.distance(self.centre);
        if distance <= self.radius && state.is_alive() && !mob.removed {
            self.found.push((distance, index));
        }
    }
}

struct FirstHit<'a> {
    states: &'a [EntityState],
    mobs: &'a [Mob],
    shot: &'a Shot,
    /// The distance and index of the nearest so far. At first, the range and no one.
    best: (f32, usize),
}

impl Query for FirstHit<'_> {
    fn least_distance(&self, bounds: Bounds, reach: f32) -> f32 {
        let met = Bounds { min: bounds.min - reach, max: bounds.max + reach }.ray(self.shot.from, self.shot.direction);
        met.map_or(f32::INFINITY, |(enter, _)| enter.max(0.0))
    }

    fn cut_off(&self) -> (f32, usize) {
        self.best
    }

    #[inline]
    fn visit(&mut self, index: usize) {
        let (state, mob, Shot { from, direction, attacker, .. }) = (&self.states[index], &self.mobs[index], self.shot);
        // Most of a crowd is nowhere near the ray.
        let is_near =
            (state.position - *from).cross(*direction).length_squared() <= mob.traits.size_of(state).length_squared();
        if is_near && state.is_alive() && !mob.removed && Some(state.id) != *attacker {
            let met =
                mob.traits.body(state).cast(*from, *direction, self.best.0).map(|landed| (landed.distance, index));
            self.best = met.filter(|met| *met < self.best).unwrap_or(self.best);
        }
    }
}

fn place_of(state: &EntityState, mob: &Mob) -> Place {
    Place { position: state.position, reach: mob.traits.size_of(state).length() }
}

impl Population {
    /// The living entities within `radius` of this one, nearest first.
    pub fn near(&mut self, index: usize, radius: f32) -> Vec<u64> {
        let Self { states, mobs, search, .. } = self;
        let mut near = Near { states, mobs, centre: states[index].position, radius, found: Vec::new() };
        search.run(states.len(), |index| place_of(&states[index], &mobs[index]), &mut near);
        near.found.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        near.found.into_iter().filter(|(_, other)| *other != index).map(|(_, other)| states[other].id).collect()
    }

    /// The index of the first living entity that a shot meets within `range`.
    pub fn first_hit(&mut self, shot: &Shot, range: f32) -> Option<usize> {
        let Self { states, mobs, search, .. } = self;
        let mut first = FirstHit { states, mobs, shot, best: (range, usize::MAX) };
        search.run(states.len(), |index| place_of(&states[index], &mobs[index]), &mut first);
        Some(first.best.1).filter(|index| *index != usize::MAX)
    }
}
