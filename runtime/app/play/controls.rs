//! Keys and buttons to what the player means by them.

use super::rewind::Request;
use crate::app::theme::{self, ACCENT, DIM};
use crate::world::Button;
use egui::{Align2, Event, Key, PointerButton, Ui, Vec2, vec2};

/// Degrees for each count of the mouse, and for each second of an arrow key.
const MOUSE_TURN: f32 = 0.12;
const KEY_TURN: f32 = 120.0;

const KEYS: &[(&str, &str)] = &[
    ("Click", "Take the mouse, to look around. Esc gives it back"),
    ("Arrows", "Look around without the mouse"),
    ("W A S D", "Walk. Hold Ctrl to run"),
    ("Space, Shift", "Jump or rise. Sneak, sink or get off a mount"),
    ("F", "Fly"),
    ("Left button", "Hit a mob, or break a block"),
    ("Right button", "Use a mob, a block or your item, or else place your block"),
    ("Middle button", "Take the block that you look at"),
    ("G", "Turn the block in your hand"),
    ("R", "Shoot"),
    ("1 to 9, wheel", "Choose from the hotbar"),
    ("E", "Pick a mob to spawn, or a block"),
    ("T or /", "The console"),
    ("O", "The packs' settings"),
    ("B", "Boxes, hurt regions and the damage of each hit"),
    ("F1", "These keys"),
    ("F3", "Frame time, draw calls and the cost of each pack"),
    ("F4", "Warnings"),
    ("F5", "First person, from behind, from the front"),
    ("F6", "Watch the mob that you look at"),
    ("F7", "Open that mob in the inspector"),
    ("F8", "Rewind"),
    ("F9", "Drop the graphics device and open it again"),
    ("F10", "Quit"),
];

/// Something that happens once for each press.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum KeyAction {
    Press(Button),
    Slot(usize),
    NextSlot(isize),
    Picker,
    Console,
    Settings,
    Boxes,
    Help,
    Stats,
    Perspective,
    Watch,
    Inspect,
    Rewind,
    /// It means nothing until the rewind bar is open.
    InRewind(Request),
    /// On the scene, while the pointer is free.
    Click,
    Escape,
    Quit,
}

#[derive(Default)]
pub(super) struct Controls {
    /// By their places on the keyboard, so that W A S D stay together in any layout.
    held: Vec<Key>,
    /// Keys that went down since the last tick, so that a tap between two ticks counts.
    tapped: Vec<Key>,
    wheel: f32,
    backlog: Vec<Event>,
    pub actions: Vec<KeyAction>,
    /// Degrees of yaw and pitch in this frame.
    pub turn: Vec2,
}

impl Controls {
    /// `is_typing` leaves all but Esc and the function keys to a text field.
    pub fn read(&mut self, ui: &Ui, seconds: f32, holds_pointer: bool, is_typing: bool) {
        self.actions.clear();
        self.turn = Vec2::ZERO;
        let over_panel = ui.ctx().is_pointer_over_egui();
        ui.input_mut(|input| {
            input.events.splice(..0, self.backlog.drain(..));
            // A slow frame can bring a whole command at once. What follows a key that opens, shuts or acts on a text
            // field waits for the next frame, so that each key meets the field as the last one left it.
            let mut kept = 0;
            while let Some(event) = input.events.get(kept) {
                let is_turning_point = is_typing
                    && matches!(
                        event,
                        Event::Key {
                            key: Key::Enter | Key::Escape | Key::Tab | Key::ArrowUp | Key::ArrowDown,
                            pressed: true,
                            ..
                        }
                    );
                if is_turning_point && kept > 0 {
                    break;
                }
                let action = self.read_event(event, holds_pointer, is_typing, over_panel);
                self.actions.extend(action);
                kept += 1;
                if matches!(action, Some(KeyAction::Picker | KeyAction::Console)) {
                    // Nothing so far is for the field, and nor is that key's own letter.
                    let has_letter = matches!(input.events.get(kept), Some(Event::Text(_)));
                    input.events.drain(..std::mem::take(&mut kept) + usize::from(has_letter));
                    break;
                } else if is_turning_point {
                    break;
                }
            }
            self.backlog.extend(input.events.drain(kept..));
        });
        if is_typing {
            self.held.clear();
            self.tapped.clear();
        }
        let axis = |less, more| f32::from(self.held.contains(&more)) - f32::from(self.held.contains(&less));
        self.turn +=
            vec2(axis(Key::ArrowLeft, Key::ArrowRight), axis(Key::ArrowUp, Key::ArrowDown)) * KEY_TURN * seconds;
    }

