//! A parsed expression. Its constructors fold constants.

use super::math::{Function, UNSET, divide};
use crate::diagnostic::Span;

/// One Molang source, parsed. Names are not yet resolved.
#[derive(Clone, Debug)]
pub(crate) struct Expression {
    pub(super) root: Node,
    /// The `temp.` names in it, which start each evaluation unset.
    pub(super) temps: Vec<Box<str>>,
    /// A measure of the work of copying or compiling it, at least 1.
    pub size: usize,
    pub span: Option<Span>,
}

impl Expression {
    pub fn number(value: f32) -> Self {
        Self { root: Node::Number(value), temps: Vec::new(), size: 1, span: None }
    }

    /// Its value, when that is a number that never changes.
    pub fn constant(&self) -> Option<f32> {
        self.root.constant()
    }

    /// Its name in lower case, when it is just a name such as `Array.skins` or `Texture.default`.
    pub fn as_resource(&self) -> Option<&str> {
        if let Node::Resource(name) = &self.root { Some(name) } else { None }
    }

    /// `variable.<name> = self`.
    pub fn assigned_to(self, name: &str) -> Self {
        let value = Box::new(Node::Script(Box::new(self.root)));
        Self { root: Node::Assign(format!("variable.{name}").into(), value), ..self }
    }

    /// This value through a piecewise-linear curve of sorted points, which is flat beyond its ends.
    pub fn remapped(mut self, curve: &[(f32, f32)]) -> Self {
        let Some(&(_, first)) = curve.first() else { return self };
        let (held, number) = (Box::<str>::from("temp.#input"), Node::Number);
        let rise = |sum, pair: &[(f32, f32)]| {
            let along =
                Node::call(Function::InverseLerp, vec![number(pair[0].0), number(pair[1].0), Node::Name(held.clone())]);
            let along = Node::call(Function::Clamp, vec![along, number(0.0), number(1.0)]);
            Node::binary(sum, Binary::Add, Node::binary(along, Binary::Multiply, number(pair[1].1 - pair[0].1)))
        };
        let input = Node::Assign(held.clone(), Box::new(Node::Script(Box::new(self.root))));
        self.root = Node::Block(vec![input, Node::Return(Box::new(curve.windows(2).fold(number(first), rise)))]);
        self
    }

