//! Another texture for the subject, where its pack has several that may be meant for it.

use crate::{Content, DrawList, EntityState, Id};
use egui::Ui;

#[derive(Default)]
pub(super) struct Skin {
    /// The texture that it wears by itself, in words.
    own: String,
    others: Vec<Id>,
    chosen: Option<Id>,
}

impl Skin {
    pub fn read_content(&mut self, content: &Content, kind: &Id) {
        let worn = content.entity_type(kind).and_then(|own| own.textures().first().copied());
        let worn = worn.map(|texture| content.textures().get(texture).name());
        let is_guess = content.geometry_of(kind).is_some_and(|geometry| geometry.is_guess);
        self.own = format!("{}{}", worn.map_or("None", Id::as_str), if is_guess { " (a guess)" } else { "" });
        self.others = content.textures_for(kind);
        self.others.retain(|other| Some(other) != worn);
    }

    pub fn apply(&self, list: &mut DrawList, states: &[EntityState]) {
        if let Some(texture) = self.chosen.as_ref().and_then(|name| list.textures().find(name)) {
            list.dress(texture, states);
        }
    }

    pub fn show(&mut self, ui: &mut Ui) {
        let name = self.chosen.as_deref().unwrap_or(&self.own).to_owned();
        egui::ComboBox::from_label("Texture").width(220.0).height(400.0).truncate().selected_text(name).show_ui(
            ui,
            |ui| {
                ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
                ui.selectable_value(&mut self.chosen, None, &self.own);
                for other in &self.others {
                    ui.selectable_value(&mut self.chosen, Some(other.clone()), other.as_str());
                }
            },
        );
    }
}
