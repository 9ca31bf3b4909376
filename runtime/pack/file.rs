//! One file of a pack: its bytes, their hash, and its text in whatever encoding the editor chose.

use crate::diagnostic::{Diagnostic, SourceFile};
use crate::limits::show_bytes;
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use std::fmt;
use std::hash::BuildHasher;
use std::sync::Arc;

/// What was read from a file, or why nothing was.
#[derive(Clone)]
pub(super) struct Contents {
    hash: u64,
    size: u64,
    bytes: Result<Arc<[u8]>, Arc<str>>,
}

impl Contents {
    pub fn new(bytes: impl Into<Arc<[u8]>>) -> Self {
        let bytes = bytes.into();
        Self { hash: hash(&*bytes), size: bytes.len() as u64, bytes: Ok(bytes) }
    }

    pub fn unreadable(reason: impl fmt::Display) -> Self {
        Self::refused(0, format!("cannot read this file: {reason}"))
    }

    pub fn too_large(size: u64, limit: u64) -> Self {
        let (shown, limit) = (show_bytes(size), show_bytes(limit));
        Self::refused(size, format!("this file is {shown}, over the limit of {limit} for a file of its kind"))
    }

    fn refused(size: u64, message: String) -> Self {
        Self { hash: hash((size, &message)), size, bytes: Err(message.into()) }
    }

    pub fn is_same(&self, other: &Self) -> bool {
        self.hash == other.hash
    }

    pub fn bytes(&self) -> Option<&[u8]> {
        self.bytes.as_deref().ok()
    }

    /// The memory that it holds.
    pub fn held(&self) -> Option<u64> {
        self.bytes.as_ref().ok().map(|_| self.size)
    }
}

impl fmt::Debug for Contents {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} bytes", self.size)
    }
}

fn hash(value: impl std::hash::Hash) -> u64 {
    foldhash::quality::FixedState::default().hash_one(value)
}

/// A file of a pack. Cheap to clone.
#[derive(Clone)]
pub(crate) struct PackFile {
    /// The pack that it lies in, which for an override is not the pack that it serves.
    pub pack: Arc<str>,
    /// As its author named it, for messages.
    pub path: Arc<str>,
    /// Of its bytes alone.
    pub hash: u64,
    pub size: u64,
    bytes: Result<Arc<[u8]>, Arc<str>>,
}

impl PackFile {
    pub fn from_bytes(pack: impl Into<Arc<str>>, path: impl Into<Arc<str>>, bytes: impl Into<Arc<[u8]>>) -> Self {
        Self::new(pack.into(), path.into(), Contents::new(bytes))
    }

    pub(super) fn new(pack: Arc<str>, path: Arc<str>, Contents { hash, size, bytes }: Contents) -> Self {
        Self { pack, path, hash, size, bytes }
    }

    /// The bytes that were hashed, whatever is on disk now.
    pub fn bytes(&self) -> Result<Arc<[u8]>, Diagnostic> {
        self.bytes.clone().map_err(|message| Diagnostic::error(message).in_file(&self.pack, &self.path))
    }

    /// `None` for a file that could not be read.
    pub fn readable_bytes(&self) -> Option<&[u8]> {
        self.bytes.as_deref().ok()
    }

    /// Its text. `what` names its kind in the error for a file over `limit`, such as "script".
    pub fn text(&self, limit: usize, what: &str) -> Result<Arc<SourceFile>, Diagnostic> {
        if self.size > limit as u64 {
            let (size, limit) = (show_bytes(self.size), show_bytes(limit as u64));
            let message = format!("this {what} is {size}, over the limit of {limit} for one {what}");
            return Err(Diagnostic::error(message).in_file(&self.pack, &self.path));
        }
        Ok(SourceFile::new(self.pack.clone(), self.path.clone(), decode(&self.bytes()?)))
    }
}

impl PartialEq for PackFile {
    fn eq(&self, other: &Self) -> bool {
        self.hash == other.hash && self.path == other.path && self.pack == other.pack
    }
}

impl fmt::Debug for PackFile {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}/{} ({} bytes)", self.pack, self.path, self.size)
    }
}

/// Windows tools save UTF-16 and Latin-1, and old Mac tools end lines with a bare carriage return.
fn decode(bytes: &[u8]) -> String {
    let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or_else(|| match bytes {
        [1..=127, 0, 1..=127, 0, ..] => (UTF_16LE, 0),
        [0, 1..=127, 0, 1..=127, ..] => (UTF_16BE, 0),
        _ if str::from_utf8(bytes).is_ok() => (UTF_8, 0),
        _ => (WINDOWS_1252, 0),
    });
    let text = encoding.decode_without_bom_handling(&bytes[mark..]).0;
    if text.contains('\n') { text.into_owned() } else { text.replace('\r', "\n") }
}
