//! Moves one entity's clocks on: transitions, fades, delays and events. Nothing else writes to them.

use super::clip::MAX_LAPS;
use super::graph::{Chart, GraphNode, NodeKind, StateNode, TimedClip};
use super::{AnimationEvent, Clock, Cue, Graph};
use crate::id::Id;
use crate::molang::{AnimInput, Code, Run};

/// From one entity in one step.
pub(crate) const MAX_EVENTS: usize = 256;

/// One step of time for one entity.
pub(crate) struct Step<'a, 'r> {
    pub run: &'a mut Run<'r>,
    pub clocks: &'a mut [Clock],
    pub seconds: f32,
    pub entity: u64,
    /// Left holding the time of the last clip that played.
    pub last_time: f32,
    /// Empty at first.
    pub events: &'a mut Vec<AnimationEvent>,
    /// Set to a clip or a controller that had more events than one step may give.
    pub overflowed: &'a mut Option<Id>,
}

impl Graph {
    #[inline]
    pub fn advance(&self, step: &mut Step) {
        for node in &self.roots {
            self.advance_node(node, step);
        }
    }

    /// Whether it has played through. `None` while its weight is 0, which also pauses it.
    fn advance_node(&self, node: &GraphNode, step: &mut Step) -> Option<bool> {
        if node.weight.is_some_and(|weight| step.run.number(weight) == 0.0) {
            return None;
        }
        Some(match &node.kind {
            NodeKind::Clip(clip) => self.clips[*clip].advance(node.clock, step),
            NodeKind::Controller(chart) => self.advance_chart(chart, node.clock, step),
        })
    }

    fn advance_chart(&self, chart: &Chart, index: usize, step: &mut Step) -> bool {
        let mut clock = step.clocks[index];
        let is_new = !clock.has(Clock::STARTED);
        if is_new {
            (clock.current, clock.left, clock.flags) = (chart.initial as u16, chart.initial as u16, Clock::STARTED);
            step.act(&chart.states[chart.initial].on_entry, &chart.id);
        }
        let from = &chart.states[usize::from(clock.current)];
        from.enter_scope(step.clocks, step.run);
        step.run_all(&from.each_frame);
        if let Some(&(to, _)) = from.transitions.iter().find(|(_, when)| step.run.is_true(*when)) {
            // All that shows now fades out together, so the weights sum to one even when a fade is cut short.
            let leaving = chart.fading(&clock).map_or(0.0, |(_, weight)| weight);
            chart.states.iter().for_each(|state| step.clocks[state.clocks.start].amount *= leaving);
            step.clocks[from.clocks.start].amount += 1.0 - leaving;
            // An entity that has just appeared has no earlier pose to fade from.
            let flags = if is_new { Clock::STARTED } else { Clock::STARTED | Clock::FADING };
            clock = Clock { current: to as u16, left: clock.current, flags, ..Clock::default() };
            step.act(&from.on_exit, &chart.id);
            step.enter(&chart.states[to], &chart.id);
        }
        clock.time += step.seconds;
        if chart.fading(&clock).is_none() {
            clock.flags &= !Clock::FADING;
        }
        step.clocks[index] = clock;
        let current = usize::from(clock.current);
        if clock.has(Clock::FADING) {
            for (_, state) in chart.states.iter().enumerate().filter(|(index, _)| *index != current) {
                if step.clocks[state.clocks.start].amount != 0.0 {
                    self.advance_state(state, step);
                }
            }
        }
        self.advance_state(&chart.states[current], step)
    }

    fn advance_state(&self, state: &StateNode, step: &mut Step) -> bool {
        step.clocks[state.clocks.start].time += step.seconds;
        let (mut all, mut any) = (true, false);
        for node in &state.plays {
            state.enter_scope(step.clocks, step.run);
            if let Some(finished) = self.advance_node(node, step) {
                (all, any) = (all && finished, any || finished);
            }
        }
        step.clocks[state.clocks.start].flags = u32::from(all) * Clock::FINISHED + u32::from(any) * Clock::ANY_FINISHED;
        all
    }
}

impl Step<'_, '_> {
    fn run_all(&mut self, scripts: &[Code]) {
        scripts.iter().for_each(|script| _ = self.run.value(*script));
    }

    fn send(&mut self, cue: &Cue, source: &Id) {
        if self.events.len() < MAX_EVENTS {
            self.events.push(cue.event(self.entity, source));
        } else {
            *self.overflowed = Some(source.clone());
        }
    }

    fn act(&mut self, (scripts, cues): &(Vec<Code>, Vec<Cue>), source: &Id) {
        self.run_all(scripts);
        cues.iter().for_each(|cue| self.send(cue, source));
    }

    /// Restarts all that the state plays. It keeps its share of a fade that it is part of.
    fn enter(&mut self, state: &StateNode, source: &Id) {
        let amount = self.clocks[state.clocks.start].amount;
        self.clocks[state.clocks.clone()].fill(Clock::default());
        self.clocks[state.clocks.start].amount = amount;
        state.enter_scope(self.clocks, self.run);
        self.act(&state.on_entry, source);
        self.run_all(&state.each_frame);
    }
}

impl TimedClip {
    /// Returns whether it has played through.
    #[inline]
    fn advance(&self, index: usize, step: &mut Step) -> bool {
        let (clip, mut clock, mut seconds) = (&self.code.clip, step.clocks[index], step.seconds);
        if !clock.has(Clock::STARTED) {
            clock.flags = Clock::STARTED;
            clock.amount = self.start_delay.map_or(0.0, |delay| step.run.number(delay));
        }
        let mut is_first = !clock.has(Clock::PLAYING);
        if clock.amount > 0.0 {
            clock.amount -= seconds;
            if clock.amount > 0.0 {
                step.clocks[index] = clock;
                return clock.has(Clock::FINISHED);
            }
            (seconds, clock.amount, clock.time, is_first) = (-clock.amount, 0.0, 0.0, true);
        }
        step.run.set(AnimInput::AnimTime, clock.time);
        let mut to = self.time_update.map_or(clock.time + seconds, |update| step.run.number(update));
        let from = if is_first && self.follows_entity { to } else { clock.time };
        clock.flags |= Clock::PLAYING | if to >= clip.length { Clock::FINISHED } else { 0 };
        let mut wraps = clip.wraps() && !self.follows_entity;
        if let Some(delay) = self.loop_delay.filter(|_| wraps && to >= clip.length) {
            clock.amount = step.run.number(delay) - (to - clip.length);
            (to, wraps) = if clock.amount > 0.0 { (clip.length, false) } else { (clip.length - clock.amount, true) };
        }
        if !clip.cues.is_empty() {
            if clip.wraps() && to - from > (MAX_LAPS + 1) as f32 * clip.length {
                *step.overflowed = Some(clip.id.clone());
            }
            // A loop that waits at its end has not reached the start of the next lap.
            for (_, cue) in clip.cues_between(from, to, is_first).filter(|(lap, _)| *lap == 0 || clock.amount <= 0.0) {
                step.run_all(self.cue_scripts[cue].as_slice());
                step.send(&clip.cues[cue], &clip.id);
            }
        }
        clock.time = if wraps { clip.time_at(to).unwrap_or(to) } else { to };
        step.last_time = clock.time;
        step.run_all(&self.assignments);
        step.clocks[index] = clock;
        clock.has(Clock::FINISHED)
    }
}
