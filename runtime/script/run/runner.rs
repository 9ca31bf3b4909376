//! Runs code in a VM with a host lent to it.

use super::rows::Rows;
use crate::diagnostic::{Diagnostic, Span};
use crate::ledger::Stream;
use crate::script::api::scope::{self, HostScope};
use crate::script::sandbox::context::context;
use crate::script::sandbox::guard::{TimeLimit, guarded};
use crate::script::sandbox::native_code;
use foldhash::HashMap;
use mlua::{AppDataRefMut, FromLuaMulti, Function, IntoLuaMulti, Lua, Table};
use std::time::Duration;

/// A handle to a VM that needs no lock. A script may call the host, which runs another pack's script, which calls the
/// host, which comes back to the first VM.
#[derive(Clone)]
pub(crate) struct Runner {
    pub(super) core: Table,
    /// Last, so that the handle above goes first.
    pub(super) lua: Lua,
}

#[derive(Default)]
pub(super) struct Callbacks {
    /// By their index in the pack, each with the line where it starts.
    pub functions: HashMap<usize, (Function, Option<Span>)>,
    /// Those of `scripts/core` that have been called. Finding one by its name costs as much as calling it.
    core: HashMap<&'static str, Function>,
    pub rows: Rows,
    /// Time spent in scripts so far.
    pub busy: Duration,
    /// Whether one of its scripts is waiting for the host to return.
    pub is_running: bool,
}

impl Runner {
    /// Never hold it while Lua code runs.
    pub(super) fn callbacks(&self) -> AppDataRefMut<'_, Callbacks> {
        self.lua.app_data_mut().expect("every VM has them")
    }

    /// Calls a function of `scripts/core`.
    pub(super) fn call_core<R: FromLuaMulti>(
        &self,
        name: &'static str,
        arguments: impl IntoLuaMulti,
    ) -> mlua::Result<R> {
        let known = self.callbacks().core.get(name).cloned();
        let find = || {
            self.core.raw_get(name).inspect(|found: &Function| _ = self.callbacks().core.insert(name, found.clone()))
        };
        known.map_or_else(find, Ok)?.call(arguments)
    }

    /// Makes what follows independent of whatever drew random numbers before it.
    pub(super) fn seed(&self, seed: u64) -> mlua::Result<()> {
        self.call_core("randomseed", seed as i32)
    }

    pub(super) fn batch_limit(&self) -> TimeLimit {
        TimeLimit { duration: context(&self.lua).env.settings.limits.callback_time, covers: "a batch of callbacks" }
    }

    /// Call after each batch of callbacks.
    pub(super) fn count_batch(&self, took: Duration, entities: usize) {
        self.callbacks().busy += took;
        native_code::after_batch(&self.lua, took, entities);
    }

    /// Runs `work` for this many entities, then hands the host whatever scripts wrote to `data`, even after an error.
    /// `start` is where the code starts, for an error that has no better place.
    pub(super) fn in_scope<R>(
        &self,
        scope: &mut dyn HostScope,
        limit: TimeLimit,
        start: Option<Span>,
        entities: usize,
        work: impl FnOnce() -> mlua::Result<R>,
    ) -> Result<R, Diagnostic> {
        let is_nested = std::mem::replace(&mut self.callbacks().is_running, true);
        let outer = std::mem::replace(&mut context(&self.lua).running, start);
        let mut spent = [Duration::ZERO; 2];
        let (result, stored) = scope::lend(scope, || {
            let enter = || self.call_core::<()>("enter", is_nested).and_then(|()| work());
            let result = guarded(&self.lua, limit, &mut spent[0], enter);
            (result, guarded(&self.lua, limit, &mut spent[1], || self.call_core::<()>("leave", is_nested)))
        });
        let start = std::mem::replace(&mut context(&self.lua).running, outer);
        self.callbacks().is_running = is_nested;
        if !is_nested {
            self.count_batch(spent[0] + spent[1], entities);
        }
        let result = result.and_then(|value| stored.map(|()| value));
        result.map_err(|error| if error.file().is_some() { error } else { error.at(&start) })
    }

    /// The same for one of the pack's callbacks, which draws its random numbers from `stream`. A batch of ticks has none.
    pub(super) fn callback<R>(
        &self,
        index: usize,
        scope: &mut dyn HostScope,
        entities: usize,
        stream: Option<Stream>,
        work: impl FnOnce(Function) -> mlua::Result<R>,
    ) -> Result<R, Diagnostic> {
        let (function, start) = self.callbacks().functions[&index].clone();
        let outer = std::mem::replace(&mut context(&self.lua).stream, stream);
        let result = self.in_scope(scope, self.batch_limit(), start, entities, || work(function));
        context(&self.lua).stream = outer;
        result
    }

    /// Where one of the pack's callbacks starts.
    pub fn start_of(&self, index: usize) -> Option<Span> {
        self.callbacks().functions[&index].1.clone()
    }

    /// Brings the `data` tables that scripts have kept in step with the host. False once they have kept none. Those that
    /// are in use can wait for their next use, unless this is the VM's last sweep.
    pub fn sweep(&self, scope: &mut dyn HostScope, is_last: bool) -> Result<bool, Diagnostic> {
        /// About how many weakly held values cost as much to compare as one step of the collector does.
        const VALUES_A_STEP: usize = 16;
        let sweep = || {
            let (watched, weak): (usize, usize) = self.call_core("sweep", is_last)?;
            // A VM that makes no garbage never collects, and would compare them for ever.
            (0..weak / VALUES_A_STEP).try_for_each(|_| self.lua.gc_step().map(drop))?;
            Ok(watched > 0)
        };
        let limit = TimeLimit { duration: context(&self.lua).env.settings.limits.queue_time, covers: "its kept data" };
        scope::lend(scope, || guarded(&self.lua, limit, &mut Duration::default(), sweep))
    }
}
