//! Runs the Lua tests of packs.

mod inputs;

pub(crate) use inputs::set_input;
