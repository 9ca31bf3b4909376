//! What `blend.rs` does for one entity, as a graph of expressions for a whole packet.
//!
//! It serves an entity that has no clocks, and whose clips are all expressions. A controller or a keyframe picks one
//! of many pieces for each entity, where a graph would have to work out all of them.

use super::binding::{FIRST_FIELDS, SCALE, Track};
use super::graph::{NodeKind, TimedClip};
use super::{Binding, Channel, Clip, ClipCode, Graph, Looping, Scalar};
use crate::expr::Binary::{self, Add, And, Less, LessOrEqual, Multiply, Subtract};
use crate::expr::{NodeId, Unary};
use crate::model::{FIELD_COUNT, Model, PartPose};
use crate::molang::{AnimInput, Code, Symbolic};
use std::collections::BTreeMap;

/// A pose as nodes. Where a field would overflow, its node ends up not finite, and that entity must be posed alone.
pub(crate) struct SymbolicPose<'a> {
    pub run: Symbolic<'a>,
    model: &'a Model,
    /// By their places in a row of poses, taken as plain numbers.
    fields: BTreeMap<usize, NodeId>,
}

/// How far a clip counts, and where it counts at all.
#[derive(Clone, Copy)]
struct Weight {
    amount: NodeId,
    plays: NodeId,
}

impl<'a> SymbolicPose<'a> {
    pub fn new(run: Symbolic<'a>, model: &'a Model) -> Self {
        Self { run, model, fields: BTreeMap::new() }
    }

    fn rest(&mut self, field: usize) -> NodeId {
        self.run.constant(self.model.rest[field / FIELD_COUNT].fields()[field % FIELD_COUNT])
    }

    pub fn get(&mut self, field: usize) -> NodeId {
        self.fields.get(&field).copied().unwrap_or_else(|| self.rest(field))
    }

    pub fn set(&mut self, field: usize, value: NodeId) {
        self.fields.insert(field, value);
    }

    /// An expression outside any channel. Its `this`, and often its time, would be what an earlier clip had left.
    pub fn outside(&mut self, code: Code, has_time: bool) -> Option<NodeId> {
        let is_stale = code.reads(AnimInput::This) || !has_time && code.reads(AnimInput::AnimTime);
        self.run.number(code).filter(|_| !is_stale)
    }

    /// `graph` is passive, and `bindings` has one for each of its clips. `None` when something in it does not fit.
    pub fn apply(&mut self, graph: &Graph, bindings: &[Binding]) -> Option<()> {
        for node in &graph.roots {
            let NodeKind::Clip(clip) = node.kind else { return None };
            let (TimedClip { code, time_update, .. }, binding) = (&graph.clips[clip], &bindings[clip]);
            let [zero, one] = [0.0, 1.0].map(|value| self.run.constant(value));
            let amount = node.weight.map_or(Some(one), |weight| self.outside(weight, false))?;
            let seconds = time_update.map_or(Some(zero), |update| self.outside(update, false))?;
            let (time, has_time) = self.time_at(&code.clip, seconds);
            self.run.set(AnimInput::AnimTime, time);
            let own = code.blend_weight.map_or(Some(one), |weight| self.outside(weight, true))?;
            let amount = self.run.rounded(Multiply, amount, own);
            let (smallest, graph) = (self.run.constant(f32::MIN_POSITIVE), &mut self.run.graph);
            let (size, is_finite) = (graph.unary(Unary::Abs, amount), graph.is_finite(amount));
            let counts = graph.binary(LessOrEqual, smallest, size);
            let plays = [is_finite, has_time].into_iter().fold(counts, |all, next| graph.binary(And, all, next));
            self.apply_clip(code, binding, Weight { amount, plays })?;
        }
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
        if !binding.upright.is_empty() {
            return None;
        }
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
