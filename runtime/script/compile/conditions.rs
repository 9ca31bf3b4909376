//! Conditions on an entity, as binary decision diagrams over the comparisons that a script has made.
//!
//! Two conditions that mean the same are then the same number. That is how the compiler sees that the two sides of an
//! `if` add up to what came before it, and that `x` cannot be nil inside `if x then`.

use crate::expr::{Binary, Graph, NodeId, Unary};
use foldhash::HashMap;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Condition(u32);

pub const NEVER: Condition = Condition(0);
pub const ALWAYS: Condition = Condition(1);

/// Each may cost a level of recursion.
const MAX_TESTS: usize = 1024;

/// One test, and what holds where it fails and where it passes. Those ask only earlier tests.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Decision {
    /// From 1. The two constants have 0.
    test: usize,
    sides: [Condition; 2],
}

pub struct Conditions {
    decisions: Vec<Decision>,
    known: HashMap<Decision, Condition>,
    tests: Vec<NodeId>,
    test_numbers: HashMap<NodeId, usize>,
    choices: HashMap<[Condition; 3], Condition>,
    simplified: HashMap<[Condition; 2], Condition>,
    nodes: HashMap<Condition, NodeId>,
    max_work: usize,
}

impl Conditions {
    pub fn new(max_work: usize) -> Self {
        let decisions = [NEVER, ALWAYS].map(|own| Decision { test: 0, sides: [own; 2] }).into();
        let (known, tests, test_numbers, choices, simplified, nodes) = Default::default();
        Self { decisions, known, tests, test_numbers, choices, simplified, nodes, max_work }
    }

    pub fn work(&self) -> usize {
        self.choices.len() + self.simplified.len()
    }

    /// From then on its answers are quick and wrong, so whatever was built from them must be dropped.
    pub fn is_exhausted(&self) -> bool {
        self.work() > self.max_work || self.tests.len() > MAX_TESTS
    }

    /// The condition that a node, which is a truth value, is 1.
    pub fn test(&mut self, graph: &Graph, node: NodeId) -> Condition {
        if let Some(value) = graph.value(node) {
            return if value == 0.0 { NEVER } else { ALWAYS };
        }
        let test = *self.test_numbers.entry(node).or_insert_with(|| {
            self.tests.push(node);
            self.tests.len()
        });
        self.decide(test, [NEVER, ALWAYS])
    }

    fn decide(&mut self, test: usize, sides: [Condition; 2]) -> Condition {
        if sides[0] == sides[1] {
            return sides[0];
        }
        *self.known.entry(Decision { test, sides }).or_insert_with(|| {
            self.decisions.push(Decision { test, sides });
            Condition(self.decisions.len() as u32 - 1)
        })
    }

    fn first_test(&self, condition: Condition) -> usize {
        self.decisions[condition.0 as usize].test
    }

    fn sides(&self, condition: Condition, test: usize) -> [Condition; 2] {
        let decision = self.decisions[condition.0 as usize];
        if decision.test == test { decision.sides } else { [condition; 2] }
    }

    /// `then` where `when` holds, and `otherwise` elsewhere.
    pub fn choose(&mut self, when: Condition, then: Condition, otherwise: Condition) -> Condition {
        let key = [when, then, otherwise];
        match key {
            [NEVER, ..] => return otherwise,
            [_, ALWAYS, NEVER] => return when,
            _ if when == ALWAYS || then == otherwise || self.is_exhausted() => return then,
            _ => {}
        }
        if let Some(known) = self.choices.get(&key) {
            return *known;
        }
        let test = self.first_test(when).max(self.first_test(then)).max(self.first_test(otherwise));
        let [when, then, otherwise] = key.map(|condition| self.sides(condition, test));
        let sides = [self.choose(when[0], then[0], otherwise[0]), self.choose(when[1], then[1], otherwise[1])];
        let chosen = self.decide(test, sides);
        self.choices.insert(key, chosen);
        chosen
    }

    pub fn and(&mut self, a: Condition, b: Condition) -> Condition {
        self.choose(a, b, NEVER)
    }

    pub fn or(&mut self, a: Condition, b: Condition) -> Condition {
        self.choose(a, ALWAYS, b)
    }

    pub fn not(&mut self, a: Condition) -> Condition {
        self.choose(a, NEVER, ALWAYS)
    }

    /// A condition, mostly a shorter one, that agrees with this one wherever `given` holds.
    pub fn simplify(&mut self, condition: Condition, given: Condition) -> Condition {
        if self.first_test(condition) == 0 || self.first_test(given) == 0 || self.is_exhausted() {
            return condition;
        }
        if let Some(known) = self.simplified.get(&[condition, given]) {
            return *known;
        }
        let test = self.first_test(condition).max(self.first_test(given));
        let simpler = match (self.sides(condition, test), self.sides(given, test)) {
            ([_, own], [NEVER, given]) | ([own, _], [given, NEVER]) => self.simplify(own, given),
            ([own, same], [failed, passed]) if own == same => {
                let either = self.or(failed, passed);
                self.simplify(own, either)
            }
            (own, given) => {
                let sides = [self.simplify(own[0], given[0]), self.simplify(own[1], given[1])];
                self.decide(test, sides)
            }
        };
        self.simplified.insert([condition, given], simpler);
        simpler
    }

    /// The condition as a truth value of the graph.
    pub fn node(&mut self, graph: &mut Graph, condition: Condition) -> NodeId {
        let Decision { test, sides } = self.decisions[condition.0 as usize];
        if test == 0 || self.is_exhausted() {
            return graph.constant(f64::from(condition == ALWAYS));
        }
        if let Some(known) = self.nodes.get(&condition) {
            return *known;
        }
        let (test, failed, passed) = (self.tests[test - 1], self.node(graph, sides[0]), self.node(graph, sides[1]));
        let node = match sides {
            [NEVER, _] => graph.binary(Binary::And, test, passed),
            [_, ALWAYS] => graph.binary(Binary::Or, test, failed),
            [ALWAYS, NEVER] => graph.unary(Unary::Not, test),
            _ => graph.select(test, passed, failed),
        };
        self.nodes.insert(condition, node);
        node
    }
}
