//! Poses a client entity a packet at a time, with the evaluator that runs compiled Lua.
//!
//! One tape says where each clip plays, and each clip has a tape of its own. So a clip that no entity of the packet is
//! playing costs next to nothing, as most of what an entity can play is idle.

use super::{ClientEntity, ClientStates};
use crate::anim::{Clock, PoseInput, SymbolicPose, cancel_ancestors};
use crate::expr::{Binary, Evaluator, NodeId, Ports, Precision, Tape, narrow};
use crate::host::{Access, Crowd};
use crate::model::{Column, FIELD_COUNT, Model, PACKET, PartPose};
use crate::molang::{Functions, Symbolic};

pub(crate) struct CompiledPose {
    /// A field of the pose is given by its place in [`ClientEntity::driven`], which is also that of its column.
    inputs: Vec<PoseInput>,
    functions: Functions,
    /// Where each piece plays, and last where an entity must be posed alone.
    gates: Tape,
    pieces: Vec<Piece>,
}

struct Piece {
    tape: Tape,
    /// The column of each output.
    columns: Vec<usize>,
    upright: Vec<usize>,
}

/// Working memory, kept so that a frame allocates nothing.
#[derive(Default)]
pub(crate) struct PoseMemory {
    evaluator: Evaluator,
    gates: Vec<Column>,
    poses: Vec<PartPose>,
    upright: Vec<usize>,
}

struct ClipPorts<'a> {
    compiled: &'a CompiledPose,
    crowd: Crowd<'a>,
    seconds: f32,
    /// Each entity's variables and clocks. Empty for one that has none.
    rows: &'a [(&'a [f32], &'a [Clock])],
    columns: &'a mut [Column],
    gates: &'a mut [Column],
    /// The piece that is running, or `None` for the gates.
    piece: Option<&'a Piece>,
    is_left: &'a mut [bool],
}

/// What `Performance::scale` does for one entity.
fn scale(client: &ClientEntity, model: &Model, pose: &mut SymbolicPose) -> Option<()> {
    let one = pose.run.constant(1.0);
    let [all, axes @ ..] = client.scale.map(|code| code.map_or(Some(one), |code| pose.run.number(code)));
    for (field, own) in (model.root() * FIELD_COUNT + PartPose::SCALE..).zip(axes) {
        let scale = pose.run.rounded(Binary::Multiply, own?, all?);
        let raised = pose.run.graph.with_constant(Binary::Max, scale, (-ClientEntity::MAX_SCALE).into());
        let scale = pose.run.graph.with_constant(Binary::Min, raised, ClientEntity::MAX_SCALE.into());
        pose.set(field, scale);
    }
    pose.end_piece(one, &[]);
    Some(())
}

impl CompiledPose {
    /// `None` when it has too much Molang, or none of its entities could be posed this way.
    pub fn new(client: &ClientEntity, figure: usize) -> Option<Self> {
        let (model, driven) = (&*client.figures[figure].model, client.driven(figure));
        let variables = if client.has_state { client.program.kept_variables().len() } else { 0 };
        let mut pose = SymbolicPose::new(Symbolic::new(&client.program), model, variables);
        if client.scale.iter().any(Option::is_some) {
            scale(client, model, &mut pose)?;
        }
        pose.apply(&client.graph, &client.bound(figure).bindings)?;
        let SymbolicPose { run: Symbolic { graph, functions, .. }, mut inputs, pieces, is_left, .. } = pose;
        let column = |field: usize| driven.binary_search(&(field / FIELD_COUNT, field % FIELD_COUNT)).ok();
        for input in &mut inputs {
            if let PoseInput::Pose(field) = input {
                // Only what nothing reads is not driven.
                *field = column(*field).unwrap_or(0);
            }
        }
        let tape =
            |nodes: Vec<NodeId>| Tape::new(&graph, &Vec::from_iter(nodes.into_iter().map(|n| (n, Precision::Exact))));
        let gates = tape(pieces.iter().map(|piece| piece.plays).chain([is_left]).collect());
        let pieces = pieces.into_iter().map(|piece| {
            let (columns, nodes) =
                piece.fields.into_iter().filter_map(|(field, node)| Some((column(field)?, node))).unzip();
            Piece { tape: tape(nodes), columns, upright: piece.upright }
        });
        (graph.value(is_left) != Some(1.0)).then(|| Self { inputs, functions, gates, pieces: pieces.collect() })
    }

