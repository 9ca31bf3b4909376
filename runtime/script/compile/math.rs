//! Luau's `math`, with each function worked out in the same order as Luau's own, so that every digit agrees.

use super::tracer::{Step, Tracer};
use super::value::{Atom, Math, NIL, Symbol};
use crate::expr::{Binary, Graph, NodeId, Unary};
use std::f64::consts::PI;

/// `a + (b - a) * t`, without the `a +`.
fn stretch(graph: &mut Graph, a: NodeId, b: NodeId, t: NodeId) -> NodeId {
    let span = graph.binary(Binary::Subtract, b, a);
    graph.binary(Binary::Multiply, span, t)
}

impl Tracer<'_> {
    pub(super) fn math(&mut self, function: Math, mut arguments: &[Symbol]) -> Step<Vec<Symbol>> {
        if let (Math::Atan | Math::Log, [first, NIL, ..]) = (function, arguments) {
            arguments = std::slice::from_ref(first);
        }
        let wanted = match function {
            Math::Unary(_) | Math::Rad | Math::Deg | Math::Sign | Math::Modf => 1,
            Math::Binary(_) | Math::Atan | Math::Log => 2,
            Math::Clamp | Math::Lerp => 3,
            Math::Map => 5,
            Math::Fold(_) => arguments.len(),
        };
        let numbers = arguments.iter().take(wanted).map(|value| self.number(value)).collect::<Step<Vec<_>>>()?;
        if let (Math::Clamp, &[_, low, high]) = (function, &numbers[..]) {
            let are_in_order = self.logic.compare(Binary::LessOrEqual, low, high);
            self.require(are_in_order)?;
        }
        let graph = &mut self.logic.graph;
        let result = match (function, &numbers[..]) {
            (Math::Unary(op), &[a]) => graph.unary(op, a),
            (Math::Binary(op), &[a, b]) => graph.binary(op, a, b),
            (Math::Fold(op), [first, rest @ ..]) => rest.iter().fold(*first, |a, &b| graph.binary(op, a, b)),
            (Math::Atan, &[y]) => graph.unary(Unary::Atan, y),
            (Math::Atan, &[y, x]) => graph.binary(Binary::Atan2, y, x),
            (Math::Rad, &[a]) => graph.with_constant(Binary::Multiply, a, PI / 180.0),
            (Math::Deg, &[a]) => graph.with_constant(Binary::Divide, a, PI / 180.0),
            (Math::Log, &[a]) => graph.unary(Unary::Ln, a),
            (Math::Log, &[a, base]) => {
                let (above, below) = (graph.unary(Unary::Ln, a), graph.unary(Unary::Ln, base));
                let any_base = graph.binary(Binary::Divide, above, below);
                [(2.0, Unary::Log2), (10.0, Unary::Log10)].into_iter().fold(any_base, |otherwise, (special, op)| {
                    let (is_special, own) = (graph.with_constant(Binary::Equal, base, special), graph.unary(op, a));
                    graph.select(is_special, own, otherwise)
                })
            }
            (Math::Sign, &[a]) => {
                let zero = graph.constant(0.0);
                let (above, below) = (graph.binary(Binary::Less, zero, a), graph.binary(Binary::Less, a, zero));
                graph.binary(Binary::Subtract, above, below)
            }
            (Math::Clamp, &[a, low, high]) => {
                let raised = graph.binary(Binary::Max, a, low);
                graph.binary(Binary::Min, raised, high)
            }
            (Math::Lerp, &[a, b, t]) => {
                let (moved, is_there) = (stretch(graph, a, b, t), graph.with_constant(Binary::Equal, t, 1.0));
                let between = graph.binary(Binary::Add, a, moved);
                graph.select(is_there, b, between)
            }
            (Math::Map, &[a, from_low, from_high, low, high]) => {
                let along = graph.binary(Binary::Subtract, a, from_low);
                let (moved, span) =
                    (stretch(graph, low, high, along), graph.binary(Binary::Subtract, from_high, from_low));
                let moved = graph.binary(Binary::Divide, moved, span);
                graph.binary(Binary::Add, low, moved)
            }
            (Math::Modf, &[a]) => {
                let (whole, is_finite) = (graph.unary(Unary::Trunc, a), graph.is_finite(a));
                let fraction = graph.with_constant(Binary::Remainder, a, 1.0);
                let is_finite = self.logic.conditions.test(graph, is_finite);
                self.require(is_finite)?;
                return Ok(vec![Atom::Number(whole).into(), Atom::Number(fraction).into()]);
            }
            _ => return self.fail(),
        };
        Ok(vec![Atom::Number(result).into()])
    }
}
