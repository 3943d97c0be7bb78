//! The words that all questions and answers share.

use std::time::Duration;

use serde::Serialize;
use serde_json::Value;

/// What Z3 found, unless it left the question open.
pub type Answer<T> = Result<T, Undecided>;

/// Told of each further amount of work that is done. Any thread may call it.
pub type Progress<'a> = &'a (dyn Fn(u64) + Sync);

/// A question has no answer: the [`Budget`] ran out, or its witness would be too large to write down.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("Z3 could not decide within its budget")]
pub struct Undecided;

/// The input is not what validation lets through.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// A member is absent, or has a value that the format does not allow.
    #[error("the solver cannot read `{0}`: validate the input first")]
    Unreadable(String),
    /// Two rulebooks to compare have no request in common.
    #[error("the rulebooks have different formats, so no request is meant for both")]
    DifferentFormats,
}

/// How much work Z3 may spend on one question.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Budget {
    /// Z3's own count of steps (`rlimit`), which does not depend on the machine. With none, nothing is decided.
    pub steps: u32,
    /// A backstop by the clock.
    pub time: Duration,
}

impl Default for Budget {
    fn default() -> Self {
        Self { steps: 200_000_000, time: Duration::from_secs(60) }
    }
}

/// The status of a decision, loosest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Status {
    /// It may run.
    Allow,
    /// It may run, but with less than it asked for.
    Limit,
    /// It must wait.
    Pause,
    /// It is refused.
    Block,
}

impl Status {
    pub(crate) const ALL: [Self; 4] = [Self::Allow, Self::Limit, Self::Pause, Self::Block];

    /// The format's word for it.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Allow => "ALLOW",
            Self::Limit => "LIMIT",
            Self::Pause => "PAUSE",
            Self::Block => "BLOCK",
        }
    }
}

/// Something in a rulebook that an answer rests on.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Ground {
    /// The rule with this index.
    Rule(usize),
    /// The built-in check with this id.
    Builtin(&'static str),
}

/// A request that shows something.
#[derive(Debug, Clone, PartialEq)]
pub struct Witness {
    /// The request, in the rulebook's dialect. It carries no approvals.
    pub request: Value,
    /// Whether it shows that only once every approval wait is cleared.
    pub approved: bool,
}
