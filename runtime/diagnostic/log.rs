//! The problems that callbacks have met, each once.

use super::Diagnostic;
use foldhash::HashSet;

/// A script that makes up names could cause them without end, so there is a limit. Warnings and errors are counted
/// apart, because a flood of the one must not hide the other.
#[derive(Default)]
pub(crate) struct ProblemLog {
    pub list: Vec<Diagnostic>,
    identities: HashSet<u64>,
    errors: usize,
    warnings: usize,
}

impl ProblemLog {
    pub fn add(&mut self, problem: Diagnostic, limit: usize) {
        let (count, kind) =
            if problem.is_error() { (&mut self.errors, "errors") } else { (&mut self.warnings, "warnings") };
        if *count > limit || !self.identities.insert(problem.identity()) {
            return;
        }
        *count += 1;
        let last = || {
            let note = format!("callbacks are past the limit of {limit} {kind}, so no more are listed until a reload");
            Diagnostic::new(problem.severity(), &note).in_pack(problem.pack())
        };
        self.list.push(if *count > limit { last() } else { problem });
    }
}
