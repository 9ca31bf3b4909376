//! Compiled expressions: flat operations over numbered registers.

use super::inputs::{AnimInput, Register};
use super::math::Function;
use crate::diagnostic::Span;
use crate::host::Field;
use crate::id::Id;
use foldhash::HashMap;
use smallvec::SmallVec;
use std::hash::BuildHasher;

/// The destination comes first. A jump's target is an index into [`Program::ops`].
#[derive(Clone, Copy, Debug)]
pub(super) enum Op {
    Move(Register, Register),
    /// A move into a variable, which leaves it set and finite.
    Store(Register, Register),
    /// Copies the members of a struct, by an index into [`Program::copies`].
    CopyMembers(u32),
    Add(Register, Register, Register),
    Subtract(Register, Register, Register),
    Multiply(Register, Register, Register),
    MultiplyAdd(Register, Register, Register, Register),
    MultiplyTwice(Register, Register, Register, Register),
    Divide(Register, Register, Register),
    Less(Register, Register, Register),
    LessOrEqual(Register, Register, Register),
    Equal(Register, Register, Register),
    NotEqual(Register, Register, Register),
    /// Of the product of two registers, which is how nearly every cycle is written.
    Sin(Register, Register, Register),
    Cos(Register, Register, Register),
    Call(Register, Function, [Register; 3]),
    Random(Register, Function, [Register; 3]),
    /// The destination, an index, and a list of [`Program::arrays`].
    Element(Register, Register, u32),
    Jump(u32),
    JumpIfZero(Register, u32),
    JumpUnlessZero(Register, u32),
    JumpIfSet(Register, u32),
    /// Adds 1 to a counter and goes on while it is below a count. Otherwise it jumps.
    LoopNext(Register, Register, u32),
}

/// One expression of a [`Program`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct Code {
    pub(super) start: u32,
    pub(super) end: u32,
    pub(super) result: Register,
    /// A bit for each [`AnimInput`] that it reads, and the bits below.
    pub(super) traits: u16,
}

impl Code {
    pub(super) const ASSIGNS: u16 = 1 << 13;
    pub(super) const RANDOM: u16 = 1 << 14;
    pub(super) const VARIES: u16 = 1 << 15;

    pub fn reads(self, context: AnimInput) -> bool {
        self.traits & 1 << context as u16 != 0
    }

    /// Whether it writes to a `variable.`.
    pub fn assigns(self) -> bool {
        self.traits & Self::ASSIGNS != 0
    }

    pub fn is_random(self) -> bool {
        self.traits & Self::RANDOM != 0
    }

    /// Whether its clip's clock is all that it reads.
    #[cfg(feature = "cli")]
    pub fn follows_clip_time(self) -> bool {
        self.traits & !(1 << AnimInput::AnimTime as u16 | 1 << AnimInput::KeyFrameLerpTime as u16) == 0
    }

    /// Whether it gives the same value for every entity, always.
    pub fn is_constant(self) -> bool {
        self.traits == 0
    }
}

/// Expressions that share one set of variables.
#[derive(Debug, Default)]
pub(crate) struct Program {
    /// Tells a machine whether its registers are already this program's.
    pub(super) key: u64,
    pub(super) ops: Vec<Op>,
    /// What each register holds before any entity.
    pub(super) registers: Vec<f32>,
    /// The variables that the program assigns, which an entity keeps from frame to frame.
    pub(super) kept: Vec<(Id, Register)>,
    /// The registers that a host's value goes to. A bare query also answers for its forms with arguments.
    pub(super) given: HashMap<Id, SmallVec<[Register; 2]>>,
    /// Each register that only a host writes to.
    pub(super) given_only: Vec<Register>,
    /// The entity's fields that it reads, beyond those that every program is given.
    pub(super) rare_fields: Vec<Field>,
    pub(super) texts: Vec<Id>,
    pub(super) text_indices: HashMap<Id, u32>,
    pub(super) arrays: Vec<Vec<Register>>,
    pub(super) copies: Vec<Vec<(Register, Register)>>,
    /// Where each expression that can run out of steps came from, by [`Code::start`].
    pub(super) spans: HashMap<u32, Span>,
    pub(super) steps: u32,
    /// The sizes of all its expressions, an array's elements counted at each use.
    pub(super) compiled: usize,
}

/// Strings and resources are numbers of a size that no animation uses, so `==` needs no second form.
const FIRST_TEXT: u32 = 0xFD80_0000;
/// Strings that only a host knows are told apart by their hashes.
const FIRST_FOREIGN_TEXT: u32 = 0xFE00_0000;
/// Anything larger is a string, or arithmetic gone wrong.
pub(super) const MAX_NUMBER: f32 = 1e30;

pub(super) fn text_value(index: u32) -> f32 {
    f32::from_bits(FIRST_TEXT + index)
}

impl Program {
    /// A measure of the memory that it and its codes take.
    pub fn size(&self) -> usize {
        self.compiled + self.ops.len() + self.registers.len()
    }

    /// The names of the variables that an entity keeps, in the order of its row.
    pub fn kept_variables(&self) -> impl ExactSizeIterator<Item = &Id> {
        self.kept.iter().map(|(name, _)| name)
    }

    /// The row of a new entity.
    pub fn initial_variables(&self) -> impl Iterator<Item = f32> {
        self.kept.iter().map(|&(_, register)| self.registers[usize::from(register)])
    }

    /// Its strings and the names of its resources, in the order of [`Program::text_index`].
    pub fn texts(&self) -> &[Id] {
        &self.texts
    }

    /// Which string or resource a value is, if any.
    #[inline]
    pub fn text_index(&self, value: f32) -> Option<usize> {
        Some(value.to_bits().wrapping_sub(FIRST_TEXT) as usize).filter(|index| *index < self.texts.len())
    }

    /// The value of a string. The empty one is 0, like the query that a host has not answered.
    pub(super) fn value_of(&self, text: &str) -> f32 {
        let foreign = || foldhash::quality::FixedState::default().hash_one(text) as u32 & 0xFF_FFFF;
        match self.text_indices.get(text) {
            Some(&index) => text_value(index),
            None if text.is_empty() => 0.0,
            None => f32::from_bits(FIRST_FOREIGN_TEXT + foreign()),
        }
    }

    /// What a value of the program `old` is in this one.
    pub fn carry_over(&self, value: f32, old: &Program) -> f32 {
        old.text_index(value).map_or(value, |index| self.value_of(&old.texts[index]))
    }
}
