//! Runs compiled expressions.

use super::inputs::{AnimInput, FIRST_FIELD, Register, is_common, register_for};
use super::math::{self, Function, UNSET, settled};
use super::program::{Code, MAX_NUMBER, Op, Program};
use crate::diagnostic::Diagnostic;
use crate::host::{EntityState, Field};
use crate::id::Id;
use crate::random::Random;
use crate::value::Value;

/// One for every value of [`Register`], so that no access needs a bounds check.
const REGISTERS: usize = 1 << Register::BITS;
pub(super) const MAX_ITERATIONS: f32 = 1024.0;
/// All the expressions of one entity together get this many times the steps of one.
const EVALUATIONS_AN_ENTITY: i64 = 10;

/// One thread's registers. Keep it from frame to frame.
pub(crate) struct Machine {
    registers: Box<[f32; REGISTERS]>,
    /// The key of the program whose constants are in the registers.
    loaded: u64,
    /// Whether a host's values are still in them.
    holds_given: bool,
    runaways: Runaways,
}

/// The expressions that ran out of steps. They do not run again, or each mob would spend the whole limit in each frame.
#[derive(Default)]
struct Runaways {
    /// The key of each one's program, and where it starts in that.
    stopped: foldhash::HashSet<(u64, u32)>,
    unreported: Vec<Diagnostic>,
}

impl Default for Machine {
    fn default() -> Self {
        let registers = vec![0.0; REGISTERS].try_into().expect("the length is the array's");
        Self { registers, loaded: 0, holds_given: false, runaways: Runaways::default() }
    }
}

impl Machine {
    /// Starts on one entity. `seed` decides what the random functions give.
    #[inline]
    pub fn start<'a>(&'a mut self, program: &'a Program, seed: u64) -> Run<'a> {
        if self.loaded != program.key {
            self.registers[..program.registers.len()].copy_from_slice(&program.registers);
            (self.loaded, self.holds_given) = (program.key, false);
        } else if self.holds_given {
            for register in program.given_only.iter().map(|&register| usize::from(register)) {
                self.registers[register] = program.registers[register];
            }
            self.holds_given = false;
        }
        self.registers[..usize::from(FIRST_FIELD)].fill(0.0);
        let Self { registers, holds_given, runaways, .. } = self;
        Run {
            registers,
            holds_given,
            runaways,
            program,
            random: Random::keyed(seed, []),
            steps: i64::from(program.steps) * EVALUATIONS_AN_ENTITY,
        }
    }

    /// The same, with the queries answered from `entity`. Random numbers depend on its id and age alone, so drawing
    /// twice gives the same pose.
    #[inline]
    pub fn start_on<'a>(&'a mut self, program: &'a Program, entity: &EntityState) -> Run<'a> {
        let mut run = self.start(program, entity.id.rotate_left(32) ^ u64::from(entity.age.to_bits()));
        Field::each(
            #[inline(always)]
            |field| {
                if is_common(field) {
                    run.set_register(register_for(field), field.access().as_f32(entity));
                }
            },
        );
        for &field in &program.rare_fields {
            run.set_register(register_for(field), field.access().as_f32(entity));
        }
        run
    }

    /// A warning for each expression that has run out of steps on this machine, once.
    pub fn take_warnings(&mut self) -> impl Iterator<Item = Diagnostic> {
        self.runaways.unreported.drain(..)
    }
}

/// A machine at work on one entity.
pub(crate) struct Run<'a> {
    registers: &'a mut [f32; REGISTERS],
    holds_given: &'a mut bool,
    runaways: &'a mut Runaways,
    program: &'a Program,
    random: Random,
    /// What is left for all of this entity's expressions.
    steps: i64,
}

impl Program {
    pub(super) fn given_value(&self, value: &Value) -> f32 {
        match value {
            Value::Number(number) => settled(*number as f32),
            Value::Bool(flag) => f32::from(*flag),
            Value::String(text) => self.value_of(text),
            _ => UNSET,
        }
    }
}

