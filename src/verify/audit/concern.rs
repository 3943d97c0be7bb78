//! One thing that an audit found, of whatever sort.

use std::borrow::Cow;

use serde_json::Value;

use super::Stage;
use crate::conflicts::{Finding, Severity};
use crate::engine::Engine;
use crate::json::Fingerprint;
use crate::model::{Id, Rule};
use crate::rulebook::Rulebook;
use crate::verify::sampler::dated;
use crate::verify::{Conclusion, DeadRule, Proof, Standing, Warning};

/// Something that a person may need to look at.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Concern {
    /// What an acceptance file calls it. It changes when the meaning of what it is about does.
    pub id: String,
    /// What it is.
    pub topic: Topic,
    /// What it does to the verdict.
    pub standing: Standing,
}

/// What a [`Concern`] is.
#[derive(Debug, Clone)]
pub enum Topic {
    /// A finding of the conflict check. One between two rules has its occurrence.
    Finding(Finding, Option<Occurrence>),
    /// A rule that changes no decision.
    DeadRule(DeadRule),
    /// Another likely mistake.
    Warning(Warning),
    /// All that is looser than in the rulebook with this fingerprint. The audit's diff says what.
    Loosening(Fingerprint),
    /// A property that is refuted or vacuous.
    Property(Box<Proof>),
}

/// Whether a real request matches both rules of a finding.
#[derive(Debug, Clone, PartialEq)]
pub enum Occurrence {
    /// The conflict check's own witness does. It is made again when it is shown, for there may be millions.
    AsFound,
    /// This request does.
    With(Box<Value>),
    /// None does, for this reason.
    Harmless(String),
    /// Z3 could not decide.
    Undecided,
}

/// The conflict check's witness, as a well-formed request.
pub(super) fn found_witness(finding: Finding, engine: &Engine) -> Option<Value> {
    serde_json::to_value(finding.described(engine).witness()?).ok().map(dated)
}

pub(super) const LOOSENING: &str = "loosening";
pub(super) const REFUTED: &str = "refuted-property";
pub(super) const VACUOUS: &str = "vacuous-property";

impl Topic {
    /// The check that found it.
    pub fn stage(&self) -> Stage {
        match self {
            Self::Finding(..) => Stage::Conflicts,
            Self::DeadRule(_) => Stage::DeadRules,
            Self::Warning(_) => Stage::Warnings,
            Self::Loosening(_) => Stage::Diff,
            Self::Property(_) => Stage::Properties,
        }
    }

    /// The stable name of its kind.
    pub fn code(&self) -> &'static str {
        match self {
            Self::Finding(finding, _) => finding.kind.name(),
            Self::DeadRule(_) => "dead-rule",
            Self::Warning(warning) => warning.code(),
            Self::Loosening(_) => LOOSENING,
            Self::Property(proof) if proof.result == Conclusion::Vacuous => VACUOUS,
            Self::Property(_) => REFUTED,
        }
    }

    /// How much it matters, if it is real. What fails at every level counts as a conflict.
    pub fn severity(&self) -> Severity {
        match self {
            Self::Finding(finding, _) => finding.severity,
            Self::DeadRule(dead) => dead.severity,
            Self::Warning(_) => Severity::Warning,
            Self::Loosening(_) | Self::Property(_) => Severity::Conflict,
        }
    }

    pub(super) fn fails_at(&self, level: Severity) -> bool {
        let is_real = !matches!(
            self,
            Self::Finding(_, Some(Occurrence::Harmless(_) | Occurrence::Undecided))
        );
        is_real && self.severity() >= level
    }

    /// The rules that it is about.
    pub fn rules(&self) -> &[Id<Rule>] {
        match self {
            Self::Finding(finding, _) => finding.rules(),
            Self::DeadRule(dead) => std::slice::from_ref(&dead.rule),
            Self::Warning(warning) => warning.rule().map_or_default(std::slice::from_ref),
            Self::Loosening(_) | Self::Property(_) => &[],
        }
    }

    /// The ids of the rules or plan rules that it is about.
    pub fn rule_ids<'e>(&self, engine: &'e Engine) -> Vec<&'e str> {
        match self {
            Self::Finding(finding, _) => finding.described(engine).rule_ids(),
            _ => self.rules().iter().map(|&rule| engine.rules()[rule].id.as_str()).collect(),
        }
    }

    /// A request that shows it, which has been through the engine.
    pub fn witness(&self, engine: &Engine) -> Option<Cow<'_, Value>> {
        match self {
            Self::Finding(finding, Some(Occurrence::AsFound)) => {
                found_witness(*finding, engine).map(Cow::Owned)
            }
            Self::Finding(_, Some(Occurrence::With(request))) => Some(Cow::Borrowed(request)),
            Self::Warning(Warning::DelegationBypass(_, request)) => Some(Cow::Borrowed(request)),
            Self::Property(proof) => proof.witness.as_ref().map(|it| Cow::Borrowed(&it.request)),
            _ => None,
        }
    }

    /// What was found, in one clause.
    pub fn headline(&self, rulebook: &Rulebook) -> String {
        match self {
            Self::Finding(finding, _) => finding.described(rulebook).headline(),
            Self::DeadRule(dead) => dead.headline(rulebook),
            Self::Warning(warning) => warning.headline(rulebook),
            Self::Loosening(old) => {
                format!("{} is looser than {}", rulebook.fingerprint().short(), old.short())
            }
            Self::Property(proof) => format!("the property `{}` is {}", proof.id, proof.result),
        }
    }
}
