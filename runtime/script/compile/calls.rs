//! Follows a call through every branch of its function.
//!
//! The path that is earliest in the code always goes first. So by the time that one reaches the end of an `if` or of a
//! loop's body, every other that can get there has, and they go on as one.

use super::conditions::NEVER;
use super::execute::{Flow, Frame};
use super::instruction::Instruction;
use super::path::Outcome;
use super::tracer::{Closure, Path, Step, Stop, Tracer};
use super::value::{Atom, NIL, Symbol};
use crate::expr::Label;
use foldhash::HashMap;
use std::collections::BTreeMap;
use std::rc::Rc;

/// Calls within calls. Each takes a few levels of Rust's own stack.
const MAX_DEPTH: usize = 24;
/// Times that a `while` or a `repeat` may go round after some entities have left it.
const MAX_UNEVEN_LAPS: usize = 64;

impl Tracer<'_> {
    pub(super) fn call_value(&mut self, function: &Symbol, arguments: Vec<Symbol>) -> Step<Vec<Symbol>> {
        match function {
            Symbol::One(function) => self.call(*function, arguments),
            Symbol::Choice(_) => {
                let functions = self.possible(function);
                self.split(functions, |tracer, function| tracer.call(function, arguments.clone()))
            }
        }
    }

    pub(super) fn call_for_one(&mut self, function: Atom, arguments: Vec<Symbol>) -> Step<Symbol> {
        self.call(function, arguments).map(|results| self.logic.present(results.first()))
    }

    pub(super) fn call(&mut self, function: Atom, arguments: Vec<Symbol>) -> Step<Vec<Symbol>> {
        self.spend(arguments.len() / 4)?;
        let closure = match function {
            Atom::Builtin(builtin) => return self.builtin(builtin, arguments),
            Atom::NewFunction(_) => self.closures[&function].clone(),
            Atom::Function(object) => match self.closure(object)? {
                Some(closure) => closure,
                None => return self.call_native(object, &arguments),
            },
            _ => {
                return match self.metamethod(function, "__call")? {
                    method if method.type_name() != Some("function") => self.fail(),
                    method => self.call(method, [vec![function.into()], arguments].concat()),
                };
            }
        };
        if self.frames.len() == MAX_DEPTH {
            return self.refuse(format!("its calls go more than {MAX_DEPTH} deep"));
        }
        self.frames.push((closure.clone(), 0));
        let results = self.run(closure, arguments);
        self.frames.pop();
        results
    }

    fn run(&mut self, closure: Rc<Closure>, mut arguments: Vec<Symbol>) -> Step<Vec<Symbol>> {
        let (prototype, base) = (closure.prototype(), self.path.stack.len());
        let varargs = arguments.split_off(prototype.parameters.min(arguments.len()));
        self.path.stack.extend(arguments.iter().map(|argument| self.logic.present(Some(argument))));
        self.path.stack.resize(base + prototype.registers, NIL);
        self.spend(prototype.registers / 8)?;
        let mut frame = Frame { closure: &closure, base, varargs, spread: (0, Vec::new()) };
        let (mut waiting, mut returned) = (BTreeMap::<usize, Path>::new(), None::<Outcome>);
        let (mut laps, mut pc) = (HashMap::default(), 0);
        loop {
            self.frames.last_mut().expect("`call` pushed it").1 = pc;
            self.spend(1)?;
            self.name_locals(&closure, base, pc);
            let (instruction, next) = Instruction::at(&prototype.code, pc);
            if matches!(instruction, Instruction::Jump(to) if to <= pc) {
                let (before, uneven) = laps.entry(pc).or_insert((self.path.when, 0));
                *uneven += usize::from(std::mem::replace(before, self.path.when) != self.path.when);
                if *uneven > MAX_UNEVEN_LAPS {
                    return self.refuse("the length of a loop depends on the entity");
                }
            }
            let going = match self.execute(&mut frame, instruction, next) {
                Ok(Flow::Next) => Some(next),
                Ok(Flow::Jump(to)) => Some(to),
                Ok(Flow::JumpIf(condition, to)) => {
                    let jumping = self.logic.conditions.and(condition, self.path.when);
                    if jumping != NEVER && jumping != self.path.when {
                        let path = Path { when: jumping, ..self.fork()? };
                        self.wait(&mut waiting, to, path)?;
                        self.path.when = self.logic.conditions.choose(condition, NEVER, self.path.when);
                    }
                    Some(if jumping == self.path.when { to } else { next })
                }
                Ok(Flow::Return(values)) => {
                    self.close(base);
                    self.path.stack.truncate(base);
                    let outcome = (std::mem::take(&mut self.path), values);
                    returned = Some(self.join(returned, outcome)?);
                    None
                }
                Err(Stop::Failed) => None,
                Err(refusal) => return Err(refusal),
            };
            if let Some(to) = going {
                if waiting.first_key_value().is_none_or(|(first, _)| *first > to) {
                    pc = to;
                    continue;
                }
                let path = std::mem::take(&mut self.path);
                self.wait(&mut waiting, to, path)?;
            }
            let Some(first) = waiting.pop_first() else { break };
            (pc, self.path) = first;
        }
        let (path, values) = returned.ok_or(Stop::Failed)?;
        self.path = path;
        Ok(values)
    }

    /// Notes what the locals that start at `pc` call their numbers. The outermost function's name holds.
    fn name_locals(&mut self, closure: &Closure, base: usize, pc: usize) {
        let (locals, depth) = (&closure.prototype().locals, self.frames.len() - 1);
        let starting = locals[locals.partition_point(|local| local.start < pc)..].iter();
        for local in starting.take_while(|local| local.start == pc) {
            if let Some(Symbol::One(Atom::Number(node))) = self.path.stack.get(base + local.register)
                && self.labels.get(node).is_none_or(|known| known.depth > depth)
            {
                let name = String::from_utf8_lossy(closure.chunk.text(&local.name)).into();
                self.labels.insert(*node, Label { name, depth });
            }
        }
    }

    fn wait(&mut self, waiting: &mut BTreeMap<usize, Path>, pc: usize, path: Path) -> Step<()> {
        let (merged, _) = self.join(waiting.remove(&pc).map(|other| (other, Vec::new())), (path, Vec::new()))?;
        waiting.insert(pc, merged);
        Ok(())
    }
}
