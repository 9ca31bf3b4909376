//! Runs expressions with the nodes of a graph for values, so that the graph then gives what a machine would, to the bit.
//!
//! A graph works in `f64`. Rounding each sum, product and quotient to 32 bits gives exactly what `f32` does.

use super::inputs::{AnimInput, END_OF_FIELDS, FIRST_FIELD, Register};
use super::math::{Function, UNSET};
use super::program::{Code, MAX_NUMBER, Op, Program};
use crate::expr::{Binary, Graph, NodeId, Unary};
use std::collections::BTreeMap;

/// Operations, nodes and registers copied at branches, for one graph.
const MAX_STEPS: usize = 20_000;

/// The entities that have taken the same jumps, and what they have written.
#[derive(Clone)]
struct Path {
    when: NodeId,
    registers: BTreeMap<Register, NodeId>,
}

/// The graph's first inputs are numbered as [`Field::ALL`](crate::host::Field::ALL) is. It knows nothing of what a host gives
/// to an entity's variables. Its calls are for [`Symbolic::functions`] to do.
pub(crate) struct Symbolic<'a> {
    pub graph: Graph,
    pub functions: Functions,
    program: &'a Program,
    /// The [`AnimInput`]s and variables that have been set.
    inputs: BTreeMap<Register, NodeId>,
    /// A bit for each [`AnimInput`] that holds whatever the last clip to play left there.
    forgotten: u16,
    steps: usize,
}

/// The functions that a graph has no operation for, by the numbers of its calls.
#[derive(Default)]
pub(crate) struct Functions(Vec<Function>);

impl Functions {
    pub fn call(&self, function: usize, arguments: &[f64]) -> f64 {
        self.0[function].apply(std::array::from_fn(|index| arguments[index] as f32)).into()
    }
}

impl<'a> Symbolic<'a> {
    pub fn new(program: &'a Program) -> Self {
        Self {
            graph: Graph::default(),
            functions: Functions::default(),
            program,
            inputs: BTreeMap::new(),
            forgotten: 0,
            steps: 0,
        }
    }

    pub fn set(&mut self, input: AnimInput, value: NodeId) {
        self.inputs.insert(input as Register, value);
        self.forgotten &= !(1 << input as u16);
    }

    pub fn forget(&mut self, input: AnimInput) {
        self.forgotten |= 1 << input as u16;
    }

    /// Loads the variables that an entity keeps.
    pub fn restore(&mut self, row: &[NodeId]) {
        self.inputs.extend(self.program.kept.iter().map(|(_, register)| *register).zip(row.iter().copied()));
    }

    pub fn constant(&mut self, value: f32) -> NodeId {
        self.graph.constant(value.into())
    }

    /// An operation on two `f32`.
    pub fn rounded(&mut self, op: Binary, a: NodeId, b: NodeId) -> NodeId {
        let exact = self.graph.binary(op, a, b);
        if exact == a || exact == b { exact } else { self.graph.unary(Unary::Narrow, exact) }
    }

    /// `None` once the graph is past its size.
    pub fn spend(&mut self, steps: usize) -> Option<()> {
        self.steps += steps;
        (self.steps + self.graph.nodes().len() <= MAX_STEPS).then_some(())
    }

    /// As [`Run::number`](super::Run::number). `None` for an expression that loops, rolls dice, sets a variable or
    /// reads what has been forgotten.
    pub fn number(&mut self, code: Code) -> Option<NodeId> {
        let value = self.value(code).filter(|_| !code.assigns() && code.traits & self.forgotten == 0)?;
        let (size, zero) = (self.graph.unary(Unary::Abs, value), self.constant(0.0));
        let is_number = self.graph.with_constant(Binary::Less, size, MAX_NUMBER.into());
        Some(self.graph.select(is_number, value, zero))
    }

    fn value(&mut self, code: Code) -> Option<NodeId> {
        let mut waiting = BTreeMap::<u32, Vec<Path>>::new();
        let mut path = Some(Path { when: self.constant(1.0), registers: BTreeMap::new() });
        for at in code.start..=code.end {
            for other in waiting.remove(&at).unwrap_or_default() {
                path = Some(match path {
                    Some(own) => self.join(own, &other)?,
                    None => other,
                });
            }
            self.spend(1)?;
            let Some(own) = path.as_mut().filter(|_| at < code.end) else { continue };
            let Some((jumps, to)) = self.execute(self.program.ops[at as usize], own)? else { continue };
            self.spend(own.registers.len()).filter(|()| to > at)?;
            let stays = self.graph.unary(Unary::Not, jumps);
            let [jumping, staying] = [jumps, stays].map(|side| self.graph.binary(Binary::And, own.when, side));
            if self.graph.value(jumps) != Some(0.0) {
                waiting.entry(to).or_default().push(Path { when: jumping, ..own.clone() });
            }
            own.when = staying;
            path.take_if(|_| self.graph.value(stays) == Some(0.0));
        }
        Some(self.read(&path?, code.result))
    }

    fn join(&mut self, mut own: Path, other: &Path) -> Option<Path> {
        let written: Vec<_> = own.registers.keys().chain(other.registers.keys()).copied().collect();
        self.spend(written.len())?;
        let mut either = |register| {
            let (theirs, ours) = (self.read(other, register), self.read(&own, register));
            (register, self.graph.select(other.when, theirs, ours))
        };
        own.registers = written.into_iter().map(&mut either).collect();
        Some(Path { when: self.graph.binary(Binary::Or, own.when, other.when), ..own })
    }

