//! Shares one tick's budget of steps among the routes that need a search. Those that have waited longest go first.

use crate::ledger::{LongSearch, Need, Routes, TrailKey};
use crate::limits::Limits;
use crate::navigation::{Goal, Grid, Mover, Node, Outcome, Search, Voxels};
use glam::Vec3;
use std::collections::BTreeSet;

/// The share of a tick's budget that one quick search may take, for each column of its body's footprint.
const QUICK_SHARE: usize = 8;
/// Places in all trails together, as a multiple of those in one search. Past it they are found again as they are needed.
const TRAIL_SEARCHES: usize = 64;

/// An entity on a route, as it is in this tick.
#[derive(Clone, Copy)]
pub(super) struct Walker {
    pub id: u64,
    pub feet: Vec3,
    /// Blocks a tick.
    pub speed: f32,
    pub mover: Mover,
    pub goal: Goal,
    /// Blocks from the goal's point at which it has arrived.
    pub near: f32,
    pub key: TrailKey,
}

pub(super) fn run_searches(
    routes: &mut Routes,
    mut waiting: Vec<Walker>,
    voxels: &dyn Voxels,
    limits: &Limits,
    time: u64,
) {
    waiting.sort_by_cached_key(|walker| (routes.by_entity[&walker.id].need, routes.by_entity[&walker.id].searched));
    let with_need = |routes: &Routes, need| -> Vec<Walker> {
        waiting.iter().filter(|walker| routes.by_entity[&walker.id].need == need).copied().collect()
    };
    let mut searcher = Searcher { voxels, limits, time, left: limits.path_steps };
    // One search that takes many ticks must not hold up all the short ones, nor they it.
    let kept_for_long = if with_need(routes, Need::Long).is_empty() { 0 } else { limits.path_steps / 2 };
    for walker in with_need(routes, Need::Quick) {
        if searcher.left > kept_for_long {
            searcher.quick(routes, &walker, true);
        }
    }
    let mut long = with_need(routes, Need::Long);
    routes.long_search.take_if(|running| long.iter().all(|walker| walker.id != running.entity));
    long.sort_by_key(|walker| routes.long_search.as_ref().is_none_or(|running| running.entity != walker.id));
    long.iter().for_each(|walker| searcher.long(routes, walker));
    with_need(routes, Need::Shortcut).iter().for_each(|walker| searcher.quick(routes, walker, false));

    let used: BTreeSet<_> = routes.by_entity.values().filter_map(|route| route.trail).collect();
    let places: usize = routes.trails.values().map(|trail| trail.0.len()).sum();
    routes.trails.retain(|key, _| used.contains(key) && places <= TRAIL_SEARCHES.saturating_mul(limits.path_places));
}

struct Searcher<'a> {
    voxels: &'a dyn Voxels,
    limits: &'a Limits,
    time: u64,
    /// Of this tick's steps.
    left: usize,
}

impl Searcher<'_> {
    /// A search may end on its trail, unless it starts there: the trail might lead straight back.
    fn run(&mut self, routes: &Routes, running: &mut LongSearch, steps: usize, may_join: bool) -> Option<Outcome> {
        let grid = Grid::new(self.voxels, running.trail.0);
        let trail = routes.trails.get(&running.trail).filter(|trail| may_join && !trail.0.contains_key(&running.start));
        let joins = |node| trail.is_some_and(|trail| trail.0.contains_key(&node));
        let outcome = running.search.run(&grid, steps, self.limits.path_places, joins);
        self.left = self.left.saturating_sub(grid.looks().max(1));
        outcome
    }

    fn begin(&self, walker: &Walker) -> Option<LongSearch> {
        let start = (self.left > 0).then(|| Grid::new(self.voxels, walker.mover).locate(walker.feet))??;
        let (trail, search) = ((walker.mover, walker.key), Search::new(start, walker.goal));
        Some(LongSearch { entity: walker.id, trail, start, target: walker.goal.point, search })
    }

    fn quick(&mut self, routes: &mut Routes, walker: &Walker, has_no_way: bool) {
        let Some(mut running) = self.begin(walker).filter(|running| !(has_no_way && has_way(routes, running))) else {
            return;
        };
        let steps = (self.limits.path_steps / QUICK_SHARE).saturating_mul(walker.mover.span().pow(2) as usize);
        let outcome = self.run(routes, &mut running, steps.min(self.limits.path_steps / 2), has_no_way);
        let route = routes.by_entity.get_mut(&walker.id).expect("it is waiting");
        route.searched = self.time;
        match outcome {
            Some(outcome) => record(routes, &running, outcome),
            None if has_no_way => route.need = Need::Long,
            None => route.need = Need::None,
        }
    }

    fn long(&mut self, routes: &mut Routes, walker: &Walker) {
        if self.left == 0 {
            return;
        }
        let running = routes.long_search.take().or_else(|| self.begin(walker));
        let Some(mut running) = running.filter(|running| !has_way(routes, running)) else { return };
        match self.run(routes, &mut running, self.left, true) {
            Some(outcome) => record(routes, &running, outcome),
            None => routes.long_search = Some(running),
        }
    }
}

/// Another's search may have passed this way since it began to wait.
fn has_way(routes: &Routes, running: &LongSearch) -> bool {
    routes.trails.get(&running.trail).is_some_and(|trail| matches!(trail.0.get(&running.start), Some(Some(_))))
}

fn record(routes: &mut Routes, running: &LongSearch, outcome: Outcome) {
    let route = routes.by_entity.get_mut(&running.entity).expect("it is waiting");
    let (key, path, is_whole) = match outcome {
        Outcome::Reached(path) => (running.trail, path, true),
        Outcome::Joined(path) => (running.trail, path, false),
        Outcome::Failed(path) => ((running.trail.0, TrailKey::Hopeless(running.entity)), path, true),
    };
    (route.need, route.trail) = (Need::None, Some(key));
    route.searched_for = if is_whole { Some(running.target) } else { route.searched_for };
    let trail = &mut routes.trails.entry(key).or_default().0;
    if key != running.trail {
        trail.clear();
    }
    // A long search sees the trail grow, so the end that it joined may not be the first place of it that it passed.
    let joined = |node: &&Node| !is_whole && trail.contains_key(*node);
    let path = &path[..=path.iter().skip(1).position(|node| joined(&node)).map_or(path.len() - 1, |at| at + 1)];
    trail.extend(path.windows(2).map(|pair| (pair[0], Some(pair[1]))));
    trail.extend(path.last().filter(|_| is_whole).map(|end| (*end, None)));
}