    pub fn negated(self) -> Self {
        // A script's value comes from `return`, which would jump past a plain negation.
        Self { root: Node::negate(Node::Script(Box::new(self.root))), ..self }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Binary {
    Add,
    Subtract,
    Multiply,
    Divide,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Equal,
    NotEqual,
    And,
    Or,
}

impl Binary {
    fn apply(self, a: f32, b: f32) -> f32 {
        match self {
            Self::Add => a + b,
            Self::Subtract => a - b,
            Self::Multiply => a * b,
            Self::Divide => divide(a, b),
            Self::Less => f32::from(a < b),
            Self::LessOrEqual => f32::from(a <= b),
            Self::Greater => f32::from(a > b),
            Self::GreaterOrEqual => f32::from(a >= b),
            Self::Equal => f32::from(a == b),
            Self::NotEqual => f32::from(a != b),
            Self::And => f32::from(a != 0.0 && b != 0.0),
            Self::Or => f32::from(a != 0.0 || b != 0.0),
        }
    }
}

/// Names are whole and in lower case, such as `variable.a.b`.
#[derive(Clone, Debug)]
pub(super) enum Node {
    Number(f32),
    Text(Box<str>),
    /// An error or a dead reference: 0, except to `??`.
    Absent,
    /// `this`, a variable, a temporary, a context value or a query. A query's constant arguments are in its name.
    Name(Box<str>),
    /// A geometry, material, texture or array.
    Resource(Box<str>),
    Element(Box<str>, Box<Node>),
    /// How many elements an array has.
    Length(Box<str>),
    Not(Box<Node>),
    Negate(Box<Node>),
    /// Operators applied from left to right. A list, so that a long sum is not a deep tree.
    Chain(Box<Node>, Vec<(Binary, Node)>),
    /// The condition, then both branches.
    Choose(Box<[Node; 3]>),
    Coalesce(Box<[Node; 2]>),
    Assign(Box<str>, Box<Node>),
    Call(Function, Vec<Node>),
    /// Statements. Its value is 0.
    Block(Vec<Node>),
    /// What a `return` leaves.
    Script(Box<Node>),
    /// The count, then the body.
    Loop(Box<[Node; 2]>),
    ForEach {
        variable: Box<str>,
        array: Box<str>,
        body: Box<Node>,
    },
    Break,
    Continue,
    Return(Box<Node>),
}

impl Node {
    pub fn constant(&self) -> Option<f32> {
        match self {
            Self::Number(value) => Some(*value),
            Self::Absent => Some(0.0),
            Self::Script(inner) => inner.constant(),
            _ => None,
        }
    }

    /// The result of an operation that marks its errors.
    fn checked(value: f32) -> Self {
        if value.to_bits() == UNSET.to_bits() || !value.is_finite() { Self::Absent } else { Self::Number(value) }
    }

    pub fn not(inner: Self) -> Self {
        inner.constant().map_or_else(|| Self::Not(Box::new(inner)), |value| Self::Number(f32::from(value == 0.0)))
    }

    pub fn negate(inner: Self) -> Self {
        inner.constant().map_or_else(|| Self::Negate(Box::new(inner)), |value| Self::Number(0.0 - value))
    }

    pub fn binary(left: Self, operator: Binary, right: Self) -> Self {
        match (left.constant(), operator, right.constant()) {
            (Some(a), Binary::Divide, Some(b)) => Self::checked(divide(a, b)),
            (Some(a), _, Some(b)) => Self::checked(operator.apply(a, b) + 0.0),
            _ => match left {
                Self::Chain(first, mut rest) => {
                    rest.push((operator, right));
                    Self::Chain(first, rest)
                }
                left => Self::Chain(Box::new(left), vec![(operator, right)]),
            },
        }
    }

    pub fn choose(condition: Self, yes: Self, no: Self) -> Self {
        match condition.constant() {
            Some(0.0) => no,
            Some(_) => yes,
            None => Self::Choose(Box::new([condition, yes, no])),
        }
    }

    pub fn coalesce(left: Self, right: Self) -> Self {
        match left {
            Self::Absent => right,
            left if left.can_be_unset() => Self::Coalesce(Box::new([left, right])),
            left => left,
        }
    }

    pub fn call(function: Function, arguments: Vec<Self>) -> Self {
        let mut values = [0.0; 3];
        let known =
            arguments.iter().zip(&mut values).all(|(node, value)| node.constant().map(|n| *value = n).is_some());
        if known && !function.is_random() {
            Self::checked(function.apply(values))
        } else {
            Self::Call(function, arguments)
        }
    }

    fn can_be_unset(&self) -> bool {
        match self {
            Self::Absent | Self::Call(..) => true,
            Self::Name(name) => super::inputs::register_of(name).is_none(),
            Self::Chain(_, rest) => matches!(rest.last(), Some((Binary::Divide, _))),
            Self::Coalesce(pair) => pair[1].can_be_unset(),
            _ => false,
        }
    }

    /// Whether evaluating it may change a variable or a temporary.
    pub fn assigns(&self) -> bool {
        match self {
            Self::Assign(..) | Self::ForEach { .. } => true,
            Self::Number(_) | Self::Text(_) | Self::Absent | Self::Name(_) | Self::Resource(_) => false,
            Self::Break | Self::Continue | Self::Length(_) => false,
            Self::Element(_, inner) | Self::Not(inner) | Self::Negate(inner) => inner.assigns(),
            Self::Script(inner) | Self::Return(inner) => inner.assigns(),
            Self::Chain(first, rest) => first.assigns() || rest.iter().any(|(_, node)| node.assigns()),
            Self::Choose(nodes) => nodes.iter().any(Self::assigns),
            Self::Coalesce(nodes) | Self::Loop(nodes) => nodes.iter().any(Self::assigns),
            Self::Call(_, nodes) | Self::Block(nodes) => nodes.iter().any(Self::assigns),
        }
    }
}
