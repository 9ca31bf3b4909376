//! The Lua VM, its sandbox and the Lua API. Nothing outside this module knows mlua.
//!
//! It has six layers, and each imports only from those before it. The half of the API that is written in Lua is in
//! `scripts/core`.

mod sandbox;

mod api;

mod pose;

mod compile;

mod columns;

mod run;

pub(crate) use api::handles::check_id;
pub(crate) use api::scope::{Answer, HostScope};
pub(crate) use pose::drawn::Drawing;
pub(crate) use run::runner::Runner;
pub(crate) use run::scripts::Scripts;
pub(crate) use run::test_vm::{Support, TestVm};
pub(crate) use run::ticking::{Batch, Interruption};
pub(crate) use run::vm::Vm;
pub(crate) use sandbox::code::LuaFiles;
#[cfg(feature = "app")]
pub(crate) use sandbox::environment::PoseWrite;
pub(crate) use sandbox::environment::{Environment, PackCode, Settings};
pub(crate) use sandbox::guard::TimeLimit;
pub(crate) use sandbox::hints::line_that_sets;
pub(crate) use sandbox::mentions::{Mention, Mentioned};
pub use sandbox::native_code::NativeCode;
pub use sandbox::print::Printed;
pub(crate) use sandbox::print::Printer;
#[cfg(feature = "cli")]
pub(crate) use sandbox::{code::LuaFile, environment::Coverage};
