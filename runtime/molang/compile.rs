//! Lowers parsed expressions to register operations.

use super::inputs::{FIRST_FIELD, Register};
use super::machine::MAX_ITERATIONS;
use super::math::{Function, UNSET};
use super::program::{Code, Op, Program};
use super::symbols::{Symbols, ZERO};
use super::tree::{Binary, Expression, Node};
use crate::diagnostic::{Diagnostic, Span};
use crate::id::{Id, did_you_mean};
use crate::limits::Limits;
use crate::value::Value;
use foldhash::HashSet;
use std::collections::BTreeMap;

/// A render controller's arrays, by lower-case name, with nested ones already spliced in.
pub(crate) type Arrays = BTreeMap<String, Vec<Expression>>;

static NO_ARRAYS: Arrays = Arrays::new();
/// Arrays repeat their elements' code at each use, so a small file could ask for a great deal.
const MAX_PROGRAM_SIZE: usize = 1 << 21;
/// Each suggestion reads every array's name.
const MAX_MISSING_ARRAYS: usize = 100;

/// Builds one [`Program`].
pub(crate) struct Compiler {
    symbols: Symbols,
    /// Working registers. Each expression reuses them from the start.
    working: Vec<Register>,
    missing_arrays: HashSet<Box<str>>,
    /// What a reader of the pack should hear of.
    pub warnings: Vec<Diagnostic>,
    /// The resources that expressions have named.
    pub resources: Vec<(Box<str>, Option<Span>)>,
}

impl Compiler {
    pub fn new(limits: &Limits) -> Self {
        let symbols = Symbols::new(limits.molang_steps);
        let (working, missing_arrays, warnings, resources) = Default::default();
        Self { symbols, working, missing_arrays, warnings, resources }
    }

    pub fn add(&mut self, expression: &Expression) -> Code {
        self.add_with(expression, &NO_ARRAYS)
    }

    pub fn add_with(&mut self, expression: &Expression, arrays: &Arrays) -> Code {
        let start = self.symbols.program.ops.len() as u32;
        let nothing = Code { start, end: start, result: ZERO, traits: 0 };
        if self.symbols.overflowed {
            self.symbols.program.compiled += 1;
            return nothing;
        }
        let span = expression.span.as_ref();
        let mut lowering = Lowering { compiler: self, arrays, span, traits: 0, exits: Vec::new(), loops: Vec::new() };
        let result = lowering.expression(expression, 0);
        let traits = lowering.traits;
        if self.symbols.overflowed {
            let message = "there is too much Molang here for one entity; this expression and those after it give 0";
            self.warnings.push(Diagnostic::warning(message).at(span));
            return nothing;
        }
        let program = &mut self.symbols.program;
        if program.ops[start as usize..].iter().any(|op| matches!(op, Op::LoopNext(..) | Op::Random(..))) {
            program.spans.extend(span.map(|span| (start, span.clone())));
        }
        Code { start, end: program.ops.len() as u32, result, traits }
    }

    /// Gives a query or variable a value other than 0 to start with. Call it after every expression is added.
    pub fn set_default(&mut self, name: &str, value: &Value) {
        self.symbols.set_default(name, |program| program.given_value(value));
    }

    /// The program, and the variables that it reads but that nothing in it sets. `out` gains each warning once.
    pub fn finish(mut self, out: &mut Vec<Diagnostic>) -> (Program, Vec<Id>) {
        self.set_default("variable.gliding_speed_value", &Value::Number(1.0)); // Walk cycles divide by it.
        let (unset, mut seen) = (self.symbols.finish(&mut self.warnings), HashSet::default());
        out.extend(self.warnings.into_iter().filter(|warning| seen.insert(warning.message().to_owned())));
        (self.symbols.program, unset)
    }
}

/// One expression on its way to operations. `depth` is always the first working register that is free.
struct Lowering<'a> {
    compiler: &'a mut Compiler,
    arrays: &'a Arrays,
    span: Option<&'a Span>,
    traits: u16,
    /// For each open script, where `return` puts its value, and the jumps that it made.
    exits: Vec<(Register, Vec<usize>)>,
    /// For each open loop, its head, and the jumps that leave it.
    loops: Vec<(u32, Vec<usize>)>,
}

