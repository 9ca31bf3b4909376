//! `mobsmith view`

use super::load::{Loaded, Packs, watch};
use super::output::Status;
use super::play::{Window, finished};
use super::subject::{NamedSubject, SubjectArgs};
use crate::Runtime;
use crate::app::{self, ViewOptions};
use anyhow::Result;

/// Inspect a model: its parts, texture, inputs and clips. It reloads as it is saved
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  mobsmith view crab.lua\n  mobsmith view my_mobs --entity crab")]
pub struct View {
    #[command(flatten)]
    packs: Packs,
    #[command(flatten)]
    window: Window,
    #[command(flatten)]
    subject: SubjectArgs,
}

impl View {
    pub fn run(self) -> Result<Status> {
        let Window { poll, frames, screenshot } = self.window;
        let loaded = Loaded::unreported(self.packs.build(Runtime::builder().watch(watch(true, poll)))?);
        let subject = match self.subject.named(&loaded) {
            Ok(named) => named.or_else(|| self.subject.resolve(&loaded).ok()),
            Err(error) => {
                super::output::diagnostics(loaded.runtime.diagnostics().filter(|problem| problem.is_error()));
                return Err(error);
            }
        };
        let subject = subject.map(|subject| match subject {
            NamedSubject::Model { kind, .. } => app::Subject::Entity(kind),
            NamedSubject::Block { id, facing } => app::Subject::Block(id, facing),
        });
        finished(app::view(loaded.runtime, subject, &ViewOptions { frames, screenshot }))
    }
}
