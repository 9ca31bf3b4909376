//! The model inspector. All that the user has set is held by name, so it lives through reloads.

mod details;
mod inputs;
mod selection;
mod skin;
mod subject;
mod timeline;
mod tree;

use super::backdrop::BackdropStyle;
use super::lens::Lens;
use super::notices::Notices;
use super::orbit::Orbit;
use super::picture::Picture;
use super::screen::{GpuScreen, Screen};
use super::theme::{ACCENT, DIM};
use super::{Subject, bodies};
use crate::embed::Tracer;
use crate::stature::Body;
use crate::{DrawList, EntityState, Posed, Runtime, View};
use egui::{Color32, Panel, Stroke, Ui};
use glam::{Affine3A, Vec3};
use selection::Selection;
use std::path::PathBuf;

/// How the inspector's window is run.
#[derive(Clone, Debug, Default)]
pub struct ViewOptions {
    /// Exits after this many frames.
    pub frames: Option<u32>,
    /// Where the last frame is saved.
    pub screenshot: Option<PathBuf>,
}

/// The inspector, with or without a window.
pub struct Inspector {
    runtime: Runtime,
    subject: Option<Subject>,
    /// Each subject is a new entity, with animation state of its own.
    entity_id: u64,
    search: String,
    inputs: inputs::InputPanel,
    skin: skin::Skin,
    timeline: timeline::Timeline,
    tree: tree::Tree,
    orbit: Orbit,
    selection: Option<Selection>,
    shows: Toggles,
    /// Made when a part is first selected, and again after each reload.
    tracer: Option<Tracer>,
    /// Whether it is open over a running world, which shows the notices.
    is_in_world: bool,
    needs_fitting: bool,
    notices: Notices,
    list: DrawList,
    lens: Lens,
}

struct Toggles {
    rest_pose: bool,
    bind_pose: bool,
    pivots: bool,
    regions: bool,
}

impl Inspector {
    /// Shows `subject`, or the first that there is.
    pub fn new(runtime: Runtime, subject: Option<Subject>) -> Self {
        let mut inspector = Self {
            runtime,
            subject,
            entity_id: 1,
            search: String::new(),
            inputs: Default::default(),
            skin: Default::default(),
            timeline: Default::default(),
            tree: Default::default(),
            orbit: Default::default(),
            selection: None,
            shows: Toggles { rest_pose: false, bind_pose: true, pivots: false, regions: false },
            tracer: None,
            is_in_world: false,
            needs_fitting: true,
            notices: Notices::default(),
            list: DrawList::default(),
            lens: Lens::default(),
        };
        inspector.read_content();
        inspector
    }

    /// Shows one of a world's mobs as it is now, with scripts of its own, so that nothing here changes the world.
    pub(super) fn of_live(runtime: &mut Runtime, state: &EntityState) -> Self {
        let mut fork = runtime.fork();
        fork.set_animation(&runtime.animation());
        let inspector = Self::new(fork, Some(Subject::Entity(state.kind.clone())));
        Self { entity_id: state.id, inputs: inputs::InputPanel::of(state), is_in_world: true, ..inspector }
    }

    /// Takes up a reload of that world's packs.
    pub(super) fn follow(&mut self, runtime: &Runtime) {
        let animation = std::mem::replace(&mut self.runtime, runtime.fork()).animation();
        self.runtime.set_animation(&animation);
        self.read_content();
    }

    /// What the last frame drew.
    pub fn list(&self) -> &DrawList {
        &self.list
    }

    /// Where a point of the scene is in the window.
    pub fn project(&self, point: Vec3) -> Option<egui::Pos2> {
        self.lens.project(point)
    }

    fn read_content(&mut self) {
        self.tracer = None;
        let content = self.runtime.content();
        self.subject = self.subject.take().or_else(|| subject::all(content).into_iter().next());
        self.timeline.clips = self.subject.as_ref().map_or_else(Vec::new, |subject| subject::clips(subject, content));
        if let Some(Subject::Entity(kind)) = &self.subject {
            self.skin.read_content(content, kind);
        }
    }

