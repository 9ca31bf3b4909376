//! Builds formulas as a person would write them. Unlike a graph's own folding, this may change the last digit.

use super::formulas::{Formulas, Term};
use crate::expr::Binary::{Add, And, Divide, Equal, Less, LessOrEqual, Multiply, Or, Subtract};
use crate::expr::Unary::{Narrow, Negate, Not};
use crate::expr::{Binary, Graph, Labels, Node, NodeId, Unary};

/// How far down a formula a constant is taken, in search of another to join.
const REACH: usize = 5;
/// Nodes in a tree of choices among constants.
const MAX_CHOICES: usize = 256;

impl Formulas {
    /// Whether it is a truth value, to a language that tells those from numbers.
    pub fn is_flag(&self, id: NodeId) -> bool {
        matches!(self.node(id), Node::Unary(Not, _) | Node::Binary(Less | LessOrEqual | Equal | And | Or, ..))
            || self.term_of(id).is_some_and(|term| self.is_flag_term(term))
    }

    /// Whether a callback itself has a local for it. That stays whole, so that its author knows it again.
    pub fn is_named(&self, id: NodeId) -> bool {
        self.labels.get(&id).is_some_and(|label| label.depth == 0)
    }

    fn is_truth(&self, id: NodeId) -> bool {
        self.is_flag(id) || matches!(self.graph.value(id), Some(0.0 | 1.0))
    }

    /// The constants that it chooses among. `None` when it is anything more than such a choice.
    pub fn choices(&self, id: NodeId) -> Option<Vec<f64>> {
        let (mut found, mut open) = (Vec::new(), vec![id]);
        for _ in 0..MAX_CHOICES {
            match open.pop().map(|id| (id, self.node(id))) {
                None => return Some(found),
                Some((_, Node::Select(_, a, b))) => open.extend([b, a]),
                Some((id, _)) => {
                    let values = if self.is_flag(id) { vec![1.0, 0.0] } else { vec![self.graph.value(id)?] };
                    found.extend(values.into_iter().filter(|value| !found.contains(value)).collect::<Vec<_>>());
                }
            }
        }
        None
    }

    /// Works something out for each of the constants that `id` chooses among.
    pub fn map_choices(&mut self, id: NodeId, map: &mut impl FnMut(&mut Self, f64) -> NodeId) -> NodeId {
        let (condition, a, b) = match *self.node(id) {
            Node::Constant(bits) => return map(self, f64::from_bits(bits)),
            Node::Select(condition, a, b) => (condition, a, b),
            _ => (id, self.constant(1.0), self.constant(0.0)),
        };
        let [a, b] = [a, b].map(|branch| self.map_choices(branch, map));
        self.select(condition, a, b)
    }

    pub fn unary(&mut self, op: Unary, a: NodeId) -> NodeId {
        match (op, self.node(a).clone()) {
            (Narrow, _) => a,
            (Negate, Node::Unary(Negate, inner)) => inner,
            (Not, Node::Unary(Not, inner)) if self.is_flag(inner) => inner,
            _ => self.graph.unary(op, a),
        }
    }

    pub fn select(&mut self, condition: NodeId, then: NodeId, otherwise: NodeId) -> NodeId {
        let is_logic = self.is_flag(condition) && self.is_truth(then) && self.is_truth(otherwise) && then != otherwise;
        if !is_logic {
            return self.graph.select(condition, then, otherwise);
        }
        let unless = self.unary(Not, condition);
        match (self.graph.value(then), self.graph.value(otherwise)) {
            (Some(1.0), _) => self.binary(Or, condition, otherwise),
            (_, Some(1.0)) => self.binary(Or, unless, then),
            _ => {
                let (one, other) = (self.binary(And, condition, then), self.binary(And, unless, otherwise));
                self.binary(Or, one, other)
            }
        }
    }

    pub fn binary(&mut self, op: Binary, a: NodeId, b: NodeId) -> NodeId {
        let op = if op == Binary::Identical { Equal } else { op };
        match (op, self.graph.value(a), self.graph.value(b)) {
            (_, Some(a), Some(b)) => self.constant(op.apply(a, b)),
            (Add, Some(0.0), _) => b,
            (Subtract, Some(0.0), _) => self.unary(Negate, b),
            (Add, _, Some(number)) => self.plus(a, number),
            (Subtract, _, Some(number)) => self.plus(a, -number),
            (Subtract, ..) if a == b => self.constant(0.0),
            (Multiply, Some(number), _) => self.times(b, number),
            (Multiply, _, Some(number)) => self.times(a, number),
            (Less | LessOrEqual | Equal, _, Some(number)) if self.choices(a).is_some() => {
                self.map_choices(a, &mut |formulas, choice| formulas.constant(op.apply(choice, number)))
            }
            (Less | LessOrEqual | Equal, Some(number), _) if self.choices(b).is_some() => {
                self.map_choices(b, &mut |formulas, choice| formulas.constant(op.apply(number, choice)))
            }
            (Equal, _, Some(0.0)) if let Node::Binary(Subtract, a, b) = *self.node(a) => self.binary(Equal, a, b),
            (And | Or, ..) if *self.node(a) == Node::Unary(Not, b) || *self.node(b) == Node::Unary(Not, a) => {
                self.constant(op == Or)
            }
            (And, ..) if self.rules_out(b, a) => b,
            (Add | Subtract, ..) if let Node::Unary(Negate, b) = *self.node(b) => {
                self.graph.binary(if op == Add { Subtract } else { Add }, a, b)
            }
            _ => self.graph.binary(op, a, b),
        }
    }

