//! The release gate: every check that its inputs allow, and one verdict.

mod acceptance;
mod concern;
mod identity;
mod json;
mod review;
mod run;

use ruleproof_smt::Crosscheck;

pub use acceptance::{Acceptance, Entry, Expiry, acceptance_shape};
pub use concern::{Concern, Occurrence, Topic};
pub use review::Review;

use super::diff::Diff;
use super::{Proof, Properties, Sample, Standing, Verdict};
use crate::backtest::Replayed;
use crate::conflicts::Severity;
use crate::model::Problem;
use crate::named::named_enum;
use crate::rulebook::Rulebook;

named_enum! {
    /// One of an audit's checks.
    pub enum Stage {
        /// The rulebook is valid.
        Validation = "validation",
        /// The conflict check, and whether each finding occurs.
        Conflicts = "conflicts",
        /// Z3 confirms the conflict check.
        Crosscheck = "crosscheck",
        /// The encoding and the engine decide a sample alike.
        Sample = "sample",
        /// The rules that change no decision.
        DeadRules = "deadRules",
        /// What else authors get wrong.
        Warnings = "warnings",
        /// What changed since an earlier release.
        Diff = "diff",
        /// The author's own claims.
        Properties = "properties",
        /// What a recorded log would have met.
        Backtest = "backtest",
    }
}

/// What an audit is given besides the rulebook.
#[derive(Debug, Clone, Copy)]
pub struct AuditOptions<'a> {
    /// The least severity that fails it.
    pub fail_on: Severity,
    /// The release before this one, to compare with.
    pub against: Option<&'a Rulebook>,
    /// What to prove.
    pub properties: Option<&'a Properties>,
    /// A log that was replayed on the rulebook. It is evidence, and fails nothing.
    pub log: Option<&'a Replayed<'a>>,
    /// What is wrong with the findings that a compiled rulebook stores. Any of it fails the audit.
    pub stale_findings: &'a [Problem],
}

impl Default for AuditOptions<'_> {
    fn default() -> Self {
        Self {
            fail_on: Severity::Conflict,
            against: None,
            properties: None,
            log: None,
            stale_findings: &[],
        }
    }
}

/// All that an audit found. It serializes as `audit --format json` prints it.
#[derive(Debug)]
#[non_exhaustive]
pub struct Audit<'a> {
    /// What was audited.
    pub rulebook: &'a Rulebook,
    /// And how.
    pub options: AuditOptions<'a>,
    /// Everything that a person may need to look at, stage by stage.
    pub concerns: Vec<Concern>,
    /// Z3's opinion of the conflict check.
    pub crosscheck: Crosscheck,
    /// The comparison of the encoding with the engine.
    pub sample: Sample,
    /// What changed, if there was a release to compare with.
    pub diff: Option<Diff>,
    /// The result for each property, if there were any.
    pub proofs: Vec<Proof>,
    /// Each question that was left open, in words.
    pub undecided: Vec<(Stage, String)>,
    /// What became of the entries of an acceptance file, if one was [applied](Self::accept).
    pub review: Option<Review>,
}

impl Audit<'_> {
    /// Whether the rulebook may be released.
    pub fn verdict(&self) -> Verdict {
        // With the two readings at odds, not even a failure is certain.
        if !self.crosscheck.disagreements.is_empty() {
            return Verdict::Unknown;
        }
        let any = |verdict| Stage::ALL.iter().any(|&stage| self.verdict_of(stage) == Some(verdict));
        Verdict::of(any(Verdict::Fail), any(Verdict::Unknown))
    }

    /// How one check went, unless it was skipped for lack of its input.
    pub fn verdict_of(&self, stage: Stage) -> Option<Verdict> {
        match stage {
            Stage::Validation => Some(Verdict::of(!self.options.stale_findings.is_empty(), false)),
            Stage::Crosscheck => Some(super::crosscheck_verdict(&self.crosscheck)),
            Stage::Diff if self.diff.is_none() => None,
            Stage::Properties if self.options.properties.is_none() => None,
            Stage::Backtest if self.options.log.is_none() => None,
            _ => Some(Verdict::of(
                self.concerns_of(stage).any(|concern| concern.standing == Standing::Fails),
                self.undecided.iter().any(|&(open, _)| open == stage),
            )),
        }
    }

    /// The result for each property, with its concern if it is refuted or vacuous.
    pub fn judged_proofs(&self) -> impl Iterator<Item = (&Proof, Option<&Concern>)> {
        let mut concerns = self.concerns_of(Stage::Properties);
        self.proofs.iter().map(move |proof| {
            (proof, (proof.result.verdict() == Verdict::Fail).then(|| concerns.next()).flatten())
        })
    }

    /// The concern that stands for all loosenings, if there is any.
    pub fn loosening(&self) -> Option<&Concern> {
        self.concerns_of(Stage::Diff).next()
    }

    /// What one check found.
    pub fn concerns_of(&self, stage: Stage) -> impl Iterator<Item = &Concern> + Clone {
        self.concerns.iter().filter(move |concern| concern.topic.stage() == stage)
    }
}
