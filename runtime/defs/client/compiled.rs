//! Poses a client entity that keeps no state a packet at a time, with the evaluator that runs compiled Lua.

use super::ClientEntity;
use crate::anim::SymbolicPose;
use crate::expr::{Binary, Evaluator, Ports, Precision, Tape, narrow};
use crate::host::{Access, Crowd, Field};
use crate::model::{Column, FIELD_COUNT, PartPose};
use crate::molang::{Functions, Symbolic};

/// Its outputs are the fields of [`ClientEntity::driven`], in that order.
pub(crate) struct CompiledPose {
    tape: Tape,
    functions: Functions,
}

struct Lanes<'a> {
    crowd: Crowd<'a>,
    functions: &'a Functions,
    columns: &'a mut [Column],
    is_left: &'a mut [bool],
}

impl CompiledPose {
    /// `None` when the entity must be posed one at a time.
    pub fn new(client: &ClientEntity, figure: usize) -> Option<Self> {
        if client.has_state {
            return None;
        }
        let model = &*client.figures[figure].model;
        let mut pose = SymbolicPose::new(Symbolic::new(&client.program), model);
        if client.scale.iter().any(Option::is_some) {
            let one = pose.run.constant(1.0);
            let [all, axes @ ..] = client.scale.map(|code| code.map_or(Some(one), |code| pose.outside(code, false)));
            for (field, own) in (model.root() * FIELD_COUNT + PartPose::SCALE..).zip(axes) {
                let scale = pose.run.rounded(Binary::Multiply, own?, all?);
                let raised = pose.run.graph.with_constant(Binary::Max, scale, (-ClientEntity::MAX_SCALE).into());
                let scale = pose.run.graph.with_constant(Binary::Min, raised, ClientEntity::MAX_SCALE.into());
                pose.set(field, scale);
            }
        }
        pose.apply(&client.graph, &client.bound(figure).bindings)?;
        let output = |&(part, field): &(usize, usize)| (pose.get(part * FIELD_COUNT + field), Precision::Exact);
        let outputs: Vec<_> = client.driven(figure).iter().map(output).collect();
        Some(Self { tape: Tape::new(&pose.run.graph, &outputs), functions: pose.run.functions })
    }

    /// Fills a column for each driven field, and marks the entities for which those are wrong.
    pub fn run(&self, evaluator: &mut Evaluator, crowd: Crowd, columns: &mut [Column], is_left: &mut [bool]) {
        crowd.mark_by_extras(is_left, |entity| !entity.variables().is_empty());
        if is_left.contains(&false) {
            evaluator.run(&self.tape, crowd.len(), &mut Lanes { crowd, functions: &self.functions, columns, is_left });
        }
    }
}

impl Ports for Lanes<'_> {
    fn input(&mut self, input: usize, column: &mut [f64]) {
        self.crowd.read(Field::ALL[input], column, |access: Access, entity| access.as_f32(entity).into());
    }

    fn output(&mut self, output: usize, column: &[f64]) {
        narrow(column, &mut self.columns[output], 0.0, self.is_left);
    }

    fn call(&mut self, function: usize, _: usize, arguments: &[f64], results: &mut [f64]) {
        results[0] = self.functions.call(function, arguments);
    }
}
