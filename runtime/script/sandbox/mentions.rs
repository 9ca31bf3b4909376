//! The names of states, events and settings that a file spells out.
//!
//! A callback that misspells one may not run for hours. Read from the text, it can be pointed out as the pack loads.

use crate::diagnostic::{SourceFile, Span};
use std::sync::Arc;

#[derive(Clone, Copy, PartialEq)]
pub enum Mentioned {
    State,
    /// One that is emitted, now or by a timer.
    Event,
    /// One whose timers are cancelled.
    Timer,
    Setting,
}

/// Its span is the name, without its quotes.
pub struct Mention(pub Mentioned, pub Span);

/// What stands before such a name.
const LEADS: [(&str, Mentioned); 8] = [
    (":setState(", Mentioned::State),
    (".state ==", Mentioned::State),
    (".state ~=", Mentioned::State),
    ("Events.emit(", Mentioned::Event),
    (":emit(", Mentioned::Event),
    ("after(", Mentioned::Event),
    ("cancel(", Mentioned::Timer),
    ("Settings.get(", Mentioned::Setting),
];
/// A name is looked for within this many bytes, so that one endless line costs no more than many short ones.
const REACH: usize = 256;

pub fn find(file: &Arc<SourceFile>) -> Vec<Mention> {
    let text = &file.text;
    let read = |at: usize, lead: &str| {
        let before = text[text.ceil_char_boundary(at.saturating_sub(REACH))..at].rsplit('\n').next()?;
        if before.contains("--") || ["data", "anim", "self"].iter().any(|owner| before.ends_with(owner)) {
            return None;
        }
        let end = text.floor_char_boundary(at + lead.len() + REACH);
        let line = text[at + lead.len()..end].split('\n').next()?;
        // A timer's name comes after its ticks.
        let rest =
            if lead == "after(" { &line[line.find(", \"").or(line.find(", '"))? + 1..] } else { line }.trim_start();
        let quote = rest.chars().next().filter(|first| matches!(first, '"' | '\''))?;
        let (name, after) = rest[1..].split_once(quote)?;
        let start = at + lead.len() + line.len() - rest.len() + 1;
        (!after.trim_start().starts_with("..")).then(|| Span::new(file, start..start + name.len()))
    };
    let of_lead =
        |(lead, what)| text.match_indices(lead).filter_map(move |(at, _)| Some(Mention(what, read(at, lead)?)));
    LEADS.into_iter().flat_map(of_lead).collect()
}