    fn choose(&mut self, subject: Subject) {
        self.subject = Some(subject);
        self.entity_id += 1;
        self.inputs.forget_values();
        self.skin = Default::default();
        (self.tree, self.selection, self.needs_fitting) = (Default::default(), None, true);
        self.read_content();
    }

    /// Fills the list, and gives the entity that is in it.
    fn pose(&mut self, seconds: f32) -> Option<(EntityState, Option<Posed>)> {
        self.list.clear();
        let kind = match self.subject.as_ref()? {
            Subject::Entity(kind) => kind,
            Subject::Block(id, facing) => {
                self.runtime.draw_block(
                    id,
                    *facing,
                    Affine3A::from_translation(Vec3::new(-0.5, 0.0, -0.5)),
                    &mut self.list,
                );
                return None;
            }
        };
        self.timeline.advance(seconds);
        let seconds = if self.inputs.is_paused { 0.0 } else { seconds };
        self.inputs.advance(seconds);
        let mut state = self.inputs.state(self.runtime.content(), self.entity_id, kind)?;
        state.clips_mut().extend(self.timeline.playing_clip());
        let states = std::slice::from_ref(&state);
        self.runtime.advance(seconds, states);
        let view = if self.shows.rest_pose { View::all().at_rest() } else { View::all() };
        self.runtime.draw(states, &view, &mut self.list);
        self.skin.apply(&mut self.list, states);
        self.tree.apply(&mut self.list, self.shows.bind_pose);
        let posed = self.runtime.pose_with(&state, self.shows.rest_pose);
        Some((state, posed))
    }

    fn show_toolbar(&mut self, ui: &mut Ui) {
        if let Some(subject) = subject::chooser(ui, self.runtime.content(), self.subject.as_ref(), &mut self.search) {
            self.choose(subject);
            ui.ctx().request_repaint();
        }
        ui.separator();
        if let Some(Subject::Block(_, facing)) = &mut self.subject {
            subject::facing_chooser(ui, facing);
        } else {
            ui.checkbox(&mut self.shows.rest_pose, "Rest pose").on_hover_text("The model with no animation");
            ui.checkbox(&mut self.shows.bind_pose, "Bind pose")
                .on_hover_text("Turns each part's own cubes by its bind rotation");
            ui.checkbox(&mut self.shows.pivots, "Pivots");
            ui.checkbox(&mut self.shows.regions, "Regions").on_hover_text("The entity's box and hurt regions");
        }
        ui.separator();
        self.needs_fitting |= ui.button("Fit").clicked();
        if self.is_in_world {
            ui.colored_label(ACCENT, "F7 goes back to the world");
        }
        ui.add(
            egui::Label::new(egui::RichText::new("Drag to turn, right-drag to pan, scroll to zoom").color(DIM))
                .truncate(),
        );
    }

    fn show_side(&mut self, ui: &mut Ui, state: Option<&EntityState>, posed: Option<&Posed>) {
        ui.add_space(4.0);
        if let Some(state) = state {
            self.inputs.show(ui, self.runtime.content(), state);
            let kind = self.runtime.content().entity_type(&state.kind);
            if let Some(why) = kind.and_then(|kind| self.runtime.why_interpreted(kind)) {
                ui.colored_label(DIM, why.to_string());
            }
            self.skin.show(ui);
            ui.separator();
        }
        match &self.selection {
            Some(selection) => {
                let causes = state.filter(|_| !self.shows.rest_pose).map(|state| {
                    let tracer = self.tracer.get_or_insert_with(|| Tracer::new(&self.runtime));
                    tracer.causes(&mut self.runtime, state, &selection.path)
                });
                details::show(ui, selection, &self.list, posed, &causes.unwrap_or_default());
            }
            None => drop(ui.colored_label(
                DIM,
                "Click a face to see its part, its place on the texture and the lines that made it and move it.",
            )),
        }
    }

