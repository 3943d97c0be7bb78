//! A rulebook as plain data, read from its JSON in either dialect.

mod fact;
mod index;
pub(crate) mod json;
mod names;
mod request;
mod rule;
mod vocabulary;

use std::sync::{Arc, OnceLock};

pub(crate) use fact::{Condition, DAYS, Datum, Domain, Fact, Op, Test, minute_of};
pub(crate) use names::{Names, Region, unused_name};
pub(crate) use request::{Entry, Request};
pub(crate) use rule::{Count, Outcome, PlanCheck, PlanRule, Rule, Selection};
use serde_json::Value;
pub(crate) use vocabulary::Vocabulary;

use self::index::Index;
use self::json::{Words, each};
use crate::{Budget, Error};

/// A rulebook that Z3 can be asked about.
#[derive(Debug)]
pub struct Book {
    pub(crate) vocabulary: Vocabulary,
    pub(crate) rules: Vec<Rule>,
    pub(crate) plan_rules: Vec<PlanRule>,
    pub(crate) budget: Budget,
    /// By rule, once Z3 has been asked: whether it is an unconditional never rule.
    pub(crate) walls: Vec<OnceLock<bool>>,
    index: OnceLock<Index>,
}

impl Book {
    /// Reads a compiled rulebook that has passed validation. This is quick: nothing is encoded yet.
    pub fn new(rulebook: &Value) -> Result<Self, Error> {
        Self::among(rulebook, Arc::new(Names::of(&[rulebook], Words::of(rulebook)?)?))
    }

    /// Sets how much work each question may take.
    #[must_use]
    pub fn with_budget(self, budget: Budget) -> Self {
        Self { budget, ..self }
    }

    /// Reads a rulebook against names that include its own.
    pub(crate) fn among(rulebook: &Value, names: Arc<Names>) -> Result<Self, Error> {
        let vocabulary = Vocabulary::read(rulebook, Words::of(rulebook)?, names)?;
        let rules: Vec<_> = each(rulebook, "rules", |rule| vocabulary.read_rule(rule))?;
        Ok(Self {
            walls: vec![OnceLock::new(); rules.len()],
            index: OnceLock::new(),
            rules,
            plan_rules: each(rulebook, "planRules", |rule| vocabulary.read_plan_rule(rule))?,
            vocabulary,
            budget: Budget::default(),
        })
    }

    /// The only rules that can match a request in `region`.
    pub(crate) fn rules_meeting(&self, region: &Region) -> Vec<usize> {
        let index = || Index::new(&self.rules, &Region::nothing(&self.vocabulary.names));
        self.index.get_or_init(index).meeting(region).ones().collect()
    }
}

#[cfg(test)]
pub(crate) mod tests {
    use serde_json::json;

    use super::*;

    /// Two roles, two tools and two scopes, with these rules. Each denies, and selects all unless it says.
    pub fn book(rules: impl IntoIterator<Item = Value>) -> Book {
        let complete = |(number, mut rule): (usize, Value)| {
            (rule["id"], rule["setBy"]) = (format!("r{number}").into(), "owner".into());
            rule["then"] = json!({"answer": "deny"});
            rule
        };
        let role = |id| json!({"id": id, "kind": "agent", "tools": ["read", "pay"]});
        let rulebook = json!({
            "format": "neuroverse-governance/1", "authorities": [{"id": "owner"}],
            "roles": [role("clerk"), role("guest")],
            "tools": [{"id": "read"}, {"id": "pay"}],
            "scopes": [{"id": "shop"}, {"id": "bank"}],
            "facts": [{"id": "amount", "type": "number"}, {"id": "payee", "type": "string"}],
            "rules": rules.into_iter().enumerate().map(complete).collect::<Value>(),
        });
        Book::new(&rulebook).unwrap()
    }

    #[test]
    fn regions_meet_only_if_they_do_on_every_axis() {
        let book = book([
            json!({"who": "clerk", "does": "pay", "where": "bank"}),
            json!({"who": "guest"}),
            json!({"does": "read"}),
            json!({"where": "shop"}),
            json!({"who": "clerk"}),
            json!({"who": "guest", "does": "read"}),
        ]);
        let region = |rule: usize| &book.rules[rule].selection.region;
        assert_eq!(book.rules_meeting(region(0)), [0, 4]);
        assert_eq!(
            [1, 2, 3, 4].map(|rule| region(0).meets(region(rule))),
            [false, false, false, true]
        );

        let mut narrowed = region(4).clone();
        narrowed.narrow_to(region(0));
        assert_eq!(narrowed, *region(0));
    }

    #[test]
    fn an_unused_name_is_the_stem_made_longer() {
        assert_eq!(unused_name("other", |name| name.len() < 7), "other__");
    }

    #[test]
    fn a_day_ends_before_midnight() {
        assert_eq!(["23:59", "24:00"].map(minute_of), [Some(1439), None]);
    }
}
