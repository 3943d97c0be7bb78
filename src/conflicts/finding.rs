//! What the conflict check finds.

use serde::{Serialize, Serializer};

use super::{Site, Witness};
use crate::engine::Engine;
use crate::json::serialize_members;
use crate::model::{Id, PlanRule, Rule};
use crate::named::named_enum;

named_enum! {
    /// What sort of finding it is.
    pub enum Kind {
        /// An allow meets a never rule.
        NeverVsRule = "never_vs_rule",
        /// A lower authority is looser than a higher one.
        AuthorityOverride = "authority-override",
        /// One authority both allows and restricts.
        Contradiction = "contradiction",
        /// A rule lies inside a stricter one.
        Shadowed = "shadowed",
        /// A selector selects nothing.
        UnmatchedSelector = "unmatched_selector",
        /// Two rules set different ceilings.
        LimitDisagreement = "limit_disagreement",
        /// A lower authority is stricter than a higher one.
        Tightening = "tightening",
        /// A rule lies inside one with the same answer.
        Duplicate = "duplicate",
    }
}

named_enum! {
    /// How much a finding matters, least first.
    pub enum Severity {
        /// Usually meant.
        Info = "info",
        /// Often a mistake.
        Warning = "warning",
        /// A rule does not do what it says.
        Conflict = "conflict",
    }
}

named_enum! {
    /// Whether the check knows that a request shows a finding.
    pub enum Certainty {
        /// It does.
        Certain = "certain",
        /// It depends on history, which the check does not model.
        Possible = "possible",
    }
}

/// One finding, as indices. [`described`](Self::described) gives its words and JSON.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Finding {
    /// What sort it is.
    pub kind: Kind,
    /// How much it matters.
    pub severity: Severity,
    /// Whether history could rule it out.
    pub certainty: Certainty,
    /// What it is about.
    pub subject: Subject,
}

/// What a finding is about.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Subject {
    /// One rule.
    Rule(Id<Rule>),
    /// Two rules, the looser or the inner one first, and a reachable site that both select.
    Pair([Id<Rule>; 2], Site),
    /// Two plan rules.
    PlanRules([Id<PlanRule>; 2]),
}

impl Finding {
    pub(super) fn certain(kind: Kind, severity: Severity, subject: Subject) -> Self {
        Self { kind, severity, certainty: Certainty::Certain, subject }
    }

    /// Its rules. A finding about plan rules has none.
    pub fn rules(&self) -> &[Id<Rule>] {
        match &self.subject {
            Subject::Rule(rule) => std::slice::from_ref(rule),
            Subject::Pair(rules, _) => rules,
            Subject::PlanRules(_) => &[],
        }
    }

    /// This finding with the rulebook that it is about.
    pub fn described(self, engine: &Engine) -> Described<'_> {
        Described { finding: self, engine }
    }
}

/// A finding with its rulebook. It serializes as the formats store it.
#[derive(Debug, Clone, Copy)]
pub struct Described<'e> {
    /// The finding.
    pub finding: Finding,
    pub(super) engine: &'e Engine,
}

impl<'e> Described<'e> {
    /// The ids of its rules or plan rules.
    pub fn rule_ids(&self) -> Vec<&'e str> {
        let model = self.engine.model();
        match self.finding.subject {
            Subject::PlanRules(rules) => {
                rules.iter().map(|&rule| model.plan_rules[rule].id.as_str()).collect()
            }
            _ => self.finding.rules().iter().map(|&rule| model.rules[rule].id.as_str()).collect(),
        }
    }

    /// A request that matches both rules, for a certain finding between two.
    pub fn witness(&self) -> Option<Witness<'e>> {
        match self.finding {
            Finding {
                certainty: Certainty::Certain, subject: Subject::Pair(rules, site), ..
            } => Some(Witness::of(self.engine, rules, site)),
            _ => None,
        }
    }
}

impl Serialize for Described<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let witness = self.witness();
        serialize_members!(serializer, {
            "kind" => self.finding.kind;
            "severity" => self.finding.severity;
            "ruleIds" => self.rule_ids();
            "certainty" => self.finding.certainty;
            "witness" => witness, if witness.is_some();
            "message" => self.message();
        })
    }
}
