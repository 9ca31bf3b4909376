//! The bundled world on screen. It turns keys into the player's input and shows things; the rules are the world's.

mod arm;
mod console;
mod controls;
mod health;
mod hud;
mod icons;
mod markers;
mod pack_hud;
mod picker;
mod scenery;
mod settings;
mod stats;
mod welcome;

use super::backdrop::BackdropStyle;
use super::canvas::Canvas;
use super::notices::{Notices, log};
use super::picture::Picture;
use super::screen::{GpuScreen, Screen};
use super::theme::{BAD, DIM, TEXT};
use super::{AppError, Speakers, Subject};
use crate::diagnostic::printable;
use crate::world::{PlayerInput, SaveError, SaveFile, World};
use crate::{Diagnostic, Host, Runtime};
use controls::{Controls, KeyAction};
use egui::{Key, Ui};
use glam::Quat;
use std::path::PathBuf;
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
    welcome: welcome::Welcome,
    scenery: scenery::Scenery,
    controls: Controls,
    panel: Panel,
    console: console::Console,
    icons: icons::Icons,
    hud: hud::Hud,
    stats: stats::Stats,
    speakers: Speakers,
    notices: Notices,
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
        let mut notices = Notices::default();
        welcome.greet_newcomers(&mut world, content).into_iter().for_each(|notice| notices.say(notice, TEXT));
        if is_new {
            // Drawing blends from the tick before, which has to have the mobs as they were put.
            world.tick(&mut runtime);
        }
        Ok(Self {
            welcome,
            runtime,
            world,
            file,
            was_shown: false,
            scenery: Default::default(),
            controls: Controls::default(),
            panel: Panel::None,
            console: Default::default(),
            icons: Default::default(),
            hud: Default::default(),
            stats: Default::default(),
            speakers: Speakers::new(None),
            notices,
            shows_boxes: false,
            has_pointer: false,
        })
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

    /// Saves the world and lets its file go.
    pub(super) fn close(&mut self) -> Result<(), AppError> {
        Ok(self.file.take().filter(|_| self.was_shown).map_or(Ok(()), |file| file.close(&self.world, &self.runtime))?)
    }

    fn is_typing(&self) -> bool {
        matches!(self.panel, Panel::Console | Panel::Settings | Panel::Picker(_))
    }

    fn obey_keys(&mut self, ui: &Ui, seconds: f32) {
        self.controls.read(ui, seconds, self.holds_pointer(), self.is_typing());
        if let Some(player) = self.world.player_mut() {
            let is_down = |key| self.controls.is_down(key);
            let axis = |less, more| f32::from(is_down(more)) - f32::from(is_down(less));
            player.look(self.controls.turn.x, self.controls.turn.y);
            player.set_input(PlayerInput {
                forward: axis(Key::S, Key::W),
                right: axis(Key::A, Key::D),
                jump: is_down(Key::Space),
                descend: is_down(Key::ShiftLeft) || is_down(Key::ShiftRight),
                sprint: is_down(Key::ControlLeft) || is_down(Key::ControlRight),
            });
        }
        for at in 0..self.controls.actions.len() {
            self.act(self.controls.actions[at], ui);
        }
    }

    fn act(&mut self, action: KeyAction, ui: &Ui) {
        match (action, self.world.player_mut()) {
            (KeyAction::Strike, _) => drop(self.world.attack(&mut self.runtime)),
            (KeyAction::Shoot, _) => drop(self.world.fire(&mut self.runtime)),
            (KeyAction::Use, _) => self.world.use_aimed(&mut self.runtime),
            (KeyAction::Take, _) => self.world.pick_block(),
            (KeyAction::Fly, Some(player)) => player.toggle_flying(),
            (KeyAction::Turn, Some(player)) => player.turn_held(),
            (KeyAction::Slot(slot), Some(player)) => player.select(slot),
            (KeyAction::NextSlot(steps), Some(player)) => {
                player.select((player.selected() as isize + steps).rem_euclid(player.hotbar().len() as isize) as usize);
            }
            (KeyAction::Fly | KeyAction::Turn | KeyAction::Slot(_) | KeyAction::NextSlot(_), None) => {}
            (KeyAction::Picker, _) => self.panel = Panel::Picker(Default::default()),
            (KeyAction::Console, _) => self.panel = Panel::Console,
            (KeyAction::Settings, _) => self.panel = Panel::Settings,
            (KeyAction::Help, _) => {
                self.panel = if matches!(self.panel, Panel::Help) { Panel::None } else { Panel::Help }
            }
            (KeyAction::Boxes, _) => self.shows_boxes = !self.shows_boxes,
            (KeyAction::Stats, _) => self.stats.is_shown = !self.stats.is_shown,
            (KeyAction::Perspective, _) => self.scenery.next_perspective(),
            (KeyAction::HoldPointer, _) => self.has_pointer = true,
            (KeyAction::Escape, _) if matches!(self.panel, Panel::None) => self.has_pointer = false,
            (KeyAction::Escape, _) => self.panel = Panel::None,
            (KeyAction::Quit, _) => ui.ctx().send_viewport_cmd(egui::ViewportCommand::Close),
        }
    }

    fn run_command(&mut self, text: &str) {
        let (reply, color) = match self.world.command(&mut self.runtime, text) {
            Ok(reply) => (reply, TEXT),
            Err(error) => (error.to_string(), BAD),
        };
        self.console.print(&reply, color);
        log(&printable(&reply));
    }

    fn show_panel(&mut self, ui: &Ui) {
        match &mut self.panel {
            Panel::None => self.console.show_shut(ui),
            Panel::Help => controls::show_help(ui, self.file.is_some()),
            Panel::Settings => settings::show(ui, &mut self.runtime),
            Panel::Console => {
                if let Some(command) = self.console.show_open(ui, |text| self.world.complete(text)) {
                    self.run_command(&command);
                }
            }
            Panel::Picker(picker) => {
                let Some(subject) = picker.show(ui, self.runtime.content(), &mut self.icons) else { return };
                self.panel = Panel::None;
                match (subject, self.world.player_mut()) {
                    (Subject::Entity(kind), _) => self.run_command(&format!("spawn {kind}")),
                    (Subject::Block(block, _), Some(player)) => {
                        if !player.hold(block) {
                            self.notices.say(
                                "Every slot of the hotbar holds an item. `give ITEM -1` takes one away".into(),
                                BAD,
                            );
                        }
                    }
                    (Subject::Block(..), None) => {}
                }
            }
        }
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
        if self.notices.poll(&mut self.runtime) {
            self.world.set_content(self.runtime.content());
            if let Some(notice) = self.welcome.greet_newcomers(&mut self.world, self.runtime.content()) {
                self.notices.say(notice, TEXT);
            }
            self.icons.mark_stale();
        }
        for printed in self.runtime.take_printed() {
            let line = format!("[{}] {}", printed.pack, printed.text);
            self.console.print(&line, DIM);
            log(&line);
        }
        if let Some(Err(error)) = self.file.as_mut().map(|file| file.autosave(&self.world, &self.runtime)) {
            self.notices.say(error.to_string(), BAD);
        }
        false
    }

    fn frame(&mut self, ui: &mut Ui, seconds: f32) {
        self.was_shown = true;
        let step = seconds.min(MAX_FRAME_SECONDS);
        self.obey_keys(ui, step);
        let (start, ticks) = (Instant::now(), self.world.ticks());
        self.world.pass_time(&mut self.runtime, step);
        for _ in 0..self.world.take_steps() {
            // The runtime would not keep them through all the ticks of a slow frame.
            self.start_effects();
            self.world.tick(&mut self.runtime);
        }
        self.start_effects();
        if self.world.ticks() != ticks || self.world.is_paused() {
            self.controls.end_tick();
        }
        let ticking = start.elapsed();
        self.scenery.pose(&mut self.world, &mut self.runtime, ui.ctx().content_rect());
        self.stats.record(seconds, ticking, start.elapsed() - ticking, &self.runtime);

        let (painter, scenery) = (ui.painter(), &self.scenery);
        let (place_of, turn) =
            (|id| Some(self.world.entity(id)?.position), Quat::from_mat4(&scenery.lens.view).inverse());
        self.speakers.listen(scenery.lens.eye, turn, place_of);
        markers::show_aim(painter, &scenery.lens, &self.world);
        markers::show_names(painter, &scenery.lens, &self.world, &scenery.list);
        if self.shows_boxes {
            markers::show_bodies(painter, scenery, &mut self.world);
            markers::show_hits(painter, &scenery.lens, &self.world);
        }
        if matches!(self.panel, Panel::None | Panel::Console) && scenery.looks_ahead() {
            hud::show_crosshair(painter);
        }
        let shows_hint = !self.has_pointer && matches!(self.panel, Panel::None);
        hud::show_held_item(painter, scenery, &self.world, self.runtime.content(), &mut self.icons);
        self.hud.show(painter, &self.world, self.runtime.content(), &mut self.icons, shows_hint);
        pack_hud::show(painter, self.runtime.hud());
        if self.stats.is_shown {
            let in_view = scenery.list.batches().map(|batch| batch.instances().len()).sum();
            let feet = self.world.entities().next().map(|player| player.position).unwrap_or_default();
            self.stats.show(ui, self.world.entity_count(), in_view, feet);
        }
        self.notices.show(ui);
        self.show_panel(ui);
        ui.ctx().request_repaint();
    }
}

impl GpuScreen for Play {
    fn title(&self) -> String {
        "mobsmith".into()
    }

    fn upload(&mut self, canvas: &mut Canvas, context: &egui::Context) {
        self.scenery.upload_chunks(&mut self.world, canvas);
        self.icons.take_pictures(canvas, context, &mut self.runtime);
        (self.stats.draw_calls, self.stats.device_memory) =
            (canvas.renderer.draw_calls(), canvas.renderer.device_memory());
        canvas.is_new = false;
    }

    fn picture(&self) -> Picture<'_> {
        let backdrop = BackdropStyle::Sky { seconds: self.scenery.seconds(), daylight: self.scenery.daylight() };
        Picture { list: &self.scenery.list, scene: self.scenery.scene(), backdrop }
    }

    fn holds_pointer(&self) -> bool {
        self.has_pointer && !self.is_typing()
    }
}
