//! A clip to play or scrub through, laid over the subject's own animation.

use crate::host::PlayingClip;
use crate::id::Id;
use egui::{Slider, Ui};

/// Seconds shown for a clip that has no length, because expressions drive it.
const ENDLESS: f32 = 4.0;

#[derive(Default)]
pub(super) struct Timeline {
    /// The clips that move the subject, with their lengths in seconds.
    pub clips: Vec<(Id, f32)>,
    chosen: Option<Id>,
    seconds: f32,
    is_paused: bool,
}

impl Timeline {
    fn current(&self) -> Option<(&Id, f32)> {
        let (id, length) = self.clips.iter().find(|(id, _)| Some(id) == self.chosen.as_ref())?;
        Some((id, if *length > 0.0 && length.is_finite() { *length } else { ENDLESS }))
    }

    pub fn is_playing(&self) -> bool {
        !self.is_paused && self.current().is_some()
    }

    pub fn advance(&mut self, seconds: f32) {
        if let Some((_, length)) = self.current().filter(|_| !self.is_paused) {
            self.seconds = (self.seconds + seconds) % length;
        }
    }

    pub fn playing_clip(&self) -> Option<PlayingClip> {
        self.current().map(|(id, _)| PlayingClip::new(id.clone(), self.seconds))
    }

    pub fn show(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            let name = self.current().map_or("None".into(), |(id, _)| id.to_string());
            egui::ComboBox::from_label("Clip").width(220.0).height(400.0).truncate().selected_text(name).show_ui(
                ui,
                |ui| {
                    ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
                    ui.selectable_value(&mut self.chosen, None, "None");
                    for (id, _) in &self.clips {
                        if ui.selectable_value(&mut self.chosen, Some(id.clone()), id.as_str()).changed() {
                            self.seconds = 0.0;
                        }
                    }
                },
            );
            let Some((_, length)) = self.current() else { return };
            self.is_paused ^=
                ui.add_sized([48.0, 18.0], egui::Button::new(if self.is_paused { "Play" } else { "Pause" })).clicked();
            ui.spacing_mut().slider_width = (ui.available_width() - 120.0).max(40.0);
            let slider = Slider::new(&mut self.seconds, 0.0..=length).clamping(egui::SliderClamping::Edits);
            self.is_paused |=
                ui.add(slider.custom_formatter(|seconds, _| format!("{seconds:.2}")).text("seconds")).changed();
        });
    }
}
