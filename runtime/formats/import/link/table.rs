//! Decides which definition of an id counts.

use super::super::Imported;
use super::super::geometry::UNNAMED;
use crate::diagnostic::{Diagnostic, Span};
use crate::id::{Id, did_you_mean};
use std::cell::Cell;
use std::collections::BTreeMap;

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
        Self::gather_or_rename(what, files, items, |_| false, out)
    }

    /// The same, where a definition for which `has_other_id` holds can still be reached when it loses its id.
    pub fn gather_or_rename<I: Iterator<Item = (&'a Id, &'a Span, T)>>(
        what: &str,
        files: &[&'a Imported],
        items: impl Fn(&'a Imported) -> I,
        has_other_id: impl Fn(&T) -> bool,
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
                    // Where nothing asks for the id, it does not matter which has it.
                    let is_harmless = **id == *UNNAMED
                        || !file.ids_matter && !std::ptr::eq(loser.file, winner.file) && has_other_id(&loser.value);
                    if standing(&loser).0 == standing(&winner).0 && !is_harmless {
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

    /// Whether `file` has lost this id to a file of its own kind and pack, and was not replaced on purpose.
    pub fn has_rival(&self, id: &str, file: &Imported) -> bool {
        self.0.get(id).is_some_and(|Entry { file: other, .. }| {
            let is_alike = other.namespace == file.namespace && other.project.is_some() == file.project.is_some();
            // GeckoLib never looks in another mod for an id.
            !std::ptr::eq(*other, file) && (is_alike || file.is_geckolib && file.project.is_none())
        })
    }

    pub fn iter(&self) -> impl Iterator<Item = (&'a Id, &T)> {
        self.0.values().map(|entry| (entry.id, &entry.value))
    }

    pub fn suggest(&self, id: &str) -> Option<String> {
        self.1.suggest(id, self.0.keys().copied())
    }
}
