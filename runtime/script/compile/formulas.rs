//! Turns a compiled renderer into formulas for export.
//!
//! The graph is ready for a value of any type in `entity.data` and `entity.anim`. Here each key of `data` has the type
//! that it starts with, and each of `anim` the one that the first `advance` gives it, so the tests of type fall away.

use super::callbacks::Compiled;
use super::memory::{Cell, Memory};
use super::ports::{Argument, Facet, Input, Key, Kind, Output, Source};
use crate::defs::{Assets, NO_NAME};
use crate::expr::{Binary, Node, NodeId};
use crate::formats::export::{Formulas, Losses, Start, Term, uses};
use crate::host::{Access, Field};
use crate::script::api::entity::channel_of;
use crate::script::pose::clips;
use crate::script::pose::plan::{Slot, SlotKind};
use crate::script::sandbox::args;
use crate::value::{Value, widen};
use foldhash::HashMap;
use mlua::Lua;

pub struct Exporter<'a> {
    pub lua: &'a Lua,
    pub assets: &'a Assets,
    pub compiled: &'a Compiled,
    pub memory: &'a mut Memory,
    pub slots: &'a [Slot],
    pub losses: &'a mut Losses,
}

/// A value's type and its content.
type Facets = [NodeId; 2];

impl Exporter<'_> {
    /// Adds the pose, and the columns from `first_column` on. The error says why it has no formulas.
    pub fn export(&mut self, formulas: &mut Formulas, first_column: usize) -> Result<(), String> {
        let anims = self.advance(formulas)?;
        let outputs: Vec<_> = self.compiled.pose.iter().filter(|(output, _)| *output != Output::Failed).collect();
        let built = self.rebuild(formulas, &outputs.iter().map(|output| output.1).collect::<Vec<_>>(), &anims)?;
        let mut texts = Vec::new();
        for (&&(output, _), node) in outputs.iter().zip(built) {
            match output {
                Output::Pose { part, field } => formulas.pose.push((part, field, node)),
                Output::Look(column) => formulas.columns[first_column + column] = node,
                Output::LookText { slot } => texts.push((&self.slots[slot], node)),
                Output::Unseen { .. } if formulas.graph.value(node).is_none() => {
                    let kind = "where a name is made from a value, only the values met in walking and idling work";
                    self.losses.add(kind, &formulas.start.kind);
                }
                _ => {}
            }
        }
        texts.into_iter().try_for_each(|(slot, node)| self.read_text(formulas, slot, node, first_column))
    }

    /// Gives each key of `anim` as the pose reads it.
    fn advance(&mut self, formulas: &mut Formulas) -> Result<HashMap<usize, Facets>, String> {
        let (outputs, mut keys, mut roots) = (&self.compiled.advance, Vec::new(), Vec::new());
        for (at, (output, kind)) in outputs.iter().enumerate() {
            if let Output::AnimKind(key) = output {
                keys.push(*key);
                roots.extend([*kind, outputs[at + 1].1]);
            }
        }
        let first = self.rebuild(formulas, &roots, &HashMap::default())?;
        let (base, has_advanced) = (formulas.kept.len(), formulas.term(Term::HasAdvanced));
        let mut read: Vec<_> = (base..base + roots.len()).map(|index| formulas.term(Term::Kept(index))).collect();
        let kept = read.clone();
        // A type is taken to stay as it starts, until that proves wrong. Then it is kept like any number.
        (0..roots.len())
            .step_by(2)
            .filter(|&at| formulas.graph.value(first[at]).is_some())
            .for_each(|at| read[at] = first[at]);
        loop {
            let anims = keys.iter().copied().zip(read.as_chunks().0.iter().copied()).collect();
            let next = self.rebuild(formulas, &roots, &anims)?;
            let wrong: Vec<_> = (0..roots.len()).filter(|&at| read[at] != kept[at] && read[at] != next[at]).collect();
            if wrong.is_empty() {
                for at in 0..roots.len() {
                    let name =
                        self.name(&[self.memory.anim_keys[keys[at / 2]]]) + if at % 2 == 0 { " type" } else { "" };
                    let value = formulas.select(has_advanced, next[at], first[at]);
                    formulas.kept.push((name, value));
                }
                return Ok(anims);
            }
            wrong.into_iter().for_each(|at| read[at] = kept[at]);
        }
    }

    fn text(&self, number: u32) -> String {
        String::from_utf8_lossy(self.memory.texts.get(number)).into()
    }

    fn name(&self, keys: &[Key]) -> String {
        let word = |key: &Key| match *key {
            Key::Text(number) => self.text(number),
            Key::Number(bits) => f64::from_bits(bits).to_string(),
        };
        keys.iter().map(word).collect::<Vec<_>>().join(".")
    }

    fn rebuild(
        &mut self,
        formulas: &mut Formulas,
        roots: &[NodeId],
        anims: &HashMap<usize, Facets>,
    ) -> Result<Vec<NodeId>, String> {
        let (compiled, mut refusal, mut results) = (self.compiled, None, Vec::new());
        let built =
            formulas.rebuild(&compiled.graph, &compiled.labels, roots, |formulas, node, operands| match *node {
                Node::Input(index) | Node::Uniform(index) => Some(self.input(formulas, index, anims)),
                Node::Call { function, .. } => {
                    results = clips::formulas(self.lua, function, formulas, operands).unwrap_or_else(|why| {
                        refusal = Some(why);
                        operands[3..].into()
                    });
                    Some(operands[0])
                }
                // A call's results follow it directly.
                Node::Result(_, index) => Some(results[index]),
                _ => None,
            });
        refusal.map_or(Ok(built), Err)
    }

    fn input(&mut self, formulas: &mut Formulas, index: usize, anims: &HashMap<usize, Facets>) -> NodeId {
        let term = match &self.compiled.inputs[index] {
            Input::Argument(Argument::Time) => Term::Time,
            Input::Argument(Argument::Amount) => Term::Amount,
            Input::Argument(Argument::Bob) | Input::Field(Field::Age) => Term::Bob,
            Input::Argument(Argument::HeadYaw) | Input::Field(Field::HeadYaw) => Term::HeadYaw,
            Input::Argument(Argument::HeadPitch) | Input::Field(Field::HeadPitch) => Term::HeadPitch,
            Input::Argument(Argument::AttackTime) => Term::Field(Field::AttackTime),
            Input::Seconds => Term::Seconds,
            Input::Field(field) => Term::Field(*field),
            Input::Channel(id) => {
                let id = self.memory.texts.to_lua(self.lua, *id).unwrap_or_default();
                return formulas.constant(channel_of(self.lua, &formulas.start, self.assets, &id).unwrap_or(1.0));
            }
            Input::Value(source, facet) => {
                let [kind, content, length] = self.value(formulas, source, anims);
                return [(Facet::Kind, kind), (Facet::Content, content)]
                    .iter()
                    .find(|own| own.0 == *facet)
                    .map_or(length, |own| own.1);
            }
        };
        formulas.term(term)
    }

    /// Its type, content and length.
    fn value(&mut self, formulas: &mut Formulas, source: &Source, anims: &HashMap<usize, Facets>) -> [NodeId; 3] {
        let (start, zero) = (formulas.start.clone(), formulas.constant(0.0));
        let cell = match *source {
            Source::Data(ref keys) => return self.data(formulas, source, keys),
            Source::Anim(key) if let Some(&[kind, content]) = anims.get(&key) => return [kind, content, zero],
            Source::Anim(_) => Cell::default(),
            Source::Variable(index) => self.compiled.guards.values[index],
            Source::Field(Field::State) if let Some(first) = start.state() => {
                let states = [first].into_iter().chain(&self.assets.facts(&start.kind).states);
                let content = self.choice(formulas, "state", states.map(ToString::to_string).collect());
                return [formulas.constant(Kind::Text.as_number()), content, zero];
            }
            Source::Field(field) => match field.access() {
                Access::Text(read, _) => {
                    if let Some(name) = field.lua_name().filter(|_| !matches!(field, Field::Type | Field::State)) {
                        self.losses.add("these fields stay nil, as they are for a new mob", format!("entity.{name}"));
                    }
                    read(&start).map_or(Cell::default(), |text| Cell::text(text.as_bytes(), &mut self.memory.texts))
                }
                Access::OfType(read) => Cell::number(widen(read(self.assets.facts(&start.kind)))),
                _ => Cell::default(),
            },
        };
        [formulas.constant(cell.kind.as_number()), formulas.constant(cell.content), zero]
    }

    fn data(&mut self, formulas: &mut Formulas, source: &Source, keys: &[Key]) -> [NodeId; 3] {
        let (name, start, zero) = (self.name(keys), formulas.start.clone(), formulas.constant(0.0));
        let mut variable = |start| {
            let variable = formulas.variable(&name, start);
            formulas.term(Term::Variable(variable))
        };
        let (when, kinds, content) = match self.memory.texts.follow(&start.data, keys).unwrap_or(&Value::Nil) {
            Value::Bool(flag) => (variable(Start::Flag(*flag)), [Kind::True, Kind::False], zero),
            Value::Number(number) => (zero, [Kind::Number; 2], variable(Start::Number(*number))),
            Value::String(text) => {
                let choices = [text.clone()].into_iter().chain(self.compared_with(source)).chain(["".into()]);
                let content = self.choice(formulas, &name, choices.collect());
                (formulas.with(Binary::Equal, content, 0.0), [Kind::Nil, Kind::Text], content)
            }
            Value::List(items) => {
                return [formulas.constant(Kind::Table.as_number()), zero, formulas.constant(items.len() as f64)];
            }
            Value::Map(_) => (zero, [Kind::Table; 2], zero),
            Value::Nil if self.content_of(source).is_none() => {
                (variable(Start::Flag(false)), [Kind::True, Kind::Nil], zero)
            }
            Value::Nil => {
                // The fourth number of a colour is often left out.
                if keys.len() == 1 {
                    self.losses.add("a key that `data` lacks stays nil; give it a value there, or with --set", name);
                }
                (zero, [Kind::Nil; 2], zero)
            }
        };
        let [then, otherwise] = kinds.map(|kind| formulas.constant(kind.as_number()));
        [formulas.select(when, then, otherwise), content, zero]
    }

    /// The place among the graph's nodes of a value's content, if anything that is exported reads it.
    fn content_of(&self, source: &Source) -> Option<usize> {
        let Compiled { graph, inputs, pose, advance, .. } = self.compiled;
        let input = inputs.iter().position(|input| *input == Input::Value(source.clone(), Facet::Content))?;
        let roots: Vec<_> =
            pose.iter().chain(advance).filter(|output| output.0 != Output::Failed).map(|output| output.1).collect();
        graph
            .nodes()
            .iter()
            .position(|node| *node == Node::Input(input))
            .filter(|&at| uses(graph.nodes(), &roots)[at] > 0)
    }

    /// The texts that a value is tested for.
    fn compared_with(&self, source: &Source) -> Vec<String> {
        let (graph, content) = (&self.compiled.graph, self.content_of(source));
        let other = |node: &Node| match *node {
            Node::Binary(Binary::Equal | Binary::Identical, a, b) if Some(a.index()) == content => graph.value(b),
            Node::Binary(Binary::Equal | Binary::Identical, a, b) if Some(b.index()) == content => graph.value(a),
            _ => None,
        };
        graph.nodes().iter().filter_map(other).map(|number| self.text(number as u32)).collect()
    }

    /// The number of the text that a variable has. The empty text stands for none.
    fn choice(&mut self, formulas: &mut Formulas, name: &str, mut texts: Vec<String>) -> NodeId {
        let mut seen = foldhash::HashSet::default();
        texts.retain(|text| seen.insert(text.clone()));
        let variable = formulas.variable(name, Start::Choice(texts.clone()));
        // Another pack's layer may have made it first, with choices of its own.
        let Start::Choice(known) = &mut formulas.variables[variable].start else { return formulas.constant(0.0) };
        known.extend(texts.into_iter().filter(|text| !known.contains(text)).collect::<Vec<_>>());
        let (known, mut content) = (known.clone(), formulas.constant(0.0));
        for (choice, text) in known.iter().enumerate().rev().filter(|(_, text)| !text.is_empty()) {
            let (is_chosen, number) =
                (formulas.term(Term::Is(variable, choice)), self.memory.texts.number(text.as_bytes()));
            let number = formulas.constant(number);
            content = formulas.select(is_chosen, number, content);
        }
        content
    }

    /// Turns the text that a material function gives into a texture, a block or a colour.
    fn read_text(
        &mut self,
        formulas: &mut Formulas,
        slot: &Slot,
        node: NodeId,
        first_column: usize,
    ) -> Result<(), String> {
        formulas.choices(node).ok_or("a material function gives a text that could be anything")?;
        for offset in 0..slot.kind.width() {
            let column = first_column + slot.column + offset;
            let otherwise = if slot.kind.width() == 1 { formulas.constant(NO_NAME) } else { formulas.columns[column] };
            formulas.columns[column] = formulas.map_choices(node, &mut |formulas, number| {
                let text = self.memory.texts.to_lua(self.lua, number as u32).unwrap_or_default();
                let id = || args::id(self.lua, &text, "").ok();
                let meaning = match slot.kind {
                    SlotKind::Block => id().and_then(|id| self.assets.find_block(&id)).map(|index| index as f32),
                    _ if slot.kind.width() == 1 => {
                        id().and_then(|id| self.assets.textures.find(&id)).map(|id| id.index() as f32)
                    }
                    _ => args::colour(&text, "").ok().map(|colour| colour[offset]),
                };
                meaning.filter(|_| number != 0.0).map_or(otherwise, |meaning| formulas.constant(meaning))
            });
        }
        Ok(())
    }
}
