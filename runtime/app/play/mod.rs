//! The bundled world on screen. It turns keys into the player's input and shows things; the rules are the world's.

mod arm;
mod commands;
mod completion;
mod console;
mod controls;
mod debugging;
mod health;
mod history;
mod hud;
mod icons;
mod keys;
mod markers;
mod pack_hud;
mod picker;
mod replay_test;
mod rewind;
mod scenery;
mod settings;
mod stats;
mod watch;
mod welcome;

use super::canvas::Canvas;
use super::notices::{Notices, log};
use super::picture::Picture;
use super::screen::{GpuScreen, Screen};
use super::theme::{BAD, TEXT};
use super::{AppError, Inspector, Speakers, Subject};
use crate::diagnostic::printable;
use crate::world::{Action, SaveError, SaveFile, World};
use crate::{Diagnostic, Host, Runtime};
use controls::Controls;
use egui::{Key, Ui};
use glam::Quat;
use rewind::Request;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

const SEED: u64 = 1;
/// A longer frame is a stall, or a window that was hidden, and the world does not run on through it.
const MAX_FRAME_SECONDS: f32 = 0.25;

/// How the world is run.
#[derive(Clone, Debug, Default)]
pub struct PlayOptions {
    /// Loaded if it exists, and saved each minute and on exit.
    pub world: Option<PathBuf>,
    /// Exits after this many frames.
    pub frames: Option<u32>,
    /// Where the last frame is saved.
    pub screenshot: Option<PathBuf>,
    /// The user named packs, whose mobs are put in view in place of the bundled ones.
    pub own_packs: bool,
}

/// The bundled world, with or without a window.
pub struct Play {
    runtime: Runtime,
    world: World,
    file: Option<SaveFile>,
    /// A world that never reached the screen has nothing to save.
    was_shown: bool,
    /// An onlooker has none, and a caption in place of the hotbar.
    welcome: Option<welcome::Welcome>,
    caption: Option<String>,
    scenery: scenery::Scenery,
    controls: Controls,
    panel: Panel,
    console: console::Console,
    icons: icons::Icons,
    hud: hud::Hud,
    stats: stats::Stats,
    speakers: Speakers,
    notices: Notices,
    history: history::History,
    rewind: Option<rewind::Rewind>,
    watched: Option<u64>,
    /// While it is open it has the whole window, and the world waits.
    inspector: Option<Box<Inspector>>,
    shows_boxes: bool,
    /// Whether the player has taken the pointer. A panel borrows it back.
    has_pointer: bool,
}

/// What is open over the world.
enum Panel {
    None,
    Help,
    Console,
    Settings,
    Picker(picker::Picker),
}

impl From<SaveError> for AppError {
    fn from(error: SaveError) -> Self {
        Self::Save(error.to_string())
    }
}

impl Play {
    /// Loads the world's file, or makes a new world.
    pub fn new(mut runtime: Runtime, options: &PlayOptions) -> Result<Self, AppError> {
        let (content, file) = (&runtime.content().clone(), options.world.as_ref().map(SaveFile::claim).transpose()?);
        let loaded = file.as_ref().map(|file| file.load(&mut runtime)).transpose()?.flatten();
        let is_new = loaded.is_none();
        let mut world = loaded.unwrap_or_else(|| World::meadow(content.clone(), SEED));
        let mut welcome = welcome::Welcome::new(&mut world, content, options.own_packs, is_new);
        if is_new {
            welcome::announce_new_world(&mut world, &mut runtime);
        }
        let notice = welcome.greet_newcomers(&mut world, content);
        if is_new {
            // Drawing blends from the tick before, which has to have the mobs as they were put.
            world.tick(&mut runtime);
        }
        let mut play = Self::of(runtime, world);
        notice.into_iter().for_each(|notice| play.notices.say(notice, TEXT));
        (play.welcome, play.file) = (Some(welcome), file);
        Ok(play)
    }

    /// Shows a world from outside, paused, such as the one that a failed test left.
    pub fn looking_on(runtime: Runtime, mut world: World, caption: &str) -> Self {
        world.set_paused(true);
        let mut play = Self::of(runtime, world);
        (play.scenery, play.caption) = (scenery::Scenery::for_onlooker(), Some(printable(caption)));
        play
    }

