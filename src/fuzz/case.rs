//! One case: a rulebook, and every check of it.

use std::sync::Arc;

use serde_json::{Value, json};

use super::checks::{Check, Counts, Fault, Subject};
use super::generate::{Author, mission, mutant};
use super::nodes::{list, object, to_value};
use super::watch::Watch;
use super::{Coverage, Dice, Failure, Recipe};
use crate::json::Node;

/// Requests are made and compared this many at a time, which keeps them in the processor's cache.
const BATCH: usize = 100;

/// A user's own rulebook.
#[derive(Debug)]
pub struct Given {
    pub subject: Subject,
    /// What its mutants are made from.
    pub source: Value,
}

pub struct Outcome {
    pub counts: Counts,
    pub coverage: Option<Coverage>,
    pub failure: Option<Failure>,
}

pub struct Case<'w> {
    pub number: u64,
    pub dice: Dice,
    /// How many requests the oracle decides. The other checks get a share of that.
    pub effort: usize,
    pub watch: &'w Watch,
    pub counts: Counts,
}

type Held = Result<(), Box<Failure>>;

impl Case<'_> {
    pub fn run(mut self, given: Option<&Given>) -> Outcome {
        let mut coverage = given.map(|given| Coverage::none(given.subject.oracle()));
        let held = match given {
            Some(given) => self.on_given(given, coverage.as_mut()),
            None => self.on_generated(),
        };
        Outcome { counts: self.counts, coverage, failure: held.err().map(|failure| *failure) }
    }

    fn on_generated(&mut self) -> Held {
        let mut recipe = Recipe::any(&mut self.dice);
        if self.dice.chance(15) {
            recipe = Recipe { rules: self.dice.between(2, 20), ..Recipe::small(&mut self.dice) };
        }
        let source = recipe.source(&mut self.dice);
        let subject = self.on_source(source)?;
        if recipe.enumerable {
            self.check(Check::Enumeration, &subject, object([]))?;
        }
        Ok(())
    }

    fn on_given(&mut self, given: &Given, coverage: Option<&mut Coverage>) -> Held {
        // These come out the same every time, so only one case of one shard runs them.
        if self.number == 0 {
            for check in [Check::Findings, Check::Recompiling, Check::Crosscheck, Check::SelfDiff] {
                self.check(check, &given.subject, object([]))?;
            }
        }
        self.on_inputs(&given.subject, coverage)?;
        let source = mutant(&mut self.dice, &given.source);
        self.on_source(source).map(drop)
    }

    fn on_source(&mut self, source: Value) -> Result<Subject, Box<Failure>> {
        let source = Arc::new(source);
        let loaded =
            self.watch.during(self.number, Check::Valid, &source, || Subject::load(source.clone()));
        let subject =
            loaded.map_err(|fault| self.fail(Check::Valid, &source, &object([]), fault))?;
        let shares = [
            (Check::Findings, 100),
            (Check::Recompiling, 25),
            (Check::Crosscheck, 100),
            (Check::SelfDiff, 5),
            (Check::Doubles, 1),
        ];
        for (check, percent) in shares {
            if self.dice.chance(percent) {
                self.check(check, &subject, object([]))?;
            }
        }
        self.on_inputs(&subject, None)?;
        self.on_edits(&subject)?;
        Ok(subject)
    }

    fn on_inputs(&mut self, subject: &Subject, mut coverage: Option<&mut Coverage>) -> Held {
        let (oracle, make) = (subject.oracle(), &subject.requests);
        for done in (0..self.effort).step_by(BATCH) {
            let requests = self.requests(subject, BATCH.min(self.effort - done));
            if let Some(coverage) = &mut coverage {
                requests.iter().for_each(|request| coverage.observe(oracle, request));
            }
            self.check(Check::Decisions, subject, object([("requests", list(requests))]))?;
        }
        self.check_on_requests(Check::Explanations, subject, None)?;
        self.check_on_requests(Check::MissingFact, subject, None)?;
        if oracle.words.agents {
            self.check_on_requests(Check::Delegation, subject, None)?;
        }
        for _ in 0..self.share() / 4 + 1 {
            let plan = make.plan(&mut self.dice);
            self.check(Check::Plan, subject, object([("plan", plan)]))?;
        }
        let share = self.share();
        let events = make.log(&mut self.dice, share);
        self.check(Check::Backtest, subject, object([("events", list(events))]))?;
        let pinned = self.dice.several(share, share, |dice| make.well_formed(dice));
        self.check(Check::Encoding, subject, object([("requests", list(pinned))]))
    }

    /// The laws that compile a second rulebook.
    fn on_edits(&mut self, subject: &Subject) -> Held {
        let book = subject.oracle();
        let rule = Author::new(book, false, 1).rule(&mut self.dice, &book.new_rule_id(0));
        self.check_on_requests(Check::AddedRule, subject, Some(("rule", &rule)))?;
        self.check_on_requests(Check::RuleOrder, subject, None)?;
        if !book.words.agents {
            return self.check_on_requests(Check::Twin, subject, None);
        }
        let plan_rule_ids = book.plan_rules.iter().filter_map(|rule| rule["id"].as_str());
        let mut ids = book.rules.iter().map(|rule| rule.id.as_str()).chain(plan_rule_ids);
        if book.rank("plan").is_some() || ids.any(|id| id.starts_with("plan:")) {
            return Ok(());
        }
        let mission = mission(&mut self.dice, book);
        self.check_on_requests(Check::Mission, subject, Some(("mission", &mission)))
    }

    fn share(&self) -> usize {
        self.effort / 100 + 4
    }

    fn requests<'s>(&mut self, subject: &'s Subject, count: usize) -> Vec<Node<'s>> {
        Vec::from_fn(count, |_| subject.requests.any(&mut self.dice))
    }

    fn check_on_requests(
        &mut self,
        check: Check,
        subject: &Subject,
        also: Option<(&str, &Value)>,
    ) -> Held {
        let requests = ("requests", list(self.requests(subject, self.share())));
        self.check(
            check,
            subject,
            object(also.map(|(key, value)| (key, value.into())).into_iter().chain([requests])),
        )
    }

    fn check(&mut self, check: Check, subject: &Subject, input: Node<'_>) -> Held {
        if !self.watch.is_dismissed() {
            let checked = self
                .watch
                .during(self.number, check, &subject.written, || check.run(subject, &input));
            self.counts +=
                checked.map_err(|fault| self.fail(check, &subject.written, &input, fault))?;
        }
        Ok(())
    }

    fn fail(&self, check: Check, rulebook: &Value, input: &Node<'_>, fault: Fault) -> Box<Failure> {
        let mut inputs = json!({"rulebook": rulebook});
        for (key, value) in input.as_object().unwrap_or_default() {
            inputs[key.as_ref()] = to_value(value);
        }
        Box::new(Failure::shrunk(self.number, check, inputs, fault, self.watch))
    }
}
