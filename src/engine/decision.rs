//! The answer to a request, as indices.

use smallvec::SmallVec;

use super::refusal::Refusal;
use super::{Engine, RejectionCode, Request};
use crate::model::{Approver, Builtin, Id, Limit, Outcome, Rule};
use crate::named::named_enum;

named_enum! {
    /// What may happen, from the loosest answer to the strictest.
    pub enum Status {
        /// Go ahead.
        Allow = "ALLOW",
        /// Go ahead, with less than was asked for.
        Limit = "LIMIT",
        /// Not yet.
        Pause = "PAUSE",
        /// No.
        Block = "BLOCK",
    }
}

impl Status {
    /// Whether the action may run now.
    pub fn may_run(self) -> bool {
        self <= Self::Limit
    }
}

/// What made a check.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Decider {
    /// The engine itself.
    Builtin(Builtin),
    /// A rule.
    Rule(Id<Rule>),
}

impl Decider {
    /// Its `ruleId`.
    pub fn id(self, engine: &Engine) -> &str {
        match self {
            Self::Builtin(builtin) => builtin.id(engine.dialect()),
            Self::Rule(rule) => &engine.rules()[rule].id,
        }
    }

    /// The rule, if it is one.
    pub fn rule(self) -> Option<Id<Rule>> {
        if let Self::Rule(rule) = self { Some(rule) } else { None }
    }

    /// The authority behind it, or `builtin`.
    pub fn set_by(self, engine: &Engine) -> &str {
        match self {
            Self::Builtin(_) => Builtin::SET_BY,
            Self::Rule(rule) => {
                &engine.vocabulary().authorities[engine.rules()[rule].origin.set_by].id
            }
        }
    }

    /// If it is one that waits for approval, then whose.
    pub(crate) fn approver(self, engine: &Engine) -> Option<Option<&Approver>> {
        match self {
            Self::Builtin(builtin) => (builtin == Builtin::UnknownAction).then_some(None),
            Self::Rule(rule) => match &engine.rules()[rule].outcome {
                Outcome::Approval(by) => Some(by.as_ref()),
                _ => None,
            },
        }
    }
}

/// One step of a decision's trace.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Check {
    /// What made it.
    pub by: Decider,
    /// What it said.
    pub status: Status,
}

pub(super) type Matches = SmallVec<Id<Rule>, 6>;

/// The answer to a [`Request`]. [`explain`](Self::explain) puts it into words and JSON.
#[derive(Debug, Clone)]
#[must_use]
pub struct Decision<'r, 'a> {
    pub(super) request: &'r Request<'a>,
    pub(super) status: Status,
    pub(super) trace: SmallVec<Check, 6>,
    pub(super) matches: Matches,
    pub(super) limits: SmallVec<(Id<Limit>, f64), 2>,
    pub(super) refusal: Option<Refusal>,
    /// For each wait that met approvals: the place of the one that cleared it, or why each did not.
    pub(super) hearings: Vec<(Decider, Result<usize, Vec<RejectionCode>>)>,
}

impl<'r, 'a> Decision<'r, 'a> {
    /// The request that it answers.
    pub fn request(&self) -> &'r Request<'a> {
        self.request
    }

    /// The strictest status in the trace.
    pub fn status(&self) -> Status {
        self.status
    }

    /// Every check that was made, in order.
    pub fn trace(&self) -> &[Check] {
        &self.trace
    }

    /// What made the checks that have the decision's status.
    pub fn reasons(&self) -> impl Iterator<Item = Decider> {
        self.trace.iter().filter(|check| check.status == self.status).map(|check| check.by)
    }

    /// Every rule whose selectors and conditions hold, whether or not it got a say.
    pub fn matches(&self) -> &[Id<Rule>] {
        &self.matches
    }

    /// The ceilings to run under. There are none unless the action may run.
    pub fn limits(&self) -> &[(Id<Limit>, f64)] {
        if self.status.may_run() { &self.limits } else { &[] }
    }

    /// What to do instead, on BLOCK.
    pub fn instead(&self) -> Option<&'a str> {
        let rules = self.request.engine.rules();
        self.reasons().find_map(|reason| match reason {
            Decider::Rule(rule) => match &rules[rule].outcome {
                Outcome::Deny(instead) => instead.as_deref(),
                _ => None,
            },
            Decider::Builtin(_) => None,
        })
    }

    /// What asks for an approval that it has not got, on PAUSE.
    pub fn awaiting_approval(&self) -> impl Iterator<Item = Decider> {
        self.reasons().filter(|reason| {
            self.status == Status::Pause && reason.approver(self.request.engine).is_some()
        })
    }

    /// If the request was refused for what it lacks, the facts and members in question: `request` for its
    /// shape, `args`, or any of the facts, `now`, `consumedApprovals`, `approvedBy` and `history`.
    pub fn missing(&self) -> Option<Vec<&'a str>> {
        match self.refusal.as_ref()? {
            Refusal::Malformed(_) => Some(vec!["request"]),
            Refusal::Arguments(_) => Some(vec!["args"]),
            Refusal::Lacks(lacks) => {
                Some(lacks.iter().map(|lack| lack.name(self.request.engine.vocabulary())).collect())
            }
            Refusal::Anonymous => Some(Vec::new()),
            _ => None,
        }
    }

    /// Whether some approval failed to clear a wait for this cause.
    pub fn rejected(&self, code: RejectionCode) -> bool {
        self.hearings
            .iter()
            .any(|(_, heard)| heard.as_ref().is_err_and(|codes| codes.contains(&code)))
    }
}
