//! Advice for the errors that Lua authors meet most.

use crate::diagnostic::Span;
use crate::id::did_you_mean;
use mlua::{Lua, Table, Value};
use std::collections::BTreeSet;

const OUTSIDE_THE_SANDBOX: [&str; 9] =
    ["io", "load", "loadstring", "loadfile", "dofile", "package", "getfenv", "setfenv", "os.execute"];

/// Classes of Java Edition, and what to write instead.
const FROM_JAVA: [(&str, &str); 3] = [
    ("Mth MathHelper", "its functions are in a library: `local Mth = require(\"std:mth\")`"),
    ("Math", "Lua writes it `math`, and `require(\"std:mth\")` has the rest"),
    (
        "CubeListBuilder ModelPartBuilder PartPose MeshDefinition LayerDefinition CubeDeformation",
        "there are no builders: write `ModelPart.new(self, u, v):addBox(...):setPos(...)`, or let `mobsmith import` translate the class",
    ),
];

/// For a line that Luau could not parse.
pub fn for_syntax(line: &str) -> Option<String> {
    let line = line.split("--").next().unwrap_or(line);
    let has = |pieces: &[&str]| pieces.iter().any(|piece| line.contains(piece));
    let hint = if words(line).any(|word| word == "goto") || line.starts_with("::") {
        "Luau has no `goto`; use `continue` or `break`"
    } else if has(&["<const>", "<close>"]) {
        "Luau has no `<const>` or `<close>`; leave it out"
    } else if has(&["!=", "&&", "||"]) {
        "Lua writes these as `~=`, `and` and `or`"
    } else if line.starts_with("//") {
        "a Lua comment starts with `--`"
    } else if has(&["&", "|", "<<", ">>", " ~ "]) {
        "Luau has no bitwise operators; use `bit32.band`, `bit32.bor`, `bit32.bxor` and `bit32.lshift`"
    } else if has(&["“", "”", "‘", "’"]) {
        "use straight quotes; a word processor may have curled these"
    } else {
        return None;
    };
    Some(hint.into())
}

/// For an error that Luau raised at `span`.
pub fn for_error(lua: &Lua, message: &str, span: &Span) -> Option<String> {
    if message.contains("readonly table") {
        let hint = match span.text().contains("data") {
            true => {
                "`entity.data` is read-only while drawing; change it in `tick`, or keep animation state in `entity.anim`"
            }
            false => "the API's tables are read-only; make a subclass with `extend`, or a table of your own",
        };
        return Some(hint.into());
    }
    if !message.starts_with("attempt to") || !(message.contains("nil") || message.contains("missing method")) {
        return None;
    }
    let code = code_only(span.text());
    let paths = || code.split(|c: char| !c.is_alphanumeric() && !"_.:".contains(c));
    let starts = |name: &str, path: &str| {
        path.strip_prefix(name).is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', ':']))
    };
    if let Some(word) = OUTSIDE_THE_SANDBOX.iter().find(|name| paths().any(|path| starts(name, path))) {
        return Some(format!("scripts run in a sandbox, which has no `{word}`"));
    }
    let from_java = |word| FROM_JAVA.iter().find(|(names, _)| names.split(' ').any(|name| name == word));
    words(span.text()).find_map(from_java).map(|(_, hint)| hint.to_string()).or_else(|| misspelling(lua, span))
}

/// Luau does not say which name was nil. A name that stands only on this line, next to one that is known, is likely.
fn misspelling(lua: &Lua, span: &Span) -> Option<String> {
    let text = &span.file.text;
    let api = api_names(lua);
    let elsewhere = [&text[..span.bytes().start], &text[span.bytes().end..]].map(code_only).join("\n");
    let known: BTreeSet<&str> = words(&elsewhere).chain(api.iter().map(String::as_str)).collect();
    let own_fields: BTreeSet<&str> = elsewhere.split("self.").skip(1).filter_map(|rest| words(rest).next()).collect();
    // The names that a line declares are new, and no mistake.
    let line = code_only(span.text());
    let line = line.split_once("function").and_then(|(_, rest)| rest.split_once(')')).map_or(&*line, |(_, body)| body);
    let line = line.strip_prefix("local ").and_then(|rest| rest.split_once('=')).map_or(line, |(_, value)| value);
    words(line).filter(|word| word.len() > 2 && !known.contains(word)).take(20).find_map(|word| {
        let nearest = |names: &BTreeSet<&str>| did_you_mean(word, names.iter().copied().filter(|name| name.len() > 2));
        let own = nearest(&own_fields).filter(|_| line.contains(&format!("self.{word}")));
        Some(format!("`{word}` is not defined: {}", own.or_else(|| nearest(&known))?))
    })
}

/// Lua without its comments and quoted strings, whose words name no variable.
fn code_only(text: &str) -> String {
    let of_line = |line: &str| {
        let outside: String = line.split(['"', '\'']).step_by(2).collect();
        outside.split("--").next().unwrap_or_default().to_owned()
    };
    text.lines().map(of_line).collect::<Vec<_>>().join("\n")
}

/// The first line from `start` on that assigns to `target`, such as `speed` or `entity.x`; or else the first in its file.
pub fn line_that_sets(start: &Span, target: &str) -> Option<Span> {
    let (file, is_word) = (&start.file, |c: char| c.is_alphanumeric() || c == '_');
    let assigns = |&at: &usize| {
        let rest = file.text[at + target.len()..].trim_start_matches(['"', '\'', ']', ' ']);
        // An index, or the rest of a list of targets, may stand before the sign.
        let rest = if rest.starts_with(['[', ',']) { rest.trim_start_matches(|c| !"=\n(".contains(c)) } else { rest };
        let rest = rest.trim_start_matches(['+', '-', '*', '/', '%', '^', '.']);
        !file.text[..at].ends_with(is_word) && rest.starts_with('=') && !rest.starts_with("==")
    };
    let places = file.text.match_indices(target).map(|(at, _)| at).filter(assigns);
    places.min_by_key(|&at| at < start.bytes().start).map(|at| Span::line(file, file.line_of(at)))
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| word.starts_with(char::is_alphabetic))
}

/// The globals, and the members of each.
fn api_names(lua: &Lua) -> Vec<String> {
    let entries = |table: &Table| table.pairs::<String, Value>().map_while(Result::ok).collect::<Vec<_>>();
    let real_globals = lua.globals().metatable().and_then(|metatable| metatable.raw_get::<Table>("__index").ok());
    let globals = real_globals.as_ref().map(entries).unwrap_or_default();
    let members = globals.iter().filter_map(|(_, value)| value.as_table()).flat_map(entries);
    members.map(|(name, _)| name).chain(globals.iter().map(|(name, _)| name.clone())).collect()
}
