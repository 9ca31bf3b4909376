//! One value that stands for a set of running packs.

use super::Pack;
use sha2::{Digest as _, Sha256};
use std::fmt;

/// The SHA-256 of a runtime's packs, from [`Content::digest`](crate::Content::digest). It prints as hexadecimal.
#[derive(Clone, Copy, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub struct Digest([u8; 32]);

impl Digest {
    pub(crate) fn of<'a>(packs: impl Iterator<Item = &'a Pack>) -> Self {
        let mut hash = Sha256::new();
        // Each piece comes after its length, so that no two lists of them run together alike.
        let mut add = |bytes: &[u8]| {
            [&(bytes.len() as u64).to_le_bytes(), bytes].into_iter().for_each(|piece| hash.update(piece))
        };
        for pack in packs {
            add(pack.manifest.id.as_bytes());
            add(&[pack.single_file.into(), pack.is_mod.into()]);
            add(&(pack.running_files().count() as u64).to_le_bytes());
            pack.running_files().for_each(|(key, _, bytes)| [key.as_bytes(), bytes].into_iter().for_each(&mut add));
        }
        Self(hash.finalize().into())
    }

    /// To send or store it.
    pub fn to_bytes(self) -> [u8; 32] {
        self.0
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().try_for_each(|byte| write!(f, "{byte:02x}"))
    }
}

impl fmt::Debug for Digest {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
