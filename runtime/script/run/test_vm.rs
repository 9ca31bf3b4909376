//! A VM for a file of Lua tests: the pack API, `require` and a world, with the test runner's own API on top.

use super::runner::Runner;
use super::vm::Vm;
use crate::diagnostic::{Diagnostic, Span};
use crate::ledger::Stream;
use crate::script::api::modules::modules;
use crate::script::api::require;
use crate::script::api::scope::{HostScope, ask_slowly};
use crate::script::sandbox::code::Bytecode;
use crate::script::sandbox::context::{Context, context};
use crate::script::sandbox::convert;
use crate::script::sandbox::environment::{Environment, Lookups};
use crate::script::sandbox::guard::TimeLimit;
use crate::script::sandbox::print::Printer;
use crate::script::sandbox::raise::refuse;
use crate::script::sandbox::snapshot::Snapshot;
use crate::value::Value;
use mlua::{Lua, Table, Variadic};
use std::collections::BTreeSet;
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

pub(crate) struct TestVm {
    vm: Vm,
    /// The start of the file of tests.
    start: Option<Span>,
}

fn request(lua: &Lua, (name, arguments): (String, Variadic<mlua::Value>)) -> mlua::Result<mlua::Value> {
    let plain = convert::arguments(&arguments, MAX_VALUE_BYTES)?;
    convert::to_lua(lua, &ask_slowly(lua, |scope| scope.request(&name, &plain))?, false)
}

impl TestVm {
    pub fn new(env: Arc<Environment>, support: &'static [Support]) -> Result<Self, Diagnostic> {
        let extend = |lua: &Lua, core: &Table, native: &Table| {
            native.set("request", lua.create_function(request)?)?;
            support.iter().try_for_each(|Support { name, text, bytecode }| {
                let bytecode =
                    bytecode.get_or_init(|| Bytecode::compile(text).unwrap_or_else(|e| panic!("{name}:{e}")));
                bytecode.load(lua, &format!("core/{name}"), None)?.call((core, native))
            })
        };
        let context = Context {
            is_test: true,
            stream: Some(Stream::World),
            ..Context::new(env, Lookups::default(), Printer::default())
        };
        Vm::new(context, extend).map(|vm| Self { vm, start: None })
    }

    pub fn print_to(&self, printer: Printer) {
        context(&self.vm.runner.lua).printer = printer;
    }

    fn run<R>(
        &self,
        scope: &mut dyn HostScope,
        work: impl FnOnce(&Runner) -> mlua::Result<R>,
    ) -> Result<R, Diagnostic> {
        let runner = &self.vm.runner;
        let limit = TimeLimit { duration: context(&runner.lua).env.settings.limits.load_time, covers: "one test" };
        runner.in_scope(scope, limit, self.start.clone(), 1, || runner.seed(1).and_then(|()| work(runner)))
    }

    /// Runs a file of the pack, by its key in the pack's files. True when that printed nothing and made no model, so
    /// that all it did in this VM was to set variables.
    pub fn run_file(&mut self, scope: &mut dyn HostScope, path: &str) -> Result<bool, Diagnostic> {
        let env = context(&self.vm.runner.lua).env.clone();
        let file = env.own_files().get(path).ok_or_else(|| Diagnostic::error(format!("there is no {path}")))?;
        self.start = Some(Span::line(&file.code(&env.settings.limits)?.source, 1));
        self.run(scope, |runner| require::load(&runner.lua, &env.pack, path, file)?.call::<()>(()))?;
        let context = context(&self.vm.runner.lua);
        Ok(!context.has_printed && context.charged == 0)
    }

    /// What `core.listTests` gives.
    pub fn list_tests(&self, scope: &mut dyn HostScope) -> Result<Value, Diagnostic> {
        self.run(scope, |runner| {
            let list = runner.call_core("listTests", ())?;
            convert::from_lua(&list, "the list of tests", MAX_VALUE_BYTES).or_else(|unfit| refuse(unfit.message))
        })
    }

    /// Runs a test, counted from 1, and then undoes what it did to the file's variables. True when that worked, and the
    /// VM is as good as one that has just run the file.
    pub fn run_test(&self, scope: &mut dyn HostScope, number: usize) -> Result<bool, Diagnostic> {
        let (runner, lua) = (&self.vm.runner, &self.vm.runner.lua);
        let (keys, libraries): (BTreeSet<_>, Vec<_>) =
            modules(lua).loaded().map(|(key, value)| (key.clone(), value.clone())).unzip();
        let before = self.run(scope, |runner| {
            let before = Snapshot::take(lua, libraries.into_iter().chain([runner.call_core("rootsOfTest", number)?]))?;
            runner.call_core::<()>("runTest", number).map(|()| before)
        })?;
        modules(lua).keep_only(&keys);
        let undo = || runner.call_core::<()>("forgetEntities", ()).and_then(|()| before.restore(lua));
        let made_nothing = context(lua).charged == 0;
        Ok(before.is_whole && made_nothing && undo().unwrap_or(false))
    }
}
