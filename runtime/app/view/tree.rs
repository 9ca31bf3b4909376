//! The list of parts, and hiding them.

use super::selection::Selection;
use crate::Posed;
use crate::app::theme::{DIM, TEXT};
use crate::dispatch::{DrawList, PartMatrix};
use crate::model::{Model, Part, rotation_matrix};
use egui::{RichText, Ui};
use glam::Affine3A;
use std::collections::BTreeSet;
use std::sync::Arc;

#[derive(Default)]
pub(super) struct Tree {
    /// Paths, which mean the same after a reload.
    hidden: BTreeSet<Arc<str>>,
}

impl Tree {
    fn hides(&self, model: &Model, part: usize) -> bool {
        std::iter::successors(Some(part), |at| model.parts[*at].parent)
            .any(|at| self.hidden.contains(&model.parts[at].path))
    }

    /// Takes the hidden parts out of every layer, and takes bind rotations back out unless `with_bind_pose`.
    pub fn apply(&self, list: &mut DrawList, with_bind_pose: bool) {
        for batch in list.batches.iter_mut().filter(|batch| !batch.instances.is_empty()) {
            let Some(model) = &batch.model.clone() else { continue };
            for (part, matrix) in batch.matrices_mut().iter_mut().enumerate().take(model.parts.len()) {
                if self.hides(model, part) {
                    *matrix = PartMatrix::default();
                } else if !with_bind_pose {
                    let undo = Affine3A::from_mat3(rotation_matrix(model.def.parts[part].bind_rotation).transpose());
                    *matrix = (matrix.to_affine() * undo).into();
                }
            }
        }
    }

    pub fn show(&mut self, ui: &mut Ui, posed: &Posed, selection: &mut Option<Selection>) {
        let (model, parts): (&Model, Vec<_>) = (&posed.model, posed.parts().collect());
        let depths = depths(model);
        let height = ui.spacing().interact_size.y;
        egui::ScrollArea::both().auto_shrink(false).show_rows(ui, height, depths.len(), |ui, range| {
            for part in range {
                let path = &model.parts[part].path;
                ui.horizontal(|ui| {
                    ui.add_space(10.0 * depths[part] as f32);
                    let mut shows = !self.hidden.contains(path);
                    let tick = ui.add(egui::Checkbox::without_text(&mut shows));
                    tick.widget_info(|| {
                        egui::WidgetInfo::selected(egui::Role::CheckBox, true, shows, format!("Show {path}"))
                    });
                    if tick.changed() && !self.hidden.remove(path) {
                        self.hidden.insert(path.clone());
                    }
                    let is_drawn = parts[part].visible && !self.hides(model, part);
                    let name = RichText::new(own_name(model, part)).color(if is_drawn {
                        TEXT
                    } else {
                        DIM.gamma_multiply(0.6)
                    });
                    let is_selected = selection.as_ref().is_some_and(|selection| selection.path == *path);
                    if ui.selectable_label(is_selected, name).clicked() {
                        *selection = (!is_selected).then(|| Selection::of_part(path));
                    }
                    let [x, y, z] =
                        model.rest[part].position.to_array().map(|value| (value * 100.0).round() / 100.0 + 0.0);
                    ui.label(RichText::new(format!("{x}, {y}, {z}")).small().color(DIM))
                        .on_hover_text("Its pivot at rest");
                });
            }
        });
    }
}

/// The end of its path, which tells siblings of one name apart.
fn own_name(model: &Model, part: usize) -> &str {
    let Part { path, parent, .. } = &model.parts[part];
    parent.and_then(|parent| path.get(model.parts[parent].path.len() + 1..)).unwrap_or(path)
}

/// A baked model has its children straight after their parent.
fn depths(model: &Model) -> Vec<usize> {
    let mut depths = Vec::with_capacity(model.parts.len());
    for part in &model.parts {
        depths.push(part.parent.map_or(0, |parent| depths[parent] + 1));
    }
    depths
}
