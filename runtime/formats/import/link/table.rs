//! Decides which definition of an id counts.

use super::super::Imported;
use crate::diagnostic::{Diagnostic, Span};
use crate::id::{Id, did_you_mean};
use std::cell::Cell;
use std::collections::BTreeMap;

/// What Blockbench calls a geometry that its author has not named. Any number of files may use it.
const UNNAMED: &str = "geometry.unknown";

pub(super) struct Definitions<'a, T>(BTreeMap<&'a str, Entry<'a, T>>, Suggester);

/// Gives "did you mean" until it has compared so many names that a reload would drag.
#[derive(Default)]
pub(super) struct Suggester(Cell<usize>);

impl Suggester {
    pub fn suggest<'n>(&self, name: &str, candidates: impl ExactSizeIterator<Item = &'n str>) -> Option<String> {
        const MAX_COMPARED: usize = 20_000;
        let compared = self.0.replace(self.0.get().saturating_add(candidates.len()));
        (compared < MAX_COMPARED).then(|| did_you_mean(name, candidates)).flatten()
    }
}

struct Entry<'a, T> {
    id: &'a Id,
    span: &'a Span,
    file: &'a Imported,
    value: T,
}

impl<'a, T> Definitions<'a, T> {
    /// A higher pack replaces a lower one. Within a pack, JSON beats a project, then a newer format, then an earlier path.
    pub fn gather<I: Iterator<Item = (&'a Id, &'a Span, T)>>(
        what: &str,
        files: &[&'a Imported],
        items: impl Fn(&'a Imported) -> I,
        out: &mut Vec<Diagnostic>,
    ) -> Self {
        let mut table: BTreeMap<&str, Entry<T>> = BTreeMap::new();
        let standing = |entry: &Entry<T>| (entry.file.project.is_none(), entry.file.format);
        for &file in files {
            for (id, span, value) in items(file) {
                let mut winner = Entry { id, span, file, value };
                if let Some(mut loser) = table.remove(id.as_str()).filter(|old| old.file.namespace == file.namespace) {
                    if standing(&loser) >= standing(&winner) {
                        std::mem::swap(&mut winner, &mut loser);
                    }
                    if standing(&loser).0 == standing(&winner).0 && **id != *UNNAMED {
                        let help =
                            format!("the one at {}:{} is used", winner.span.file.path, winner.span.line_number());
                        out.push(
                            Diagnostic::warning(format!("the {what} `{id}` is defined twice"))
                                .at(loser.span)
                                .with_help(help),
                        );
                    }
                }
                table.insert(id, winner);
            }
        }
        Self(table, Suggester::default())
    }

    pub fn get(&self, id: &str) -> Option<&T> {
        self.0.get(id).map(|entry| &entry.value)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&'a Id, &T)> {
        self.0.values().map(|entry| (entry.id, &entry.value))
    }

    pub fn suggest(&self, id: &str) -> Option<String> {
        self.1.suggest(id, self.0.keys().copied())
    }
}
