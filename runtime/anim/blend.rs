//! Adds all that one entity is playing to its pose. It only reads the entity's clocks.

use super::Clip;
use super::binding::cancel_ancestors;
use super::graph::{Chart, GraphNode, NodeKind, StateNode};
use super::{Binding, Clock, Graph};
use crate::model::{Model, PartPose};
use crate::molang::{Run, min_angle};
use std::sync::Arc;

/// Working memory, kept so that a frame allocates nothing.
#[derive(Default)]
pub(crate) struct BlendMemory {
    upright: Vec<usize>,
    /// Two rows of poses for each fade that goes the short way round.
    saved: Vec<PartPose>,
    /// Takes each clip that is applied, for a person who asks what moved a part.
    pub applied: Option<Vec<Arc<Clip>>>,
}

/// One entity being posed on one model.
pub(crate) struct Blender<'a, 'r> {
    pub graph: &'a Graph,
    pub model: &'a Model,
    /// One for each of the graph's clips.
    pub bindings: &'a [Binding],
    pub clocks: &'a [Clock],
    pub run: &'a mut Run<'r>,
    pub memory: &'a mut BlendMemory,
}

impl Blender<'_, '_> {
    #[inline]
    pub fn apply(&mut self, poses: &mut [PartPose]) {
        for node in &self.graph.roots {
            self.node(node, 1.0, poses);
        }
        if !self.memory.upright.is_empty() {
            self.memory.upright.sort_unstable();
            self.memory.upright.dedup();
            self.memory.upright.drain(..).for_each(|part| cancel_ancestors(self.model, part, poses));
        }
    }

    /// Weights are worked out here, so that they follow the very state that is drawn.
    #[inline]
    fn node(&mut self, node: &GraphNode, weight: f32, poses: &mut [PartPose]) {
        let weight = node.weight.map_or(weight, |own| weight * self.run.number(own));
        match &node.kind {
            _ if weight == 0.0 => {}
            NodeKind::Clip(clip) => self.clip(*clip, node.clock, weight, poses),
            NodeKind::Controller(chart) => self.chart(chart, node.clock, weight, poses),
        }
    }

    #[inline]
    fn clip(&mut self, index: usize, clock: usize, weight: f32, poses: &mut [PartPose]) {
        let (timed, binding) = (&self.graph.clips[index], &self.bindings[index]);
        let clock = if timed.is_passive { Clock::default() } else { self.clocks[clock] };
        let seconds = match timed.time_update {
            _ if clock.amount > 0.0 && !clock.has(Clock::PLAYING) => return,
            // Between laps it holds its last pose, which the very end would wrap away from.
            _ if clock.amount > 0.0 => timed.code.clip.length.next_down(),
            Some(update) if timed.follows_entity => self.run.number(update),
            _ => clock.time,
        };
        self.memory.applied.iter_mut().for_each(|applied| applied.push(timed.code.clip.clone()));
        if binding.apply(&timed.code, self.model, seconds, weight, self.run, poses) && !binding.upright.is_empty() {
            self.memory.upright.extend_from_slice(&binding.upright);
        }
    }

    fn state(&mut self, state: &StateNode, weight: f32, poses: &mut [PartPose]) {
        for node in &state.plays {
            state.enter_scope(self.clocks, self.run);
            self.node(node, weight, poses);
        }
    }

    fn leaving(&mut self, chart: &Chart, weight: f32, poses: &mut [PartPose]) {
        for state in &chart.states {
            let share = self.clocks[state.clocks.start].amount;
            if share != 0.0 {
                self.state(state, weight * share, poses);
            }
        }
    }

    fn chart(&mut self, chart: &Chart, clock: usize, weight: f32, poses: &mut [PartPose]) {
        let clock = &self.clocks[clock];
        let current = &chart.states[chart.current(clock)];
        let Some((fade, leaving)) = chart.fading(clock) else { return self.state(current, weight, poses) };
        if !fade.shortest_path {
            self.leaving(chart, weight * leaving, poses);
            return self.state(current, weight * (1.0 - leaving), poses);
        }
        let start = self.memory.saved.len();
        self.memory.saved.extend_from_slice(poses);
        self.leaving(chart, weight, poses);
        self.memory.saved[start..].swap_with_slice(poses);
        self.state(current, weight, poses);
        for (new, old) in poses.iter_mut().zip(self.memory.saved.drain(start..)) {
            new.position += (old.position - new.position) * leaving;
            new.rotation +=
                (old.rotation - new.rotation).map(|turn| min_angle(turn.to_degrees()).to_radians()) * leaving;
            new.scale += (old.scale - new.scale) * leaving;
        }
    }
}
