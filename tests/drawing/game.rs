//! The world's screen, driven with no window or device.

use crate::support::{Scratch, mob, wait_for};
use egui::Key;
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use mobsmith::app::{Play, PlayOptions, Screen};
use mobsmith::pack::PackSource;
use mobsmith::{Runtime, Watch};

pub struct Game {
    pub ui: Harness<'static, Play>,
    pub scratch: Scratch,
}

/// A mob that stays where it is put.
pub fn still(id: &str) -> String {
    mob(id, "", "") + &format!("Entities.define('{id}', {{ width = 1, height = 2, tick = function() end }})")
}

impl Game {
    pub fn new(script: Option<&str>) -> Self {
        let (scratch, builder) = (Scratch::new(), Runtime::builder().watch(Watch::Events));
        let builder = match script {
            Some(script) => builder
                .pack(PackSource::bundled().as_dependency())
                .pack(scratch.pack("demo", &[("scripts/a.lua", script)])),
            None => builder.pack(PackSource::bundled()),
        };
        let play =
            Play::new(builder.build().unwrap(), &PlayOptions { own_packs: script.is_some(), ..Default::default() });
        let frame = |ui: &mut egui::Ui, play: &mut Play| {
            play.poll();
            play.frame(ui, 0.05);
        };
        let mut ui = Harness::builder().with_size([1280.0, 720.0]).build_ui_state(frame, play.unwrap());
        ui.run_steps(2);
        Self { ui, scratch }
    }

    pub fn press(&mut self, keys: &[Key]) {
        for key in keys {
            self.ui.key_press(*key);
            self.ui.run_steps(2);
        }
    }

    pub fn type_text(&mut self, text: &str) {
        self.ui.event(egui::Event::Text(text.into()));
        self.ui.run_steps(2);
    }

    pub fn run_command(&mut self, command: &str) {
        self.press(&[Key::T]);
        self.type_text(command);
        self.press(&[Key::Enter, Key::Escape]);
    }

    pub fn typed(&self) -> String {
        self.ui.get_by_role(egui::Role::TextInput).value().unwrap()
    }

    /// Whether any text that was painted holds `text`.
    pub fn shows(&self, text: &str) -> bool {
        self.ui
            .output()
            .shapes
            .iter()
            .any(|clipped| matches!(&clipped.shape, egui::Shape::Text(shape) if shape.galley.text().contains(text)))
    }

    pub fn count(&self, kind: &str) -> usize {
        self.ui.state().world().entities().filter(|state| &*state.kind == kind).count()
    }

    /// How many entities other than the player were posed, and so are in view.
    pub fn in_view(&self) -> usize {
        let instances = self.ui.state().list().batches().flat_map(|batch| batch.instances());
        instances
            .map(|instance| instance.entity)
            .filter(|index| *index > 0)
            .collect::<std::collections::BTreeSet<_>>()
            .len()
    }

    pub fn save(&mut self, name: &str, script: &str, then: impl Fn(&Self) -> bool) {
        self.scratch.write(&format!("demo/scripts/{name}.lua"), script);
        wait_for("the reload", || {
            self.ui.run_steps(2);
            then(self).then_some(())
        });
    }
}
