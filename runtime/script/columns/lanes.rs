//! Joins a graph's inputs to a packet's entities, and its outputs to their poses and looks.

use super::anims::Anims;
use super::data::Gathered;
use crate::expr::{Ports, narrow};
use crate::host::{Access, EntityState, Field};
use crate::model::{Column, Model, PACKET, PosePacket};
use crate::script::api::entity::channel_of;
use crate::script::compile::memory::{Cell, Texts};
use crate::script::compile::ports::{Argument, Facet, Input, Kind, Output, Source};
use crate::script::pose::clips;
use crate::script::pose::drawn::Drawing;
use crate::value::widen;
use mlua::Lua;
use std::time::Instant;

/// Where the results of drawing callbacks go.
#[derive(Default)]
pub struct Target<'a> {
    /// `None` leaves the model at rest.
    pub pose: Option<(&'a Model, &'a mut PosePacket)>,
    pub looks: &'a mut [Column],
}

/// Working memory for one packet.
pub struct Scratch {
    pub data: Gathered,
    /// By lane: its row of [`Anims`], and whether Lua must run it.
    pub rows: [usize; PACKET],
    pub failed: [bool; PACKET],
    /// By output: those that cannot be used until it is known which lanes have failed.
    pub held: Vec<[f64; PACKET]>,
}

impl Default for Scratch {
    fn default() -> Self {
        Self { data: Gathered::default(), rows: [0; PACKET], failed: [false; PACKET], held: Vec::new() }
    }
}

pub struct PacketPorts<'a, 't> {
    pub lua: &'a Lua,
    pub drawing: Drawing<'a>,
    pub seconds: f64,
    /// Clips are skipped from then on, and the caller stops the renderer.
    pub deadline: Option<Instant>,
    pub is_late: bool,
    /// Each with its place among the data that is gathered, if it is some.
    pub inputs: &'a [(Input, usize)],
    pub outputs: &'a [Output],
    pub variables: &'a [Cell],
    pub texts: &'a mut Texts,
    pub anims: &'a Anims,
    pub scratch: &'a mut Scratch,
    pub target: &'a mut Target<'t>,
}

#[inline]
fn facet_of(cell: Cell, facet: Facet) -> f64 {
    if facet == Facet::Kind { cell.kind.as_number() } else { cell.content }
}

impl PacketPorts<'_, '_> {
    fn field_that_may_be_nil(&mut self, field: Field, facet: Facet, column: &mut [f64]) {
        let Drawing { crowd, assets } = self.drawing;
        match field.access() {
            Access::Text(read, _) if facet == Facet::Kind => {
                crowd.fill(column, |entity| read(entity).map_or(Kind::Nil, |_| Kind::Text).as_number());
            }
            Access::Text(read, _) => {
                // Neighbours mostly share one allocation, such as that of a state's name.
                let mut last = ("", self.texts.number(b""));
                crowd.fill(column, |entity| {
                    let Some(text) = read(entity) else { return 0.0 };
                    if !std::ptr::eq(text, last.0) {
                        last = (text, self.texts.number(text.as_bytes()));
                    }
                    last.1.into()
                });
            }
            Access::OfType(read) => {
                let facts = crowd.get(0).and_then(|entity| assets.types.get(&entity.kind));
                column.fill(facet_of(facts.map_or(Cell::default(), |facts| Cell::number(widen(read(facts)))), facet));
            }
            _ => column.fill(Kind::Nil.as_number()),
        }
    }
}

impl Ports for PacketPorts<'_, '_> {
    fn input(&mut self, input: usize, column: &mut [f64]) {
        let ((input, gathered), Drawing { crowd, assets }) = (&self.inputs[input], self.drawing);
        match *input {
            Input::Seconds => column.fill(self.seconds),
            Input::Argument(argument) => match argument {
                Argument::Time => crowd.fill(column, |entity| entity.limb_swing.into()),
                Argument::Amount => crowd.fill(column, |entity| entity.limb_amount.into()),
                Argument::Bob => crowd.fill(column, EntityState::exact_age),
                Argument::HeadYaw => crowd.fill(column, |entity| entity.head_yaw.into()),
                Argument::HeadPitch => crowd.fill(column, |entity| entity.head_pitch.into()),
                Argument::AttackTime => crowd.fill(column, |entity| entity.attack_time.into()),
            },
            Input::Field(field) => crowd.read(field, column, Access::as_f64),
            Input::Channel(id) => {
                let id = self.texts.to_lua(self.lua, id).unwrap_or_default();
                for ((value, entity), failed) in column.iter_mut().zip(crowd.iter()).zip(&mut self.scratch.failed) {
                    let read = channel_of(self.lua, entity, assets, &id);
                    *failed |= read.is_err();
                    *value = read.unwrap_or_default();
                }
            }
            Input::Value(Source::Data(_), _) => self.scratch.data.copy(*gathered, column),
            Input::Value(Source::Anim(key), facet) => {
                let cells = &self.anims.cells[key];
                column
                    .iter_mut()
                    .zip(&self.scratch.rows)
                    .for_each(|(value, &row)| *value = facet_of(cells[row], facet));
            }
            Input::Value(Source::Field(field), facet) => self.field_that_may_be_nil(field, facet, column),
            Input::Value(Source::Variable(index), facet) => column.fill(facet_of(self.variables[index], facet)),
        }
    }

    fn output(&mut self, output: usize, column: &[f64]) {
        let (failed, count) = (&mut self.scratch.failed, column.len());
        match self.outputs[output] {
            Output::Failed => failed.iter_mut().zip(column).for_each(|(failed, value)| *failed |= *value != 0.0),
            Output::Pose { part, field } => {
                let Some((model, packet)) = &mut self.target.pose else { return };
                packet.set_with(model, part, field, |values, rest| narrow(column, values, rest, failed));
            }
            Output::Look(index) => _ = narrow(column, &mut self.target.looks[index], 0.0, failed),
            Output::Unseen { .. } | Output::LookText { .. } | Output::AnimKind(_) | Output::AnimContent => {
                self.scratch.held[output][..count].copy_from_slice(column);
            }
        }
    }

    fn call(&mut self, clip: usize, lane: usize, arguments: &[f64], fields: &mut [f64]) {
        let [plays, seconds, weight, before @ ..] = arguments else { return };
        fields.copy_from_slice(before);
        // Every other step is bounded by the size of the graph, but a clip's Molang may loop.
        self.is_late |= lane == 0 && self.deadline.is_some_and(|deadline| Instant::now() > deadline);
        if let Some(entity) = self.drawing.crowd.get(lane).filter(|_| *plays != 0.0 && !self.is_late) {
            clips::play(self.lua, clip, entity, [*seconds as f32, *weight as f32], fields);
        }
    }
}
