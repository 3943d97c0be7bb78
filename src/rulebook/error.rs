//! Why there is no rulebook.

use itertools::Itertools;

use crate::conflicts::TooManyFindings;
use crate::json;
use crate::model::Problem;

/// Why a document did not give a [`Rulebook`](super::Rulebook).
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// It is not acceptable JSON.
    #[error(transparent)]
    Json(#[from] json::Error),
    /// It is invalid, in each of these ways.
    #[error("{}", .0.iter().format("\n"))]
    Invalid(Vec<Problem>),
    /// It is past a limit of size, so there is no verdict on it.
    #[error("the rulebook is too large: {what} come to {size}, and the limit is {limit}")]
    TooLarge {
        /// What was measured.
        what: &'static str,
        /// How large that is.
        size: u64,
        /// How large it may be.
        limit: u64,
    },
    /// Its conflict check is past a limit of size, likewise.
    #[error(transparent)]
    TooManyFindings(#[from] TooManyFindings),
}
