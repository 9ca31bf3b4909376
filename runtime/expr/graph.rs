//! A graph of expressions. Constants are folded as it is built, and an expression that is asked for twice is there once.

use super::op::{Binary, Unary};
use foldhash::HashMap;
use smallvec::{SmallVec, smallvec};

/// A node's place in its graph. Its operands all come before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct NodeId(u32);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Node {
    /// The bits of an `f64`.
    Constant(u64),
    /// An input with a value for each lane.
    Input(usize),
    /// An input that all lanes share.
    Uniform(usize),
    Unary(Unary, NodeId),
    Binary(Binary, NodeId, NodeId),
    /// The second where the first is not 0, and otherwise the third.
    Select(NodeId, NodeId, NodeId),
    /// Work that the graph's owner does a lane at a time. It has no value but its results.
    Call {
        function: usize,
        arguments: Box<[NodeId]>,
        results: usize,
    },
    /// One of a call's results.
    Result(NodeId, usize),
}

#[derive(Clone, Default)]
pub(crate) struct Graph {
    nodes: Vec<Node>,
    known: HashMap<Node, NodeId>,
}

impl NodeId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl Node {
    pub fn operands(&self) -> SmallVec<[NodeId; 3]> {
        match *self {
            Self::Constant(_) | Self::Input(_) | Self::Uniform(_) => SmallVec::new(),
            Self::Unary(_, a) | Self::Result(a, _) => smallvec![a],
            Self::Binary(_, a, b) => smallvec![a, b],
            Self::Select(condition, a, b) => smallvec![condition, a, b],
            Self::Call { ref arguments, .. } => SmallVec::from_slice(arguments),
        }
    }
}

impl Graph {
    /// By [`NodeId::index`].
    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    fn add(&mut self, node: Node) -> NodeId {
        *self.known.entry(node).or_insert_with_key(|node| {
            self.nodes.push(node.clone());
            NodeId(self.nodes.len() as u32 - 1)
        })
    }

    pub fn constant(&mut self, value: f64) -> NodeId {
        self.add(Node::Constant(value.to_bits()))
    }

    /// The value of a node that is a constant.
    pub fn value(&self, id: NodeId) -> Option<f64> {
        if let Node::Constant(bits) = self.nodes[id.index()] { Some(f64::from_bits(bits)) } else { None }
    }

    pub fn input(&mut self, index: usize) -> NodeId {
        self.add(Node::Input(index))
    }

    pub fn uniform(&mut self, index: usize) -> NodeId {
        self.add(Node::Uniform(index))
    }

    pub fn unary(&mut self, op: Unary, a: NodeId) -> NodeId {
        match (op, &self.nodes[a.index()]) {
            (_, &Node::Constant(bits)) => self.constant(op.apply(f64::from_bits(bits))),
            (Unary::Narrow, Node::Unary(Unary::Narrow, _)) => a,
            _ => self.add(Node::Unary(op, a)),
        }
    }

    /// It simplifies only where every bit of the result stays the same. `And` and `Or` must be given truth values.
    pub fn binary(&mut self, op: Binary, a: NodeId, b: NodeId) -> NodeId {
        match (op, self.value(a), self.value(b)) {
            (_, Some(a), Some(b)) => self.constant(op.apply(a, b)),
            (Binary::Multiply | Binary::Divide | Binary::And, _, Some(1.0)) | (Binary::Or, _, Some(0.0)) => a,
            (Binary::Multiply | Binary::And, Some(1.0), _) | (Binary::Or, Some(0.0), _) => b,
            (Binary::And, Some(0.0), _) | (Binary::Or, Some(1.0), _) => a,
            (Binary::And, _, Some(0.0)) | (Binary::Or, _, Some(1.0)) => b,
            (Binary::And | Binary::Or | Binary::Min | Binary::Max, ..) if a == b => a,
            _ => self.add(Node::Binary(op, a, b)),
        }
    }

    /// The same, with a constant for the second operand.
    pub fn with_constant(&mut self, op: Binary, a: NodeId, b: f64) -> NodeId {
        let b = self.constant(b);
        self.binary(op, a, b)
    }

    pub fn select(&mut self, condition: NodeId, then: NodeId, otherwise: NodeId) -> NodeId {
        match self.nodes[condition.index()] {
            _ if then == otherwise => then,
            Node::Constant(bits) if f64::from_bits(bits) == 0.0 => otherwise,
            Node::Constant(_) => then,
            Node::Unary(Unary::Not, opposite) => self.add(Node::Select(opposite, otherwise, then)),
            _ => self.add(Node::Select(condition, then, otherwise)),
        }
    }

    /// Whether it is neither infinite nor NaN.
    pub fn is_finite(&mut self, a: NodeId) -> NodeId {
        let size = self.unary(Unary::Abs, a);
        self.with_constant(Binary::Less, size, f64::INFINITY)
    }

    /// Gives the call's results.
    pub fn call(&mut self, function: usize, arguments: &[NodeId], results: usize) -> Vec<NodeId> {
        let call = self.add(Node::Call { function, arguments: arguments.into(), results });
        (0..results).map(|index| self.add(Node::Result(call, index))).collect()
    }
}

/// What a script called a node.
#[derive(Clone)]
pub struct Label {
    #[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only exports print names"))]
    pub name: String,
    /// How many calls down from its callback. A helper's names say less, since each call has the same.
    pub depth: usize,
}

pub type Labels = foldhash::HashMap<NodeId, Label>;
