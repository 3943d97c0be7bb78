//! What the fuzzer holds to be true of every rulebook and input.

mod deciding;
mod difference;
mod laws;
mod rulebooks;
mod solver;

use std::fmt;
use std::ops::AddAssign;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use itertools::Itertools;
use serde::Serialize;
use serde_json::Value;

use super::Requests;
use super::nodes::{items, member};
use super::oracle::Book;
use crate::json::Node;
use crate::named::named_enum;
use crate::rulebook::{self, Rulebook};

named_enum! {
    /// One comparison or law.
    pub enum Check {
        /// A generated source compiles.
        Valid = "valid",
        /// The conflict check finds what the oracle does, and its witnesses are true.
        Findings = "findings",
        /// The compiled rulebook is valid, has the rules that its areas call for, and compiles to itself.
        Recompiling = "recompiling",
        /// The pairs said to overlap are those that some request, of all there are, matches.
        Enumeration = "enumeration",
        /// The engine and the oracle give the same trace, limits, matches and missing facts.
        Decisions = "decisions",
        /// They give the same JSON.
        Explanations = "explanations",
        /// They evaluate a plan alike.
        Plan = "plan",
        /// A streaming backtest reports what deciding each event alone does.
        Backtest = "backtest",
        /// Z3 confirms the conflict check on every pair.
        Crosscheck = "crosscheck",
        /// The decision as encoded for Z3 is the engine's.
        Encoding = "encoding",
        /// The encoding cuts up the doubles as Z3's floating-point theory does.
        Doubles = "doubles",
        /// The diff of a rulebook with itself is `equivalent`.
        SelfDiff = "self-diff",
        /// Adding a rule never loosens.
        AddedRule = "added-rule",
        /// Adding a mission never loosens.
        Mission = "mission",
        /// The order of the rules never changes a status.
        RuleOrder = "rule-order",
        /// A request that leaves out a required fact is blocked.
        MissingFact = "missing-fact",
        /// Adding a delegation link never loosens.
        Delegation = "delegation",
        /// A robots' rulebook and its twin in the agents' dialect agree.
        Twin = "twin",
    }
}

/// How much was compared.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Counts {
    /// Pairs of rules on which Z3 confirmed the conflict check.
    pub pairs: u64,
    /// Decisions compared with the oracle's, those of plans and backtests included.
    pub requests: u64,
    /// Decisions compared with the encoding's.
    pub pinned: u64,
    /// Requests on which a law was tried.
    pub laws: u64,
    /// Questions that Z3 left open.
    pub undecided: u64,
}

impl AddAssign for Counts {
    fn add_assign(&mut self, more: Self) {
        self.pairs += more.pairs;
        self.requests += more.requests;
        self.pinned += more.pinned;
        self.laws += more.laws;
        self.undecided += more.undecided;
    }
}

/// What a check found.
#[derive(Debug)]
pub struct Fault {
    pub(super) message: String,
    /// What shrinking must not change, or any input that is merely invalid would pass for the fault.
    pub(super) sort: String,
}

impl Fault {
    fn new(message: impl ToString) -> Self {
        Self { message: message.to_string(), sort: String::new() }
    }

    /// A document that should have been valid was not.
    fn refused(error: rulebook::Error) -> Self {
        let sort = match &error {
            rulebook::Error::Invalid(problems) => {
                problems.iter().map(|it| &it.message).unique().join("\n")
            }
            other => other.to_string(),
        };
        Self { message: format!("a valid rulebook is refused: {error}"), sort }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl<E: std::error::Error> From<E> for Fault {
    fn from(error: E) -> Self {
        Self { message: error.to_string(), sort: "error".into() }
    }
}

type Checked = Result<Counts, Fault>;

/// A rulebook, as the engine and the oracle have each read it.
#[derive(Debug)]
pub struct Subject {
    /// The source or compiled rulebook.
    pub written: Arc<Value>,
    /// The engine's reading.
    pub rulebook: Rulebook,
    /// Makes inputs for it, from the oracle's reading.
    pub requests: Requests,
}

impl Subject {
    /// Reads it both ways, ignoring any stored findings. An invalid one is a fault.
    pub fn load(written: Arc<Value>) -> Result<Self, Fault> {
        without_panic(|| {
            let rulebook = Rulebook::recompile(&written).map_err(Fault::refused)?;
            Ok(Self { requests: Requests::of(&rulebook), rulebook, written })
        })
    }

    pub(super) fn oracle(&self) -> &Book {
        &self.requests.book
    }
}

impl Check {
    /// Runs it. `input` is an object with those members of a saved case that it reads: `requests`,
    /// `plan`, `events`, `rule` or `mission`.
    pub fn run(self, subject: &Subject, input: &Node<'_>) -> Checked {
        let requests = items(input, "requests");
        without_panic(|| match self {
            Self::Valid => Ok(Counts::default()),
            Self::Findings => rulebooks::findings(subject),
            Self::Recompiling => rulebooks::recompiling(subject),
            Self::Enumeration => rulebooks::enumeration(subject),
            Self::Decisions => deciding::decisions(subject, requests),
            Self::Explanations => deciding::explanations(subject, requests),
            Self::Plan => deciding::plan(subject, member(input, "plan")),
            Self::Backtest => deciding::backtest(subject, items(input, "events")),
            Self::Crosscheck => solver::crosscheck(subject),
            Self::Encoding => solver::encoding(subject, requests),
            Self::Doubles => solver::doubles(subject),
            Self::SelfDiff => solver::self_diff(subject),
            Self::AddedRule => laws::added_rule(subject, member(input, "rule"), requests),
            Self::Mission => laws::mission(subject, member(input, "mission"), requests),
            Self::RuleOrder => laws::rule_order(subject, requests),
            Self::MissingFact => laws::missing_fact(subject, requests),
            Self::Delegation => laws::delegation(subject, requests),
            Self::Twin => laws::twin(subject, requests),
        })
    }

    /// These may rightly take as long as Z3's budget allows.
    pub(super) fn asks_z3(self) -> bool {
        matches!(self, Self::Crosscheck | Self::Encoding | Self::Doubles | Self::SelfDiff)
    }
}

pub fn without_panic<T>(work: impl FnOnce() -> Result<T, Fault>) -> Result<T, Fault> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let said =
            panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
        Err(Fault {
            message: format!("a panic: {}", said.unwrap_or("no message")),
            sort: "panic".into(),
        })
    })
}
