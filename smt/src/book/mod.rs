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