impl Run<'_> {
    #[inline]
    pub fn set(&mut self, context: AnimInput, value: f32) {
        self.registers[context as usize] = value;
    }

    pub(super) fn set_register(&mut self, register: Register, value: f32) {
        self.registers[usize::from(register)] = value;
    }

    /// Takes a host's values, which are sorted by name, so a query with arguments wins over its bare form.
    #[inline]
    pub fn give(&mut self, values: &[(Id, Value)]) {
        for (name, value) in values {
            *self.holds_given = true;
            for &register in self.program.given.get(name).into_iter().flatten() {
                self.set_register(register, self.program.given_value(value));
            }
        }
    }

    /// Loads the variables that an entity keeps.
    #[inline]
    pub fn restore(&mut self, row: impl IntoIterator<Item = f32>) {
        for (&(_, register), value) in self.program.kept.iter().zip(row) {
            self.set_register(register, value);
        }
    }

    /// Loads only those that are set.
    pub fn restore_set(&mut self, row: &[f32]) {
        for (&(_, register), &value) in
            self.program.kept.iter().zip(row).filter(|(_, value)| value.to_bits() != UNSET.to_bits())
        {
            self.set_register(register, value);
        }
    }

    /// Makes the random functions give other numbers.
    #[inline]
    pub fn reseed(&mut self, salt: u64) {
        self.random.stir(salt);
    }

    #[inline]
    pub fn keep(&self, row: &mut [f32]) {
        for (&(_, register), value) in self.program.kept.iter().zip(row) {
            *value = self.registers[usize::from(register)];
        }
    }

    /// The value as a finite number. A string is 0.
    #[inline]
    pub fn number(&mut self, code: Code) -> f32 {
        let value = self.value(code);
        if value.abs() < MAX_NUMBER { value } else { 0.0 }
    }

    #[inline]
    pub fn is_true(&mut self, code: Code) -> bool {
        self.value(code) != 0.0
    }

    /// The value as it is, for [`Program::text_index`].
    #[inline]
    pub fn value(&mut self, code: Code) -> f32 {
        if code.start != code.end && !self.execute(code) {
            self.note_runaway(code);
            return 0.0;
        }
        self.registers[usize::from(code.result)]
    }

    #[cold]
    fn note_runaway(&mut self, code: Code) {
        let (program, Runaways { stopped, unreported }) = (self.program, &mut *self.runaways);
        if stopped.insert((program.key, code.start)) {
            let message = format!(
                "this Molang ran past the limit of {} steps, so it gives 0 until the next reload",
                program.steps
            );
            unreported.extend(program.spans.get(&code.start).map(|span| Diagnostic::warning(message).at(span)));
        }
    }

    /// False when it ran out of steps. Only loops and dice are charged: other code is bounded by its own length.
    fn execute(&mut self, code: Code) -> bool {
        let (program, registers, stopped) = (self.program, &mut *self.registers, &self.runaways.stopped);
        if !stopped.is_empty() && stopped.contains(&(program.key, code.start)) {
            return false;
        }
        macro_rules! r {
            ($register:expr) => {
                registers[usize::from($register)]
            };
        }
        let ops = &program.ops[..code.end as usize];
        let (mut next, mut spent) = (code.start as usize, 0);
        while let Some(op) = ops.get(next) {
            next += 1;
            match *op {
                Op::Move(out, a) => r!(out) = r!(a),
                Op::Store(out, a) => r!(out) = settled(r!(a)),
                Op::Add(out, a, b) => r!(out) = r!(a) + r!(b),
                Op::Subtract(out, a, b) => r!(out) = r!(a) - r!(b),
                Op::Multiply(out, a, b) => r!(out) = r!(a) * r!(b),
                Op::MultiplyAdd(out, a, b, c) => r!(out) = r!(a) * r!(b) + r!(c),
                Op::MultiplyTwice(out, a, b, c) => r!(out) = r!(a) * r!(b) * r!(c),
                Op::Divide(out, a, b) => r!(out) = math::divide(r!(a), r!(b)),
                Op::Less(out, a, b) => r!(out) = f32::from(r!(a) < r!(b)),
                Op::LessOrEqual(out, a, b) => r!(out) = f32::from(r!(a) <= r!(b)),
                Op::Equal(out, a, b) => r!(out) = f32::from(r!(a) == r!(b)),
                Op::NotEqual(out, a, b) => r!(out) = f32::from(r!(a) != r!(b)),
                Op::Sin(out, a, b) => r!(out) = math::sin(r!(a) * r!(b)),
                Op::Cos(out, a, b) => r!(out) = math::cos(r!(a) * r!(b)),
                Op::Call(out, function, [a, b, c]) => r!(out) = function.apply([r!(a), r!(b), r!(c)]),
                Op::Element(out, index, array) => {
                    let array = &program.arrays[array as usize];
                    r!(out) = (r!(index) as usize).checked_rem(array.len()).map_or(0.0, |index| r!(array[index]));
                }
                Op::Jump(to) => next = to as usize,
                Op::JumpIfZero(a, to) if r!(a) == 0.0 => next = to as usize,
                Op::JumpUnlessZero(a, to) if r!(a) != 0.0 => next = to as usize,
                Op::JumpIfSet(a, to) if r!(a).to_bits() != UNSET.to_bits() => next = to as usize,
                Op::JumpIfZero(..) | Op::JumpUnlessZero(..) | Op::JumpIfSet(..) => {}
                Op::CopyMembers(copy) => {
                    let members = &program.copies[copy as usize];
                    members.iter().for_each(|&(out, a)| r!(out) = r!(a));
                    spent += members.len() as i64;
                    self.steps -= members.len() as i64;
                }
                Op::LoopNext(counter, count, exit) => {
                    r!(counter) += 1.0;
                    if r!(counter) < r!(count) && r!(counter) < MAX_ITERATIONS {
                        if !charge(exit as usize - next, &mut spent, &mut self.steps, program) {
                            return false;
                        }
                    } else {
                        next = exit as usize;
                    }
                }
                Op::Random(out, function, [a, b, c]) => {
                    let is_dice = matches!(function, Function::DieRoll | Function::DieRollInteger);
                    let (count, low, high) = if is_dice { (r!(a) as u32, r!(b), r!(c)) } else { (1, r!(a), r!(b)) };
                    if is_dice && !charge(count as usize, &mut spent, &mut self.steps, program) {
                        return false;
                    }
                    let whole = matches!(function, Function::RandomInteger | Function::DieRollInteger);
                    r!(out) = settled((0..count).map(|_| roll(&mut self.random, low, high, whole)).sum());
                }
            }
        }
        true
    }
}

#[inline]
fn charge(steps: usize, spent: &mut i64, left_for_entity: &mut i64, program: &Program) -> bool {
    *spent += steps as i64;
    if *spent > i64::from(program.steps) {
        return false;
    }
    *left_for_entity -= steps as i64;
    *left_for_entity >= 0
}

fn roll(random: &mut Random, low: f32, high: f32, whole: bool) -> f32 {
    let fraction = random.between(0.0, 1.0);
    if whole {
        let (low, high) = (low.min(high).round(), low.max(high).round());
        (low + ((high - low + 1.0) * fraction).floor()).min(high)
    } else {
        low + (high - low) * fraction
    }
}
