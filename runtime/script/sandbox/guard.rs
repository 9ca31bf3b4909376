//! The one way to run code in a VM: under a deadline, with errors turned into diagnostics.

use super::context::context;
use super::errors;
use super::watchdog::Deadline;
use crate::diagnostic::{Cause, Diagnostic};
use mlua::Lua;
use std::cell::Cell;
use std::time::{Duration, Instant};

#[derive(Clone, Copy)]
pub struct TimeLimit {
    pub duration: Duration,
    /// What may take that long, for the message: "one test".
    pub covers: &'static str,
}

thread_local! {
    /// When every script on this thread must stop, whatever its own limit, and why.
    static CUT_OFF: Cell<Option<(Instant, TimeLimit)>> = const { Cell::new(None) };
}

impl TimeLimit {
    /// Holds all the scripts that this thread runs to this limit together, counted from `start`.
    pub fn impose_on_thread(self, start: Instant) {
        CUT_OFF.set(start.checked_add(self.duration).map(|end| (end, self)));
    }

    pub fn lift_from_thread() {
        CUT_OFF.set(None);
    }

    pub fn exceeded(self) -> Diagnostic {
        let Self { duration, covers } = self;
        Diagnostic::error(format!("this script was stopped: it ran past the limit of {duration:?} for {covers}"))
            .caused_by(Cause::Stall)
    }
}

/// Runs `work`, which may call scripts, for at most `limit` of which `spent` has gone.
pub fn guarded<R>(
    lua: &Lua,
    limit: TimeLimit,
    spent: &mut Duration,
    work: impl FnOnce() -> mlua::Result<R>,
) -> Result<R, Diagnostic> {
    let (start, own) = (Instant::now(), limit.duration.saturating_sub(*spent));
    let cut_off = CUT_OFF.get().map(|(end, limit)| (end.saturating_duration_since(start), limit));
    let (left, limit) = cut_off.filter(|(left, _)| *left < own).unwrap_or((own, limit));
    if cut_off.is_some_and(|(left, _)| left.is_zero()) {
        return Err(errors::stopped(lua, None, limit.exceeded()));
    }
    let deadline = Deadline::start(lua, start, left);
    let result = work();
    let stopped = deadline.passed();
    drop(deadline);
    context(lua).runs += 1;
    *spent += start.elapsed();
    match result {
        _ if stopped => {
            let why = limit.exceeded().with_help("look for a loop that never ends");
            Err(errors::stopped(lua, result.err().as_ref(), why))
        }
        Ok(value) => Ok(value),
        Err(error) => Err(errors::diagnose(lua, &error)),
    }
}
