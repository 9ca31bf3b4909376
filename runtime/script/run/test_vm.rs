//! A VM for one Lua test: the pack API, `require` and a world, with the test runner's own API on top.

use super::vm::Vm;
use crate::diagnostic::Diagnostic;
use crate::script::api::require;
use crate::script::api::world::{HostScope, ask_slowly};
use crate::script::sandbox::code::Bytecode;
use crate::script::sandbox::context::{Context, context};
use crate::script::sandbox::convert;
use crate::script::sandbox::environment::{Environment, Lookups};
use crate::script::sandbox::print::Printer;
use crate::script::sandbox::raise::refuse;
use crate::script::sandbox::watchdog::TimeLimit;
use crate::value::Value;
use mlua::{Function, Lua, Table, Variadic};
use std::sync::{Arc, OnceLock};

/// Bytes in one value that passes between a test and its runner, such as a pose or a file's text.
const MAX_VALUE_BYTES: usize = 64 << 20;

/// A Lua file of the test runner's. It runs like those of `scripts/core`, with `core` and `native` as its arguments.
/// What it adds to `core.api` becomes global, and `native.request(name, ...)` reaches [`HostScope::request`].
pub(crate) struct Support {
    name: &'static str,
    text: &'static str,
    bytecode: OnceLock<Bytecode>,
}

impl Support {
    pub const fn new(name: &'static str, text: &'static str) -> Self {
        Self { name, text, bytecode: OnceLock::new() }
    }
}

pub(crate) struct TestVm(Vm);

fn request(lua: &Lua, (name, arguments): (String, Variadic<mlua::Value>)) -> mlua::Result<mlua::Value> {
    let plain: Result<Vec<_>, _> =
        arguments.iter().map(|a| convert::from_lua(a, "an argument", MAX_VALUE_BYTES)).collect();
    let plain = plain.or_else(refuse)?;
    convert::to_lua(lua, &ask_slowly(lua, |scope| scope.request(&name, &plain))?, false)
}

impl TestVm {
    pub fn new(env: Arc<Environment>, printer: Printer, support: &'static [Support]) -> Result<Self, Diagnostic> {
        let extend = |lua: &Lua, core: &Table, native: &Table| {
            core.set("isTest", true)?;
            native.set("request", lua.create_function(request)?)?;
            support.iter().try_for_each(|Support { name, text, bytecode }| {
                let bytecode =
                    bytecode.get_or_init(|| Bytecode::compile(text).unwrap_or_else(|e| panic!("{name}:{e}")));
                bytecode.load(lua, &format!("core/{name}"), None)?.call((core, native))
            })
        };
        Vm::new(Context::new(env, Lookups::default(), printer), extend).map(Self)
    }

    fn run<R>(
        &mut self,
        scope: &mut dyn HostScope,
        work: impl FnOnce(&Lua, &Table) -> mlua::Result<R>,
    ) -> Result<R, Diagnostic> {
        let limit = context(&self.0.lua).env.settings.limits.load_time;
        self.0.in_scope(scope, TimeLimit { duration: limit, covers: "one test" }, |lua, core| {
            Vm::seed(core, 1).and_then(|()| work(lua, core))
        })
    }

    /// Runs a file of the pack, by its key in the pack's files.
    pub fn run_file(&mut self, scope: &mut dyn HostScope, path: &str) -> Result<(), Diagnostic> {
        let env = context(&self.0.lua).env.clone();
        self.run(scope, |lua, _| match env.own_files().get(path) {
            Some(file) => require::load(lua, &env.pack, path, file)?.call(()),
            None => refuse(format!("there is no {path}")),
        })
    }

    /// Calls the function that a [`Support`] file left in `core` under `name`.
    pub fn call(&mut self, scope: &mut dyn HostScope, name: &str, arguments: &[Value]) -> Result<Value, Diagnostic> {
        self.run(scope, |lua, core| {
            let arguments = arguments.iter().map(|value| convert::to_lua(lua, value, false));
            let result = core.raw_get::<Function>(name)?.call(arguments.collect::<mlua::Result<Variadic<_>>>()?)?;
            convert::from_lua(&result, "the result", MAX_VALUE_BYTES).or_else(refuse)
        })
    }
}
