//! A control for each setting that the packs define.

use crate::app::theme::{self, DIM};
use crate::defs::show_value;
use crate::{Runtime, Setting, Value};
use egui::{Align2, Ui, vec2};

/// Gives a command that would make each change again.
pub(super) fn show(ui: &Ui, runtime: &mut Runtime) -> Vec<String> {
    let mut changes = Vec::new();
    let (content, height) = (runtime.content().clone(), (ui.available_height() - 160.0).max(20.0));
    theme::float(ui, "settings", (Align2::CENTER_CENTER, vec2(0.0, -30.0)), |ui| {
        egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
            egui::Grid::new("settings").spacing(vec2(16.0, 8.0)).show(ui, |ui| {
                for setting in content.settings() {
                    let mut value = runtime.setting(&setting.id).unwrap_or(&setting.default).clone();
                    let label = ui.label(setting.id.as_str());
                    control(ui, setting, &mut value).labelled_by(label.id);
                    if Some(&value) != runtime.setting(&setting.id) {
                        // A control that is dragged or typed out of range springs back.
                        let command = format!("mobsmith:set {} {}", setting.id, show_value(&value));
                        changes.extend(runtime.set_setting(&setting.id, value).is_ok().then_some(command));
                    }
                    ui.colored_label(DIM, &setting.help);
                    ui.end_row();
                }
            });
        });
        let note = match content.settings().next() {
            Some(_) => "These are saved with the world. Esc goes back to it.",
            None => "No pack has a setting. `Settings.define` adds one.",
        };
        ui.colored_label(DIM, note);
    });
    changes
}

fn control(ui: &mut Ui, setting: &Setting, value: &mut Value) -> egui::Response {
    if !setting.choices.is_empty() {
        let list = egui::ComboBox::from_id_salt(setting.id.as_str()).selected_text(show_value(value));
        let rows = |ui: &mut Ui| {
            setting
                .choices
                .iter()
                .for_each(|choice| drop(ui.selectable_value(value, choice.clone(), show_value(choice))));
        };
        return list.show_ui(ui, rows).response;
    }
    match (value, setting.min.zip(setting.max)) {
        (Value::Bool(flag), _) => ui.checkbox(flag, ""),
        (Value::Number(number), Some((min, max))) => {
            // A setting from 1 to 5 is most likely a count. The console gives any number between.
            let is_whole = max - min > 1.0 && [min, max, *number].iter().all(|end| end.fract() == 0.0);
            let slider = egui::Slider::new(number, min..=max);
            ui.add(if is_whole { slider.fixed_decimals(0) } else { slider })
        }
        (Value::Number(number), None) => ui.add(egui::DragValue::new(number)),
        (Value::String(text), _) => ui.add(egui::TextEdit::singleline(text).min_size(vec2(140.0, 0.0))),
        (other, _) => ui.label(show_value(other)),
    }
}
