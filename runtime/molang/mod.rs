//! Molang expressions, compiled once and evaluated under a step budget.
//!
//! Text is parsed once per file into an `Expression`, with constants folded. A `Compiler` lowers all the expressions
//! that share variables into one `Program` of register operations, and a `Machine` runs it without allocating.

mod bones;
mod calculator;
mod compile;
mod ease;
mod geckolib;
mod inputs;
mod lex;
mod machine;
mod math;
mod names;
mod parse;
mod program;
mod slip;
mod symbolic;
mod symbols;
mod tree;

pub use calculator::{Calculator, Slot};
pub(crate) use compile::{Arrays, Compiler};
pub(crate) use ease::Ease;
pub(crate) use inputs::AnimInput;
pub(crate) use machine::{Machine, Run};
pub(crate) use math::min_angle;
pub(crate) use parse::{Constants, Dialect};
pub(crate) use program::{Code, Program};
pub(crate) use slip::Slip;
pub(crate) use symbolic::{Functions, Symbolic};
pub(crate) use tree::Expression;
