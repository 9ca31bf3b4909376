//! Problems in pack content, with the place where each one is.

mod display;
mod log;
mod printable;
mod repeats;
mod source;

#[cfg(feature = "app")]
pub(crate) use display::takes_colour;
pub(crate) use log::ProblemLog;
#[cfg(feature = "cli")]
pub(crate) use printable::is_rare_control;
pub(crate) use printable::{MAX_MESSAGE_BYTES, printable};
pub(crate) use repeats::Repeats;
pub(crate) use source::{SourceFile, Span};

use serde::ser::{Serialize, SerializeStruct, Serializer};
use std::hash::BuildHasher;
use std::sync::Arc;

/// How bad a [`Diagnostic`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Severity {
    /// Something was skipped, refused or stopped.
    Error,
    /// Everything loaded, but probably not as its author meant.
    Warning,
}

/// What lies behind a callback's error, which decides whether the callback runs again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cause {
    /// It would fail in the same way next time.
    Script,
    /// The host said no to a request, or some table of data could not be stored. Next time may differ.
    Refusal,
    /// Its time ran out, which a busy machine can bring about as well as an endless loop.
    Stall,
}

/// One problem in a pack. `Display` prints it with its source snippet; it serialises as `check --json` shows it.
#[derive(Clone, Debug, PartialEq)]
pub struct Diagnostic(Box<Details>);

#[derive(Clone, Debug, PartialEq)]
struct Details {
    severity: Severity,
    cause: Cause,
    pack: Arc<str>,
    file: Option<Arc<str>>,
    span: Option<Span>,
    message: String,
    help: Option<String>,
    traceback: Vec<String>,
}

impl Diagnostic {
    fn new(severity: Severity, message: &str) -> Self {
        let message = printable(message);
        let pack = Arc::default();
        Self(Box::new(Details {
            severity,
            cause: Cause::Script,
            pack,
            file: None,
            span: None,
            message,
            help: None,
            traceback: Vec::new(),
        }))
    }

    pub(crate) fn error(message: impl AsRef<str>) -> Self {
        Self::new(Severity::Error, message.as_ref())
    }

    pub(crate) fn warning(message: impl AsRef<str>) -> Self {
        Self::new(Severity::Warning, message.as_ref())
    }

    /// Describes the first `limit` of `all`. The last of those says how many more there are.
    pub(crate) fn first_few<T>(
        limit: usize,
        all: impl Iterator<Item = T>,
        describe: impl FnMut(T) -> Self,
    ) -> Vec<Self> {
        let mut all = all.fuse();
        let mut few: Vec<_> = all.by_ref().take(limit).map(describe).collect();
        if let (Some(last), more @ 1..) = (few.last_mut(), all.count()) {
            last.0.message += &format!(" (and {more} more like it)");
        }
        few
    }

    pub(crate) fn in_pack(mut self, pack: &str) -> Self {
        self.0.pack = pack.into();
        self
    }

    pub(crate) fn in_file(mut self, pack: &str, path: &str) -> Self {
        self.0.file = Some(path.into());
        self.in_pack(pack)
    }

    /// Sets the pack, file, line and snippet at once. `None` changes nothing.
    pub(crate) fn at<'a>(mut self, span: impl Into<Option<&'a Span>>) -> Self {
        if let Some(span) = span.into() {
            self.0.pack = span.file.pack.clone();
            self.0.file = Some(span.file.path.clone());
            self.0.span = Some(span.clone());
        }
        self
    }

    pub(crate) fn without_place(mut self) -> Self {
        (self.0.file, self.0.span) = (None, None);
        self
    }

    pub(crate) fn with_help(self, help: impl Into<String>) -> Self {
        self.or_help(Some(help.into()))
    }

    /// Adds `help` when there is one and the diagnostic has none yet.
    pub(crate) fn or_help(mut self, help: Option<String>) -> Self {
        self.0.help = self.0.help.take().or_else(|| help.as_deref().map(printable));
        self
    }

    pub(crate) fn with_traceback(mut self, frames: Vec<String>) -> Self {
        self.0.traceback = frames.iter().map(|frame| printable(frame)).collect();
        self
    }

    pub(crate) fn caused_by(mut self, cause: Cause) -> Self {
        self.0.cause = cause;
        self
    }

    pub(crate) fn cause(&self) -> Cause {
        self.0.cause
    }

    pub(crate) fn into_warning(mut self) -> Self {
        self.0.severity = Severity::Warning;
        self
    }

    /// Equal for two reports of one problem, whichever calls led to each.
    pub(crate) fn identity(&self) -> u64 {
        let place = self.span().map(|span| span.bytes().start);
        foldhash::quality::FixedState::default().hash_one((self.pack(), self.file(), place, self.message()))
    }

    pub(crate) fn span(&self) -> Option<&Span> {
        self.0.span.as_ref()
    }

    /// Whether it is an error or a warning.
    pub fn severity(&self) -> Severity {
        self.0.severity
    }

    /// True for [`Severity::Error`].
    pub fn is_error(&self) -> bool {
        self.0.severity == Severity::Error
    }

    /// The id of the pack at fault, or the name of its folder when its manifest cannot be read.
    pub fn pack(&self) -> &str {
        &self.0.pack
    }

    /// The file at fault, relative to the pack, with `/`.
    pub fn file(&self) -> Option<&str> {
        self.0.file.as_deref()
    }

    /// The line, from 1.
    pub fn line(&self) -> Option<usize> {
        self.0.span.as_ref().map(Span::line_number)
    }

    /// The column in characters, from 1.
    pub fn column(&self) -> Option<usize> {
        self.0.span.as_ref().and_then(Span::column)
    }

    /// What is wrong. It holds no terminal escapes.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// What to do about it.
    pub fn help(&self) -> Option<&str> {
        self.0.help.as_deref()
    }

    /// The Lua calls that led to it, innermost first, through the pack author's files.
    pub fn traceback(&self) -> &[String] {
        &self.0.traceback
    }
}

impl std::error::Error for Diagnostic {}

impl Serialize for Diagnostic {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("Diagnostic", 7)?;
        fields.serialize_field("severity", &self.severity())?;
        fields.serialize_field("pack", self.pack())?;
        fields.serialize_field("file", &self.file())?;
        fields.serialize_field("line", &self.line())?;
        fields.serialize_field("column", &self.column())?;
        fields.serialize_field("message", self.message())?;
        fields.serialize_field("help", &self.help())?;
        fields.end()
    }
}