    fn read_event(
        &mut self,
        event: &Event,
        holds_pointer: bool,
        is_typing: bool,
        over_panel: bool,
    ) -> Option<KeyAction> {
        match *event {
            Event::Key { key, modifiers, pressed: true, repeat: true, .. } => {
                scrub(key, modifiers).filter(|_| !is_typing)
            }
            Event::Key { key, physical_key, pressed, modifiers, repeat: false } => {
                let place = physical_key.unwrap_or(key);
                self.held.retain(|held| *held != place);
                if !pressed {
                    return None;
                }
                self.held.push(place);
                if !self.tapped.contains(&place) {
                    self.tapped.push(place);
                }
                let always =
                    matches!(key, Key::Escape | Key::F1 | Key::F3 | Key::F5 | Key::F6 | Key::F7 | Key::F8 | Key::F10);
                scrub(key, modifiers).or_else(|| action(key, place)).filter(|_| always || !is_typing)
            }
            Event::WindowFocused(false) => {
                self.held.clear();
                (!is_typing).then_some(KeyAction::Escape)
            }
            _ if is_typing => None,
            Event::PointerButton { pressed: true, .. } if !holds_pointer => (!over_panel).then_some(KeyAction::Click),
            Event::PointerButton { button: PointerButton::Primary, pressed: true, .. } => {
                Some(KeyAction::Press(Button::Attack))
            }
            Event::PointerButton { button: PointerButton::Secondary, pressed: true, .. } => {
                Some(KeyAction::Press(Button::Use))
            }
            Event::PointerButton { button: PointerButton::Middle, pressed: true, .. } => {
                Some(KeyAction::Press(Button::Pick))
            }
            Event::MouseMoved(counts) if holds_pointer => {
                self.turn += counts * MOUSE_TURN;
                None
            }
            Event::MouseWheel { unit, delta, .. } if holds_pointer || !over_panel => {
                self.wheel -= if unit == egui::MouseWheelUnit::Point { delta.y / 40.0 } else { delta.y };
                let steps = self.wheel.trunc();
                self.wheel -= steps;
                (steps != 0.0).then_some(KeyAction::NextSlot(steps as isize))
            }
            _ => None,
        }
    }

    /// Whether a key has been down at any time since the last tick.
    pub fn is_down(&self, key: Key) -> bool {
        self.held.contains(&key) || self.tapped.contains(&key)
    }

    pub fn end_tick(&mut self) {
        self.tapped.clear();
    }
}

fn scrub(key: Key, modifiers: egui::Modifiers) -> Option<KeyAction> {
    let way = i64::from(key == Key::ArrowRight) - i64::from(key == Key::ArrowLeft);
    (way != 0).then_some(KeyAction::InRewind(Request::Scrub(way * if modifiers.shift { 20 } else { 1 })))
}

fn action(key: Key, place: Key) -> Option<KeyAction> {
    const DIGITS: [Key; 9] =
        [Key::Num1, Key::Num2, Key::Num3, Key::Num4, Key::Num5, Key::Num6, Key::Num7, Key::Num8, Key::Num9];
    Some(match (key, place) {
        (_, Key::W | Key::A | Key::S | Key::D) => return None,
        (Key::R, _) => KeyAction::Press(Button::Shoot),
        (Key::G, _) => KeyAction::Press(Button::Turn),
        (Key::F10, _) => KeyAction::Quit,
        (Key::F, _) => KeyAction::Press(Button::Fly),
        (Key::E, _) => KeyAction::Picker,
        (Key::T | Key::Slash, _) => KeyAction::Console,
        (Key::O, _) => KeyAction::Settings,
        (Key::B, _) => KeyAction::Boxes,
        (Key::F1, _) => KeyAction::Help,
        (Key::F3, _) => KeyAction::Stats,
        (Key::F5, _) => KeyAction::Perspective,
        (Key::F6, _) => KeyAction::Watch,
        (Key::F7, _) => KeyAction::Inspect,
        (Key::F8, _) => KeyAction::Rewind,
        (Key::Space, _) => KeyAction::InRewind(Request::PlayOrPause),
        (Key::K, _) => KeyAction::InRewind(Request::SaveTest),
        (Key::Enter, _) => KeyAction::InRewind(Request::GoOn),
        (Key::Escape, _) => KeyAction::Escape,
        _ => KeyAction::Slot(DIGITS.iter().position(|digit| *digit == place)?),
    })
}

pub(super) fn show_help(ui: &Ui, is_saved: bool) {
    let height = (ui.available_height() - 110.0).max(20.0);
    theme::float(ui, "keys", (Align2::CENTER_CENTER, vec2(0.0, -30.0)), |ui| {
        egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
            egui::Grid::new("keys").spacing(vec2(20.0, 3.0)).show(ui, |ui| {
                for (key, meaning) in KEYS {
                    ui.colored_label(ACCENT, *key);
                    ui.label(*meaning);
                    ui.end_row();
                }
            });
        });
        let note = match is_saved {
            true => "This world is saved each minute, and when you quit.",
            false => "This world is not saved. To keep one, start with --world FILE.",
        };
        ui.colored_label(DIM, note);
    });
}
