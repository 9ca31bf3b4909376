//! Diagnostics as text for people.

use super::{Diagnostic, Span, printable};
use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use std::fmt;
use std::ops::Range;

/// Bytes shown on each side of the fault. Minified JSON has lines of megabytes.
const CONTEXT: usize = 400;

/// The span's first line, and the stretch of it to underline. True when the line starts at its real start.
fn excerpt(span: &Span) -> (String, Range<usize>, bool) {
    let (text, line) = (&span.file.text, span.file.line_range(span.line_number()));
    let start = span.bytes().start.min(line.end);
    let end = text.floor_char_boundary(span.bytes().end.min(line.end).min(start + CONTEXT));
    let from = text.floor_char_boundary(line.start.max(start.saturating_sub(CONTEXT)));
    let to = text.floor_char_boundary(line.end.min(end + CONTEXT));
    let [before, inside, after] = [from..start, start..end, end..to].map(|piece| printable(&text[piece]));
    let underlined = before.len()..before.len() + inside.len();
    (before + &inside + &after, underlined, from == line.start)
}

impl Diagnostic {
    /// Its pack and file. A file that is being imported is in no pack yet.
    pub(crate) fn place(&self) -> String {
        let steps: Vec<_> = [self.pack()].into_iter().chain(self.file()).filter(|step| !step.is_empty()).collect();
        printable(&steps.join("/"))
    }

    /// The diagnostic with its snippet, in colour when `colour` is set.
    pub(crate) fn render(&self, colour: bool) -> String {
        let level = if self.is_error() { Level::ERROR } else { Level::WARNING };
        let mut group = Group::with_title(level.primary_title(self.message()));
        let place = self.place();
        if let Some(span) = self.span() {
            let (line, underlined, whole) = excerpt(span);
            let snippet = Snippet::source(line)
                .line_start(span.line_number())
                .annotation(AnnotationKind::Primary.span(underlined));
            group = if whole {
                group.element(snippet.path(place))
            } else {
                let origin = Origin::path(place).line(span.line_number()).char_column(span.column().unwrap_or(1));
                group.element(origin).element(snippet)
            };
        } else if !place.is_empty() {
            group = group.element(Origin::path(place));
        }
        if self.traceback().len() > 1 {
            group = group.element(Level::NOTE.message(format!("traceback:\n{}", self.traceback().join("\n"))));
        }
        if let Some(help) = self.help() {
            group = group.element(Level::HELP.message(help));
        }
        if colour { Renderer::styled() } else { Renderer::plain() }.render(&[group])
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.render(false))
    }
}

/// Whether what is written there should be coloured, by the usual variables.
#[cfg(feature = "app")]
pub(crate) fn takes_colour(stream: &impl std::io::IsTerminal) -> bool {
    let variable = |name| std::env::var_os(name).filter(|value| !value.is_empty());
    let forced = variable("CLICOLOR_FORCE").is_some_and(|value| value != "0");
    let dumb = variable("TERM").is_some_and(|term| term == "dumb");
    variable("NO_COLOR").is_none() && (forced || stream.is_terminal() && !dumb)
}
