//! The envelope of what crosses a network: a byte for its kind, one for its version, and then postcard.

use crate::limits::show_bytes;
use serde::{Deserialize, Serialize};

const VERSION: u8 = 1;

#[derive(Clone, Copy)]
pub(crate) enum Kind {
    Entities = b'e' as isize,
    Packs = b'p' as isize,
}

/// Why a message from a network was refused. Nothing has changed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum DecodeError {
    /// A later release wrote it.
    #[error("this message has version {0}, and the newest known is {VERSION}")]
    Newer(u8),
    /// It is past one of the [`Limits`](crate::Limits).
    #[error("this message is past the limit of {0}")]
    TooLarge(String),
    /// It holds changes to something other than what it was decoded against. Ask for one with no baseline.
    #[error("this message was made against another baseline")]
    WrongBaseline,
    /// It is cut short, or is not what an encoder writes.
    #[error("this message is damaged: {0}")]
    Damaged(String),
}

impl DecodeError {
    pub(crate) fn damaged(reason: impl ToString) -> Self {
        Self::Damaged(reason.to_string())
    }
}

pub(crate) fn seal(kind: Kind, body: &impl Serialize) -> Vec<u8> {
    postcard::to_extend(body, vec![kind as u8, VERSION]).expect("every list in a message knows its length")
}

pub(crate) fn open<'a, T: Deserialize<'a>>(kind: Kind, message: &'a [u8], max_bytes: u64) -> Result<T, DecodeError> {
    match *message {
        _ if message.len() as u64 > max_bytes => Err(DecodeError::TooLarge(show_bytes(max_bytes))),
        [] | [_] => Err(DecodeError::damaged("it is cut short")),
        [found, ..] if found != kind as u8 => Err(DecodeError::damaged("it is of another kind")),
        [_, version, ..] if version > VERSION => Err(DecodeError::Newer(version)),
        [_, VERSION, ..] => match postcard::take_from_bytes(&message[2..]) {
            Ok((body, [])) => Ok(body),
            Ok(_) => Err(DecodeError::damaged("it has bytes after its end")),
            Err(postcard::Error::DeserializeUnexpectedEnd) => Err(DecodeError::damaged("it is cut short")),
            Err(error) => Err(DecodeError::damaged(error)),
        },
        _ => Err(DecodeError::damaged("it has no version")),
    }
}
