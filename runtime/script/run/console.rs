//! Runs code that was typed into a console, in a pack's VM and with its sandbox.

use super::runner::Runner;
use crate::diagnostic::{Diagnostic, SourceFile, printable};
use crate::ledger::Stream;
use crate::script::api::handles::Handle;
use crate::script::api::scope::HostScope;
use crate::script::api::{print, require};
use crate::script::sandbox::code::Bytecode;
use crate::script::sandbox::context::context;
use crate::script::sandbox::hints;
use mlua::{Table, Value, Variadic};

/// What errors call the code. No pack has it for an id, since it has a capital.
const CHUNK: &str = "Console";
/// Luau's parser recurses, and this runs on the host's own stack.
const MAX_CODE_BYTES: usize = 4096;

/// They last from one line to the next, until the pack reloads.
struct Globals(Table);

impl Runner {
    fn console_globals(&self, entities: &[(&str, Option<u64>)]) -> mlua::Result<Table> {
        let known = self.lua.app_data_ref::<Globals>().map(|globals| globals.0.clone());
        let pack = context(&self.lua).env.pack.clone();
        let globals = known.map_or_else(|| require::globals_for(&self.lua, &pack, "scripts/console.lua"), Ok)?;
        self.lua.set_app_data(Globals(globals.clone()));
        entities.iter().try_for_each(|(name, id)| globals.raw_set(*name, id.map(Handle)))?;
        Ok(globals)
    }

    /// Gives the values of an expression, or those that statements return, as `print` would show them.
    pub fn eval(
        &self,
        scope: &mut dyn HostScope,
        code: &str,
        entities: &[(&str, Option<u64>)],
    ) -> Result<String, Diagnostic> {
        if code.len() > MAX_CODE_BYTES {
            return Err(Diagnostic::error(format!("this code is past the limit of {MAX_CODE_BYTES} bytes")));
        }
        let bytecode =
            Bytecode::compile(&format!("return {code}")).or_else(|_| Bytecode::compile(code)).map_err(|error| {
                let message = error.split_once(": ").map_or(&*error, |(_, message)| message);
                Diagnostic::error(format!("syntax error: {message}")).or_help(hints::for_syntax(code))
            })?;
        let outer = {
            let mut context = context(&self.lua);
            let source = SourceFile::new(context.env.pack.clone(), CHUNK, code);
            context.sources.insert(CHUNK.into(), source);
            context.stream.replace(Stream::Commands)
        };
        let reply = self.in_scope(scope, self.batch_limit(), None, 1, || {
            let values: Variadic<Value> =
                bytecode.load(&self.lua, CHUNK, Some(self.console_globals(entities)?))?.call(())?;
            print::line_of(&self.lua, &values)
        });
        context(&self.lua).stream = outer;
        reply
            .map(|line| printable(&line))
            .map_err(|error| if error.file() == Some(CHUNK) { error.without_place() } else { error })
    }

    /// The names that may follow `path`, such as `world` or `it.data`. With an empty one, the globals.
    #[cfg(feature = "app")]
    pub fn members(&self, scope: &mut dyn HostScope, path: &[&str], entities: &[(&str, Option<u64>)]) -> Vec<String> {
        let list = || self.call_core("members", (self.console_globals(entities)?, path));
        self.in_scope(scope, self.batch_limit(), None, 1, list).unwrap_or_default()
    }
}
