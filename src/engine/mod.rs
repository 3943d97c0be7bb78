//! Decides requests and plans.
//!
//! Deciding has three stages, so that a caller pays only for what it uses. [`Engine::read`] turns JSON
//! into a [`Request`] of indices and codes. [`Request::decide`] gives a [`Decision`], which holds
//! indices too. [`Decision::explain`] makes the sentences and the formats' JSON.

mod approval;
mod decide;
mod decision;
mod explanation;
mod history;
mod index;
mod issue;
mod ledger;
mod matching;
mod plan;
mod refusal;
mod request;
mod screen;
mod sentence;
mod signature;

pub use approval::RejectionCode;
pub use decide::Given;
pub use decision::{Check, Decider, Decision, Status};
pub use explanation::{ApprovalRequest, ApprovalUse, ExplainedCheck, Explanation, Rejection};
pub use history::{Completeness, History, HistoryEntry};
pub(crate) use index::Index;
pub use issue::{CALL_DIGEST, IssueError, Terms};
pub use ledger::{Ledger, LedgerLayout};
pub use plan::{PlanCheckResult, PlanResult, StepResult, Violation, ViolationSource};
pub use request::{Names, Request};
#[cfg(feature = "smt")]
pub(crate) use sentence::supplied;
pub use sentence::{request_in_words, witness_in_words};
pub use signature::{
    ApprovalKey, PrivateKey, PublicKey, SignatureError, VerifiedApproval, sign_approval,
    sign_rulebook, verify_rulebook,
};

use crate::json::{Fingerprint, Node};
use crate::model::{Dialect, Model, Rule, Table, Vocabulary};

/// A valid rulebook, indexed for deciding. A [`Rulebook`](crate::Rulebook) dereferences to one.
#[derive(Debug, Clone)]
pub struct Engine {
    model: Model,
    index: Index,
    fingerprint: Fingerprint,
}

impl Engine {
    /// `index` is that of `model`.
    pub(crate) fn new(model: Model, index: Index, fingerprint: Fingerprint) -> Self {
        Self { model, index, fingerprint }
    }

    /// Reads a request. Any JSON will do: what is no valid request is decided as BLOCK.
    pub fn read<'a>(&'a self, request: &Node<'a>) -> Request<'a> {
        Request::read(self, request, None)
    }

    /// Reads a request, verifies its signed approvals, decides it and explains why.
    pub fn evaluate<'a>(&'a self, request: &Node<'a>) -> Explanation<'a> {
        self.read(request).verified().decide().explain()
    }

    /// What the rulebook means.
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// What it declares.
    pub fn vocabulary(&self) -> &Vocabulary {
        &self.model.vocabulary
    }

    /// Its rules in order, the derived ones included.
    pub fn rules(&self) -> &Table<Rule> {
        &self.model.rules
    }

    /// The format that it is written in.
    pub fn dialect(&self) -> Dialect {
        self.model.vocabulary.dialect
    }

    /// The fingerprint of its compiled form.
    pub fn fingerprint(&self) -> &Fingerprint {
        &self.fingerprint
    }

    pub(crate) fn index(&self) -> &Index {
        &self.index
    }
}
