//! Calls a renderer's callbacks as the Lua loop of `pose/generate.rs` does, and says what the graph's outputs are.

use super::conditions::ALWAYS;
use super::guards::Guards;
use super::instruction::Comparison;
use super::ports::{Argument, Input, Kind, Output};
use super::tracer::{Job, Path, Place, Refusal, Step, Stop, Tracer};
use super::value::{Atom, NIL, Symbol};
use crate::expr::{Binary, Graph, Labels, NodeId, Unary};
use crate::model::PartPose;
use crate::script::pose::plan::{AnimatedModel, Slot, SlotKind};
use crate::script::sandbox::args;
use crate::script::sandbox::errors::start_of;
use foldhash::HashMap;
use mlua::{Function, Table, Value};

/// A renderer's callbacks as one graph.
pub struct Compiled {
    pub graph: Graph,
    #[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only exports print names"))]
    pub labels: Labels,
    /// By the numbers that the graph's nodes have for them.
    pub inputs: Vec<Input>,
    /// What `prepareMobModel`, `setupAnim` and the material functions give.
    pub pose: Vec<(Output, NodeId)>,
    /// What `advance` gives. Empty when there is none.
    pub advance: Vec<(Output, NodeId)>,
    pub guards: Guards,
    pub steps: usize,
}

pub fn compile(job: Job) -> Result<Compiled, Refusal> {
    let budget = job.library.budget.for_one(job.memory.most_steps);
    let mut tracer = Tracer::new(job, budget).map_err(|error| Refusal { reason: error.to_string(), span: None })?;
    let stages = tracer.stage(Tracer::advance).and_then(|advance| Ok((advance, tracer.stage(Tracer::pose)?)));
    let steps = tracer.steps_taken();
    tracer.job.library.budget.spend(steps, &mut tracer.job.memory.most_steps);
    let (advance, pose) = stages.map_err(|stop| match stop {
        Stop::Refused(refusal) => *refusal,
        Stop::Failed => {
            Refusal { reason: "it looks like an error for every entity".into(), span: tracer.last_failure.take() }
        }
    })?;
    let mut inputs: Vec<_> = tracer.inputs.into_iter().collect();
    inputs.sort_unstable_by_key(|(_, index)| *index);
    let inputs = inputs.into_iter().map(|(input, _)| input).collect();
    Ok(Compiled {
        graph: tracer.logic.graph,
        labels: tracer.labels,
        inputs,
        pose,
        advance,
        guards: tracer.guards,
        steps,
    })
}

