//! What the lexer and the parser say of bad text.

use std::ops::Range;

/// A fault in an expression.
#[derive(Debug)]
pub(crate) struct Slip {
    pub message: String,
    pub help: Option<String>,
    /// Bytes of the source.
    pub at: Range<usize>,
}

impl Slip {
    pub(super) fn new(message: impl Into<String>, at: Range<usize>) -> Self {
        Self { message: message.into(), help: None, at }
    }

    pub(super) fn help(self, help: Option<String>) -> Self {
        Self { help, ..self }
    }
}
