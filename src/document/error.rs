//! Why a file is not a document.

use std::sync::Arc;

use super::{Location, MAX_BYTES, Source};
use crate::json;

/// A file that is not exactly one acceptable JSON or YAML value.
#[derive(Debug, Clone, thiserror::Error)]
#[error("{location}: {message}")]
pub struct Error {
    /// The stable name of this kind of error: `syntax`, `needs-quotes` or `too-large`.
    pub code: &'static str,
    /// The cause.
    pub message: String,
    /// How to mend it, where that is known.
    pub help: Option<String>,
    /// Where reading stopped.
    pub location: Location,
}

impl Error {
    pub(super) fn syntax(location: Location, message: impl Into<String>) -> Self {
        Self {
            code: "syntax",
            message: message.into(),
            help: likely_cause(&location).map(String::from),
            location,
        }
    }

    pub(super) fn json(source: &Arc<Source>, error: json::Error) -> Self {
        Self::syntax(source.at_character(source.offset(error.position)), error.message)
    }

    pub(super) fn empty(source: &Arc<Source>) -> Self {
        Self::syntax(source.at(0..0), "the file is empty")
    }

    pub(super) fn too_large(source: &Arc<Source>) -> Self {
        let message = format!("the file is larger than {} MiB", MAX_BYTES >> 20);
        Self { code: "too-large", ..Self::syntax(source.at(0..0), message) }
    }
}

/// Parsers say what they expected. This names the slips that people make, and are slow to see.
fn likely_cause(location: &Location) -> Option<&'static str> {
    let [before, marked, after] = location.split();
    let here: String = marked.chars().chain(after.chars()).take("Infinity".len()).collect();
    let recent = || before.rsplitn(3, '\n').take(2);
    let starts_with = |starts: &[&str]| starts.iter().any(|start| here.starts_with(start));
    Some(if starts_with(&["```"]) {
        "remove the Markdown code fence around the document"
    } else if starts_with(&["//", "/*", "#"]) {
        "JSON has no comments; in a `.yaml` file they start with `#`"
    } else if starts_with(&["NaN", "Infinity"]) {
        "a number must be finite"
    } else if starts_with(&["'", "“", "”"]) {
        "write strings in straight double quotes"
    } else if starts_with(&["\u{a0}"]) || recent().any(|line| line.contains(":\u{a0}")) {
        "there is a no-break space where a plain space is needed"
    } else {
        return None;
    })
}
