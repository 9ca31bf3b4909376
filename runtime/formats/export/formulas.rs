//! A mob's animation as arithmetic on what any game knows of a mob. It is what exports print as code.

use crate::expr::{Graph, Labels, Node, NodeId};
use crate::host::{Access, EntityState, Field};

/// What a formula starts from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Term {
    Time,
    Amount,
    Bob,
    HeadYaw,
    HeadPitch,
    /// Since the last frame.
    Seconds,
    /// False in an entity's first frame.
    HasAdvanced,
    Field(Field),
    Variable(usize),
    /// Whether a variable has one of its choices.
    Is(usize, usize),
    Kept(usize),
}

/// A key of `entity.data`, or the state.
#[derive(Clone, Debug)]
pub(crate) struct Variable {
    pub name: String,
    pub start: Start,
}

#[derive(Clone, Debug)]
pub(crate) enum Start {
    Flag(bool),
    Number(f64),
    /// The first of these.
    Choice(Vec<String>),
}

/// Straight lines between points of time and value, in time order. It is level before the first and after the last.
pub(crate) type Curve = Vec<(f32, f32)>;

#[derive(Clone)]
pub(crate) struct Formulas {
    /// Its inputs are `terms`, and its calls `curves`.
    pub graph: Graph,
    pub labels: Labels,
    pub terms: Vec<Term>,
    pub variables: Vec<Variable>,
    /// What springs and fades keep: a name, and its next value. Those are all worked out from the last frame's values,
    /// and everything else from the new ones.
    pub kept: Vec<(String, NodeId)>,
    pub curves: Vec<Curve>,
    /// A part, a field of its pose, and its value.
    pub pose: Vec<(usize, usize, NodeId)>,
    /// What material functions give, as a look's passes number it.
    pub columns: Vec<NodeId>,
    pub applies_clips: bool,
    /// The entity as it is exported.
    pub start: EntityState,
    known_terms: foldhash::HashMap<Term, usize>,
}

impl Formulas {
    pub fn new(start: EntityState) -> Self {
        let (graph, labels, terms, variables, kept, curves, pose, columns, known_terms) = Default::default();
        Self { graph, labels, terms, variables, kept, curves, pose, columns, applies_clips: false, start, known_terms }
    }

    pub fn node(&self, id: NodeId) -> &Node {
        &self.graph.nodes()[id.index()]
    }

    pub fn constant(&mut self, value: impl Into<f64>) -> NodeId {
        self.graph.constant(value.into() + 0.0)
    }

    pub fn term(&mut self, term: Term) -> NodeId {
        let index = *self.known_terms.entry(term).or_insert_with(|| {
            self.terms.push(term);
            self.terms.len() - 1
        });
        self.graph.input(index)
    }

    pub fn term_of(&self, id: NodeId) -> Option<Term> {
        if let Node::Input(index) = self.node(id) { Some(self.terms[*index]) } else { None }
    }

    /// The variable of this name, which is added if it is new.
    pub fn variable(&mut self, name: &str, start: Start) -> usize {
        self.variables.iter().position(|known| known.name == name).unwrap_or_else(|| {
            self.variables.push(Variable { name: name.into(), start });
            self.variables.len() - 1
        })
    }

    pub fn curve(&mut self, curve: Curve, time: NodeId) -> NodeId {
        if curve.iter().all(|point| point.1 == curve[0].1) {
            return self.constant(curve.first().map_or(0.0, |point| point.1));
        }
        self.curves.push(curve);
        self.graph.call(self.curves.len() - 1, &[time], 1)[0]
    }

    /// Whether they read anything but the clocks of walking and idling.
    pub fn reacts(&self) -> bool {
        !self.variables.is_empty()
            || self.terms.iter().any(|term| matches!(term, Term::HeadYaw | Term::HeadPitch | Term::Field(_)))
    }

    pub fn is_flag_term(&self, term: Term) -> bool {
        match term {
            Term::HasAdvanced | Term::Is(..) => true,
            Term::Field(field) => matches!(field.access(), Access::Flag(..)),
            Term::Variable(index) => matches!(self.variables[index].start, Start::Flag(_)),
            _ => false,
        }
    }

    /// What each node is in the first frame of the entity as it is exported, by [`NodeId::index`].
    pub fn first_values(&self) -> Vec<f64> {
        let before = self.values(&vec![0.0; self.kept.len()]);
        self.values(&self.kept.iter().map(|(_, next)| before[next.index()]).collect::<Vec<_>>())
    }

    fn values(&self, kept: &[f64]) -> Vec<f64> {
        let term = |term: Term| match term {
            Term::Time => self.start.limb_swing.into(),
            Term::Amount => self.start.limb_amount.into(),
            Term::Bob => self.start.exact_age(),
            Term::HeadYaw => self.start.head_yaw.into(),
            Term::HeadPitch => self.start.head_pitch.into(),
            Term::Seconds | Term::HasAdvanced => 0.0,
            Term::Field(field) => field.access().as_f64(&self.start),
            Term::Variable(index) => match self.variables[index].start {
                Start::Flag(flag) => flag.into(),
                Start::Number(number) => number,
                Start::Choice(_) => 0.0,
            },
            Term::Is(_, choice) => (choice == 0).into(),
            Term::Kept(index) => kept[index],
        };
        let mut values: Vec<f64> = Vec::with_capacity(self.graph.nodes().len());
        for node in self.graph.nodes() {
            let of = |id: &NodeId| values[id.index()];
            values.push(match node {
                Node::Constant(bits) => f64::from_bits(*bits),
                Node::Input(index) | Node::Uniform(index) => term(self.terms[*index]),
                Node::Unary(op, a) => op.apply(of(a)),
                Node::Binary(op, a, b) => op.apply(of(a), of(b)),
                Node::Select(condition, a, b) => of(if of(condition) != 0.0 { a } else { b }),
                Node::Call { function, arguments, .. } => {
                    height(&self.curves[*function], of(&arguments[0]) as f32).into()
                }
                Node::Result(call, _) => of(call),
            });
        }
        values
    }
}

fn height(curve: &Curve, time: f32) -> f32 {
    let rise =
        |pair: &[(f32, f32)]| (pair[1].1 - pair[0].1) * ((time - pair[0].0) / (pair[1].0 - pair[0].0)).clamp(0.0, 1.0);
    curve[0].1 + curve.windows(2).map(rise).sum::<f32>()
}
