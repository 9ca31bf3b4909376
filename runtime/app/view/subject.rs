//! Choosing what to inspect.

use crate::app::subject::{has_words, is_own};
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

/// The clips that fit it, best first, with their lengths in seconds.
pub(super) fn clips(subject: &Subject, content: &Content) -> Vec<(Id, f32)> {
    let Subject::Entity(kind) = subject else { return Vec::new() };
    content.clips_for(kind).into_iter().map(|clip| (clip.id.clone(), clip.length)).collect()
}

fn label(subject: &Subject, content: &Content) -> String {
    match subject {
        Subject::Entity(kind) if content.geometry_of(kind).is_some() => format!("{} (geometry)", content.name_of(kind)),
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
        .selected_text(current.map(|subject| label(subject, content)).unwrap_or_default());
    let list = list.close_behavior(PopupCloseBehavior::CloseOnClickOutside).show_ui(ui, |ui| {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        ui.add(egui::TextEdit::singleline(search).id(theme::focused(ui, "search")).hint_text("Search"));
        let mut chosen = None;
        for subject in all(content).into_iter().filter(|subject| has_words(&label(subject, content), search)) {
            if ui.selectable_label(current == Some(&subject), label(&subject, content)).clicked() {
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
