//! Which of a user's rules and conditions the requests exercised.

use serde::Serialize;

use super::oracle::Book;
use crate::json::Node;

/// An entry for each rule of the compiled rulebook, in order.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Coverage(pub Vec<RuleCoverage>);

/// How often one rule was exercised.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct RuleCoverage {
    /// The rule's id.
    pub rule_id: String,
    /// Requests that it matched.
    pub matched: u64,
    /// Requests for which it was among the reasons.
    pub decided: u64,
    /// Each of its `when`.
    pub when: Vec<ConditionCoverage>,
    /// Each of its `history`.
    pub history: Vec<ConditionCoverage>,
}

/// How one condition came out, on complete requests that its rule selects.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct ConditionCoverage {
    /// How often it was true.
    pub held: u64,
    /// How often it was false.
    pub failed: u64,
}

impl ConditionCoverage {
    /// Whether it was seen both true and false.
    pub fn is_exercised(&self) -> bool {
        self.held > 0 && self.failed > 0
    }

    fn count(&mut self, held: bool) {
        *if held { &mut self.held } else { &mut self.failed } += 1;
    }
}

impl Coverage {
    pub(super) fn none(book: &Book) -> Self {
        let rules = book.rules.iter().map(|rule| RuleCoverage {
            rule_id: rule.id.clone(),
            matched: 0,
            decided: 0,
            when: vec![ConditionCoverage::default(); rule.when.len()],
            history: vec![ConditionCoverage::default(); rule.history.len()],
        });
        Self(rules.collect())
    }

    pub(super) fn observe(&mut self, book: &Book, request: &Node<'_>) {
        let ruling = book.decide(request);
        let Some(asked) = ruling.situation.as_ref().filter(|_| ruling.missing.is_none()) else {
            return;
        };
        for (rule, seen) in
            book.rules.iter().zip(&mut self.0).filter(|(rule, _)| asked.is_selected_by(rule))
        {
            if asked.matches(rule) {
                seen.matched += 1;
                seen.decided += u64::from(ruling.reasons().any(|line| line.id == rule.id));
            }
            rule.when.iter().zip(&mut seen.when).for_each(|(it, seen)| seen.count(asked.meets(it)));
            rule.history
                .iter()
                .zip(&mut seen.history)
                .for_each(|(it, seen)| seen.count(asked.meets_history(it)));
        }
    }

    pub(super) fn add(&mut self, more: &Self) {
        for (rule, more) in self.0.iter_mut().zip(&more.0) {
            rule.matched += more.matched;
            rule.decided += more.decided;
            let conditions = rule.when.iter_mut().chain(&mut rule.history);
            for (condition, more) in conditions.zip(more.when.iter().chain(&more.history)) {
                condition.held += more.held;
                condition.failed += more.failed;
            }
        }
    }
}
