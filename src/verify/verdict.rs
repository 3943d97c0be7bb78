//! What a run concludes, and each thing's part in that.

use crate::named::named_enum;

named_enum! {
    /// The answer of a whole run.
    pub enum Verdict {
        /// Everything that was checked holds.
        Pass = "pass",
        /// Something failed for certain.
        Fail = "fail",
        /// Nothing failed for certain, but a question was left open.
        Unknown = "unknown",
    }
}

impl Verdict {
    /// A failure stands whatever else is open, and what is open is never a pass.
    pub fn of(failed: bool, undecided: bool) -> Self {
        match (failed, undecided) {
            (true, _) => Self::Fail,
            (false, true) => Self::Unknown,
            (false, false) => Self::Pass,
        }
    }
}

/// What one thing that was found does to the verdict.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Standing {
    /// It fails the run.
    Fails,
    /// It is only shown.
    Noted,
    /// Someone looked at it and let it pass, for this reason.
    Accepted(String),
}
