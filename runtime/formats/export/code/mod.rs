//! Prints formulas as statements of Molang, Java, C++ or JavaScript. A term that is used twice gets a local.

mod expression;
mod language;

pub(super) use language::Language;

use super::algebra::uses;
use super::formulas::{Curve, Formulas, Start, Term};
use super::names::Names;
use crate::expr::{Node, NodeId, Unary};
use expression::{Expression, Grip};
use std::collections::BTreeMap;

/// Bytes in an expression, past which it gets a local of its own.
const MAX_INLINE: usize = 72;
/// The same for one that is used more than once.
const MAX_REPEATED: usize = 20;

pub(super) struct Statement {
    pub name: String,
    pub value: String,
    /// For a new local: whether it is a truth value. `None` assigns to what is already declared.
    pub declares_flag: Option<bool>,
}

pub(super) struct Declared {
    /// As the pack has it, such as `sitting`, or `entity.vy` for a field that the language cannot reach.
    pub own_name: String,
    pub name: String,
    pub start: Start,
}

/// Only what the outputs need.
#[derive(Default)]
pub(super) struct Code {
    pub variables: Vec<Declared>,
    pub kept: Vec<String>,
    /// Each is called as `curve(NAME, time)`.
    pub curves: Vec<(String, Curve)>,
    /// They move the kept values on, and then work out the outputs' locals.
    pub statements: Vec<Statement>,
    pub outputs: Vec<String>,
}

#[derive(Clone)]
struct Printed {
    value: Expression,
    /// What the most telling of its terms is about, and how telling that is.
    topic: (u8, String),
    /// The first kept value that its own text reads.
    first_kept: Option<usize>,
}

struct Printer<'a> {
    formulas: Formulas,
    language: Language,
    names: &'a mut Names,
    code: Code,
    /// Places in `code`, by those in `formulas`.
    variables: BTreeMap<usize, usize>,
    curves: BTreeMap<usize, usize>,
    kept: BTreeMap<usize, String>,
}

/// Each output says whether it is wanted as a truth value.
pub(super) fn print(mut formulas: Formulas, language: Language, outputs: &[(NodeId, bool)], names: &mut Names) -> Code {
    let (graph, labels, kept) = (formulas.graph.clone(), std::mem::take(&mut formulas.labels), formulas.kept.clone());
    let roots: Vec<_> = outputs.iter().map(|output| output.0).chain(kept.iter().map(|kept| kept.1)).collect();
    let lowered =
        formulas.rebuild(&graph, &labels, &roots, |formulas, node, operands| language.lower(formulas, node, operands));
    let (roots, next) = lowered.split_at(outputs.len());
    let (code, variables, curves, known) = Default::default();
    let mut printer = Printer { formulas, language, names, code, variables, curves, kept: known };

    let needed = printer.needed_kept(roots, next);
    printer.declare_variables(&[roots, &needed.iter().map(|&index| next[index]).collect::<Vec<_>>()].concat());
    for &index in &needed {
        let name = printer.claim(&kept[index].0);
        printer.kept.insert(index, format!("{}{name}", language.prefixes()[1]));
        printer.code.kept.push(name);
    }
    if !needed.is_empty() {
        let values = printer.next_values(&needed, next);
        let started = (language.term(Term::HasAdvanced).unwrap_or_default().into(), language.flag(true));
        let stores = printer.kept.values().cloned().zip(values).chain([started]);
        printer.code.statements.extend(stores.map(|(name, value)| Statement { name, value, declares_flag: None }));
    }
    let values = printer.block(roots).into_iter().map(|printed| printed.value).zip(outputs);
    printer.code.outputs = values.map(|(value, output)| value.converted(language, output.1).text).collect();
    printer.code
}

