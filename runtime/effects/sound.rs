//! The sounds of the loaded packs.

use super::Synth;
use crate::diagnostic::{Diagnostic, Span};
use crate::id::Id;
use crate::pack::PackFile;
use std::collections::BTreeMap;
use std::hash::BuildHasher;
use std::sync::Arc;

/// A file of a pack's `sounds` folder, or what `Sounds.define` said. Nothing is decoded until a host plays it.
#[derive(Clone, Debug)]
pub struct Sound(Source);

#[derive(Clone, Debug)]
enum Source {
    File(PackFile),
    Synth(Arc<Synth>, Option<Span>),
}

impl Sound {
    pub(crate) fn from_file(file: PackFile) -> Self {
        Self(Source::File(file))
    }

    pub(crate) fn from_synth(synth: Synth, span: Option<Span>) -> Self {
        Self(Source::Synth(Arc::new(synth), span))
    }

    /// A whole Ogg Vorbis or WAV file. Decode it once, and keep the result by [`fingerprint`](Self::fingerprint).
    pub fn bytes(&self) -> Result<Arc<[u8]>, Diagnostic> {
        self.check()?;
        match &self.0 {
            Source::File(file) => file.bytes(),
            Source::Synth(synth, _) => Ok(synth.to_wav().into()),
        }
    }

    /// Changes when a reload changes the sound. It means nothing to another process, so do not store it.
    pub fn fingerprint(&self) -> u64 {
        match &self.0 {
            Source::File(file) => file.hash,
            Source::Synth(synth, _) => foldhash::quality::FixedState::default().hash_one(format!("{synth:?}")),
        }
    }

    /// What can be known without decoding it, so that a server and a test hear of a bad file too.
    pub(crate) fn check(&self) -> Result<(), Diagnostic> {
        let Source::File(file) = &self.0 else { return Ok(()) };
        let bytes = file.bytes().map_err(Diagnostic::into_warning)?;
        let holds = |at: usize, text: &[u8]| bytes.get(at..).is_some_and(|rest| rest.starts_with(text));
        match holds(0, b"OggS") || holds(0, b"RIFF") && holds(8, b"WAVE") {
            true => Ok(()),
            false => Err(self.cannot_play("it is neither Ogg Vorbis nor WAV, whatever its name says")),
        }
    }

    pub(crate) fn cannot_play(&self, why: impl std::fmt::Display) -> Diagnostic {
        let warning = Diagnostic::warning(format!("this sound cannot be played: {why}"));
        match &self.0 {
            Source::File(file) => warning.in_file(&file.pack, &file.path),
            Source::Synth(_, span) => warning.at(span),
        }
    }
}

/// One of the sounds that a Bedrock sound event chooses among.
#[derive(Clone, Debug)]
pub(crate) struct Variant {
    pub sound: Id,
    pub volume: f32,
    pub pitch: f32,
}

#[derive(Default)]
pub(crate) struct Sounds {
    pub by_id: BTreeMap<Id, Sound>,
    /// Those of `sound_definitions.json` that have a file, such as `mob.fox.ambient`.
    pub events: BTreeMap<Id, Vec<Variant>>,
}

impl Sounds {
    /// What a name means to a pack. `turn` chooses among an event's variants.
    pub fn find(&self, name: &str, pack: &str, turn: u64) -> Option<(&Sound, Variant)> {
        let own = Variant { sound: Id::qualified(name, pack), volume: 1.0, pitch: 1.0 };
        let of_event =
            || self.events.get(name).map(|variants| variants[(turn % variants.len() as u64) as usize].clone());
        let variant = if self.by_id.contains_key(&own.sound) { own } else { of_event()? };
        Some((self.by_id.get(&variant.sound)?, variant))
    }
}
