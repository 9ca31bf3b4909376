//! What `blend.rs` does for one entity, as a graph of expressions for a whole packet, and to the same bits.
//!
//! An entity that plays something which a graph has no form for is marked as left, to be posed alone. That is one in a
//! fade or a delay, or at a clip with keyframes, loops, dice or assignments.

use super::binding::{FIRST_FIELDS, SCALE, Track};
use super::graph::{Chart, GraphNode, NodeKind, StateNode};
use super::{Binding, Channel, Clip, ClipCode, Clock, Graph, Looping, Scalar};
use crate::expr::Binary::{self, Add, And, Equal, Less, LessOrEqual, Multiply, Or, Subtract};
use crate::expr::{NodeId, Unary};
use crate::host::Field;
use crate::model::{FIELD_COUNT, Model, PartPose};
use crate::molang::{AnimInput, Symbolic};
use std::collections::BTreeMap;

type ReadClock = fn(&Clock) -> f32;

/// Making a piece's tape takes a pass over the whole graph.
const STEPS_A_PIECE: usize = 64;
const STATE_INPUTS: [(AnimInput, ReadClock); 4] = [
    (AnimInput::StateTime, |clock| clock.time),
    (AnimInput::AnimTime, |clock| clock.time),
    (AnimInput::AllAnimationsFinished, |clock| clock.has(Clock::FINISHED).into()),
    (AnimInput::AnyAnimationFinished, |clock| clock.has(Clock::ANY_FINISHED).into()),
];

#[derive(Clone, Copy)]
pub(crate) enum PoseInput {
    Field(Field),
    /// The length of the last step.
    Seconds,
    /// By its place in the entity's row.
    Variable(usize),
    Clock(usize, ReadClock),
    /// A field of the pose as earlier pieces left it, by its place in a row of poses taken as plain numbers.
    Pose(usize),
}

/// What one use of a clip does to the pose. A field that would overflow ends up not finite.
pub(crate) struct SymbolicPiece {
    pub plays: NodeId,
    pub fields: BTreeMap<usize, NodeId>,
    pub upright: Vec<usize>,
}

pub(crate) struct SymbolicPose<'a> {
    pub run: Symbolic<'a>,
    /// By the numbers that the graph has for them.
    pub inputs: Vec<PoseInput>,
    pub pieces: Vec<SymbolicPiece>,
    pub is_left: NodeId,
    model: &'a Model,
    /// What the piece that is being made has changed.
    fields: BTreeMap<usize, NodeId>,
}

/// How far something counts, and where it counts at all.
#[derive(Clone, Copy)]
struct Weight {
    amount: NodeId,
    plays: NodeId,
}

/// A graph, and a binding for each of its clips.
type Tree<'a> = (&'a Graph, &'a [Binding]);

impl<'a> SymbolicPose<'a> {
    /// `variables` is how many each entity keeps.
    pub fn new(mut run: Symbolic<'a>, model: &'a Model, variables: usize) -> Self {
        let (inputs, is_left) = (Field::ALL.iter().copied().map(PoseInput::Field).collect(), run.constant(0.0));
        let mut pose = Self { run, inputs, pieces: Vec::new(), is_left, model, fields: BTreeMap::new() };
        let row: Vec<_> = (0..variables).map(|index| pose.input(PoseInput::Variable(index))).collect();
        let seconds = pose.input(PoseInput::Seconds);
        pose.run.restore(&row);
        pose.run.set(AnimInput::DeltaTime, seconds);
        pose
    }

    fn input(&mut self, input: PoseInput) -> NodeId {
        self.inputs.push(input);
        self.run.graph.input(self.inputs.len() - 1)
    }

    fn rest(&mut self, field: usize) -> NodeId {
        self.run.constant(self.model.rest[field / FIELD_COUNT].fields()[field % FIELD_COUNT])
    }

    fn get(&mut self, field: usize) -> NodeId {
        self.fields.get(&field).copied().unwrap_or_else(|| {
            let before = self.input(PoseInput::Pose(field));
            *self.fields.entry(field).or_insert(before)
        })
    }

    pub fn set(&mut self, field: usize, value: NodeId) {
        self.fields.insert(field, value);
    }

