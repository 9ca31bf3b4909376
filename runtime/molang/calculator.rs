//! Molang by itself, for tests, benchmarks and fuzzing.

use super::inputs::Register;
use super::{Code, Compiler, Dialect, Expression, Machine, Program};
use crate::limits::Limits;

/// Compiled expressions that share their variables, as one entity's do.
pub struct Calculator {
    program: Program,
    codes: Vec<Code>,
    machine: Machine,
    evaluations: u64,
}

/// Where a [`Calculator`] holds a query or a variable.
#[derive(Clone, Copy)]
pub struct Slot(Register);

impl Calculator {
    /// Compiles `sources` by the rules of an engine version, or the newest. The error is the first one's message.
    pub fn new(sources: &[&str], engine_version: Option<[u32; 3]>) -> Result<Self, String> {
        let (mut compiler, dialect) =
            (Compiler::new(&Limits::default()), Dialect { engine: engine_version, ..Dialect::default() });
        let mut compile = |source: &&str| match Expression::parse(source, dialect, &mut Vec::new()) {
            Ok(expression) => Ok(compiler.add(&expression)),
            Err(slip) => Err(format!("{} at byte {}", slip.message, slip.at.start)),
        };
        let codes = sources.iter().map(&mut compile).collect::<Result<_, _>>()?;
        Ok(Self { program: compiler.finish(&mut Vec::new()).0, codes, machine: Machine::default(), evaluations: 0 })
    }

    /// The slot of a full lower-case name, such as `query.life_time`. `None` when no expression reads it, and for
    /// what only a clip or a controller can answer, such as `query.anim_time`.
    pub fn slot(&self, name: &str) -> Option<Slot> {
        self.program.given.get(name)?.first().copied().map(Slot)
    }

    /// Gives a query or variable a value, which it keeps.
    #[inline]
    pub fn set(&mut self, slot: Slot, value: f32) {
        self.machine.start(&self.program, 0).set_register(slot.0, value + 0.0);
    }

    /// Evaluates the source at `index`.
    #[inline]
    pub fn evaluate(&mut self, index: usize) -> f32 {
        self.evaluations += 1;
        self.machine.start(&self.program, self.evaluations).number(self.codes[index])
    }
}
