//! Rules that change no decision.

use ruleproof_smt::Undecided;

use super::{Error, Progress, Sweep, Verifier, listed};
use crate::conflicts::Severity;
use crate::engine::{Decider, Engine};
use crate::model::{Builtin, Id, Rule};

/// A rule that is no allow, and without which every well-formed request, approved or not, gets the
/// same status, limits, `then` and requests for approval.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct DeadRule {
    /// The rule.
    pub rule: Id<Rule>,
    /// A warning, but info for a never rule that only backs up a role list.
    pub severity: Severity,
    /// A minimal set of rules and built-in checks that make it so. Empty if it matches nothing.
    pub covered_by: Vec<Decider>,
    /// Those of them that are dead too: this one may be dead only while they stay.
    pub dead_too: Vec<Decider>,
}

impl Verifier<'_> {
    /// Every dead rule but the derived ones, in order.
    pub fn dead_rules(&self, progress: &dyn Progress) -> Result<Sweep<DeadRule>, Error> {
        let rules = self.rulebook.rules();
        progress.stage("dead rules", rules.len() as u64);
        let answers = self.book.dead_rules(&|steps| progress.advance(steps));
        let dead = answers.iter().filter(|(_, answer)| answer.is_ok());
        let dead = rules.set_of(dead.map(|&(rule, _)| Id::at(rule)));
        let is_dead = |by: &Decider| by.rule().is_some_and(|rule| dead.contains(rule));

        let (mut found, mut undecided) = (Vec::new(), Vec::new());
        for (index, answer) in answers {
            let rule = Id::at(index);
            match answer {
                Ok(grounds) => {
                    let covered_by = self.deciders(&grounds)?;
                    let severity = severity(&rules[rule], &covered_by);
                    let dead_too = covered_by.iter().copied().filter(is_dead).collect();
                    found.push(DeadRule { rule, severity, covered_by, dead_too });
                }
                Err(Undecided) => undecided.push(format!("whether `{}` is dead", rules[rule].id)),
            }
        }
        Ok(Sweep { found, undecided })
    }
}

fn severity(rule: &Rule, covered_by: &[Decider]) -> Severity {
    let backs_up_a_list = covered_by.contains(&Decider::Builtin(Builtin::RolePermitsAction))
        && covered_by.iter().all(|by| matches!(by, Decider::Builtin(_)));
    if rule.never && backs_up_a_list { Severity::Info } else { Severity::Warning }
}

impl DeadRule {
    /// What was found, in one clause.
    pub fn headline(&self, engine: &Engine) -> String {
        let id = &engine.rules()[self.rule].id;
        match self.severity {
            Severity::Info => format!("the never rule `{id}` only backs up a role list"),
            _ if self.covered_by.is_empty() => format!("`{id}` matches no well-formed request"),
            _ => {
                let covers = listed(self.covered_by.iter().copied(), engine);
                format!("`{id}` changes no decision, given {covers}")
            }
        }
    }

    /// Why the dead rules may not all go at once.
    pub fn caveat(&self, engine: &Engine) -> Option<String> {
        let others = listed(self.dead_too.iter().copied(), engine);
        (!self.dead_too.is_empty()).then(|| {
            format!(
                "what covers it is listed as dead too ({others}), and each may be dead only while \
                 the other stays: delete one at a time, and audit again"
            )
        })
    }

    /// What to do about it.
    pub fn advice(&self) -> &'static str {
        match self.severity {
            Severity::Info => "keep it, if it is meant to hold when the list grows",
            _ if self.covered_by.is_empty() => "correct its selectors or conditions, or delete it",
            _ => "delete it, or if it is meant to matter, narrow what covers it",
        }
    }
}
