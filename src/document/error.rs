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

/// YAML stops some way after a no-break space, so that one is also looked for behind.
fn likely_cause(location: &Location) -> Option<&'static str> {
    let [before, marked, after] = location.split();
    let here: String = marked.chars().chain(after.chars()).take("Infinity".len()).collect();
    let follows_no_break_space =
        before.rsplitn(3, '\n').take(2).any(|line| line.contains(":\u{a0}"));
    json::likely_slip(here.as_bytes())
        .or(json::likely_slip("\u{a0}".as_bytes()).filter(|_| follows_no_break_space))
}
