//! Lua errors to diagnostics that point into the author's files.

use super::context::{Context, context};
use super::raise::{Raised, raise};
use super::{args, hints};
use crate::diagnostic::{Diagnostic, Span};
use crate::id::did_you_mean;
use crate::limits::show_bytes;
use crate::pack::STANDARD;
use mlua::{Error, Function, Lua, Table, Value};

const TRACEBACK: &str = "\nstack traceback:";

pub fn install(lua: &Lua, native: &Table) -> mlua::Result<()> {
    let refuse_name = |_: &Lua, (message, name, known): (String, String, Vec<String>)| {
        raise::<()>(Diagnostic::error(message).or_help(did_you_mean(&name, known.iter().map(String::as_str))))
    };
    let refuse_value = |_: &Lua, (part, field, value): (String, String, Value)| {
        raise::<()>(bad_pose_value(&part, &field, &args::describe(&value)))
    };
    native.set("refuse", lua.create_function(refuse_name)?)?;
    native.set("refuseValue", lua.create_function(refuse_value)?)
}

pub fn bad_pose_value(part: &str, field: &str, value: &str) -> Diagnostic {
    Diagnostic::error(format!("`{field}` of {part} must be a finite number, and was set to {value}"))
}

impl Context {
    /// Splits `chunk:line:` off the front of a message or a line of a traceback.
    fn split_place<'a>(&self, text: &'a str) -> Option<(Option<Span>, &'a str)> {
        text.match_indices(':').take(4).find_map(|(at, _)| {
            let (chunk, (line, rest)) = (&text[..at], text[at + 1..].split_once(':')?);
            let line = line.parse().ok()?;
            let span = self.sources.get(chunk).map(|source| Span::line(source, line));
            (span.is_some() || chunk.starts_with("core/")).then_some((span, rest.trim_start()))
        })
    }
}

fn is_authored(span: &Span) -> bool {
    &*span.file.pack != STANDARD
}

/// The innermost call in an author's file.
pub fn here(lua: &Lua) -> Option<Span> {
    calls(lua).find(is_authored)
}

/// The calls under way in packs' files, innermost first.
pub fn calls(lua: &Lua) -> impl Iterator<Item = Span> {
    const MAX_DEPTH: usize = 32;
    let frame =
        |level| lua.inspect_stack(level, |frame| span_at(lua, frame.source().source.as_deref(), frame.current_line()));
    (1..MAX_DEPTH).map_while(frame).flatten()
}

/// The line of one option of the call that is running, which may be many lines long.
pub fn line_of_option(lua: &Lua, key: &str) -> Option<Span> {
    here(lua).map(|call| hints::line_that_sets(&call, key).unwrap_or(call))
}

/// The line where a function starts.
pub fn start_of(lua: &Lua, function: &Function) -> Option<Span> {
    let info = function.info();
    span_at(lua, info.source.as_deref(), info.line_defined)
}

fn span_at(lua: &Lua, chunk: Option<&str>, line: Option<usize>) -> Option<Span> {
    Some(Span::line(context(lua).sources.get(chunk?.strip_prefix('=')?)?, line?))
}

/// An error's root cause, and the innermost traceback that came with it.
fn unwrap(error: &Error) -> (&Error, &str) {
    match error {
        Error::CallbackError { traceback, cause } => {
            let (root, inner) = unwrap(cause);
            (root, if inner.is_empty() { traceback } else { inner })
        }
        Error::WithContext { cause, .. } => unwrap(cause),
        Error::RuntimeError(text) => (error, text.split_once(TRACEBACK).map_or("", |(_, traceback)| traceback)),
        _ => (error, ""),
    }
}

pub fn diagnose(lua: &Lua, error: &Error) -> Diagnostic {
    let (root, traceback) = unwrap(error);
    let is_out_of_memory = matches!(root, Error::MemoryError(_));
    if is_out_of_memory {
        // The limit counts garbage. Should this fail too, the next call reports it.
        _ = lua.gc_collect();
    }
    let context = context(lua);
    let (named, diagnostic) = match root {
        _ if is_out_of_memory => {
            let limit = show_bytes(context.env.settings.limits.lua_heap as u64);
            (
                None,
                Diagnostic::error(format!("this pack's scripts ran out of memory: the limit is {limit} of Lua heap")),
            )
        }
        Error::RuntimeError(text) => {
            let mut message = text.split_once(TRACEBACK).map_or(text.as_str(), |(message, _)| message);
            let mut named = None;
            // An error that was caught and raised again has a place for each time. The last is where it began.
            while let Some((span, rest)) = context.split_place(message) {
                (named, message) = (span.filter(is_authored).or(named), rest);
            }
            (named, Diagnostic::error(message))
        }
        other => match other.downcast_ref::<Raised>() {
            Some(Raised(diagnostic)) => (None, diagnostic.clone()),
            None => (None, Diagnostic::error(other.to_string())),
        },
    };
    let diagnostic = locate(&context, diagnostic, named, traceback);
    drop(context);
    with_hint(lua, diagnostic)
}

fn with_hint(lua: &Lua, error: Diagnostic) -> Diagnostic {
    if context(lua).latest_hint.0 != error.identity() {
        let hint = error.span().and_then(|span| hints::for_error(lua, error.message(), span));
        context(lua).latest_hint = (error.identity(), hint);
    }
    error.or_help(context(lua).latest_hint.1.clone())
}

/// The error for a script that the watchdog stopped with `error`, at the place where that found it.
pub fn stopped(lua: &Lua, error: Option<&Error>, why: Diagnostic) -> Diagnostic {
    locate(&context(lua), why, None, error.map_or("", |error| unwrap(error).1))
}

fn locate(context: &Context, diagnostic: Diagnostic, named: Option<Span>, traceback: &str) -> Diagnostic {
    let mut frames: Vec<(Span, &str)> = traceback
        .lines()
        .filter_map(|line| context.split_place(line.trim()))
        .filter_map(|(s, rest)| Some((s?, rest)))
        .collect();
    frames.dedup();
    let show = |(span, rest): &(Span, &str)| match rest.strip_prefix("in function '") {
        Some(name) => format!("{span:?} in {}", name.trim_end_matches('\'')),
        None => format!("{span:?}"),
    };
    let diagnostic = diagnostic.with_traceback(frames.iter().map(show).collect());
    if diagnostic.file().is_some() {
        return diagnostic;
    }
    let innermost = frames.into_iter().map(|(span, _)| span).find(is_authored);
    diagnostic.in_pack(&context.env.pack).at(&named.or(innermost))
}
