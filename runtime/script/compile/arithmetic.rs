//! Lua's operators: arithmetic, comparison and `..`.

use super::conditions::{ALWAYS, Condition, NEVER};
use super::instruction::{Arithmetic, Comparison};
use super::tracer::{Step, Tracer};
use super::value::{Atom, Symbol};
use crate::expr::{Binary, NodeId, Unary};

fn may_have_metamethods(atom: Atom) -> bool {
    matches!(atom, Atom::Table(_) | Atom::NewTable(_) | Atom::Opaque)
}

impl Tracer<'_> {
    /// A value as a number. An entity for which it is anything else, a text of digits included, is left to Lua.
    pub(super) fn number(&mut self, value: &Symbol) -> Step<NodeId> {
        for (when, atom) in value.cases() {
            if let Atom::Number(node) = atom {
                return self.require(when).map(|()| node);
            }
        }
        self.fail()
    }

    /// `is_literal` says that the second operand is written in the source.
    pub(super) fn arithmetic(&mut self, op: Arithmetic, a: &Symbol, b: &Symbol, is_literal: bool) -> Step<Symbol> {
        if a.cases().iter().chain(&b.cases()).any(|(_, atom)| may_have_metamethods(*atom)) {
            return self
                .map_value(a, |tracer, a| tracer.map_value(b, |tracer, b| tracer.overloaded(op, a, b, is_literal)));
        }
        let (a, b) = (self.number(a)?, self.number(b)?);
        let graph = &mut self.logic.graph;
        let node = match op {
            Arithmetic::Add => graph.binary(Binary::Add, a, b),
            Arithmetic::Subtract => graph.binary(Binary::Subtract, a, b),
            Arithmetic::Multiply => graph.binary(Binary::Multiply, a, b),
            Arithmetic::Divide => graph.binary(Binary::Divide, a, b),
            Arithmetic::Modulo => graph.binary(Binary::Modulo, a, b),
            Arithmetic::Negate => graph.unary(Unary::Negate, a),
            Arithmetic::FloorDivide => {
                let quotient = graph.binary(Binary::Divide, a, b);
                graph.unary(Unary::Floor, quotient)
            }
            // Luau takes the same three short cuts, and their last digit can differ from that of a power.
            Arithmetic::Power => match graph.value(b).filter(|_| is_literal) {
                Some(0.5) => graph.unary(Unary::Sqrt, a),
                Some(2.0) => graph.binary(Binary::Multiply, a, a),
                Some(3.0) => {
                    let square = graph.binary(Binary::Multiply, a, a);
                    graph.binary(Binary::Multiply, square, a)
                }
                _ => graph.binary(Binary::Power, a, b),
            },
        };
        Ok(Atom::Number(node).into())
    }

    fn overloaded(&mut self, op: Arithmetic, a: Atom, b: Atom, is_literal: bool) -> Step<Symbol> {
        const NAMES: [&str; 8] = ["__add", "__sub", "__mul", "__div", "__mod", "__pow", "__idiv", "__unm"];
        if a == Atom::Opaque || b == Atom::Opaque {
            return self.refuse_opaque();
        } else if !may_have_metamethods(a) && !may_have_metamethods(b) {
            return self.arithmetic(op, &a.into(), &b.into(), is_literal);
        }
        let method = match self.metamethod(a, NAMES[op as usize])? {
            Atom::Nil => self.metamethod(b, NAMES[op as usize])?,
            method => method,
        };
        self.call_for_one(method, vec![a.into(), b.into()])
    }

    fn are_equal(&mut self, a: Atom, b: Atom) -> Step<Condition> {
        Ok(match (a, b) {
            (Atom::Number(a), Atom::Number(b)) | (Atom::SomeText(a), Atom::SomeText(b)) => {
                self.logic.compare(Binary::Equal, a, b)
            }
            (Atom::SomeText(node), Atom::Text(number)) | (Atom::Text(number), Atom::SomeText(node)) => {
                self.logic.compare_with(Binary::Equal, node, number.into())
            }
            (Atom::Opaque, Atom::Opaque) => return self.refuse_opaque(),
            // Luau shares some closures, and two names can mean one built-in function.
            (Atom::NewFunction(_), Atom::NewFunction(_) | Atom::Function(_))
            | (Atom::Function(_), Atom::NewFunction(_))
            | (Atom::Builtin(_), Atom::Builtin(_)) => return self.refuse("it compares two functions"),
            _ if may_have_metamethods(a) && may_have_metamethods(b) && self.metamethod(a, "__eq")? != Atom::Nil => {
                return self.refuse("it uses an `__eq`");
            }
            _ if a == b => ALWAYS,
            _ => NEVER,
        })
    }

    pub(super) fn compare(&mut self, how: Comparison, a: &Symbol, b: &Symbol) -> Step<Condition> {
        let (firsts, seconds) = (a.cases(), b.cases());
        if how == Comparison::Equal {
            self.spend(firsts.len() * seconds.len() / 8)?;
            let mut any = NEVER;
            for (&(first, a), &(second, b)) in firsts.iter().flat_map(|a| seconds.iter().map(move |b| (a, b))) {
                let (equal, conditions) = (self.are_equal(a, b)?, &mut self.logic.conditions);
                let equal = conditions.and(equal, first);
                let equal = conditions.and(equal, second);
                any = conditions.or(any, equal);
            }
            return Ok(any);
        }
        if let ([(_, a @ Atom::Text(_))], [(_, b @ Atom::Text(_))]) = (&firsts[..], &seconds[..]) {
            let holds = self.name(*a) < self.name(*b) || how == Comparison::LessOrEqual && a == b;
            return Ok(if holds { ALWAYS } else { NEVER });
        }
        let (a, b) = (self.number(a)?, self.number(b)?);
        Ok(self.logic.compare(if how == Comparison::Less { Binary::Less } else { Binary::LessOrEqual }, a, b))
    }

    /// Works something out from constants, once for each mix of the values that entities have had.
    pub(super) fn for_each_value(
        &mut self,
        open: &[Symbol],
        known: &[Atom],
        work: &impl Fn(&mut Self, &[Atom]) -> Step<Vec<Symbol>>,
    ) -> Step<Vec<Symbol>> {
        /// Each is a level of recursion.
        const MAX_VALUES: usize = 16;
        let Some((first, rest)) = open.split_first() else { return work(self, known) };
        if open.len() > MAX_VALUES {
            return self.refuse(format!("it makes a text from more than {MAX_VALUES} values"));
        }
        let cases = self.settle(first)?;
        self.split(cases, |tracer, atom| tracer.for_each_value(rest, &[known, &[atom]].concat(), work))
    }

    pub(super) fn concat(&mut self, pieces: &[Symbol]) -> Step<Symbol> {
        let join = |tracer: &mut Self, pieces: &[Atom]| {
            let mut joined = Vec::new();
            for &piece in pieces {
                let value = tracer.in_lua(piece)?.filter(|_| matches!(piece, Atom::Text(_) | Atom::Number(_)));
                let Some(text) = tracer.job.lua.coerce_string(value.unwrap_or_default())? else { return tracer.fail() };
                joined.extend_from_slice(&text.as_bytes());
            }
            Ok(vec![tracer.text(&joined)?.into()])
        };
        Ok(self.for_each_value(pieces, &[], &join)?.remove(0))
    }
}