    fn of(mut runtime: Runtime, world: World) -> Self {
        let mut history = history::History::default();
        history.note_tick(&world, &mut runtime);
        Self {
            runtime,
            world,
            file: None,
            was_shown: false,
            welcome: None,
            caption: None,
            scenery: Default::default(),
            controls: Controls::default(),
            panel: Panel::None,
            console: Default::default(),
            icons: Default::default(),
            hud: Default::default(),
            stats: Default::default(),
            speakers: Speakers::new(None),
            notices: Notices::default(),
            history,
            rewind: None,
            watched: None,
            inspector: None,
            shows_boxes: false,
            has_pointer: false,
        }
    }

    /// The world as it is now.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// What runs its scripts.
    pub fn runtime(&self) -> &Runtime {
        &self.runtime
    }

    /// What the last frame posed.
    pub fn list(&self) -> &crate::DrawList {
        &self.scenery.list
    }

    pub(super) fn turn_sound_on(&mut self) {
        self.speakers = Speakers::new(Some(Default::default()));
    }

    fn start_effects(&mut self) {
        let content = self.runtime.content().clone();
        for effect in self.runtime.take_effects() {
            self.speakers.play(&content, &effect).unwrap_or_else(|warning| self.runtime.report(warning));
            if !self.scenery.particles.add(&content, &effect) {
                let limit = content.limits().particles;
                self.runtime
                    .report(Diagnostic::warning(format!("some particles were left out: the limit is {limit} at once")));
            }
        }
    }

    fn is_typing(&self) -> bool {
        matches!(self.panel, Panel::Console | Panel::Settings | Panel::Picker(_))
    }

    fn show_panel(&mut self, ui: &Ui) {
        match &mut self.panel {
            Panel::None => self.console.show_shut(ui),
            Panel::Help => controls::show_help(ui, self.file.is_some()),
            Panel::Settings => {
                let changes = settings::show(ui, &mut self.runtime);
                changes.into_iter().for_each(|command| self.record(Action::Command(command)));
            }
            Panel::Console => {
                let it = self.mob_to_hand();
                let complete = |text: &str| completion::complete(&mut self.world, &mut self.runtime, text, it);
                if let Some(command) = self.console.show_open(ui, complete) {
                    self.run_command(&command);
                }
            }
            Panel::Picker(picker) => {
                let Some(subject) = picker.show(ui, self.runtime.content(), &mut self.icons) else { return };
                self.panel = Panel::None;
                match subject {
                    Subject::Entity(kind) => self.run_command(&format!("spawn {kind}")),
                    Subject::Block(block, _) => self
                        .perform(Action::Hold(block))
                        .err()
                        .into_iter()
                        .for_each(|error| self.notices.say(error.to_string(), BAD)),
                }
            }
        }
    }

    /// What lies over the scene, apart from the panel that is open.
    fn show_overlays(&mut self, ui: &Ui) {
        let (painter, scenery) = (ui.painter(), &self.scenery);
        markers::show_names(painter, &scenery.lens, &self.world, &scenery.list);
        if self.shows_boxes {
            markers::show_bodies(painter, scenery, &mut self.world);
            markers::show_hits(painter, &scenery.lens, &self.world);
        }
        hud::show_held_item(painter, scenery, &self.world, self.runtime.content(), &mut self.icons);
        if self.steers() {
            markers::show_aim(painter, &scenery.lens, &self.world);
            if matches!(self.panel, Panel::None | Panel::Console) && scenery.looks_ahead() {
                hud::show_crosshair(painter);
            }
            let shows_hint = !self.has_pointer && matches!(self.panel, Panel::None);
            self.hud.show(painter, &self.world, self.runtime.content(), &mut self.icons, shows_hint);
        } else if let Some(caption) = self.caption.as_ref().filter(|_| self.rewind.is_none()) {
            hud::show_caption(painter, caption, &self.world);
        }
        pack_hud::show(painter, self.runtime.hud());
        if self.stats.is_shown {
            let in_view = scenery.list.batches().map(|batch| batch.instances().len()).sum();
            let feet = self.world.entities().next().map(|player| player.position).unwrap_or_default();
            self.stats.show(ui, self.world.entity_count(), in_view, feet);
        } else if let Some(id) = self.watched {
            watch::show(ui, &scenery.lens, &self.world, &self.runtime, id);
        }
        self.notices.show(ui);
    }
}

