//! Obeys the keys. Whatever one does to the world is an [`Action`], so that the history has it.

use super::controls::KeyAction;
use super::rewind::Request;
use super::{Panel, Play};
use crate::HostError;
use crate::world::{Action, Button, PlayerInput};
use egui::{Key, Ui};

impl Play {
    pub(super) fn perform(&mut self, action: Action) -> Result<String, HostError> {
        let reply = self.world.act(&mut self.runtime, &action);
        self.record(action);
        reply
    }

    pub(super) fn record(&mut self, action: Action) {
        if self.rewind.is_none() {
            self.history.note_action(self.world.ticks(), action);
        }
    }

    /// False while the keys are the rewind bar's, and for an onlooker.
    pub(super) fn steers(&self) -> bool {
        self.rewind.is_none() && !self.scenery.is_onlooker()
    }

    pub(super) fn obey_keys(&mut self, ui: &Ui, seconds: f32) {
        self.controls.read(ui, seconds, self.holds_pointer(), self.is_typing());
        if self.steers() {
            self.steer();
        }
        for at in 0..self.controls.actions.len() {
            self.obey(self.controls.actions[at], ui);
        }
    }

    pub(super) fn holds_pointer(&self) -> bool {
        self.has_pointer && !self.is_typing() && self.inspector.is_none()
    }

    fn steer(&mut self) {
        let (Some(player), turn) = (self.world.player_mut(), self.controls.turn) else { return };
        let is_down = |key| self.controls.is_down(key);
        let axis = |less, more| f32::from(is_down(more)) - f32::from(is_down(less));
        let input = PlayerInput {
            forward: axis(Key::S, Key::W),
            right: axis(Key::A, Key::D),
            jump: is_down(Key::Space),
            descend: is_down(Key::ShiftLeft) || is_down(Key::ShiftRight),
            sprint: is_down(Key::ControlLeft) || is_down(Key::ControlRight),
        };
        player.look(turn.x, turn.y);
        let look = (turn != egui::Vec2::ZERO).then(|| Action::Look(player.yaw(), player.pitch()));
        let steer = (input != player.input()).then_some(Action::Steer(input));
        look.into_iter().chain(steer).for_each(|action| drop(self.perform(action)));
    }

    fn obey(&mut self, key: KeyAction, ui: &Ui) {
        let slots = self.world.player().map(|player| (player.selected() as isize, player.hotbar().len() as isize));
        match key {
            KeyAction::InRewind(request) => self.serve(request),
            KeyAction::Press(Button::Shoot) if self.rewind.is_some() => self.serve(Request::Replay),
            KeyAction::Press(_) | KeyAction::Slot(_) | KeyAction::NextSlot(_) | KeyAction::Picker if !self.steers() => {
            }
            KeyAction::Press(button) => drop(self.perform(Action::Press(button))),
            KeyAction::Slot(slot) => drop(self.perform(Action::Select(slot))),
            KeyAction::NextSlot(steps) => {
                slots.map(|(selected, count)| {
                    self.perform(Action::Select((selected + steps).rem_euclid(count) as usize))
                });
            }
            KeyAction::Picker => self.panel = Panel::Picker(Default::default()),
            KeyAction::Console => self.panel = Panel::Console,
            KeyAction::Settings => self.panel = Panel::Settings,
            KeyAction::Help => self.panel = if matches!(self.panel, Panel::Help) { Panel::None } else { Panel::Help },
            KeyAction::Boxes => self.shows_boxes = !self.shows_boxes,
            KeyAction::Stats => self.stats.is_shown = !self.stats.is_shown,
            KeyAction::Perspective => self.scenery.next_perspective(),
            KeyAction::Watch => self.toggle_watch(),
            KeyAction::Inspect => self.inspect(),
            KeyAction::Rewind if self.rewind.is_some() => self.serve(Request::Return),
            KeyAction::Rewind => self.start_rewind(),
            KeyAction::Click if self.steers() => self.has_pointer = true,
            KeyAction::Click => self.watch_clicked(ui),
            KeyAction::Escape if matches!(self.panel, Panel::None) => self.has_pointer = false,
            KeyAction::Escape => self.panel = Panel::None,
            KeyAction::Quit => ui.ctx().send_viewport_cmd(egui::ViewportCommand::Close),
        }
    }
}