impl Printer<'_> {
    fn claim(&mut self, name: &str) -> String {
        let (name, joint) = self.language.style(name);
        self.names.claim_with(&name, joint)
    }

    fn terms_of(&self, roots: &[NodeId]) -> Vec<Term> {
        let nodes = self.formulas.graph.nodes();
        let used = nodes.iter().zip(uses(nodes, roots)).filter(|(_, uses)| *uses > 0);
        used.filter_map(
            |(node, _)| if let Node::Input(index) = node { Some(self.formulas.terms[*index]) } else { None },
        )
        .collect()
    }

    /// The kept values that `roots` read, and those that these read in their turn, in order.
    fn needed_kept(&self, roots: &[NodeId], next: &[NodeId]) -> Vec<usize> {
        let mut needed = Vec::new();
        loop {
            let all = roots.iter().copied().chain(needed.iter().map(|&index| next[index])).collect::<Vec<_>>();
            let kept = |term| if let Term::Kept(index) = term { Some(index) } else { None };
            let mut found: Vec<_> = self.terms_of(&all).into_iter().filter_map(kept).collect();
            found.sort_unstable();
            if std::mem::replace(&mut needed, found).len() == needed.len() {
                return needed;
            }
        }
    }

    /// Variables get their names first, since a modder sets them by those.
    fn declare_variables(&mut self, roots: &[NodeId]) {
        for term in self.terms_of(roots) {
            let (Term::Variable(index) | Term::Is(index, _)) = term else { continue };
            if self.variables.contains_key(&index) {
                continue;
            }
            let own = self.formulas.variables[index].clone();
            let (name, mut choices) = (self.claim(own.name.trim_start_matches("entity.")), Names::default());
            let plain = |text: &String| {
                let plain = text.replace(|c: char| !c.is_ascii_alphanumeric() && !":./-".contains(c), "_");
                // The game puts the strings of an entity's scripts in lower case, and leaves those of its clips.
                if self.language == Language::Molang { plain.to_lowercase() } else { plain }
            };
            let start = match own.start {
                Start::Choice(texts) => Start::Choice(texts.iter().map(|text| choices.claim(&plain(text))).collect()),
                start => start,
            };
            self.variables.insert(index, self.code.variables.len());
            self.code.variables.push(Declared { own_name: own.name, name, start });
        }
    }

    fn term(&self, term: Term) -> Expression {
        let (language, is_flag) = (self.language, self.formulas.is_flag_term(term));
        let text = match term {
            Term::Kept(index) => self.kept[&index].clone(),
            Term::Variable(index) | Term::Is(index, _) => {
                let variable = &self.code.variables[self.variables[&index]];
                let name = format!("{}{}", language.prefixes()[0], variable.name);
                let (Term::Is(_, choice), Start::Choice(choices)) = (term, &variable.start) else {
                    return Expression::new(name, Grip::Whole, is_flag);
                };
                match (language, language.text(&choices[choice])) {
                    (Language::Java, text) => format!("{name}.equals({text})"),
                    (Language::JavaScript, text) => {
                        return Expression::comparison(&name, "===", &text);
                    }
                    (_, text) => return Expression::comparison(&name, "==", &text),
                }
            }
            _ => language.term(term).expect("the others have been made variables").into(),
        };
        Expression::new(text, Grip::Whole, is_flag)
    }

    fn topic(&self, term: Term) -> (u8, String) {
        match term {
            Term::Kept(index) => (6, self.formulas.kept[index].0.clone()),
            Term::Variable(index) | Term::Is(index, _) => {
                (5, self.formulas.variables[index].name.replace("entity.", ""))
            }
            Term::Field(field) => (4, field.lua_name().unwrap_or_default().into()),
            Term::Time => (3, "stride".into()),
            Term::HeadYaw | Term::HeadPitch => (2, "look".into()),
            Term::Bob => (1, "sway".into()),
            Term::Amount => (0, "effort".into()),
            Term::Seconds | Term::HasAdvanced => (0, "step".into()),
        }
    }

    fn curve(&mut self, index: usize) -> Expression {
        let at = *self.curves.entry(index).or_insert_with(|| {
            self.code.curves.push((self.names.claim("CURVE"), self.formulas.curves[index].clone()));
            self.code.curves.len() - 1
        });
        Expression::new(self.code.curves[at].0.clone(), Grip::Whole, false)
    }

    /// What is to be stored in each of these kept values, in order. None reads one that has been stored before it.
    fn next_values(&mut self, needed: &[usize], next: &[NodeId]) -> Vec<String> {
        let printed = self.block(&needed.iter().map(|&index| next[index]).collect::<Vec<_>>());
        let value = |(printed, &index): (Printed, &usize)| {
            let mut value = printed.value.converted(self.language, false);
            if printed.first_kept.is_some_and(|first| first < index) {
                value = self.local(&format!("next {}", self.formulas.kept[index].0), value);
            }
            value.text
        };
        printed.into_iter().zip(needed).map(value).collect()
    }

    fn local(&mut self, name: &str, value: Expression) -> Expression {
        let name = format!("{}{}", self.language.prefixes()[2], self.claim(name));
        let local = Expression::new(name.clone(), Grip::Whole, value.is_flag);
        self.code.statements.push(Statement { name, value: value.text, declares_flag: Some(value.is_flag) });
        local
    }

    /// The script's own name for a node where it had one, or else a name from what the node is about.
    fn name_of(&self, id: NodeId, Printed { value, topic: (rank, topic), .. }: &Printed) -> String {
        match self.formulas.labels.get(&id) {
            Some(label) if label.depth == 0 || *rank <= 3 => label.name.clone(),
            Some(label) => format!("{topic} {}", label.name),
            None if value.is_flag => format!("{topic} test"),
            None if *rank > 3 => format!("{topic} term"),
            None => topic.clone(),
        }
    }

    fn node(&mut self, id: NodeId, printed: &BTreeMap<NodeId, Printed>) -> Printed {
        let (node, language, of) = (self.formulas.node(id).clone(), self.language, |id| printed[&id].value.clone());
        let operands: Vec<_> = node.operands().into_iter().map(|id| &printed[&id]).collect();
        let mut topic = operands.iter().map(|operand| &operand.topic).max().cloned().unwrap_or_default();
        let mut first_kept = operands.iter().filter_map(|operand| operand.first_kept).min();
        let value = match node {
            Node::Constant(bits) => Expression::constant(language, f64::from_bits(bits)),
            Node::Input(input) | Node::Uniform(input) => {
                let term = self.formulas.terms[input];
                (topic, first_kept) = (self.topic(term), if let Term::Kept(index) = term { Some(index) } else { None });
                self.term(term)
            }
            // Written as one comparison, unless a local has it already.
            Node::Unary(Unary::Not, a) if let Some(opposite) = of(a).opposite() => opposite,
            Node::Unary(op, a) => Expression::unary(language, op, of(a)),
            Node::Binary(op, a, b) => Expression::binary(language, op, of(a), of(b)),
            Node::Select(condition, a, b) => Expression::select(language, of(condition), of(a), of(b)),
            Node::Call { function, arguments, .. } => {
                Expression::call(language, "curve", &[self.curve(function), of(arguments[0])])
            }
            Node::Result(call, _) => of(call),
        };
        Printed { value, topic, first_kept }
    }

    /// Adds the locals that `roots` need, each just before its first use, and gives their expressions.
    fn block(&mut self, roots: &[NodeId]) -> Vec<Printed> {
        let (uses, mut printed) = (uses(self.formulas.graph.nodes(), roots), BTreeMap::new());
        let (is_root, mut open): (foldhash::HashSet<_>, Vec<_>) =
            (roots.iter().collect(), roots.iter().rev().copied().collect());
        while let Some(&id) = open.last() {
            let operands = self.formulas.node(id).operands();
            if printed.contains_key(&id) {
                open.pop();
            } else if let Some(operand) = operands.iter().find(|operand| !printed.contains_key(*operand)) {
                open.push(*operand);
            } else {
                let mut own = self.node(id, &printed);
                let most = match uses[id.index()] {
                    _ if operands.is_empty() => usize::MAX,
                    _ if self.formulas.is_named(id) => 0,
                    2.. if self.formulas.labels.contains_key(&id) => 0,
                    2.. => MAX_REPEATED,
                    _ if is_root.contains(&id) => usize::MAX,
                    _ => MAX_INLINE,
                };
                if own.value.text.len() > most {
                    (own.value, own.first_kept) = (self.local(&self.name_of(id, &own), own.value), None);
                }
                printed.insert(id, own);
            }
        }
        roots.iter().map(|root| printed[root].clone()).collect()
    }
}

impl Declared {
    /// Nothing, unless it has choices.
    pub fn choices_comment(&self, language: Language) -> String {
        let Start::Choice(choices) = &self.start else { return String::new() };
        format!(" // {}", choices.iter().map(|choice| language.text(choice)).collect::<Vec<_>>().join(", "))
    }
}

impl Code {
    /// The statements of a language that declares its locals, with these words for a number's type and a truth value's.
    pub fn lines(&self, types: [&str; 2]) -> impl Iterator<Item = String> {
        self.statements.iter().map(move |Statement { name, value, declares_flag }| match declares_flag {
            Some(is_flag) => format!("{} {name} = {value};", types[usize::from(*is_flag)]),
            None => format!("{name} = {value};"),
        })
    }

    /// The fields of the entity that became variables.
    pub fn unreachable_fields(&self) -> impl Iterator<Item = &str> {
        self.variables.iter().map(|variable| variable.own_name.as_str()).filter(|name| name.starts_with("entity."))
    }
}