    fn show_stage(&mut self, ui: &mut Ui, state: Option<&EntityState>, posed: Option<&Posed>) {
        let (window, rect) = (ui.ctx().content_rect(), ui.available_rect_before_wrap());
        let stage = ui.interact(rect, egui::Id::unique("stage"), egui::Sense::CLICK | egui::Sense::DRAG);
        self.orbit.follow_front(matches!(self.subject, Some(Subject::Block(..))));
        self.orbit.steer(&stage);
        self.needs_fitting = self.needs_fitting && !self.orbit.fit(&self.list, window, rect);
        self.lens = self.orbit.lens(window, rect);
        if let Some(at) = stage.interact_pointer_pos().filter(|_| stage.clicked()) {
            self.selection = Selection::pick(&self.list, self.lens.eye, self.lens.ray(at));
        }

        let painter = ui.painter_at(rect);
        if self.list.batches().next().is_none() {
            let text = self.subject.as_ref().map_or("These packs have nothing to show yet".into(), |subject| {
                format!("{} has nothing to draw", subject.id())
            });
            painter.text(rect.center(), egui::Align2::CENTER_CENTER, text, egui::FontId::proportional(16.0), DIM);
        }
        if let Some(selection) = &self.selection {
            for shown in selection.part_quads(&self.list).take(2000) {
                self.lens.outline(&painter, shown.corners, Stroke::new(1.0, Color32::from_white_alpha(70)));
            }
            if let Some(shown) = selection.face(&self.list) {
                self.lens.outline(&painter, shown.corners, Stroke::new(2.0, ACCENT));
            }
        }
        for part in posed.iter().flat_map(|posed| posed.parts()) {
            let is_selected = self.selection.as_ref().is_some_and(|selection| *selection.path == *part.path);
            if let Some(at) =
                self.lens.project(part.matrix.translation.into()).filter(|_| is_selected || self.shows.pivots)
            {
                painter.circle(
                    at,
                    3.5,
                    if is_selected { ACCENT } else { Color32::WHITE },
                    Stroke::new(1.0, Color32::BLACK),
                );
            }
        }
        if let Some(state) = state.filter(|_| self.shows.regions) {
            let size = self.runtime.content().entity_type(&state.kind).map_or(Vec3::ONE, |kind| kind.size());
            let size = state.stature().map_or(size, |stature| stature.size(size)) * if state.young { 0.5 } else { 1.0 };
            bodies::show(&painter, &self.lens, &Body::new(state.position, state.yaw, size, state.stature()), true);
        }
    }
}

impl Screen for Inspector {
    fn poll(&mut self) -> bool {
        let changed = !self.is_in_world && self.notices.poll(&mut self.runtime);
        if changed {
            self.read_content();
        }
        self.notices.take_printed(&mut self.runtime);
        changed
    }

    fn frame(&mut self, ui: &mut Ui, seconds: f32) {
        Panel::top("toolbar").show(ui, |ui| ui.horizontal(|ui| self.show_toolbar(ui)));
        let (state, posed) = self.pose(seconds.min(0.25)).unzip();
        let (state, posed) = (state.as_ref(), posed.as_ref().and_then(Option::as_ref));
        if let Some(posed) = posed {
            Panel::left("parts").default_size(250.0).show(ui, |ui| self.tree.show(ui, posed, &mut self.selection));
        }
        Panel::right("inputs").default_size(300.0).show(ui, |ui| {
            egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| self.show_side(ui, state, posed));
        });
        if !self.timeline.clips.is_empty() {
            Panel::bottom("timeline").show(ui, |ui| self.timeline.show(ui));
        }
        self.show_stage(ui, state, posed);
        self.notices.show(ui);
        if state.is_some() && (!self.inputs.is_paused || self.timeline.is_playing()) {
            ui.ctx().request_repaint();
        }
    }
}

impl GpuScreen for Inspector {
    fn title(&self) -> String {
        "mobsmith view".into()
    }

    fn picture(&self) -> Picture<'_> {
        Picture { list: &self.list, scene: self.lens.scene(), backdrop: BackdropStyle::Floor }
    }
}