    pub fn end_piece(&mut self, plays: NodeId, upright: &[usize]) {
        self.pieces.push(SymbolicPiece { plays, fields: std::mem::take(&mut self.fields), upright: upright.into() });
    }

    /// Leaves the entities for which both hold.
    fn leave(&mut self, plays: NodeId, also: NodeId) {
        let both = self.run.graph.binary(And, plays, also);
        self.is_left = self.run.graph.binary(Or, self.is_left, both);
    }

    /// `None` when the graph grows too large.
    pub fn apply(&mut self, graph: &Graph, bindings: &[Binding]) -> Option<()> {
        let one = self.run.constant(1.0);
        graph.roots.iter().try_for_each(|node| self.node((graph, bindings), node, Weight { amount: one, plays: one }))
    }

    fn node(&mut self, tree: Tree, node: &GraphNode, Weight { mut amount, mut plays }: Weight) -> Option<()> {
        self.run.spend(STEPS_A_PIECE)?;
        if let Some(code) = node.weight {
            let Some(own) = self.run.number(code) else {
                self.leave(plays, plays);
                return Some(());
            };
            amount = self.run.rounded(Multiply, amount, own);
            let is_idle = self.run.graph.with_constant(Equal, amount, 0.0);
            let counts = self.run.graph.unary(Unary::Not, is_idle);
            plays = self.run.graph.binary(And, plays, counts);
        }
        match &node.kind {
            NodeKind::Controller(chart) => self.chart(tree, chart, node.clock, Weight { amount, plays }),
            NodeKind::Clip(clip) => {
                if self.clip(tree, *clip, node.clock, Weight { amount, plays }).is_none() {
                    self.fields.clear();
                    self.leave(plays, plays);
                }
                [AnimInput::This, AnimInput::AnimTime].into_iter().for_each(|input| self.run.forget(input));
                self.run.spend(0)
            }
        }
    }

    fn chart(&mut self, tree: Tree, chart: &Chart, clock: usize, weight: Weight) -> Option<()> {
        // A controller that has not started is in its first state, which is rare enough to leave too.
        let settled = |clock: &Clock| {
            if clock.has(Clock::STARTED) && !clock.has(Clock::FADING) { clock.current.into() } else { -1.0 }
        };
        let current = self.input(PoseInput::Clock(clock, settled));
        let is_unsettled = self.run.graph.with_constant(Less, current, 0.0);
        self.leave(weight.plays, is_unsettled);
        chart.states.iter().enumerate().try_for_each(|(index, state)| {
            let is_current = self.run.graph.with_constant(Equal, current, index as f64);
            let plays = self.run.graph.binary(And, weight.plays, is_current);
            self.state(tree, state, Weight { plays, ..weight })
        })
    }

    fn state(&mut self, tree: Tree, state: &StateNode, weight: Weight) -> Option<()> {
        for node in &state.plays {
            for (input, read) in STATE_INPUTS {
                let value = self.input(PoseInput::Clock(state.clocks.start, read));
                self.run.set(input, value);
            }
            self.node(tree, node, weight)?;
            STATE_INPUTS.into_iter().for_each(|(input, _)| self.run.forget(input));
        }
        Some(())
    }

    /// `None` for a clip that does not fit.
    fn clip(&mut self, (graph, bindings): Tree, index: usize, clock: usize, weight: Weight) -> Option<()> {
        let (timed, binding) = (&graph.clips[index], &bindings[index]);
        if !timed.is_passive {
            let is_delayed = self.input(PoseInput::Clock(clock, |clock| (clock.amount > 0.0).into()));
            self.leave(weight.plays, is_delayed);
        }
        let seconds = match timed.time_update {
            Some(update) if timed.follows_entity => self.run.number(update)?,
            _ if timed.is_passive => self.run.constant(0.0),
            _ => self.input(PoseInput::Clock(clock, |clock| clock.time)),
        };
        let (time, has_time) = self.time_at(&timed.code.clip, seconds);
        self.run.set(AnimInput::AnimTime, time);
        let amount = match timed.code.blend_weight {
            Some(code) => self.run.number(code).map(|own| self.run.rounded(Multiply, weight.amount, own))?,
            None => weight.amount,
        };
        let (smallest, graph) = (self.run.constant(f32::MIN_POSITIVE), &mut self.run.graph);
        let (size, is_finite) = (graph.unary(Unary::Abs, amount), graph.is_finite(amount));
        let counts = graph.binary(LessOrEqual, smallest, size);
        let plays =
            [counts, is_finite, has_time].into_iter().fold(weight.plays, |all, next| graph.binary(And, all, next));
        self.apply_clip(&timed.code, binding, Weight { amount, plays })?;
        self.end_piece(plays, &binding.upright);
        Some(())
    }

