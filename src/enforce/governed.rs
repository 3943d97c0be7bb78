//! What became of a call.

use serde::{Serialize, Serializer};
use serde_json::Value;

use crate::engine::{Explanation, Status};
use crate::json::serialize_members;
use crate::named::named_enum;

named_enum! {
    /// Whether a tool ran.
    pub enum RunOutcome {
        /// The executor was not invoked.
        NotRun = "not_run",
        /// It returned.
        Ran = "ran",
        /// It was invoked and failed: the call may have taken effect.
        Uncertain = "uncertain",
    }
}

named_enum! {
    /// Where a call went wrong.
    pub enum Stage {
        /// In reading it.
        Parse = "parse",
        /// In the harness or the store.
        Harness = "harness",
        /// The rulebook is not one for agents.
        Evaluate = "evaluate",
        /// In the executor.
        Executor = "executor",
    }
}

/// A failure, as opposed to an answer of the rulebook.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Fault {
    /// Where it happened.
    pub stage: Stage,
    /// What happened.
    pub message: String,
}

/// A request as the rulebook saw it, and its answer.
#[derive(Debug, Clone, PartialEq)]
pub struct Judged {
    /// Of several readings, the strictest. It carries its time, approvals and the part of the history
    /// that mattered, so that deciding it again gives the same answer.
    pub request: Value,
    /// The rulebook's answer. An executor may still have refused the call.
    pub status: Status,
}

/// The result of [`Adapter::govern`](super::Adapter::govern). It serializes to the format's JSON.
#[derive(Debug, Clone)]
#[non_exhaustive]
#[must_use]
pub struct Governed<'r, T> {
    /// The decision.
    pub decision: Explanation<'r>,
    /// Whether the tool ran.
    pub outcome: RunOutcome,
    /// What the rulebook was asked, if it got that far.
    pub judged: Option<Judged>,
    /// What the tool returned.
    pub result: Option<T>,
    /// What failed.
    pub error: Option<Fault>,
    /// The call's number in the store, if it awaits approval or its outcome is uncertain.
    pub ticket: Option<i64>,
}

impl<'r, T> Governed<'r, T> {
    pub(super) fn not_run(decision: Explanation<'r>) -> Self {
        let outcome = RunOutcome::NotRun;
        Self { decision, outcome, judged: None, result: None, error: None, ticket: None }
    }

    /// The decision's status.
    pub fn status(&self) -> Status {
        self.decision.status
    }

    /// Whether the executor was invoked.
    pub fn executed(&self) -> bool {
        self.outcome != RunOutcome::NotRun
    }
}

impl<T: Serialize> Serialize for Governed<'_, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serialize_members!(serializer, {
            "status" => self.status();
            "executed" => self.executed();
            "outcome" => self.outcome;
            "decision" => self.decision;
            "request" => self.judged.as_ref().map(|judged| &judged.request), if self.judged.is_some();
            "result" => self.result, if self.result.is_some();
            "error" => self.error, if self.error.is_some();
        })
    }
}