    /// Whether `one` says that a variable has a choice, and `denial` only that it lacks another.
    fn rules_out(&self, one: NodeId, denial: NodeId) -> bool {
        let Node::Unary(Not, other) = *self.node(denial) else { return false };
        matches!((self.term_of(one), self.term_of(other)), (Some(Term::Is(a, i)), Some(Term::Is(b, k))) if a == b && i != k)
    }

    pub fn with(&mut self, op: Binary, a: NodeId, number: impl Into<f64>) -> NodeId {
        let b = self.constant(number);
        self.binary(op, a, b)
    }

    pub fn plus(&mut self, a: NodeId, number: f64) -> NodeId {
        if number.abs() < 1e-6 {
            return a;
        }
        self.add_within(a, number, REACH).unwrap_or_else(|| self.graph.with_constant(Add, a, number))
    }

    /// The sum, where a constant that is already there can take `number` up.
    fn add_within(&mut self, id: NodeId, number: f64, reach: usize) -> Option<NodeId> {
        let reach = reach.checked_sub(1).filter(|_| !self.is_named(id))?;
        Some(match *self.node(id) {
            // A rest pose has 32 bits here and 64 in Lua, so taking one from the other leaves a crumb.
            Node::Constant(bits) => {
                self.constant(Some(f64::from_bits(bits) + number).filter(|sum| sum.abs() > 2e-6).unwrap_or(0.0))
            }
            Node::Binary(Add, a, b) if let Some(own) = self.graph.value(b) => self.plus(a, own + number),
            Node::Binary(op @ (Add | Subtract), a, b) => {
                let a = self.add_within(a, number, reach)?;
                self.binary(op, a, b)
            }
            Node::Select(condition, a, b) => {
                let (a, b) = (self.add_within(a, number, reach)?, self.add_within(b, number, reach)?);
                self.select(condition, a, b)
            }
            _ => return None,
        })
    }

    pub fn times(&mut self, a: NodeId, number: f64) -> NodeId {
        // Going to radians and back leaves a factor that is not quite 1.
        match if (number.abs() - 1.0).abs() < 1e-6 { number.signum() } else { number } {
            0.0 => self.constant(0.0),
            1.0 => a,
            -1.0 => self.unary(Negate, a),
            _ => {
                self.multiply_within(a, number, REACH).unwrap_or_else(|| self.graph.with_constant(Multiply, a, number))
            }
        }
    }

    /// The product, where constants that are already there can take `number` up.
    fn multiply_within(&mut self, id: NodeId, number: f64, reach: usize) -> Option<NodeId> {
        let reach = reach.checked_sub(1).filter(|_| !self.is_named(id))?;
        Some(match *self.node(id) {
            Node::Constant(bits) => self.constant(f64::from_bits(bits) * number),
            Node::Unary(Negate, a) => self.times(a, -number),
            Node::Binary(Multiply, a, b) if let Some(own) = self.graph.value(b) => self.times(a, own * number),
            Node::Binary(Divide, a, b) if let Some(own) = self.graph.value(b) => self.times(a, number / own),
            Node::Binary(Multiply, a, b) => match self.multiply_within(a, number, reach) {
                Some(a) => self.binary(Multiply, a, b),
                None => self.multiply_within(b, number, reach).map(|b| self.binary(Multiply, a, b))?,
            },
            // Deeper down, this would write a shared sum out again for each of its uses.
            Node::Binary(op @ (Add | Subtract), a, b) if reach + 1 == REACH => {
                let (a, b) = (self.multiply_within(a, number, reach)?, self.multiply_within(b, number, reach)?);
                self.binary(op, a, b)
            }
            _ => return None,
        })
    }

    /// Builds what `roots` need of another graph. `replace` gets each node with its operands
    /// as they have been built, and must give a node for each input and call.
    pub fn rebuild(
        &mut self,
        from: &Graph,
        labels: &Labels,
        roots: &[NodeId],
        mut replace: impl FnMut(&mut Self, &Node, &[NodeId]) -> Option<NodeId>,
    ) -> Vec<NodeId> {
        let (nodes, labels): (_, foldhash::HashMap<_, _>) =
            (from.nodes(), labels.iter().map(|(id, label)| (id.index(), label)).collect());
        let (uses, mut built) = (uses(nodes, roots), vec![self.constant(0.0); nodes.len()]);
        for (index, node) in nodes.iter().enumerate().filter(|(index, _)| uses[*index] > 0) {
            let of = |id: NodeId| built[id.index()];
            let operands: Vec<_> = node.operands().into_iter().map(of).collect();
            built[index] = replace(self, node, &operands).unwrap_or_else(|| match *node {
                Node::Constant(bits) => self.constant(f64::from_bits(bits)),
                Node::Unary(op, a) => self.unary(op, of(a)),
                Node::Binary(op, a, b) => self.binary(op, of(a), of(b)),
                Node::Select(condition, a, b) => self.select(of(condition), of(a), of(b)),
                Node::Result(call, _) => of(call),
                Node::Input(_) | Node::Uniform(_) | Node::Call { .. } => unreachable!("`replace` gives these"),
            });
            if let Some(&label) = labels.get(&index).filter(|_| !self.node(built[index]).operands().is_empty()) {
                self.labels.entry(built[index]).or_insert_with(|| label.clone());
            }
        }
        roots.iter().map(|root| built[root.index()]).collect()
    }
}

/// How many times each node is read on the way to `roots`.
pub(crate) fn uses(nodes: &[Node], roots: &[NodeId]) -> Vec<usize> {
    let mut uses = vec![0; nodes.len()];
    roots.iter().for_each(|root| uses[root.index()] += 1);
    for (index, node) in nodes.iter().enumerate().rev() {
        if uses[index] > 0 {
            node.operands().iter().for_each(|operand| uses[operand.index()] += 1);
        }
    }
    uses
}
