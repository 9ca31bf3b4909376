//! What a format could not hold, as one warning for each kind of loss.

use std::fmt::Display;

/// Each kind, with the things that met it.
#[derive(Default)]
pub(crate) struct Losses(Vec<(String, Vec<String>)>);

impl Losses {
    /// `kind` is a sentence that a list of such things can follow.
    pub fn add(&mut self, kind: &str, thing: impl Display) {
        self.things(kind).push(format!("`{thing}`"));
    }

    /// A loss that says everything by itself.
    pub fn note(&mut self, sentence: impl AsRef<str>) {
        self.things(sentence.as_ref());
    }

    fn things(&mut self, kind: &str) -> &mut Vec<String> {
        let at = self.0.iter().position(|(known, _)| known == kind).unwrap_or_else(|| {
            self.0.push((kind.into(), Vec::new()));
            self.0.len() - 1
        });
        &mut self.0[at].1
    }

    pub fn warnings(self) -> impl Iterator<Item = String> {
        const SHOWN: usize = 8;
        self.0.into_iter().map(|(kind, mut things)| {
            let mut seen = foldhash::HashSet::default();
            things.retain(|thing| seen.insert(thing.clone()));
            match things.len() {
                0 => kind,
                1..=SHOWN => format!("{kind}: {}", things.join(", ")),
                count => format!("{kind}: {} and {} more", things[..SHOWN].join(", "), count - SHOWN),
            }
        })
    }
}
