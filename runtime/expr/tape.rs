//! The part of a graph that some outputs need, as steps over a few columns that are used again and again.

use super::graph::{Graph, Node, NodeId};
use super::op::{Binary, Unary};
use super::sine::Wave;

/// How near an output must be to what working the graph out plainly would give.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Precision {
    /// To the bit, as a value must be that is kept and may be compared later.
    Exact,
    /// But for rounding, which is enough for what is only looked at.
    Close,
}

/// Where a step finds a value.
#[derive(Clone, Copy, Debug)]
pub(super) enum Slot {
    Column(usize),
    /// One number that all lanes share.
    Scalar(usize),
}

/// The first number is the column, or the scalar, that it writes. No step reads that.
#[derive(Debug)]
pub(super) enum Step {
    Input(usize, usize),
    Unary(usize, Unary, Slot),
    Wave(usize, Wave, usize),
    Binary(usize, Binary, Slot, Slot),
    Select(usize, Slot, Slot, Slot),
    Call { function: usize, arguments: Box<[Slot]>, results: Box<[usize]> },
    Output(usize, Slot),
}

#[derive(Debug, Default)]
pub(crate) struct Tape {
    /// The constants, with room for what `scalar_steps` write.
    pub(super) scalars: Vec<f64>,
    /// What is the same in every lane, and so is worked out once.
    pub(super) scalar_steps: Vec<Step>,
    pub(super) steps: Vec<Step>,
    pub(super) columns: usize,
    free: Vec<usize>,
}

#[derive(Clone, Copy, Default)]
struct Need {
    /// The last node that reads it, which is itself when only outputs do. `None` when nothing needs it.
    until: Option<usize>,
    /// Its last digit could tip a comparison or a rounding, and so change the result by far more.
    is_exact: bool,
}

fn needs(nodes: &[Node], outputs: &[(NodeId, Precision)]) -> Vec<Need> {
    let mut needs = vec![Need::default(); nodes.len()];
    for &(id, precision) in outputs {
        let is_exact = precision == Precision::Exact || needs[id.index()].is_exact;
        needs[id.index()] = Need { until: Some(id.index()), is_exact };
    }
    for (index, node) in nodes.iter().enumerate().rev() {
        let Need { until: Some(_), is_exact } = needs[index] else { continue };
        for (place, operand) in node.operands().into_iter().enumerate() {
            let is_smooth = match node {
                Node::Unary(op, _) => op.is_smooth(),
                Node::Binary(op, ..) => op.is_smooth()[place],
                Node::Select(..) => place > 0,
                _ => true,
            };
            let need = &mut needs[operand.index()];
            *need = Need { until: need.until.max(Some(index)), is_exact: need.is_exact || is_exact || !is_smooth };
        }
    }
    needs
}

impl Tape {
    /// Outputs are numbered in this order.
    pub fn new(graph: &Graph, outputs: &[(NodeId, Precision)]) -> Self {
        let (nodes, mut tape) = (graph.nodes(), Self::default());
        let needs = needs(nodes, outputs);
        let mut waiting: Vec<_> = outputs.iter().enumerate().map(|(index, (id, _))| (id.index(), index)).collect();
        waiting.sort_unstable_by(|one, other| other.cmp(one));
        let (mut slots, mut results) = (vec![Slot::Scalar(0); nodes.len()], Box::<[usize]>::default());
        for (index, node) in nodes.iter().enumerate() {
            let mut operands = node.operands();
            slots[index] = match *node {
                // A call's results follow it directly. Even one that nothing reads has a column to give back.
                Node::Result(call, place) if needs[call.index()].until.is_some() => Slot::Column(results[place]),
                _ if needs[index].until.is_none() => continue,
                Node::Call { function, results: count, .. } => {
                    results = (0..count).map(|_| tape.new_column()).collect();
                    let arguments = operands.iter().map(|id| slots[id.index()]).collect();
                    tape.steps.push(Step::Call { function, arguments, results: results.clone() });
                    Slot::Scalar(0)
                }
                _ => tape.add(node, &slots, needs[index].is_exact),
            };
            while let Some((_, output)) = waiting.pop_if(|(node, _)| *node == index) {
                tape.steps.push(Step::Output(output, slots[index]));
            }
            operands.sort_unstable();
            operands.dedup();
            for used in operands.iter().map(|id| id.index()).chain([index]) {
                if let (Slot::Column(column), true) = (slots[used], needs[used].until.is_none_or(|end| end == index)) {
                    tape.free.push(column);
                }
            }
        }
        tape
    }

    fn new_column(&mut self) -> usize {
        self.free.pop().unwrap_or_else(|| {
            self.columns += 1;
            self.columns - 1
        })
    }

    fn add(&mut self, node: &Node, slots: &[Slot], is_exact: bool) -> Slot {
        let slot = |id: NodeId| slots[id.index()];
        let is_scalar = !matches!(node, Node::Input(_))
            && node.operands().into_iter().all(|operand| matches!(slot(operand), Slot::Scalar(_)));
        let out = if is_scalar { self.scalars.len() } else { self.new_column() };
        self.scalars.extend(is_scalar.then_some(0.0));
        let step = match *node {
            Node::Constant(bits) => {
                self.scalars[out] = f64::from_bits(bits);
                return Slot::Scalar(out);
            }
            Node::Input(input) | Node::Uniform(input) => Step::Input(out, input),
            Node::Unary(op, a) => match (op, slot(a)) {
                (Unary::Sin, Slot::Column(angle)) if !is_exact => Step::Wave(out, Wave::Sine, angle),
                (Unary::Cos, Slot::Column(angle)) if !is_exact => Step::Wave(out, Wave::Cosine, angle),
                (Unary::SinOfDegrees, Slot::Column(angle)) => Step::Wave(out, Wave::SineOfDegrees, angle),
                (_, a) => Step::Unary(out, op, a),
            },
            Node::Binary(op, a, b) => Step::Binary(out, op, slot(a), slot(b)),
            Node::Select(condition, a, b) => Step::Select(out, slot(condition), slot(a), slot(b)),
            Node::Call { .. } | Node::Result(..) => unreachable!("`new` places calls itself"),
        };
        if is_scalar {
            self.scalar_steps.push(step);
            Slot::Scalar(out)
        } else {
            self.steps.push(step);
            Slot::Column(out)
        }
    }

    /// The inputs that it reads for each lane.
    pub fn inputs(&self) -> impl Iterator<Item = usize> {
        self.steps.iter().filter_map(|step| if let Step::Input(_, input) = step { Some(*input) } else { None })
    }
}