    /// As [`Clip::time_at`], with whether that gives a time.
    fn time_at(&mut self, clip: &Clip, seconds: NodeId) -> (NodeId, NodeId) {
        let [length, always] = [clip.length, 1.0].map(|value| self.run.constant(value));
        let graph = &mut self.run.graph;
        match clip.looping {
            _ if clip.length == 0.0 => (seconds, always),
            Looping::Hold => (graph.binary(Binary::Min, seconds, length), always),
            Looping::Once => (seconds, graph.binary(LessOrEqual, seconds, length)),
            Looping::Loop => {
                let left = graph.binary(Binary::Remainder, seconds, length);
                let (is_early, wrapped) = (graph.with_constant(Less, left, 0.0), self.run.rounded(Add, left, length));
                (self.run.graph.select(is_early, wrapped, left), always)
            }
        }
    }

    /// Gives a field `before op change`, where the clip plays.
    fn change(&mut self, field: usize, op: Binary, change: NodeId, weight: Weight) -> Option<()> {
        let before = self.get(field);
        let after = self.run.rounded(op, before, change);
        let value = self.run.graph.select(weight.plays, after, before);
        self.set(field, value);
        self.run.spend(1)
    }

    /// As [`Binding::apply`].
    fn apply_clip(&mut self, code: &ClipCode, binding: &Binding, weight: Weight) -> Option<()> {
        let raised = self.run.graph.with_constant(Binary::Max, weight.amount, 0.0);
        let share = self.run.graph.with_constant(Binary::Min, raised, 1.0);
        for field in binding.resets.iter().flat_map(|part| (part * FIELD_COUNT..).take(PartPose::VISIBLE)) {
            let (rest, now) = (self.rest(field), self.get(field));
            let away = self.run.rounded(Subtract, rest, now);
            let back = self.run.rounded(Multiply, away, share);
            self.change(field, Add, back, weight)?;
        }
        for &(field, value) in &binding.constants {
            let value = self.run.constant(value);
            let change = self.run.rounded(Multiply, weight.amount, value);
            self.change(field, Add, change, weight)?;
        }
        for sum in &binding.sums {
            let ([unit, per_unit], now) = ([sum.unit, sum.per_unit].map(|n| self.run.constant(n)), self.get(sum.field));
            let this = self.run.rounded(Multiply, now, per_unit);
            self.run.set(AnimInput::This, this);
            let (value, factor) = (self.run.number(sum.code)?, self.run.rounded(Multiply, weight.amount, unit));
            let change = self.run.rounded(Multiply, factor, value);
            self.change(sum.field, Add, change, weight)?;
        }
        binding.tracks.iter().try_for_each(|track| self.scale(code, track, weight))
    }

    fn scale(&mut self, code: &ClipCode, track: &Track, weight: Weight) -> Option<()> {
        let channel = &code.clip.bones[track.bone].channels[track.channel];
        let (SCALE, Some(Channel::Fixed(scalars))) = (track.channel, channel) else { return None };
        for (field, scalar) in (track.part * FIELD_COUNT + FIRST_FIELDS[SCALE]..).zip(scalars) {
            let (this, one) = (self.get(field), self.run.constant(1.0));
            self.run.set(AnimInput::This, this);
            let value = match *scalar {
                Scalar::Number(value) => self.run.constant(value),
                Scalar::Molang(index) => self.run.number(code.values[index as usize])?,
            };
            let growth = self.run.rounded(Subtract, value, one);
            let growth = self.run.rounded(Multiply, weight.amount, growth);
            let factor = self.run.rounded(Add, one, growth);
            self.change(field, Multiply, factor, weight)?;
        }
        Some(())
    }
}
