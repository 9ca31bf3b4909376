//! A Lua value as the compiler knows it: one thing, or a choice of things that depends on the entity.

use super::conditions::{ALWAYS, Condition, Conditions, NEVER};
use crate::expr::{Binary, Graph, NodeId, Unary};
use smallvec::{SmallVec, smallvec};
use std::rc::Rc;

/// A function of the sandbox that the compiler works out itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Builtin {
    Math(Math),
    Assert,
    Error,
    Type,
    ToNumber,
    Select,
    Unpack,
    Insert,
    SetMetatable,
    Ipairs,
    /// The function that `ipairs` returns.
    NextItem,
    Pairs,
    Next,
    Part,
    ApplyClip,
    Channel,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Math {
    Unary(Unary),
    Binary(Binary),
    /// `min` and `max`, which take any number of arguments.
    Fold(Binary),
    Atan,
    Log,
    Rad,
    Deg,
    Sign,
    Clamp,
    Lerp,
    Map,
    Modf,
}

/// A value of one known type. Tables and functions of the VM go by their place among the tracer's objects.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Atom {
    Nil,
    /// A result that a function did not return on this path, though it did on another.
    Absent,
    Flag(bool),
    Number(NodeId),
    /// By its number among the renderer's texts.
    Text(u32),
    /// A text whose number only the graph knows.
    SomeText(NodeId),
    Table(usize),
    Function(usize),
    /// A part of the model that is being posed.
    Part(usize),
    /// A table or a function that the callbacks made as they ran.
    NewTable(usize),
    NewFunction(usize),
    Builtin(Builtin),
    Entity,
    Anim,
    /// `entity.data`, or a table in it, by its place among the tracer's paths.
    Data(usize),
    /// A vector, a buffer, a coroutine or another model's part. It can be passed around, and no more.
    Opaque,
}

/// The conditions of a choice exclude each other, and it has at most one `Number` and one `SomeText`.
#[derive(Clone, Debug, PartialEq)]
pub enum Symbol {
    One(Atom),
    Choice(Rc<[(Condition, Atom)]>),
}

pub type Cases = SmallVec<[(Condition, Atom); 2]>;

pub const NIL: Symbol = Symbol::One(Atom::Nil);

impl From<Atom> for Symbol {
    fn from(atom: Atom) -> Self {
        Self::One(atom)
    }
}

impl Atom {
    pub fn is_true(self) -> bool {
        !matches!(self, Self::Nil | Self::Absent | Self::Flag(false))
    }

    /// What `type` gives. `None` for what is opaque.
    pub fn type_name(self) -> Option<&'static str> {
        Some(match self {
            Self::Nil | Self::Absent => "nil",
            Self::Flag(_) => "boolean",
            Self::Number(_) => "number",
            Self::Text(_) | Self::SomeText(_) => "string",
            Self::Function(_) | Self::NewFunction(_) | Self::Builtin(_) => "function",
            Self::Table(_) | Self::Part(_) | Self::NewTable(_) | Self::Entity | Self::Anim | Self::Data(_) => "table",
            Self::Opaque => return None,
        })
    }
}

impl Symbol {
    pub fn cases(&self) -> Cases {
        match self {
            Self::One(atom) => smallvec![(ALWAYS, *atom)],
            Self::Choice(cases) => Cases::from_slice(cases),
        }
    }

    pub fn of_cases(mut cases: Cases) -> Self {
        cases.retain(|(when, _)| *when != NEVER);
        match cases[..] {
            [] => NIL,
            [(_, only)] => Self::One(only),
            _ => Self::Choice(cases[..].into()),
        }
    }
}

/// The graph that is being built, with the conditions on it.
pub struct Logic {
    pub graph: Graph,
    pub conditions: Conditions,
}

impl Logic {
    pub fn number(&mut self, value: f64) -> Atom {
        Atom::Number(self.graph.constant(value))
    }

    /// The value of a number that is the same for every entity.
    pub fn constant(&self, atom: Atom) -> Option<f64> {
        if let Atom::Number(node) = atom { self.graph.value(node) } else { None }
    }

    pub fn compare(&mut self, op: Binary, a: NodeId, b: NodeId) -> Condition {
        let node = self.graph.binary(op, a, b);
        self.conditions.test(&self.graph, node)
    }

    pub fn compare_with(&mut self, op: Binary, a: NodeId, b: f64) -> Condition {
        let b = self.graph.constant(b);
        self.compare(op, a, b)
    }

    pub fn node(&mut self, condition: Condition) -> NodeId {
        self.conditions.node(&mut self.graph, condition)
    }

    pub fn flag(&mut self, condition: Condition) -> Symbol {
        Symbol::of_cases(smallvec![(condition, Atom::Flag(true)), (self.conditions.not(condition), Atom::Flag(false))])
    }

    /// Where the value is one that `is_wanted` picks.
    pub fn is(&mut self, value: &Symbol, is_wanted: impl Fn(Atom) -> bool) -> Condition {
        let wanted = value.cases().into_iter().filter(|(_, atom)| is_wanted(*atom));
        wanted.fold(NEVER, |any, (when, _)| self.conditions.or(any, when))
    }

    pub fn is_true(&mut self, value: &Symbol) -> Condition {
        self.is(value, Atom::is_true)
    }

    /// `a` where `when` holds, and `b` elsewhere.
    pub fn either(&mut self, when: Condition, a: &Symbol, b: &Symbol) -> Symbol {
        if when == ALWAYS || a == b {
            return a.clone();
        } else if when == NEVER {
            return b.clone();
        }
        let (mut cases, mut others) = (Cases::new(), b.cases());
        for (own, atom) in a.cases() {
            let is_twin = |other: Atom| match (atom, other) {
                (Atom::Number(_), Atom::Number(_)) | (Atom::SomeText(_), Atom::SomeText(_)) => true,
                _ => atom == other,
            };
            let twin = others.iter().position(|(_, other)| is_twin(*other));
            let (theirs, other) = twin.map_or((NEVER, atom), |twin| others.remove(twin));
            let mut select = |a, b| {
                let condition = self.node(when);
                self.graph.select(condition, a, b)
            };
            let merged = match (atom, other) {
                (Atom::Number(a), Atom::Number(b)) if a != b => Atom::Number(select(a, b)),
                (Atom::SomeText(a), Atom::SomeText(b)) if a != b => Atom::SomeText(select(a, b)),
                _ => atom,
            };
            cases.push((self.conditions.choose(when, own, theirs), merged));
        }
        cases.extend(others.into_iter().map(|(theirs, atom)| (self.conditions.choose(when, NEVER, theirs), atom)));
        Symbol::of_cases(cases)
    }

    /// A missing result is nil once it has a name.
    pub fn present(&mut self, value: Option<&Symbol>) -> Symbol {
        let Some(value) = value else { return NIL };
        if value.cases().iter().all(|(_, atom)| *atom != Atom::Absent) {
            return value.clone();
        }
        let is_nothing = |atom| matches!(atom, Atom::Nil | Atom::Absent);
        let mut cases: Cases = value.cases().into_iter().filter(|(_, atom)| !is_nothing(*atom)).collect();
        cases.push((self.is(value, is_nothing), Atom::Nil));
        Symbol::of_cases(cases)
    }
}