impl Lowering<'_> {
    fn constant(&mut self, value: f32) -> Register {
        self.compiler.symbols.constant(value)
    }

    fn working(&mut self, depth: usize) -> Register {
        let Compiler { symbols, working, .. } = &mut *self.compiler;
        while working.len() <= depth {
            working.push(symbols.fresh(0.0));
        }
        working[depth]
    }

    fn emit(&mut self, op: Op) -> usize {
        let symbols = &mut self.compiler.symbols;
        symbols.program.ops.push(op);
        symbols.overflowed |= symbols.program.size() > MAX_PROGRAM_SIZE;
        symbols.program.ops.len() - 1
    }

    /// Points an earlier jump at the next operation.
    fn land(&mut self, jump: usize) {
        let ops = &mut self.compiler.symbols.program.ops;
        let here = ops.len() as u32;
        if let Op::Jump(to)
        | Op::JumpIfZero(_, to)
        | Op::JumpUnlessZero(_, to)
        | Op::JumpIfSet(_, to)
        | Op::LoopNext(.., to) = &mut ops[jump]
        {
            *to = here;
        }
    }

    fn expression(&mut self, expression: &Expression, depth: usize) -> Register {
        let symbols = &mut self.compiler.symbols;
        symbols.program.compiled += expression.size;
        symbols.overflowed |= symbols.program.size() > MAX_PROGRAM_SIZE;
        for temp in &expression.temps {
            let op = Op::Move(self.compiler.symbols.write(temp), self.constant(UNSET));
            self.emit(op);
        }
        self.script(&expression.root, depth)
    }

    fn script(&mut self, node: &Node, depth: usize) -> Register {
        let out = self.working(depth);
        self.exits.push((out, Vec::new()));
        let value = self.value(node, depth);
        let returns = self.exits.pop().unwrap_or_default().1;
        if returns.is_empty() {
            return value;
        }
        self.place(out, value);
        returns.into_iter().for_each(|jump| self.land(jump));
        out
    }

    fn place(&mut self, out: Register, value: Register) -> Register {
        if out != value {
            self.emit(Op::Move(out, value));
        }
        out
    }

    fn value_into(&mut self, node: &Node, depth: usize) -> Register {
        let (value, out) = (self.value(node, depth), self.working(depth));
        self.place(out, value)
    }

    fn name(&mut self, name: &str, needed: bool) -> Register {
        let register = self.compiler.symbols.read(name, needed);
        self.traits |= if register < FIRST_FIELD { 1 << register } else { Code::VARIES };
        register
    }

    fn assign(&mut self, name: &str, value: Register) -> Register {
        self.traits |= if name.starts_with("variable.") { Code::ASSIGNS } else { Code::VARIES };
        let variable = self.compiler.symbols.write(name);
        self.emit(Op::Store(variable, value));
        variable
    }

    /// Emits what `node` needs, and says which register then holds its value.
    fn value(&mut self, node: &Node, depth: usize) -> Register {
        if self.compiler.symbols.overflowed {
            return ZERO;
        }
        let out = self.working(depth);
        let op = match node {
            Node::Number(value) => return self.constant(*value),
            Node::Absent => return self.constant(UNSET),
            Node::Text(text) => return self.compiler.symbols.text(text),
            Node::Name(name) => return self.name(name, true),
            Node::Resource(name) => {
                self.compiler.resources.push((name.clone(), self.span.cloned()));
                return self.compiler.symbols.text(name);
            }
            Node::Length(array) => {
                let length = self.array(array, depth).1;
                return self.constant(length as f32);
            }
            Node::Not(inner) => Op::Equal(out, self.value(inner, depth), ZERO),
            Node::Negate(inner) => Op::Subtract(out, ZERO, self.value(inner, depth)),
            Node::Element(array, index) => {
                let index = self.value_into(index, depth);
                Op::Element(out, index, self.array(array, depth + 1).0)
            }
            Node::Chain(first, rest) => return self.chain(first, rest, depth),
            Node::Call(function, arguments) => self.call(*function, arguments, depth),
            Node::Script(inner) => return self.script(inner, depth),
            _ => return self.control(node, depth),
        };
        self.emit(op);
        out
    }

    fn control(&mut self, node: &Node, depth: usize) -> Register {
        match node {
            Node::Choose(nodes) => {
                let condition = self.value(&nodes[0], depth);
                let otherwise = self.emit(Op::JumpIfZero(condition, 0));
                self.value_into(&nodes[1], depth);
                let done = self.emit(Op::Jump(0));
                self.land(otherwise);
                let out = self.value_into(&nodes[2], depth);
                self.land(done);
                return out;
            }
            Node::Coalesce(nodes) => {
                let left = if let Node::Name(name) = &nodes[0] {
                    self.name(name, false)
                } else {
                    self.value(&nodes[0], depth)
                };
                let out = self.working(depth);
                self.place(out, left);
                let done = self.emit(Op::JumpIfSet(out, 0));
                self.value_into(&nodes[1], depth);
                self.land(done);
                return out;
            }
            Node::Assign(name, value) => {
                let Node::Name(source) = &**value else {
                    let value = self.value(value, depth);
                    return self.assign(name, value);
                };
                let copy = self.compiler.symbols.copy(name, source, self.span);
                self.emit(Op::CopyMembers(copy));
                let value = self.name(source, false);
                return self.assign(name, value);
            }
            Node::Block(statements) => statements.iter().for_each(|statement| _ = self.value(statement, depth)),
            Node::Loop(nodes) => {
                let count = self.value_into(&nodes[0], depth);
                self.repeat(count, None, &nodes[1], depth + 1);
            }
            Node::ForEach { variable, array: name, body } => {
                let (array, length) = self.array(name, depth);
                if length as f32 > MAX_ITERATIONS {
                    let message =
                        format!("`for_each` stops after {MAX_ITERATIONS} of the {length} elements of `{name}`");
                    self.compiler.warnings.push(Diagnostic::warning(message).at(self.span));
                }
                let count = self.constant(length as f32);
                self.repeat(count, Some((variable, array)), body, depth + length);
            }
            Node::Break => {
                let jump = self.emit(Op::Jump(0));
                self.loops.last_mut().into_iter().for_each(|(_, leaving)| leaving.push(jump));
            }
            Node::Continue => _ = self.loops.last().map(|(head, _)| Op::Jump(*head)).map(|op| self.emit(op)),
            Node::Return(value) => {
                let value = self.value(value, depth);
                self.place(self.exits.last().map_or(value, |exit| exit.0), value);
                let jump = self.emit(Op::Jump(0));
                self.exits.last_mut().into_iter().for_each(|(_, returns)| returns.push(jump));
            }
            _ => {}
        }
        ZERO
    }

    fn repeat(&mut self, count: Register, each: Option<(&str, u32)>, body: &Node, depth: usize) {
        self.traits |= Code::VARIES;
        let (counter, before_first) = (self.working(depth), self.constant(-1.0));
        self.place(counter, before_first);
        let head = self.emit(Op::LoopNext(counter, count, 0));
        self.loops.push((head as u32, vec![head]));
        if let Some((variable, array)) = each {
            let element = self.working(depth + 1);
            self.emit(Op::Element(element, counter, array));
            self.assign(variable, element);
        }
        self.value(body, depth + 1);
        self.emit(Op::Jump(head as u32));
        self.loops.pop().unwrap_or_default().1.into_iter().for_each(|jump| self.land(jump));
    }

    /// Evaluates an array's elements. Returns its index in the program, and its length.
    fn array(&mut self, name: &str, depth: usize) -> (u32, usize) {
        // An element cannot index an array in turn, which rules out cycles.
        let arrays = std::mem::replace(&mut self.arrays, &NO_ARRAYS);
        let elements = arrays.get(name).map_or(&[][..], Vec::as_slice);
        let Compiler { missing_arrays: missing, warnings, .. } = &mut *self.compiler;
        if !arrays.contains_key(name) && missing.len() <= MAX_MISSING_ARRAYS && missing.insert(name.into()) {
            let message = if missing.len() > MAX_MISSING_ARRAYS {
                format!("more than {MAX_MISSING_ARRAYS} arrays are not defined, and the rest are not listed")
            } else {
                format!("`{name}` is not defined here, so it gives 0")
            };
            let help = did_you_mean(name, arrays.keys().map(String::as_str));
            warnings.push(Diagnostic::warning(message).at(self.span).or_help(help));
        }
        let registers = elements.iter().enumerate().map(|(i, element)| self.expression(element, depth + i)).collect();
        self.arrays = arrays;
        let program = &mut self.compiler.symbols.program;
        program.arrays.push(registers);
        (program.arrays.len() as u32 - 1, elements.len())
    }

    fn call(&mut self, function: Function, arguments: &[Node], depth: usize) -> Op {
        let out = self.working(depth);
        if let (Function::Sin | Function::Cos, [angle]) = (function, arguments) {
            let (a, b) = match angle {
                Node::Chain(first, rest) if matches!(rest.last(), Some((Binary::Multiply, last)) if !last.assigns()) => {
                    let last = rest.len() - 1;
                    (self.chain(first, &rest[..last], depth), self.value(&rest[last].1, depth + 1))
                }
                _ => (self.value(angle, depth), self.constant(1.0)),
            };
            return if function == Function::Sin { Op::Sin(out, a, b) } else { Op::Cos(out, a, b) };
        }
        let copied = arguments.iter().skip(1).any(Node::assigns);
        let mut registers = [ZERO; 3];
        for (i, (argument, register)) in arguments.iter().zip(&mut registers).enumerate() {
            *register = if copied { self.value_into(argument, depth + i) } else { self.value(argument, depth + i) };
        }
        if function.is_random() {
            self.traits |= Code::RANDOM;
            return Op::Random(out, function, registers);
        }
        Op::Call(out, function, registers)
    }

    fn chain(&mut self, first: &Node, mut rest: &[(Binary, Node)], depth: usize) -> Register {
        let (mut left, out) = (self.value(first, depth), self.working(depth));
        while let [(operator, node), after @ ..] = rest {
            rest = after;
            if let Binary::And | Binary::Or = operator {
                self.emit(Op::NotEqual(out, left, ZERO));
                let done = self.emit(if *operator == Binary::And {
                    Op::JumpIfZero(out, 0)
                } else {
                    Op::JumpUnlessZero(out, 0)
                });
                let right = self.value(node, depth);
                self.emit(Op::NotEqual(out, right, ZERO));
                self.land(done);
                left = out;
                continue;
            }
            if node.assigns() {
                left = self.place(out, left); // The right side may be about to change the variable on the left.
            }
            let right = self.value(node, depth + 1);
            let op = match (operator, after) {
                (Binary::Multiply, [(next @ (Binary::Add | Binary::Multiply), third), ..]) if !third.assigns() => {
                    rest = &after[1..];
                    let fused = if *next == Binary::Add { Op::MultiplyAdd } else { Op::MultiplyTwice };
                    fused(out, left, right, self.value(third, depth + 2))
                }
                (Binary::Multiply, _) => Op::Multiply(out, left, right),
                (Binary::Add, _) => Op::Add(out, left, right),
                (Binary::Subtract, _) => Op::Subtract(out, left, right),
                (Binary::Divide, _) => Op::Divide(out, left, right),
                (Binary::Less, _) => Op::Less(out, left, right),
                (Binary::Greater, _) => Op::Less(out, right, left),
                (Binary::LessOrEqual, _) => Op::LessOrEqual(out, left, right),
                (Binary::GreaterOrEqual, _) => Op::LessOrEqual(out, right, left),
                (Binary::Equal, _) => Op::Equal(out, left, right),
                (Binary::NotEqual | Binary::And | Binary::Or, _) => Op::NotEqual(out, left, right),
            };
            self.emit(op);
            left = out;
        }
        left
    }
}
