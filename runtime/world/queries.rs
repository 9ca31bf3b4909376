//! The two questions that scripts ask of a crowd: who is near, and whom a ray meets.

use super::population::{Mob, Population};
use super::search::{Place, Query};
use crate::block::Bounds;
use crate::{EntityState, Nearby, Shot};
use std::collections::BinaryHeap;

struct Near<'a> {
    states: &'a [EntityState],
    mobs: &'a [Mob],
    wanted: &'a Nearby<'a>,
    /// The farthest on top, to give way once there are enough. Distances are never negative, so their bits sort as they do.
    found: BinaryHeap<(u32, usize)>,
}

impl Query for Near<'_> {
    fn least_distance(&self, bounds: Bounds, _: f32) -> f32 {
        self.wanted.centre.max(bounds.min).min(bounds.max).distance(self.wanted.centre)
    }

    fn cut_off(&self) -> (f32, usize) {
        let farthest = self.found.peek().filter(|_| self.found.len() >= self.wanted.limit);
        farthest.map_or((self.wanted.radius, usize::MAX), |&(distance, index)| (f32::from_bits(distance), index))
    }

    #[inline]
    fn visit(&mut self, index: usize) {
        let (state, Nearby { centre, around, admits, limit, .. }) = (&self.states[index], self.wanted);
        let distance = state.position.distance(*centre);
        let is_there = || state.is_alive() && !self.mobs[index].removed && Some(state.id) != *around;
        if (distance, index) <= self.cut_off() && is_there() && admits(state) {
            self.found.push((distance.to_bits(), index));
            if self.found.len() > *limit {
                self.found.pop();
            }
        }
    }
}

struct FirstHit<'a> {
    states: &'a [EntityState],
    mobs: &'a [Mob],
    shot: &'a Shot,
    /// One that it passes through, beside its attacker.
    spared: Option<u64>,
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
        let is_spared = || [*attacker, self.spared].contains(&Some(state.id));
        if is_near && state.is_alive() && !mob.removed && mob.traits.is_target() && !is_spared() {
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
    /// Living entities, nearest first.
    pub fn near(&mut self, wanted: &Nearby) -> Vec<u64> {
        let Self { states, mobs, search, .. } = self;
        let mut near = Near { states, mobs, wanted, found: BinaryHeap::new() };
        search.run(states.len(), |index| place_of(&states[index], &mobs[index]), &mut near);
        let mut found = near.found.into_vec();
        found.sort_unstable();
        found.into_iter().map(|(_, index)| states[index].id).collect()
    }

    /// The index of the first living entity that a shot meets within `range`.
    pub fn first_hit(&mut self, shot: &Shot, range: f32, spared: Option<u64>) -> Option<usize> {
        let Self { states, mobs, search, .. } = self;
        let mut first = FirstHit { states, mobs, shot, spared, best: (range, usize::MAX) };
        search.run(states.len(), |index| place_of(&states[index], &mobs[index]), &mut first);
        Some(first.best.1).filter(|index| *index != usize::MAX)
    }
}
