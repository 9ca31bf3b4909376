//! What each instruction does to the path that it is on.

use super::bytecode::Constant;
use super::conditions::Condition;
use super::instruction::{Instruction, Operand, Register};
use super::tracer::{Closure, Step, Tracer};
use super::value::{Atom, Builtin, NIL, Symbol};
use mlua::Value;

/// One call of a function.
pub(super) struct Frame<'a> {
    pub closure: &'a Closure,
    /// Where its registers start in the stack.
    pub base: usize,
    pub varargs: Vec<Symbol>,
    /// The latest list of values of no fixed length, and the register where it starts. It is used before any branch.
    pub spread: (Register, Vec<Symbol>),
}

pub(super) enum Flow {
    Next,
    Jump(usize),
    JumpIf(Condition, usize),
    Return(Vec<Symbol>),
}

impl Tracer<'_> {
    fn get(&self, frame: &Frame, register: Register) -> Symbol {
        self.path.stack[frame.base + register].clone()
    }

    fn set(&mut self, frame: &Frame, register: Register, value: Symbol) {
        self.path.stack[frame.base + register] = value;
    }

    fn constant(&mut self, Frame { closure, .. }: &Frame, index: usize) -> Step<Atom> {
        Ok(match &closure.prototype().constants[index] {
            Constant::Nil => Atom::Nil,
            Constant::Flag(flag) => Atom::Flag(*flag),
            Constant::Number(number) => self.logic.number(*number),
            Constant::Text(range) => self.text(closure.chunk.text(range))?,
            _ => Atom::Opaque,
        })
    }

    fn operand(&mut self, frame: &Frame, operand: Operand) -> Step<Symbol> {
        Ok(match operand {
            Operand::Register(register) => self.get(frame, register),
            Operand::Constant(index) => self.constant(frame, index)?.into(),
            Operand::Number(number) => self.logic.number(number).into(),
            Operand::Flag(flag) => Atom::Flag(flag).into(),
            Operand::Nil => NIL,
        })
    }

    fn get_all(&self, frame: &mut Frame, from: Register, count: Option<usize>) -> Vec<Symbol> {
        let (end, rest) = count.map_or_else(|| std::mem::take(&mut frame.spread), |count| (from + count, Vec::new()));
        (from..end).map(|register| self.get(frame, register)).chain(rest).collect()
    }

    fn set_all(&mut self, frame: &mut Frame, from: Register, count: Option<usize>, values: Vec<Symbol>) -> Step<Flow> {
        self.spend(values.len() / 4)?;
        let Some(count) = count else {
            frame.spread = (from, values);
            return Ok(Flow::Next);
        };
        for index in 0..count {
            let value = self.logic.present(values.get(index));
            self.set(frame, from + index, value);
        }
        Ok(Flow::Next)
    }

    pub(super) fn execute(&mut self, frame: &mut Frame, instruction: Instruction, next: usize) -> Step<Flow> {
        match instruction {
            Instruction::Nothing | Instruction::Capture(_) => {}
            Instruction::Close(from) => self.close(frame.base + from),
            Instruction::SetUpvalue(index, value) => {
                self.set_upvalue(&frame.closure.upvalues[index], self.get(frame, value))?
            }
            Instruction::Set { table, key, value } => {
                let key = self.operand(frame, key)?;
                self.assign(&self.get(frame, table), &key, &self.get(frame, value))?;
            }
            Instruction::SetList { table, from, count, first_key } => {
                let table = self.only(&self.get(frame, table), "a new table")?;
                for (key, value) in (first_key..).zip(self.get_all(frame, from, count)) {
                    let (key, value) = (self.logic.number(key as f64), self.logic.present(Some(&value)));
                    self.assign_by_constant(table, key, &value)?;
                }
            }
            Instruction::Method(out, object, name) => {
                let (object, name) = (self.get(frame, object), self.constant(frame, name)?);
                let method = self.index(&object, &name.into())?;
                return self.set_all(frame, out, Some(2), vec![method, object]);
            }
            Instruction::Call { function, arguments, results } => {
                let (callee, arguments) = (self.get(frame, function), self.get_all(frame, function + 1, arguments));
                // A call spoils every register from its function's on. Left as they are, they would be merged for nothing.
                self.path.stack[frame.base + function..].fill(NIL);
                let values = self.call_value(&callee, arguments)?;
                return self.set_all(frame, function, results, values);
            }
            Instruction::Varargs(out, count) => return self.set_all(frame, out, count, frame.varargs.clone()),
            Instruction::Return(from, count) => return Ok(Flow::Return(self.get_all(frame, from, count))),
            Instruction::Jump(to) => return Ok(Flow::Jump(to)),
            Instruction::LoadAndJump(out, flag, to) => {
                self.set(frame, out, Atom::Flag(flag).into());
                return Ok(Flow::Jump(to));
            }
            Instruction::JumpIf { value, is, to } => {
                return Ok(Flow::JumpIf(self.logic.is(&self.get(frame, value), |atom| atom.is_true() == is), to));
            }
            Instruction::JumpIfCompared { how, a, b, is, to } => {
                let b = self.operand(frame, b)?;
                let holds = self.compare(how, &self.get(frame, a), &b)?;
                return Ok(Flow::JumpIf(if is { holds } else { self.logic.conditions.not(holds) }, to));
            }
            Instruction::CountFirst(base, to) => {
                return Ok(if self.count(frame, base, 0.0)? { Flow::Next } else { Flow::Jump(to) });
            }
            Instruction::CountNext(base, to) => {
                return Ok(if self.count(frame, base, 1.0)? { Flow::Jump(to) } else { Flow::Next });
            }
            Instruction::IterateFirst(base, to) => return self.start_iterating(frame, base).map(|()| Flow::Jump(to)),
            Instruction::IterateNext { base, variables, to } => {
                let state = self.get_all(frame, base + 1, Some(2));
                let values = self.call_value(&self.get(frame, base), state)?;
                let key = self.logic.present(values.first());
                let goes_on = self.logic.is(&key, |atom| atom != Atom::Nil);
                self.set(frame, base + 2, key);
                return self.set_all(frame, base + 3, Some(variables), values).map(|_| Flow::JumpIf(goes_on, to));
            }
            _ => self.work_out(frame, instruction, next).map(|(out, value)| self.set(frame, out, value))?,
        }
        Ok(Flow::Next)
    }

    /// The instructions that only write one register.
    fn work_out(&mut self, frame: &mut Frame, instruction: Instruction, next: usize) -> Step<(Register, Symbol)> {
        let closure = frame.closure;
        Ok(match instruction {
            Instruction::Load(out, operand) => (out, self.operand(frame, operand)?),
            Instruction::GetGlobal(out, name) => {
                (out, self.constant(frame, name).and_then(|name| self.index_by_constant(closure.globals, name))?)
            }
            Instruction::GetImport(out, names) => (out, self.import(frame, names)?),
            Instruction::GetUpvalue(out, index) => (out, self.upvalue(&closure.upvalues[index])?),
            Instruction::Get(out, table, key) => {
                (out, self.operand(frame, key).and_then(|key| self.index(&self.get(frame, table), &key))?)
            }
            Instruction::NewClosure(out, child) => {
                (out, self.new_closure(closure, frame.base, out, closure.prototype().children[child], next)?)
            }
            Instruction::SharedClosure(out, constant) => match closure.prototype().constants[constant] {
                Constant::Function(function) => (out, self.new_closure(closure, frame.base, out, function, next)?),
                _ => return self.fail(),
            },
            Instruction::Arithmetic(out, op, a, b) => {
                let (first, second) = (self.operand(frame, a)?, self.operand(frame, b)?);
                (out, self.arithmetic(op, &first, &second, matches!(b, Operand::Constant(_)))?)
            }
            Instruction::And(out, a, b) | Instruction::Or(out, a, b) => {
                let (a, b, keeps_true) =
                    (self.get(frame, a), self.operand(frame, b)?, matches!(instruction, Instruction::Or(..)));
                let keeps = self.logic.is(&a, |atom| atom.is_true() == keeps_true);
                (out, self.logic.either(keeps, &a, &b))
            }
            Instruction::Not(out, value) => {
                let is_false = self.logic.is(&self.get(frame, value), |atom| !atom.is_true());
                (out, self.logic.flag(is_false))
            }
            Instruction::Concat(out, from, to) => (out, self.concat(&self.get_all(frame, from, Some(to + 1 - from)))?),
            Instruction::Length(out, value) => (out, self.length(&self.get(frame, value))?),
            Instruction::NewTable(out, template) => {
                let table = Atom::NewTable(self.new_table());
                if let Some(Constant::Table(entries)) = template.map(|index| &closure.prototype().constants[index]) {
                    self.spend(entries.len())?;
                    for &(key, value) in entries {
                        let value = self.operand(frame, value.map_or(Operand::Number(0.0), Operand::Constant))?;
                        self.constant(frame, key).and_then(|key| self.assign_by_constant(table, key, &value))?;
                    }
                }
                (out, table.into())
            }
            Instruction::SetGlobal => return self.refuse("it sets a global variable; is a `local` missing?"),
            _ => return self.refuse("it uses an instruction that the compiler does not know"),
        })
    }

    /// Luau looked the sandbox's own globals up as the file loaded, so a file's later ones cannot hide them.
    fn import(&mut self, frame: &Frame, names: [Option<usize>; 3]) -> Step<Symbol> {
        let mut value = NIL;
        for globals in [self.atom(&Value::Table(self.job.lua.globals()))?, frame.closure.globals] {
            if let (true, Some(name)) = (value == NIL, names[0]) {
                value = self.constant(frame, name).and_then(|name| self.index_by_constant(globals, name))?;
            }
        }
        names[1..].iter().flatten().try_fold(value, |table, &name| {
            self.constant(frame, name).and_then(|name| self.index(&table, &name.into()))
        })
    }

    /// Moves a numeric `for` on by some steps. False when it has ended.
    fn count(&mut self, frame: &Frame, base: Register, steps: f64) -> Step<bool> {
        let mut numbers = [0.0; 3];
        for (register, number) in (base..).zip(&mut numbers) {
            let node = self.number(&self.get(frame, register))?;
            let Some(value) = self.logic.graph.value(node) else {
                return self.refuse("the length of a loop depends on the entity");
            };
            *number = value;
        }
        let [limit, step, index] = numbers;
        let index = if steps == 0.0 { index } else { index + step };
        let moved = self.logic.number(index);
        self.set(frame, base + 2, moved.into());
        Ok(if step > 0.0 { index <= limit } else { limit <= index })
    }

    /// Turns `for key in table` into what `pairs` would have given.
    fn start_iterating(&mut self, frame: &mut Frame, base: Register) -> Step<()> {
        let iterator = self.get(frame, base);
        let cases = self.possible(&iterator);
        if cases.iter().all(|(_, atom)| atom.type_name() != Some("table")) {
            return Ok(());
        }
        for (_, table) in cases {
            let is_plain =
                self.metamethod(table, "__iter")? == Atom::Nil && self.metamethod(table, "__call")? == Atom::Nil;
            if !is_plain || table.type_name() == Some("function") {
                return self.refuse("it walks a table by its `__iter` or `__call`");
            }
        }
        self.set_all(frame, base, Some(3), vec![Atom::Builtin(Builtin::Next).into(), iterator]).map(drop)
    }
}
