//! The controls for what an entity's scripts are given.

use crate::Content;
use crate::app::theme::BAD;
use crate::host::EntityState;
use crate::host::STRIDE;
use crate::id::Id;
use crate::stature::Transition;
use crate::value::Value;
use egui::{Slider, SliderClamping, TextEdit, Ui};
use std::collections::BTreeMap;
use std::ops::RangeInclusive;

/// What the user has set. It outlives reloads, and is laid over the type's defaults.
#[derive(Default)]
pub(super) struct InputPanel {
    pub is_paused: bool,
    /// A world's mob, which takes the place of the type's defaults.
    live: Option<EntityState>,
    time: f32,
    r: f32,
    bob: f32,
    y_rot: f32,
    x_rot: f32,
    attack_time: f32,
    young: bool,
    riding: bool,
    frame: Option<Id>,
    state: Option<Id>,
    /// By `data.NAME`, `query.NAME` or `variable.NAME`.
    values: BTreeMap<String, Value>,
    /// The text of the value that is being typed, which may not be JSON yet.
    draft: Option<(String, String)>,
    new_value: String,
    complaint: Option<String>,
}

impl InputPanel {
    pub fn of(state: &EntityState) -> Self {
        let EntityState { limb_swing: time, limb_amount: r, age: bob, attack_time, young, riding, .. } = *state;
        let mut live = state.clone();
        (live.position, live.yaw) = Default::default();
        let (y_rot, x_rot, live) = (state.head_yaw, state.head_pitch, Some(live));
        Self { is_paused: true, live, time, r, bob, y_rot, x_rot, attack_time, young, riding, ..Self::default() }
    }

    pub fn advance(&mut self, seconds: f32) {
        self.bob += 20.0 * seconds;
        self.time += 20.0 * seconds * self.r * if self.young { 3.0 } else { 1.0 };
    }

    /// Drops what only made sense for the last subject.
    pub fn forget_values(&mut self) {
        self.values.clear();
        (self.frame, self.state, self.live) = (None, None, None);
    }

    /// `None` while the type is gone.
    pub fn state(&self, content: &Content, id: u64, kind: &Id) -> Option<EntityState> {
        let mut state = self.live.clone().or_else(|| content.spawn(id, kind))?;
        if state.limb_amount != self.r {
            state.velocity = glam::Vec3::Z * self.r / 4.0;
        }
        (state.limb_swing, state.limb_amount, state.age) = (self.time, self.r, self.bob);
        (state.head_yaw, state.head_pitch, state.attack_time) = (self.y_rot, self.x_rot, self.attack_time);
        (state.young, state.riding) = (self.young, self.riding);
        if let Some(name) = content.entity_type(kind)?.states().find(|name| Some(*name) == self.state.as_ref()) {
            state.set_state(Some(name), self.bob as u32);
        }
        for (name, value) in &self.values {
            match name.strip_prefix("data.") {
                Some(key) => state.data.set(key, value.clone()),
                None => state.set_variable(name, value.clone()),
            }
        }
        if let Some(frame) = &self.frame {
            // A frame that a reload has taken away leaves the type's own.
            let _ = state.stature_mut().set_frame(content.stature(), Some(frame), Transition::AT_ONCE);
        }
        Some(state)
    }

