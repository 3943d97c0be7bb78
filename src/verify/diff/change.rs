//! The parts of a diff.

use serde::Serialize;
use serde_json::Value;

use crate::engine::Status;
use crate::named::named_enum;

named_enum! {
    /// Which way a change goes, the most worrying first.
    pub enum Direction {
        /// More may happen.
        Looser = "looser",
        /// It may go either way, which counts as looser.
        Unanalysed = "unanalysed",
        /// Less may happen.
        Stricter = "stricter",
    }
}

impl Direction {
    /// Whether it counts as a loosening.
    pub fn fails(self) -> bool {
        self != Self::Stricter
    }
}

impl From<ruleproof_smt::Direction> for Direction {
    fn from(direction: ruleproof_smt::Direction) -> Self {
        match direction {
            ruleproof_smt::Direction::Looser => Self::Looser,
            ruleproof_smt::Direction::Stricter => Self::Stricter,
        }
    }
}

named_enum! {
    /// What changes.
    pub enum Aspect {
        /// The status of a request.
        Status = "status",
        /// A limit of a request that may run.
        Limit = "limit",
        /// How many approvals a request waits for, or who can give them.
        Approvers = "approvers",
        /// Which plans pass a plan rule.
        PlanRule = "planRule",
        /// What an action does to the facts of a plan.
        Effects = "effects",
        /// Which facts a tool's arguments give.
        Arguments = "arguments",
    }
}

/// One way in which decisions change.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Change {
    /// Which way.
    pub direction: Direction,
    /// Of what.
    pub aspect: Aspect,
    /// The action. A plan rule has none.
    pub action: Option<String>,
    /// The old status, if a request shows the change.
    pub from: Option<Status>,
    /// The new status, likewise.
    pub to: Option<Status>,
    /// The rules and built-in checks that make the stricter side so.
    pub rule_ids: Vec<String>,
    /// A request that shows it. It carries no approvals.
    pub witness: Option<Value>,
    /// Whether the request shows it once every approval wait is cleared.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub approved: bool,
    /// The request in words, and the engine's decisions of it.
    #[serde(skip)]
    pub ruling: Option<Ruling>,
}

impl Change {
    /// A change that no single request shows.
    pub(super) fn without_witness(
        direction: Direction,
        aspect: Aspect,
        action: Option<String>,
        rule_ids: Vec<String>,
    ) -> Self {
        let (from, to, witness, ruling) = (None, None, None, None);
        Self { direction, aspect, action, from, to, rule_ids, witness, approved: false, ruling }
    }
}

/// A witness and both its decisions, for a person.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Ruling {
    /// Who does what.
    pub request: String,
    /// What the old rulebook answers, and why.
    pub before: String,
    /// What the new one does.
    pub after: String,
}

/// Something that an author changed, with all that it does in one direction.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Edit {
    /// Which way.
    pub direction: Direction,
    /// What was changed, such as "tool `refund` lost the tag `money`".
    pub summary: String,
    /// If it is a rule, what that did in the old rulebook, in words.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub was: Option<String>,
    /// And what it does in the new.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub now: Option<String>,
    /// JSON Pointers to it in the old and in the new file, where it is in them.
    #[serde(skip)]
    pub places: [Option<String>; 2],
    /// What it does.
    pub changes: Vec<Change>,
}
