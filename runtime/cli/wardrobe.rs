//! Says what bare geometries wear, where that is a guess or nothing.

use super::subject::NamedSubject;
use crate::diagnostic::printable;
use crate::{Content, Id};

#[derive(serde::Serialize)]
pub struct Worn<'a> {
    id: &'a Id,
    /// `None` for its UV template.
    texture: Option<&'a Id>,
    guessed: bool,
}

#[derive(serde::Serialize)]
pub struct Wardrobe<'a>(Vec<Worn<'a>>);

impl<'a> Wardrobe<'a> {
    /// Of those subjects that are geometries.
    pub fn of(content: &'a Content, subjects: &[NamedSubject]) -> Self {
        let worn = |subject: &NamedSubject| {
            let NamedSubject::Model { kind, .. } = subject else { return None };
            let geometry = content.geometry_of(kind)?;
            let texture = geometry.model.def.slots[0].texture.as_ref().or(geometry.texture.as_ref());
            Some(Worn { id: &geometry.name, texture, guessed: geometry.is_guess })
        };
        Self(subjects.iter().filter_map(worn).collect())
    }

    /// Those that wear their UV templates.
    pub fn bare(&self) -> impl Iterator<Item = &Id> {
        self.0.iter().filter(|worn| worn.texture.is_none()).map(|worn| worn.id)
    }

    /// Lines for people.
    pub fn notes(&self) -> Vec<String> {
        let guesses = self.0.iter().filter(|worn| worn.guessed);
        let guesses = guesses.filter_map(|worn| Some(format!("{} wears {}", worn.id, worn.texture?)));
        let guesses = few(guesses).map(|few| format!("note: by a guess, {few}. `--texture ID` chooses another"));
        let bare = few(self.bare().map(Id::to_string)).map(|few| {
            format!("note: no texture was found for {few}. It goes in textures/entity/, under the file's name")
        });
        guesses.into_iter().chain(bare).map(|line| printable(&line)).collect()
    }
}

fn few(mut all: impl Iterator<Item = String>) -> Option<String> {
    const SHOWN: usize = 3;
    let shown = all.by_ref().take(SHOWN).reduce(|list, next| format!("{list}, {next}"))?;
    Some(match all.count() {
        0 => shown,
        more => format!("{shown}, and {more} more (see `check --json`)"),
    })
}
