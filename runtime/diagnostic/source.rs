//! The text of a pack's file, and places in it.

use std::fmt;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

/// A text file of a pack, decoded, without its byte order mark.
pub(crate) struct SourceFile {
    pub pack: Arc<str>,
    /// Relative to the pack, with `/`.
    pub path: Arc<str>,
    pub text: String,
    line_starts: OnceLock<Vec<usize>>,
}

impl SourceFile {
    pub fn new(pack: impl Into<Arc<str>>, path: impl Into<Arc<str>>, text: impl Into<String>) -> Arc<Self> {
        Arc::new(Self { pack: pack.into(), path: path.into(), text: text.into(), line_starts: OnceLock::new() })
    }

    fn line_starts(&self) -> &[usize] {
        self.line_starts
            .get_or_init(|| std::iter::once(0).chain(self.text.match_indices('\n').map(|(at, _)| at + 1)).collect())
    }

    /// The line, from 1, that holds the byte at `offset`.
    pub fn line_of(&self, offset: usize) -> usize {
        self.line_starts().partition_point(|&start| start <= offset)
    }

    /// The bytes of a line, without its ending. A line past the end gives the last one.
    pub fn line_range(&self, line: usize) -> Range<usize> {
        let starts = self.line_starts();
        let index = line.clamp(1, starts.len()) - 1;
        let end = starts.get(index + 1).copied().unwrap_or(self.text.len());
        starts[index]..starts[index] + self.text[starts[index]..end].trim_end_matches(['\n', '\r']).len()
    }
}

/// A stretch of a file.
#[derive(Clone)]
pub(crate) struct Span {
    pub file: Arc<SourceFile>,
    start: u32,
    end: u32,
    /// Lua reports lines alone.
    has_column: bool,
}

impl Span {
    /// `bytes` is clamped to the file and to whole characters.
    pub fn new(file: &Arc<SourceFile>, bytes: Range<usize>) -> Self {
        let start = file.text.floor_char_boundary(bytes.start);
        let end = file.text.ceil_char_boundary(bytes.end).max(start);
        Self { file: file.clone(), start: start as u32, end: end as u32, has_column: true }
    }

    /// A whole line, from 1, less its indent.
    pub fn line(file: &Arc<SourceFile>, line: usize) -> Self {
        let range = file.line_range(line);
        let start = range.end - file.text[range.clone()].trim_start().len();
        Self { has_column: false, ..Self::new(file, start..range.end) }
    }

    pub fn bytes(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn text(&self) -> &str {
        &self.file.text[self.bytes()]
    }

    pub fn line_number(&self) -> usize {
        self.file.line_of(self.start as usize)
    }

    /// In characters, from 1.
    pub fn column(&self) -> Option<usize> {
        let line_start = self.file.line_range(self.line_number()).start;
        self.has_column.then(|| self.file.text[line_start..self.start as usize].chars().count() + 1)
    }
}

impl PartialEq for Span {
    fn eq(&self, other: &Self) -> bool {
        self.start == other.start && self.file.path == other.file.path && self.file.pack == other.file.pack
    }
}

impl fmt::Debug for Span {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}/{}:{}", self.file.pack, self.file.path, self.line_number())
    }
}