    pub fn show(&mut self, ui: &mut Ui, content: &Content, state: &EntityState) {
        let mut plays = !self.is_paused;
        ui.horizontal(|ui| {
            ui.checkbox(&mut plays, "Animate").on_hover_text("Moves bob on with the clock, and time by r");
            ui.checkbox(&mut self.young, "Baby");
            ui.checkbox(&mut self.riding, "Riding");
        });
        // The two clocks run without end, so their sliders show the stretch that they are in.
        let around = |value: f32, span: f32| {
            (value / span).ceil().max(1.0) * span - span * 0.999_9..=(value / span).ceil().max(1.0) * span
        };
        let (strides, ticks) = (around(self.time, 2.0 * STRIDE as f32), around(self.bob, 200.0));
        let mut slider = |value: &mut f32, range: RangeInclusive<f32>, name: &str, meaning: &str| {
            ui.add(Slider::new(value, range).clamping(SliderClamping::Never).max_decimals(2).text(name))
                .on_hover_text(meaning)
                .dragged()
        };
        plays &= !slider(&mut self.time, strides, "time", "Limb swing");
        slider(&mut self.r, 0.0..=1.0, "r", "How far the limbs swing");
        plays &= !slider(&mut self.bob, ticks, "bob", "Age in ticks");
        slider(&mut self.y_rot, -90.0..=90.0, "yRot", "Head yaw in degrees");
        slider(&mut self.x_rot, -90.0..=90.0, "xRot", "Head pitch in degrees");
        slider(&mut self.attack_time, 0.0..=1.0, "attackTime", "How far through a blow it is");
        self.is_paused = !plays;

        if content.stature().frame_ids().next().is_some() {
            let own = "The type's own";
            egui::ComboBox::from_label("Frame").selected_text(self.frame.as_deref().unwrap_or(own)).show_ui(ui, |ui| {
                ui.selectable_value(&mut self.frame, None, own);
                for id in content.stature().frame_ids() {
                    ui.selectable_value(&mut self.frame, Some(id.clone()), id.as_str());
                }
            });
        }
        if let Some((kind, name)) = content.entity_type(&state.kind).zip(state.state()) {
            egui::ComboBox::from_label("State").selected_text(name.as_str()).show_ui(ui, |ui| {
                kind.states()
                    .for_each(|name| drop(ui.selectable_value(&mut self.state, Some(name.clone()), name.as_str())));
            });
        }
        ui.separator();
        self.show_values(ui, state);
    }

    fn show_values(&mut self, ui: &mut Ui, state: &EntityState) {
        let data = state.data.iter().map(|(key, value)| (format!("data.{key}"), value));
        let variables = state.variables().iter().map(|(name, value)| (name.to_string(), value));
        for (name, value) in data.chain(variables) {
            if let Some(edited) = ui.horizontal(|ui| self.edit(ui, &name, value)).inner {
                self.values.insert(name, edited);
            }
        }
        let field = ui.horizontal(|ui| {
            let label = ui.label("Set");
            ui.add(TextEdit::singleline(&mut self.new_value).hint_text("data.NAME=JSON or query.NAME=1"))
                .labelled_by(label.id)
        });
        if field.inner.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter)) {
            self.complaint = self.set_typed().err();
        }
        if let Some(complaint) = &self.complaint {
            ui.colored_label(BAD, complaint);
        }
        if !self.values.is_empty() && ui.button("Reset values").clicked() {
            self.values.clear();
        }
    }

    /// Shows a control that fits the value, and gives the new value when it is changed.
    fn edit(&mut self, ui: &mut Ui, name: &str, value: &Value) -> Option<Value> {
        match *value {
            Value::Bool(mut on) => ui.checkbox(&mut on, name).changed().then_some(Value::Bool(on)),
            Value::Number(mut number) => {
                let slider = ui.add(egui::DragValue::new(&mut number).speed(0.05));
                let changed = slider.labelled_by(ui.label(name).id).changed();
                (changed && number.is_finite()).then_some(Value::Number(number))
            }
            _ => {
                let draft = self.draft.take_if(|(drafted, _)| drafted == name);
                let mut text = draft.map_or_else(|| serde_json::to_string(value).unwrap_or_default(), |(_, text)| text);
                let field = ui.add(
                    TextEdit::singleline(&mut text).id_salt(name).desired_width(130.0).font(egui::TextStyle::Monospace),
                );
                let field = field.labelled_by(ui.label(name).id);
                let edited = field.changed().then(|| serde_json::from_str::<Value>(&text).ok()).flatten();
                if field.has_focus() {
                    self.draft = Some((name.into(), text));
                }
                // A value of another kind would take this field away in the middle of a word.
                edited.filter(|edited| std::mem::discriminant(edited) == std::mem::discriminant(value))
            }
        }
    }

    fn set_typed(&mut self) -> Result<(), String> {
        let (name, text) = self.new_value.split_once('=').ok_or("write NAME=VALUE, such as data.angry=true")?;
        let value =
            serde_json::from_str(text).map_err(|_| format!("`{text}` is not JSON; text needs double quotes"))?;
        let name = match name.trim().split_once('.') {
            Some(("q" | "query", rest)) => format!("query.{}", rest.to_lowercase()),
            Some(("v" | "variable", rest)) => format!("variable.{}", rest.to_lowercase()),
            Some(("data", rest)) => format!("data.{rest}"),
            _ => format!("data.{}", name.trim()),
        };
        self.values.insert(name, value);
        self.new_value.clear();
        Ok(())
    }
}
