//! Prints diagnostics with each kind of warning said once.

use super::output::{self, Colours, DIM};
use crate::Diagnostic;
use foldhash::HashMap;

/// After the first of a kind, this many get a line each.
const MAX_LINES: usize = 4;

pub const IN_JSON: &str = "`check --json` lists each";

/// A message without its names and numbers.
fn kind_of(diagnostic: &Diagnostic) -> String {
    let words = diagnostic.message().split('`').step_by(2).flat_map(|text| text.split(|c: char| !c.is_alphabetic()));
    let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
    words.join(" ")
}

/// Every error is printed in full, since each must be mended. `where_all` says where the rest of a group can be seen.
pub fn diagnostics<'a>(all: impl IntoIterator<Item = &'a Diagnostic>, where_all: &str) {
    let (mut groups, mut by_kind) = (Vec::<Vec<_>>::new(), HashMap::default());
    for diagnostic in all {
        let index = if diagnostic.is_error() {
            groups.len()
        } else {
            *by_kind.entry(kind_of(diagnostic)).or_insert(groups.len())
        };
        match groups.get_mut(index) {
            Some(group) => group.push(diagnostic),
            None => groups.push(vec![diagnostic]),
        }
    }
    let colours = Colours::stderr();
    for group in groups {
        let mut text = group[0].render(colours.0);
        if group.len() > 1 {
            let rest = if group.len() > MAX_LINES + 1 { format!("; {where_all}") } else { String::new() };
            text += &colours.paint(DIM, format!("\n  and {} more like it{rest}:", group.len() - 1));
        }
        for other in group.iter().skip(1).take(MAX_LINES) {
            let line = other.line().map_or(String::new(), |line| format!(":{line}"));
            let help = other.help().filter(|help| Some(*help) != group[0].help());
            let help = help.map_or(String::new(), |help| format!("; {help}"));
            text += &format!("\n    {}{line}: {}{help}", other.place(), other.message());
        }
        output::note(text + "\n");
    }
}
