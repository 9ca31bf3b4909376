//! Choosing what to inspect.

use crate::app::subject::is_own;
use crate::app::{Subject, theme};
use crate::block::Side;
use crate::{Content, Id};
use egui::{ComboBox, PopupCloseBehavior, Ui};
use std::collections::BTreeSet;

/// Entities, bare geometries, then blocks, with those of dependencies last of all.
pub(super) fn all(content: &Content) -> Vec<Subject> {
    let geometries: BTreeSet<_> = content.geometry_ids().filter_map(|id| content.geometry_kind(id)).collect();
    let entities = content.entity_ids().chain(geometries).cloned().map(Subject::Entity);
    let mut all: Vec<_> = entities.chain(content.blocks().ids().filter_map(|id| Subject::block(content, id))).collect();
    all.sort_by_key(|subject| !is_own(content, subject.id()));
    all
}

/// The clips that move some part of it, with their lengths in seconds. Those that fit it best come first.
pub(super) fn clips(subject: &Subject, content: &Content) -> Vec<(Id, f32)> {
    let Subject::Entity(kind) = subject else { return Vec::new() };
    let Some(model) = content.entity_type(kind).and_then(|kind| kind.model()) else { return Vec::new() };
    let name = kind.path().split('.').find(|word| *word != "geometry").unwrap_or_default();
    let mut clips: Vec<_> = content
        .clip_ids()
        .filter_map(|id| {
            let clip = content.assets.clips.get(id)?;
            let found = clip.bones.iter().filter(|bone| model.find(&bone.name).is_some()).count();
            (found > 0).then(|| ((!id.contains(name), found < clip.bones.len()), id.clone(), clip.length))
        })
        .collect();
    clips.sort_by_key(|(rank, ..)| *rank);
    clips.into_iter().map(|(_, id, length)| (id, length)).collect()
}

fn label(subject: &Subject) -> String {
    match subject {
        Subject::Entity(kind) => kind.to_string(),
        Subject::Block(id, _) => format!("{id} (block)"),
    }
}

/// Gives a subject when one is chosen.
pub(super) fn chooser(
    ui: &mut Ui,
    content: &Content,
    current: Option<&Subject>,
    search: &mut String,
) -> Option<Subject> {
    let list = ComboBox::from_label("Subject")
        .width(200.0)
        .height(460.0)
        .selected_text(current.map(label).unwrap_or_default());
    let list = list.close_behavior(PopupCloseBehavior::CloseOnClickOutside).show_ui(ui, |ui| {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        ui.add(egui::TextEdit::singleline(search).id(theme::focused(ui, "search")).hint_text("Search"));
        let mut chosen = None;
        for subject in all(content).into_iter().filter(|subject| subject.matches(search)) {
            if ui.selectable_label(current == Some(&subject), label(&subject)).clicked() {
                chosen = Some(subject);
                ui.close();
            }
        }
        chosen
    });
    if list.inner.is_none() {
        search.clear();
    }
    list.inner.flatten()
}

pub(super) fn facing_chooser(ui: &mut Ui, facing: &mut Side) {
    ui.label("Facing");
    for side in Side::ALL {
        ui.selectable_value(facing, side, side.name());
    }
}