impl Drop for Play {
    /// So that a panic does not cost what was built since the last autosave.
    fn drop(&mut self) {
        if let Err(error) = self.close() {
            log(&error.to_string());
        }
    }
}

impl Screen for Play {
    fn poll(&mut self) -> bool {
        let content = self.runtime.content().clone();
        self.notices.poll(&mut self.runtime);
        if !Arc::ptr_eq(&content, self.runtime.content()) {
            self.world.set_content(self.runtime.content());
            self.icons.mark_stale();
            self.inspector.iter_mut().for_each(|inspector| inspector.follow(&self.runtime));
            if self.rewind.is_some() { self.serve(Request::Replay) } else { self.greet_newcomers() }
        }
        self.notices.take_printed(&mut self.runtime).iter().for_each(|line| self.console.print_counted(line));
        // A world that has been rewound is not the one to keep.
        let file = self.file.as_mut().filter(|_| self.rewind.is_none());
        if let Some(Err(error)) = file.map(|file| file.autosave(&self.world, &self.runtime)) {
            self.notices.say(error.to_string(), BAD);
        }
        self.inspector.as_mut().is_some_and(|inspector| inspector.poll())
    }

    fn frame(&mut self, ui: &mut Ui, seconds: f32) {
        self.was_shown = true;
        if let Some(inspector) = &mut self.inspector {
            if !ui.input_mut(|input| input.consume_key(egui::Modifiers::NONE, Key::F7)) {
                inspector.frame(ui, seconds);
                return self.notices.show(ui);
            }
            (self.inspector, self.controls) = (None, Controls::default());
        }
        let step = seconds.min(MAX_FRAME_SECONDS);
        self.obey_keys(ui, step);
        let request = self.rewind.as_ref().and_then(|rewind| rewind.show(ui, &self.world, &self.history));
        request.into_iter().for_each(|request| self.serve(request));

        let (start, ticks) = (Instant::now(), self.world.ticks());
        self.world.pass_time(&mut self.runtime, step);
        self.run_ticks();
        self.start_effects();
        if self.world.ticks() != ticks || self.world.is_paused() {
            self.controls.end_tick();
        }
        let ticking = start.elapsed();
        self.scenery.pose(&mut self.world, &mut self.runtime, ui);
        self.stats.record(seconds, ticking, start.elapsed() - ticking, &self.runtime);

        let lens = &self.scenery.lens;
        self.speakers
            .listen(lens.eye, Quat::from_mat4(&lens.view).inverse(), |id| Some(self.world.entity(id)?.position));
        self.show_overlays(ui);
        self.show_panel(ui);
        ui.ctx().request_repaint();
    }
}

impl GpuScreen for Play {
    fn title(&self) -> String {
        "mobsmith".into()
    }

    fn upload(&mut self, canvas: &mut Canvas, context: &egui::Context) {
        match self.inspector {
            Some(_) => self.scenery.remove_chunks(&self.world, canvas),
            None => self.scenery.upload_chunks(&mut self.world, canvas),
        }
        self.icons.take_pictures(canvas, context, &mut self.runtime);
        (self.stats.draw_calls, self.stats.device_memory) =
            (canvas.renderer.draw_calls(), canvas.renderer.device_memory());
        canvas.is_new = false;
    }

    fn picture(&self) -> Picture<'_> {
        self.inspector.as_ref().map_or_else(|| self.scenery.picture(), |inspector| inspector.picture())
    }

    fn holds_pointer(&self) -> bool {
        self.holds_pointer()
    }

    /// Saves the world and lets its file go.
    fn close(&mut self) -> Result<(), AppError> {
        self.serve(Request::Return);
        Ok(self.file.take().filter(|_| self.was_shown).map_or(Ok(()), |file| file.close(&self.world, &self.runtime))?)
    }
}
