//! The Lua VM, its sandbox and the Lua API. Nothing outside this module knows mlua.
//!
//! The half of the API that is written in Lua is in `scripts/core`.

mod args;
mod callbacks;
mod clips;
mod code;
mod convert;
mod data;
mod definitions;
mod drawn;
mod environment;
mod errors;
mod fields;
mod generate;
mod hints;
mod journal;
mod model;
mod names;
mod native_code;
mod paint;
mod posing;
mod print;
mod program;
mod renderer;
mod require;
mod scripts;
mod shapes;
mod shelf;
#[cfg(feature = "cli")]
mod test_vm;
mod ticking;
mod vm;
mod watchdog;
mod world;

pub(crate) use code::{LuaFile, LuaFiles};
pub(crate) use environment::{Environment, Settings};
pub use print::Printed;
pub(crate) use print::Printer;
pub(crate) use scripts::Scripts;
#[cfg(feature = "cli")]
pub(crate) use test_vm::{Support, TestVm};
pub(crate) use vm::Vm;
#[cfg(feature = "cli")]
pub(crate) use world::Stage;
