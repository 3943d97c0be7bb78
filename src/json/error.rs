//! Why a text is not acceptable JSON, and where.

use std::fmt;

/// A text that is not exactly one acceptable JSON value.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{position}: {message}")]
pub struct Error {
    /// The cause.
    pub message: String,
    /// Where reading stopped.
    pub position: Position,
}

impl From<serde_json::Error> for Error {
    fn from(error: serde_json::Error) -> Self {
        let (line, column) = (error.line(), error.column());
        let text = error.to_string();
        let message = text.trim_suffix(&format!(" at line {line} column {column}"));
        Self {
            message: message.into(),
            position: Position { line: line.max(1), column: column.max(1) },
        }
    }
}

/// Parsers say what they expected. This names a slip that people make, by the text where reading stopped.
pub(crate) fn likely_slip(here: &[u8]) -> Option<&'static str> {
    const SLIPS: &[(&[&str], &str)] = &[
        (&["```"], "remove the Markdown code fence around the document"),
        (&["//", "/*", "#"], "JSON has no comments; in a `.yaml` file they start with `#`"),
        (&["NaN", "Infinity"], "a number must be finite"),
        (&["'", "“", "”"], "write strings in straight double quotes"),
        (&["\u{a0}"], "there is a no-break space where a plain space is needed"),
    ];
    let is_here = |start: &&str| here.starts_with(start.as_bytes());
    SLIPS.iter().find(|(starts, _)| starts.iter().any(is_here)).map(|&(_, cause)| cause)
}

/// A place in a text.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Position {
    /// The line, from 1.
    pub line: usize,
    /// The byte in that line, from 1.
    pub column: usize,
}

impl Position {
    /// The first byte.
    pub const START: Self = Self { line: 1, column: 1 };

    /// Where one is after reading `bytes` from here.
    pub(super) fn after(self, bytes: &[u8]) -> Self {
        match memchr::memrchr(b'\n', bytes) {
            Some(last) => Self {
                line: self.line + memchr::memchr_iter(b'\n', bytes).count(),
                column: bytes.len() - last,
            },
            None => Self { column: self.column + bytes.len(), ..self },
        }
    }

    /// This place in a text that itself starts at `origin`.
    pub(super) fn within(self, origin: Self) -> Self {
        match self.line {
            1 => Self { column: origin.column + self.column - 1, ..origin },
            line => Self { line: origin.line + line - 1, ..self },
        }
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}, column {}", self.line, self.column)
    }
}
