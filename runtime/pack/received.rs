//! A server's running packs as a message, and as a client holds them.

use super::file::Contents;
use super::layout::{id_from_name, key_of, single_file_key, size_limit};
use super::{Digest, Pack, STANDARD};
use crate::limits::{Limits, show_bytes};
use crate::message::{self, DecodeError, Kind};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::sync::Arc;

#[derive(Serialize, Deserialize)]
struct Message<'a> {
    baseline: Option<Digest>,
    digest: Digest,
    #[serde(borrow)]
    packs: Vec<SentPack<'a>>,
}

#[derive(Serialize, Deserialize)]
struct SentPack<'a> {
    id: &'a str,
    traits: Traits,
    /// By key. One with no bytes is as it was in the baseline.
    files: Vec<(&'a str, Option<&'a [u8]>)>,
}

/// What decides how a pack loads, beyond its files.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Traits {
    pub quiet: bool,
    pub single_file: bool,
    pub is_mod: bool,
}

#[derive(Clone)]
pub(super) struct ReceivedPack {
    pub id: String,
    pub traits: Traits,
    pub files: BTreeMap<String, Contents>,
}

/// Each comes with its digest.
pub(crate) fn encode_packs((packs, digest): (&[&Pack], Digest), baseline: Option<(&[&Pack], Digest)>) -> Vec<u8> {
    let sent = packs.iter().filter(|pack| *pack.manifest.id != *STANDARD).map(|pack| {
        let old = baseline.and_then(|(packs, _)| packs.iter().find(|old| old.manifest.id == pack.manifest.id));
        let is_known = |key: &str, bytes| old.and_then(|old| old.files.get(key)?.readable_bytes()) == Some(bytes);
        let files = pack.running_files().map(|(key, _, bytes)| (&**key, (!is_known(key, bytes)).then_some(bytes)));
        let traits = Traits { quiet: pack.quiet, single_file: pack.single_file, is_mod: pack.is_mod };
        SentPack { id: &pack.manifest.id, traits, files: files.collect() }
    });
    message::seal(Kind::Packs, &Message { baseline: baseline.map(|(_, digest)| digest), digest, packs: sent.collect() })
}

/// The packs that a server has sent, as a [source](super::PackSource) for a client's runtime. Clones share them, so keep
/// one to receive into; the next reload sees the change.
#[derive(Clone, Default)]
pub struct ReceivedPacks(Arc<Mutex<(Option<Digest>, Vec<ReceivedPack>)>>);

impl ReceivedPacks {
    /// None yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes up a message of [`net::encode_packs`](crate::net::encode_packs), and gives the digest that the client's
    /// content should have once it has reloaded. The limits are those of one archive, for all the packs together.
    pub fn receive(&self, message: &[u8], limits: &Limits) -> Result<Digest, DecodeError> {
        let Message { baseline, digest, packs } = message::open(Kind::Packs, message, limits.archive_bytes)?;
        let mut held = self.0.lock();
        if baseline.is_some() && baseline != held.0 {
            return Err(DecodeError::WrongBaseline);
        }
        if packs.iter().map(|pack| 1 + pack.files.len()).sum::<usize>() > limits.archive_entries {
            return Err(DecodeError::TooLarge(format!("{} files", limits.archive_entries)));
        }
        let old: BTreeMap<_, _> = held.1.iter().filter(|_| baseline.is_some()).map(|pack| (&*pack.id, pack)).collect();
        let packs =
            packs.iter().map(|pack| pack.read(old.get(pack.id).copied(), limits)).collect::<Result<Vec<_>, _>>()?;
        if packs.iter().flat_map(|pack| pack.files.values()).filter_map(Contents::held).sum::<u64>()
            > limits.archive_bytes
        {
            return Err(DecodeError::TooLarge(show_bytes(limits.archive_bytes)));
        }
        *held = (Some(digest), packs);
        Ok(digest)
    }

    pub(super) fn snapshot(&self) -> Vec<ReceivedPack> {
        self.0.lock().1.clone()
    }
}

impl SentPack<'_> {
    fn read(&self, old: Option<&ReceivedPack>, limits: &Limits) -> Result<ReceivedPack, DecodeError> {
        if id_from_name(self.id) != self.id {
            return Err(DecodeError::damaged("a pack has an id that none may have"));
        }
        let read = |&(key, bytes): &(&str, Option<&[u8]>)| {
            // Loaders trust a key to be one that a scan would have made.
            let as_single_file = key.rsplit('/').next().filter(|_| self.traits.single_file).and_then(single_file_key);
            if ![key_of(key), as_single_file].iter().flatten().any(|known| known == key) {
                return Err(DecodeError::damaged("a file has a path that none may have"));
            }
            let contents = match (bytes, size_limit(key, limits)) {
                (Some(bytes), limit) if bytes.len() as u64 > limit => Contents::too_large(bytes.len() as u64, limit),
                (Some(bytes), _) => Contents::new(bytes),
                (None, _) => old.and_then(|old| old.files.get(key)).cloned().ok_or(DecodeError::WrongBaseline)?,
            };
            Ok((key.into(), contents))
        };
        Ok(ReceivedPack {
            id: self.id.into(),
            traits: self.traits,
            files: self.files.iter().map(read).collect::<Result<_, _>>()?,
        })
    }
}
