//! What the functions that Lua calls share within one VM.

use super::environment::{Environment, Lookups};
use super::print::Printer;
use super::raise::refuse;
use super::registrations::Draft;
use crate::diagnostic::{SourceFile, Span};
use crate::ledger::Stream;
use crate::limits::show_bytes;
use foldhash::HashMap;
use mlua::{AppDataRefMut, Lua};
use std::sync::Arc;

/// A generous guess at the Rust memory behind one registration.
const ENTRY_BYTES: usize = 1024;

/// What the functions written in Rust share. Never hold it while Lua code runs.
pub struct Context {
    pub env: Arc<Environment>,
    pub lookups: Lookups,
    pub printer: Printer,
    /// Drops what scripts print, while they run for a second time.
    pub muted: bool,
    /// The files that have been loaded, by chunk name.
    pub sources: HashMap<String, Arc<SourceFile>>,
    /// How many times scripts have run. While it stays the same, so do their tables.
    pub runs: u64,
    /// What the running script has registered. `None` once the pack has loaded.
    pub draft: Option<Draft>,
    /// Where the callback or test that is running starts.
    pub running: Option<Span>,
    /// Whose it is. `None` in a batch of ticks, where only Lua knows which entity's turn it is.
    pub stream: Option<Stream>,
    /// True in the VM of a file of tests, where what a call sets off runs at once.
    pub is_test: bool,
    /// The latest error that was given a hint, and that hint. A whole herd may fail alike, and finding one is slow.
    pub latest_hint: (u64, Option<String>),
    /// Whether a script has printed since this was last cleared.
    pub has_printed: bool,
    /// Bytes of Rust memory that scripts have caused.
    pub charged: usize,
}

pub fn context(lua: &Lua) -> AppDataRefMut<'_, Context> {
    lua.app_data_mut().expect("every VM has a context")
}

impl Context {
    pub fn new(env: Arc<Environment>, lookups: Lookups, printer: Printer) -> Self {
        Self {
            env,
            lookups,
            printer,
            muted: false,
            sources: HashMap::default(),
            runs: 0,
            draft: None,
            running: None,
            stream: None,
            is_test: false,
            latest_hint: (0, None),
            has_printed: false,
            charged: 0,
        }
    }

    /// Counts memory that the Lua heap's limit does not see.
    pub fn charge(&mut self, bytes: usize) -> mlua::Result<()> {
        let limit = self.env.settings.limits.lua_heap;
        self.charged += bytes;
        if self.charged > limit {
            let limit = show_bytes(limit as u64);
            return refuse(format!("this pack's models and definitions are past the limit of {limit}"));
        }
        Ok(())
    }
}

/// Adds to the running script's registrations. `bytes` is the memory that it takes beyond the usual.
pub fn record<R>(lua: &Lua, call: &str, bytes: usize, add: impl FnOnce(&mut Draft) -> R) -> mlua::Result<R> {
    let mut context = context(lua);
    if context.draft.is_some() {
        context.charge(ENTRY_BYTES + bytes)?;
    }
    match &mut context.draft {
        Some(draft) => Ok(add(draft)),
        None => {
            refuse(format!("`{call}` can only be called while a pack's scripts load, not from a callback or a test"))
        }
    }
}
