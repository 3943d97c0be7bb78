//! Runs a test.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use super::{Expectation, Test};
use crate::engine::{Decider, Engine, Status};
use crate::json::Node;
use crate::model::{Id, Rule};
use crate::values::Number;

/// How a test went.
#[derive(Debug, Clone)]
pub struct Trial {
    /// The answer that its request got.
    pub actual: Expectation,
    /// The first way in which that is not the answer expected.
    pub mismatch: Option<Mismatch>,
    /// What decided, each with the reason that it gave.
    pub reasons: Vec<(Decider, String)>,
    /// The rules that had a say: each matched, and no earlier check had ended the decision.
    pub heard: Vec<Id<Rule>>,
}

/// Why a test failed.
#[derive(Debug, Clone)]
pub struct Mismatch {
    /// The JSON Pointer, from the test, to what it is about.
    pub pointer: &'static str,
    /// What was expected, and what came.
    pub message: String,
}

impl Test {
    /// Decides the request as `eval` does, and compares the answer.
    pub fn run(&self, rulebook: &Engine) -> Trial {
        let request = rulebook.read(&Node::from(&self.request)).verified();
        let decision =
            if self.approved { request.decide_as_if_approved() } else { request.decide() };
        let actual = Expectation::of(&decision, rulebook);
        let checks = decision.trace().iter().zip(decision.explain().trace);
        let deciding = checks.filter(|(check, _)| check.status == actual.status);
        let heard = decision.trace().iter().filter_map(|check| match check.by {
            Decider::Rule(rule) => Some(rule),
            Decider::Builtin(_) => None,
        });
        Trial {
            mismatch: self.expect.mismatch(&actual, decision.missing().is_some()),
            reasons: deciding.map(|(check, words)| (check.by, words.reason.into_owned())).collect(),
            heard: heard.collect(),
            actual,
        }
    }
}

impl Trial {
    /// Whether the answer is the one expected.
    pub fn passed(&self) -> bool {
        self.mismatch.is_none()
    }
}

impl Expectation {
    fn mismatch(&self, actual: &Self, is_malformed: bool) -> Option<Mismatch> {
        let differs = |pointer, expected: String, actual: String| {
            Some(Mismatch { pointer, message: format!("expected {expected}, but got {actual}") })
        };
        if self.status != actual.status {
            return differs("/expect/status", self.status.to_string(), actual.status.to_string());
        }
        if self.rules.is_some() && self.rule_set() != actual.rule_set() {
            return differs("/expect/rules", self.rules_in_words(), actual.rules_in_words());
        }
        // A slip in a request blocks it too, and would pass for the rule that the test is meant for.
        if self.rules.is_none() && is_malformed {
            let message = format!(
                "got {} only because the request is malformed; if that is meant, name the check under `rules`",
                Status::Block
            );
            return Some(Mismatch { pointer: "/request", message });
        }
        let none = BTreeMap::new();
        let got = actual.limits.as_ref().unwrap_or(&none);
        let expected = self.limits.as_ref().filter(|&expected| expected != got)?;
        differs("/expect/limits", limits_in_words(expected), limits_in_words(got))
    }

    fn rule_set(&self) -> BTreeSet<&String> {
        self.rules.iter().flatten().collect()
    }

    fn rules_in_words(&self) -> String {
        match self.rule_set().iter().map(|id| format!("`{id}`")).join(" and ") {
            none if none.is_empty() => format!("{} by no rule", self.status),
            rules => format!("{} by {rules}", self.status),
        }
    }
}

fn limits_in_words(limits: &BTreeMap<String, Number>) -> String {
    if limits.is_empty() {
        return "no limits".into();
    }
    limits.iter().map(|(id, most)| format!("{id} = {most}")).join(" and ")
}
