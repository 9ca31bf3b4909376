//! A* that can stop at any step and go on later, from a save if need be. That is why no library's is used.

use super::grid::{DIAGONAL, STRAIGHT};
use super::{Grid, Mover, Node, NodeMap, Voxels};
use glam::{Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Goal {
    pub point: Vec3,
    /// Blocks from the point, on x and on z, that are near enough.
    pub reach: f32,
    /// How far the point may be below the feet, and above them.
    pub heights: (f32, f32),
}

impl Goal {
    pub fn at(point: Vec3, mover: Mover) -> Self {
        let heights = if mover.floats() { (0.6, 0.6) } else { (1.0, 1.5) };
        Self { point, reach: mover.span() as f32 / 2.0, heights }
    }

    pub fn is_level_with(&self, feet: Vec3) -> bool {
        (-self.heights.0..=self.heights.1).contains(&(self.point.y - feet.y))
    }

    pub fn is_met_at(&self, feet: Vec3) -> bool {
        (self.point - feet).xz().abs().max_element() <= self.reach && self.is_level_with(feet)
    }

    /// No way from here costs less.
    fn least_cost(&self, feet: Vec3, floats: bool) -> u32 {
        let across = ((self.point - feet).xz().abs() - self.reach).max(glam::Vec2::ZERO).ceil();
        let rise = (self.point.y - feet.y - self.heights.1).max(feet.y - self.point.y - self.heights.0).max(0.0);
        let diagonal = across.min_element() * (DIAGONAL - STRAIGHT) as f32;
        ((across.max_element() + rise * if floats { 1.0 } else { 0.5 }) * STRAIGHT as f32 + diagonal) as u32
    }
}

/// Each holds a path from the start.
pub(crate) enum Outcome {
    Reached(Vec<Node>),
    /// It ends on a place from which the caller knows the way.
    Joined(Vec<Node>),
    /// It ends as near to the goal as the search came.
    Failed(Vec<Node>),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Search {
    goal: Goal,
    /// The least that a way through each place may cost, and how much of that is still to go.
    open: BinaryHeap<Reverse<(u32, u32, Node)>>,
    /// What each place has cost, and where it was reached from.
    reached: NodeMap<(u32, Option<Node>)>,
    nearest: (u32, Node),
}

impl Search {
    pub fn new(start: Node, goal: Goal) -> Self {
        let reached = NodeMap([(start, (0, None))].into_iter().collect());
        Self { goal, open: [Reverse((0, u32::MAX, start))].into(), reached, nearest: (u32::MAX, start) }
    }

    /// Goes on until the grid has looked at `looks` cells. `None` when that was not enough.
    pub fn run(
        &mut self,
        grid: &Grid,
        looks: usize,
        max_places: usize,
        joins: impl Fn(Node) -> bool,
    ) -> Option<Outcome> {
        let estimate = |goal: &Goal, node: Node| goal.least_cost(node.position(grid.mover), grid.mover.floats());
        while grid.looks() < looks {
            let next = self.open.pop().filter(|_| self.reached.0.len() <= max_places);
            let Some(Reverse((total, _, node))) = next else {
                return Some(Outcome::Failed(self.path_to(self.nearest.1)));
            };
            let Some(&(cost, from)) = self.reached.0.get(&node) else { continue };
            let left = estimate(&self.goal, node);
            if total > cost.saturating_add(left) {
                // A cheaper way to it has been found since.
                continue;
            } else if self.goal.is_met_at(node.position(grid.mover)) {
                return Some(Outcome::Reached(self.path_to(node)));
            } else if from.is_some() && joins(node) {
                return Some(Outcome::Joined(self.path_to(node)));
            }
            self.nearest = if left < self.nearest.0 { (left, node) } else { self.nearest };
            grid.neighbours(node, |next, step| {
                let (cost, known) = (cost.saturating_add(step), self.reached.0.entry(next).or_insert((u32::MAX, None)));
                if cost < known.0 {
                    let left = estimate(&self.goal, next);
                    *known = (cost, Some(node));
                    self.open.push(Reverse((cost.saturating_add(left), left, next)));
                }
            });
        }
        None
    }

    fn path_to(&self, end: Node) -> Vec<Node> {
        let back = std::iter::successors(Some(end), |node| self.reached.0.get(node)?.1);
        let mut path: Vec<_> = back.take(self.reached.0.len()).collect();
        path.reverse();
        path
    }
}

/// A shortest way for a body with its feet at `from` to get to `to`: where its feet go at each step, from its own
/// cell on. `None` when there is no way, or none within `max_places` places.
pub fn find_path(voxels: &dyn Voxels, mover: Mover, from: Vec3, to: Vec3, max_places: usize) -> Option<Vec<Vec3>> {
    let grid = Grid::new(voxels, mover);
    let outcome = Search::new(grid.locate(from)?, Goal::at(to, mover)).run(&grid, usize::MAX, max_places, |_| false)?;
    let Outcome::Reached(path) = outcome else { return None };
    Some(path.into_iter().map(|node| node.position(mover)).collect())
}