    /// Fills a column for each driven field, and marks the entities for which those are wrong.
    pub fn run(
        &self,
        (states, figure): (&ClientStates, usize),
        crowd: Crowd,
        memory: &mut PoseMemory,
        columns: &mut [Column],
        is_left: &mut [bool],
    ) {
        let (client, count, mut rows) = (&**states.entity(), crowd.len(), [(&[][..], &[][..]); PACKET]);
        let (model, driven) = (&*client.figures[figure].model, client.driven(figure));
        crowd.mark_by_extras(is_left, |entity| !entity.variables().is_empty());
        if client.has_state {
            for ((row, is_left), entity) in rows.iter_mut().zip(&mut *is_left).zip(crowd.iter()) {
                match states.settled_row(entity) {
                    Some(own) => *row = own,
                    None => *is_left = true,
                }
            }
        }
        if !is_left.contains(&false) {
            return;
        }
        let PoseMemory { evaluator, gates, .. } = memory;
        gates.resize(gates.len().max(self.pieces.len() + 1), [0.0; PACKET]);
        let (seconds, rows) = (states.seconds, &rows[..count]);
        let mut lanes = ClipPorts { compiled: self, crowd, seconds, rows, columns, gates, piece: None, is_left };
        evaluator.run(&self.gates, count, &mut lanes);
        lanes
            .is_left
            .iter_mut()
            .zip(&lanes.gates[self.pieces.len()])
            .for_each(|(is_left, gate)| *is_left |= *gate != 0.0);
        for (column, &(part, field)) in lanes.columns.iter_mut().zip(driven) {
            column[..count].fill(model.rest[part].fields()[field]);
        }
        for (index, piece) in self.pieces.iter().enumerate() {
            // No early exit, so that it vectorises.
            let each = lanes.gates[index].iter().zip(&*lanes.is_left);
            if each.fold(false, |any, (gate, is_left)| any | (*gate != 0.0) & !is_left) {
                lanes.piece = Some(piece);
                evaluator.run(&piece.tape, count, &mut lanes);
            }
        }
        if self.pieces.iter().any(|piece| !piece.upright.is_empty()) {
            self.stand_upright(model, driven, memory, columns, is_left);
        }
    }

    /// Turns the parts whose rotation is relative to the entity, which takes matrices and so goes one entity at a time.
    fn stand_upright(
        &self,
        model: &Model,
        driven: &[(usize, usize)],
        memory: &mut PoseMemory,
        columns: &mut [Column],
        is_left: &[bool],
    ) {
        let PoseMemory { gates, poses, upright, .. } = memory;
        poses.clone_from(&model.rest);
        for lane in (0..is_left.len()).filter(|&lane| !is_left[lane]) {
            let playing =
                self.pieces.iter().zip(&*gates).filter(|(piece, gate)| !piece.upright.is_empty() && gate[lane] != 0.0);
            upright.clear();
            upright.extend(playing.flat_map(|(piece, _)| &piece.upright));
            upright.sort_unstable();
            upright.dedup();
            for (column, &(part, field)) in columns.iter().zip(driven) {
                poses[part].fields_mut()[field] = column[lane];
            }
            for &part in &*upright {
                cancel_ancestors(model, part, poses);
                let first = driven.partition_point(|own| *own < (part, PartPose::ROTATION));
                columns[first..]
                    .iter_mut()
                    .zip(poses[part].rotation.to_array())
                    .for_each(|(column, turn)| column[lane] = turn);
            }
        }
    }
}

impl Ports for ClipPorts<'_> {
    fn input(&mut self, input: usize, column: &mut [f64]) {
        let lanes = column.iter_mut().zip(self.rows);
        match self.compiled.inputs[input] {
            PoseInput::Field(field) => {
                self.crowd.read(field, column, |access: Access, entity| access.as_f32(entity).into())
            }
            PoseInput::Seconds => column.fill(self.seconds.into()),
            PoseInput::Variable(index) => {
                lanes.for_each(|(value, row)| *value = row.0.get(index).map_or(0.0, |&own| own.into()))
            }
            PoseInput::Clock(index, read) => {
                lanes.for_each(|(value, row)| *value = row.1.get(index).map_or(0.0, read).into())
            }
            PoseInput::Pose(index) => {
                column.iter_mut().zip(&self.columns[index]).for_each(|(value, &own)| *value = own.into())
            }
        }
    }

    fn output(&mut self, output: usize, column: &[f64]) {
        let out = match self.piece {
            Some(piece) => &mut self.columns[piece.columns[output]],
            None => &mut self.gates[output],
        };
        narrow(column, out, 0.0, self.is_left);
    }

    fn call(&mut self, function: usize, _: usize, arguments: &[f64], results: &mut [f64]) {
        results[0] = self.compiled.functions.call(function, arguments);
    }
}
