//! What all threads read during a frame, and the one way in which they run a renderer's callbacks.

use crate::content::{Content, Load};
use crate::defs::LookProgram;
use crate::diagnostic::Diagnostic;
use crate::script::{Scripts, Vm};
use std::sync::OnceLock;
use std::sync::atomic::AtomicUsize;

pub(super) struct SharedFrame<'a> {
    pub content: &'a Content,
    /// By pack.
    pub scripts: &'a [Scripts],
    /// By program: the error that has stopped it.
    pub stopped: &'a [OnceLock<Diagnostic>],
    pub owners: usize,
    /// What has gone into the list so far.
    pub drawn_bytes: AtomicUsize,
}

impl<'a> SharedFrame<'a> {
    pub fn new(Load { content, scripts, .. }: &'a Load, stopped: &'a [OnceLock<Diagnostic>], owners: usize) -> Self {
        Self { content, scripts, stopped, owners, drawn_bytes: 0.into() }
    }

    /// Runs a program in one copy of its VM, unless it has been stopped. An error stops it until the next reload, and
    /// is reported once.
    pub fn run(
        &self,
        program: &LookProgram,
        copy: usize,
        problems: &mut Vec<Diagnostic>,
        work: impl FnOnce(&mut Vm, &mut Vec<Diagnostic>) -> Result<(), Diagnostic>,
    ) -> bool {
        let stopped = &self.stopped[program.serial];
        if stopped.get().is_some() {
            return false;
        }
        let Err(error) =
            self.scripts[program.pack].enter(copy, program.def.index).and_then(|mut vm| work(&mut vm, problems))
        else {
            return true;
        };
        if stopped.set(error.clone()).is_ok() {
            problems.push(error);
        }
        false
    }
}
