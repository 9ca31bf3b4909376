//! `mobsmith play`, and `mobsmith` alone.

use super::load::{Packs, watch};
use super::output::{self, ContentError, Status};
use crate::app::{self, AppError, PlayOptions};
use crate::pack::{Changes, PackSource, Scanner};
use crate::{Limits, Runtime};
use anyhow::Result;
use std::path::PathBuf;

/// Each has a copy of every VM, which each reload makes again.
const MAX_POSING_THREADS: usize = 4;
const OFF_SCREEN_SECONDS: f32 = 5.0;
const OFF_SCREEN_PICTURE: &str = "mobsmith.png";

/// Open the window. Packs reload as they are saved
#[derive(clap::Args, Default)]
#[command(
    mut_arg("packs", |packs| packs.required(false)),
    after_help = "Examples:\n  mobsmith play crab.lua\n  mobsmith play my_mobs --world beach.world\n  \
                  mobsmith play --frames 60 --screenshot meadow.png"
)]
pub struct Play {
    #[command(flatten)]
    packs: Packs,
    /// Keep the world in this file between runs
    #[arg(long, value_name = "FILE")]
    world: Option<PathBuf>,
    #[command(flatten)]
    window: Window,
}

/// What `play` and `view` share.
#[derive(clap::Args, Default)]
pub struct Window {
    /// Watch by polling, for network and WSL drives
    #[arg(long)]
    pub poll: bool,
    /// Exit after N frames
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    pub frames: Option<u32>,
    /// Save the last frame as a PNG
    #[arg(long, value_name = "FILE")]
    pub screenshot: Option<PathBuf>,
}

impl Play {
    pub fn run(self) -> Result<Status> {
        let runtime = self.load()?;
        let Window { frames, screenshot, .. } = self.window;
        let own_packs = !self.packs.paths.is_empty();
        finished(app::play(runtime, &PlayOptions { world: self.world, frames, screenshot, own_packs }))
    }

    /// The world needs the bundled packs. A pack with the id of one of them takes its place.
    fn load(&self) -> Result<Runtime> {
        let own = Scanner::default().scan(&self.packs.sources(), &Changes::Anything, &Limits::default());
        let own: Vec<_> = own.iter().filter_map(|found| Some(&*found.pack.as_ref()?.manifest.id)).collect();
        for (name, id) in PackSource::bundled_dependents(&own) {
            output::warning(&format!(
                "the bundled `{name}` is left out: it depends on `{id}`, which your pack replaces"
            ));
        }
        let bundled = PackSource::bundled_beside(&own);
        let bundled = if self.packs.paths.is_empty() { bundled } else { bundled.as_dependency() };
        let threads = std::thread::available_parallelism().map_or(1, usize::from).min(MAX_POSING_THREADS);
        self.packs.build(Runtime::builder().pack(bundled).watch(watch(true, self.window.poll)).threads(threads))
    }
}

pub fn without_arguments() -> Result<Status> {
    if app::has_display() {
        return Play::default().run();
    }
    let options = PlayOptions { screenshot: Some(OFF_SCREEN_PICTURE.into()), ..PlayOptions::default() };
    finished(app::play_off_screen(Play::default().load()?, &options, OFF_SCREEN_SECONDS))?;
    output::result(format!(
        "There is no display, so the world ran off screen for {OFF_SCREEN_SECONDS} seconds. Saved {OFF_SCREEN_PICTURE}.\n\
         `mobsmith --help` lists the commands; only `play` and `view` need a display."
    ))?;
    Ok(Status::Success)
}

pub fn finished(result: Result<(), AppError>) -> Result<Status> {
    match result {
        Ok(()) => Ok(Status::Success),
        Err(error @ AppError::Save(_)) => Err(ContentError(error.to_string()).into()),
        Err(error) => Err(error.into()),
    }
}