impl Tracer<'_> {
    fn stage(&mut self, follow: fn(&mut Self) -> Step<()>) -> Step<Vec<(Output, NodeId)>> {
        (self.path, self.failed) = (Path { when: ALWAYS, ..Path::default() }, self.logic.graph.constant(0.0));
        let outcome = follow(self);
        self.spend(0)?;
        match outcome {
            // Entities have yet to show which values it is to be compiled for.
            Err(Stop::Failed) if self.outputs.iter().any(|(output, _)| matches!(output, Output::Unseen { .. })) => {
                self.failed = self.logic.graph.constant(1.0);
            }
            outcome => outcome?,
        }
        if self.logic.graph.value(self.failed) != Some(0.0) {
            self.outputs.push((Output::Failed, self.failed));
        }
        Ok(std::mem::take(&mut self.outputs))
    }

    fn call_back(&mut self, function: &Function, arguments: &[Atom]) -> Step<Symbol> {
        let callee = self.atom(&Value::Function(function.clone()))?;
        let mut result = self.call_for_one(callee, arguments.iter().map(|&atom| atom.into()).collect());
        match &mut result {
            Err(Stop::Refused(refusal)) if refusal.span.is_none() => refusal.span = start_of(self.job.lua, function),
            Err(Stop::Failed) if self.last_failure.is_none() => self.last_failure = start_of(self.job.lua, function),
            _ => {}
        }
        result
    }

    /// The model's table. Lua raises an error once one of its parts has been replaced, so that is guarded too.
    fn instance(&mut self, animated: &AnimatedModel) -> Step<Atom> {
        let instance = self.atom(&animated.record.raw_get("instance")?)?;
        for holder in animated.record.raw_get::<Table>("holders")?.pairs::<Value, Value>() {
            let (key, part) = holder?;
            let (key, part) = (self.atom(&key)?, self.atom(&part)?);
            if self.raw_entry(instance, key)? != part.into() {
                return self.refuse("a part of its model has been replaced");
            }
        }
        Ok(instance)
    }

    fn advance(&mut self) -> Step<()> {
        let animated = self.job.program.animated();
        let Some((animated, advance)) = animated.and_then(|own| Some((own, own.advance.as_ref()?))) else {
            return Ok(());
        };
        self.is_advancing = true;
        let arguments = [self.instance(animated)?, Atom::Entity, Atom::Number(self.input(Input::Seconds))];
        self.call_back(advance, &arguments)?;
        for (place, value) in self.path.written.clone().iter() {
            let Place::Anim(key) = *place else { continue };
            let (mut kinds, mut contents) = (None, None);
            for (when, atom) in self.possible(value) {
                let (kind, content) = match atom {
                    Atom::Flag(flag) => (if flag { Kind::True } else { Kind::False }, None),
                    Atom::Number(node) => (Kind::Number, Some(node)),
                    Atom::SomeText(node) => (Kind::Text, Some(node)),
                    Atom::Text(number) => (Kind::Text, Some(self.logic.graph.constant(number.into()))),
                    _ => (Kind::Nil, None),
                };
                let (when, graph) = (self.logic.node(when), &mut self.logic.graph);
                let kind = graph.constant(kind.as_number());
                kinds = Some(graph.select(when, kind, kinds.unwrap_or(kind)));
                contents = content.map(|own| graph.select(when, own, contents.unwrap_or(own))).or(contents);
            }
            let [kind, content] = [kinds, contents].map(|node| node.unwrap_or_else(|| self.logic.graph.constant(0.0)));
            self.outputs.extend([(Output::AnimKind(key), kind), (Output::AnimContent, content)]);
        }
        Ok(())
    }

    fn pose(&mut self) -> Step<()> {
        self.is_advancing = false;
        let arguments = [Argument::Time, Argument::Amount, Argument::Bob, Argument::HeadYaw, Argument::HeadPitch];
        let nodes = arguments.map(|argument| self.input(Input::Argument(argument)));
        let [time, r, bob, yaw, pitch] = nodes.map(Atom::Number);
        let ticks = self.logic.graph.unary(Unary::Floor, nodes[2]);
        let partial = Atom::Number(self.logic.graph.binary(Binary::Subtract, nodes[2], ticks));
        let program = self.job.program;
        if let Some(animated) = program.animated() {
            let model = self.instance(animated)?;
            if let Some(prepare) = &animated.prepare {
                self.call_back(prepare, &[model, Atom::Entity, time, r, partial])?;
            }
            if let Some(setup) = &animated.setup {
                self.call_back(setup, &[model, time, r, bob, yaw, pitch, Atom::Entity])?;
            }
        }
        let (renderer, mut conditions) = (self.atom(&Value::Table(program.renderer().clone()))?, HashMap::default());
        for (index, slot) in program.slots().iter().enumerate() {
            let arguments = match slot.kind {
                SlotKind::GetTexture => vec![renderer, Atom::Entity],
                SlotKind::Armor(layer) => vec![renderer, Atom::Entity, self.logic.number(layer.into()), partial],
                _ => vec![Atom::Entity, bob],
            };
            let is_called = slot.when.and_then(|column| conditions.get(&column).copied()).unwrap_or(ALWAYS);
            let cases = self.logic.flag(is_called).cases();
            let values = self.split(cases, |tracer, is_called| {
                let value = if is_called.is_true() { tracer.call_back(&slot.function, &arguments)? } else { NIL };
                if slot.kind == SlotKind::When {
                    return Ok(vec![value]);
                }
                let cases = tracer.possible(&value);
                tracer.split(cases, |tracer, atom| tracer.look(slot, atom))
            })?;
            if slot.kind == SlotKind::When {
                let shows = self.logic.is_true(&values[0]);
                conditions.insert(slot.column, shows);
                self.outputs.push((Output::Look(slot.column), self.logic.node(shows)));
                continue;
            }
            let columns = (slot.column..).map(Output::Look);
            for (output, value) in std::iter::once(Output::LookText { slot: index }).chain(columns).zip(&values) {
                let node = self.number(value)?;
                if slot.kind.width() == 1
                    || matches!(output, Output::Look(_))
                    || self.logic.graph.value(node) != Some(0.0)
                {
                    self.outputs.push((output, node));
                }
            }
        }
        self.collect_pose()
    }

    /// What a material function's result comes to: the number of a text, or 0, and then any columns of numbers.
    fn look(&mut self, slot: &Slot, value: Atom) -> Step<Vec<Symbol>> {
        let (width, blank) = (slot.kind.width(), if slot.kind == SlotKind::Tint { 1.0 } else { 0.0 });
        let mut values = vec![self.logic.number(blank).into(); if width > 1 { width + 1 } else { 1 }];
        values[0] = self.logic.number(0.0).into();
        match value {
            Atom::Nil | Atom::Flag(false) => {}
            Atom::Text(_) | Atom::SomeText(_) if slot.kind == SlotKind::UvOffset => return self.fail(),
            Atom::SomeText(node) => values[0] = Atom::Number(node).into(),
            Atom::Text(number) if width == 1 => values[0] = self.logic.number(number.into()).into(),
            Atom::Text(_) => {
                let Ok(colour) = args::colour(&self.in_lua(value)?.unwrap_or_default(), "") else { return self.fail() };
                values.splice(1.., colour.map(|channel| self.logic.number(channel.into()).into()));
            }
            Atom::Table(_) | Atom::NewTable(_) | Atom::Data(_) if width > 1 => {
                for (index, number) in values.iter_mut().enumerate().skip(1) {
                    let key = self.logic.number(index as f64);
                    *number = self.index_by_constant(value, key)?;
                }
                if let Some(alpha) = values.get_mut(4) {
                    let (three, one) = (self.logic.number(3.0).into(), self.logic.number(1.0).into());
                    let length = self.length(&value.into())?;
                    let (is_long, is_set) =
                        (self.compare(Comparison::Less, &three, &length)?, self.logic.is_true(alpha));
                    let has_alpha = self.logic.conditions.and(is_long, is_set);
                    *alpha = self.logic.either(has_alpha, alpha, &one);
                }
                return values.iter().map(|value| self.number(value).map(|node| Atom::Number(node).into())).collect();
            }
            _ => return self.fail(),
        }
        Ok(values)
    }

    fn collect_pose(&mut self) -> Step<()> {
        for (place, value) in self.path.written.clone().iter() {
            let Place::Pose(part, field) = *place else { continue };
            if *value == self.rest_pose(part, field)? {
                continue;
            }
            let node = if field < PartPose::VISIBLE {
                self.number(value)?
            } else {
                let is_set = self.logic.is_true(value);
                self.logic.node(is_set)
            };
            self.outputs.push((Output::Pose { part: self.parts[&part].index, field }, node));
        }
        Ok(())
    }
}
