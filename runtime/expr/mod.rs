//! Branch-free graphs of arithmetic on `f64`, and an evaluator that runs one for many entities at once.
//!
//! A [`Graph`] says what is worked out. A [`Tape`] is the part of it that some outputs need, put in order. An
//! [`Evaluator`] runs a tape a column at a time. Inputs, outputs and calls are only numbers here: whoever builds a graph
//! says what they mean, so this module knows no Lua, no Molang and no entities.

mod evaluate;
mod graph;
mod op;
mod sine;
mod tape;

pub(crate) use evaluate::{Evaluator, Ports, narrow};
#[cfg(feature = "cli")]
pub(crate) use graph::Node;
pub(crate) use graph::{Graph, Label, Labels, NodeId};
pub(crate) use op::{Binary, Unary};
pub(crate) use sine::sine_of_degrees;
pub(crate) use tape::{Precision, Tape};