    fn read(&mut self, path: &Path, register: Register) -> NodeId {
        match path.registers.get(&register).or(self.inputs.get(&register)) {
            Some(node) => *node,
            None if (FIRST_FIELD..END_OF_FIELDS).contains(&register) => {
                self.graph.input((register - FIRST_FIELD).into())
            }
            None => self.constant(self.program.registers[usize::from(register)]),
        }
    }

    /// For a jump, it gives where that is taken, and its target.
    fn execute(&mut self, op: Op, path: &mut Path) -> Option<Option<(NodeId, u32)>> {
        use Binary::{Add, Divide, Equal, Identical, Less, LessOrEqual, Multiply, Subtract};
        macro_rules! r {
            ($register:expr) => {
                self.read(path, $register)
            };
            ($method:ident, $op:expr, $a:expr, $b:expr) => {{
                let (a, b) = ($a, r!($b));
                self.$method($op, a, b)
            }};
        }
        let (out, value) = match op {
            Op::Move(out, a) => (out, r!(a)),
            Op::Store(out, a) => (out, r!(a)),
            Op::Add(out, a, b) => (out, r!(rounded, Add, r!(a), b)),
            Op::Subtract(out, a, b) => (out, r!(rounded, Subtract, r!(a), b)),
            Op::Multiply(out, a, b) | Op::Sin(out, a, b) | Op::Cos(out, a, b) => (out, r!(rounded, Multiply, r!(a), b)),
            Op::MultiplyAdd(out, a, b, c) => (out, r!(rounded, Add, r!(rounded, Multiply, r!(a), b), c)),
            Op::MultiplyTwice(out, a, b, c) => (out, r!(rounded, Multiply, r!(rounded, Multiply, r!(a), b), c)),
            Op::Divide(out, a, b) => (out, r!(rounded, Divide, r!(a), b)),
            Op::Less(out, a, b) => (out, r!(compare, Less, r!(a), b)),
            Op::LessOrEqual(out, a, b) => (out, r!(compare, LessOrEqual, r!(a), b)),
            Op::Equal(out, a, b) | Op::NotEqual(out, a, b) => (out, r!(compare, Equal, r!(a), b)),
            Op::Call(out, function, arguments) => {
                let arguments = arguments.map(|argument| r!(argument));
                (out, self.call(function, arguments))
            }
            Op::CopyMembers(copy) => return self.program.copies[copy as usize].is_empty().then_some(None),
            Op::Jump(to) => return Some(Some((self.constant(1.0), to))),
            Op::JumpIfZero(a, to) | Op::JumpUnlessZero(a, to) | Op::JumpIfSet(a, to) => {
                let (a, unset) = (r!(a), self.constant(UNSET));
                let is_zero = self.compare(if matches!(op, Op::JumpIfSet(..)) { Identical } else { Equal }, a, unset);
                let jumps =
                    if matches!(op, Op::JumpIfZero(..)) { is_zero } else { self.graph.unary(Unary::Not, is_zero) };
                return Some(Some((jumps, to)));
            }
            Op::Element(..) | Op::Random(..) | Op::LoopNext(..) => return None,
        };
        let value = match op {
            Op::Store(..) => self.finite_or(value, 0.0),
            Op::Divide(..) => self.finite_or(value, UNSET),
            Op::NotEqual(..) => self.graph.unary(Unary::Not, value),
            Op::Sin(..) => self.graph.unary(Unary::SinOfDegrees, value),
            Op::Cos(..) => {
                let shifted = self.graph.with_constant(Add, value, 90.0);
                self.graph.unary(Unary::SinOfDegrees, shifted)
            }
            _ => value,
        };
        path.registers.insert(out, value);
        Some(None)
    }

    fn compare(&mut self, op: Binary, a: NodeId, b: NodeId) -> NodeId {
        self.graph.binary(op, a, b)
    }

    /// Adding zero turns -0, which means unset, into 0.
    fn finite_or(&mut self, value: NodeId, otherwise: f32) -> NodeId {
        let (is_finite, otherwise) = (self.graph.is_finite(value), self.constant(otherwise));
        let set = self.graph.with_constant(Binary::Add, value, 0.0);
        self.graph.select(is_finite, set, otherwise)
    }

    fn call(&mut self, function: Function, arguments @ [a, b, c]: [NodeId; 3]) -> NodeId {
        let value = match function {
            Function::Abs => self.graph.unary(Unary::Abs, a),
            Function::Floor => self.graph.unary(Unary::Floor, a),
            Function::Min => self.bound(Binary::Min, a, b),
            Function::Max => self.bound(Binary::Max, a, b),
            Function::Clamp => {
                let raised = self.bound(Binary::Max, a, b);
                self.bound(Binary::Min, raised, c)
            }
            Function::Lerp => {
                let span = self.rounded(Binary::Subtract, b, a);
                let moved = self.rounded(Binary::Multiply, span, c);
                self.rounded(Binary::Add, a, moved)
            }
            _ => {
                self.functions.0.push(function);
                return self.graph.call(self.functions.0.len() - 1, &arguments, 1)[0];
            }
        };
        self.finite_or(value, UNSET)
    }

    /// Rust's `min` and `max` pass over a NaN on either side, and a graph's only on the second.
    fn bound(&mut self, op: Binary, a: NodeId, b: NodeId) -> NodeId {
        let (is_number, bounded) = (self.graph.binary(Binary::Equal, a, a), self.graph.binary(op, a, b));
        self.graph.select(is_number, bounded, b)
    }
}
