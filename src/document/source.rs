//! A named text, and places in it.

use std::fmt;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use crate::json;

/// A file's name and text.
pub(super) struct Source {
    name: String,
    text: String,
    index: OnceLock<Index>,
}

/// Turns offsets into lines and columns by binary search, however long the lines are.
struct Index {
    line_starts: Vec<usize>,
    /// The bytes that do not start a character, and so take no column.
    continuations: Vec<usize>,
}

impl Source {
    pub(super) fn new(name: &str, text: &str) -> Arc<Self> {
        Arc::new(Self { name: name.into(), text: text.into(), index: OnceLock::new() })
    }

    pub(super) fn name(&self) -> &str {
        &self.name
    }

    pub(super) fn text(&self) -> &str {
        &self.text
    }

    /// The location of these bytes, widened to whole characters and cut to the text.
    pub(super) fn at(self: &Arc<Self>, span: Range<usize>) -> Location {
        let start = self.text.floor_char_boundary(span.start);
        let end = self.text.ceil_char_boundary(span.end).max(start);
        Location { source: Arc::clone(self), span: start..end }
    }

    pub(super) fn at_character(self: &Arc<Self>, offset: usize) -> Location {
        self.at(offset..offset + 1)
    }

    pub(super) fn offset(&self, position: json::Position) -> usize {
        let line_start = self.index().line_starts.get(position.line - 1);
        line_start.map_or(self.text.len(), |start| start + position.column - 1)
    }

    fn line_column(&self, offset: usize) -> LineColumn {
        let Index { line_starts, continuations } = self.index();
        let characters = |offset| offset - continuations.partition_point(|&at| at < offset);
        let line = line_starts.partition_point(|&start| start <= offset);
        LineColumn { line, column: characters(offset) - characters(line_starts[line - 1]) + 1 }
    }

    fn index(&self) -> &Index {
        self.index.get_or_init(|| {
            let breaks = memchr::memchr_iter(b'\n', self.text.as_bytes());
            Index {
                line_starts: std::iter::once(0).chain(breaks.map(|at| at + 1)).collect(),
                continuations: (0..self.text.len())
                    .filter(|&at| !self.text.is_char_boundary(at))
                    .collect(),
            }
        })
    }
}

/// A position as an editor shows it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct LineColumn {
    /// The line, from 1.
    pub line: usize,
    /// The Unicode code point in that line, from 1.
    pub column: usize,
}

/// A stretch of a file. It shares the file's text, so it is cheap to clone and can be shown alone.
#[derive(Clone)]
pub struct Location {
    source: Arc<Source>,
    span: Range<usize>,
}

impl Location {
    /// The name of the file.
    pub fn file(&self) -> &str {
        self.source.name()
    }

    /// Where it starts.
    pub fn start(&self) -> LineColumn {
        self.source.line_column(self.span.start)
    }

    /// The position just after it.
    pub fn end(&self) -> LineColumn {
        self.source.line_column(self.span.end)
    }

    /// The file's whole text in three parts: before the stretch, the stretch, and after it.
    pub fn split(&self) -> [&str; 3] {
        let (text, span) = (self.source.text(), &self.span);
        [&text[..span.start], &text[span.clone()], &text[span.end..]]
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let LineColumn { line, column } = self.start();
        write!(f, "{}:{line}:{column}", self.file())
    }
}

impl fmt::Debug for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Source").field("name", &self.name).finish_non_exhaustive()
    }
}
