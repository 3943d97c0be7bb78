//! A run of many cases, which adds up their results in the order of their numbers.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use serde::Serialize;
use serde_json::Value;

use super::case::{Case, Given, Outcome};
use super::checks::{Subject, without_panic};
use super::crew::Crew;
use super::generate::source_of;
use super::watch::{Patience, Watch};
use super::{Counts, Coverage, Dice, Failure};
use crate::verify::Shard;

/// What to fuzz, and for how long.
#[derive(Debug, Clone)]
pub struct Campaign {
    /// With the number of a case, it fixes all that the case does.
    pub seed: u64,
    /// The numbers of the cases, over all shards.
    pub cases: Range<u64>,
    /// This run takes the cases whose number leaves the shard's index as its remainder.
    pub shard: Shard,
    /// A source or compiled rulebook to fuzz, with its mutants, instead of generated ones.
    pub rulebook: Option<Value>,
    /// How many requests the oracle decides for each rulebook.
    pub requests_a_case: usize,
    /// The run ends with this many failures.
    pub most_failures: usize,
}

/// What a run compared, and what it found.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// The campaign's seed.
    pub seed: u64,
    /// How many cases ran.
    pub cases: u64,
    /// What they compared.
    #[serde(flatten)]
    pub counts: Counts,
    /// In the order of their cases.
    pub failures: Vec<Failure>,
    /// What was exercised of a given rulebook.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub coverage: Option<Coverage>,
}

/// Why a campaign could not run.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The given rulebook is invalid.
    #[error("{0}")]
    Rulebook(String),
    /// The system gave no thread.
    #[error(transparent)]
    Threads(#[from] rayon::ThreadPoolBuildError),
    /// The fuzzer's own code panicked, outside any check.
    #[error("the fuzzer itself failed in case {0}")]
    Crashed(u64),
}

/// What the workers share.
pub struct Work {
    campaign: Campaign,
    given: Option<Given>,
    /// How many of the shard's cases have been taken.
    taken: AtomicU64,
    is_closed: AtomicBool,
}

/// A case's number and outcome, which is `None` if the fuzzer itself panicked.
pub type Report = (u64, Option<Outcome>);

impl Campaign {
    /// The default of [`requests_a_case`](Self::requests_a_case).
    pub const REQUESTS_A_CASE: usize = 10_000;

    /// Generated rulebooks without end, up to the first failure.
    pub fn with_seed(seed: u64) -> Self {
        let shard = Shard::default();
        Self {
            seed,
            cases: 0..u64::MAX,
            shard,
            rulebook: None,
            requests_a_case: Self::REQUESTS_A_CASE,
            most_failures: 1,
        }
    }

    /// Runs on as many threads as rayon's current pool has. `go_on` sees the summary after each case
    /// and at least ten times a second; once it says no, the cases under way are finished and
    /// no more begin.
    ///
    /// The thread of a check that never returns is left behind.
    pub fn run(mut self, mut go_on: impl FnMut(&Summary) -> bool) -> Result<Summary, Error> {
        let given = self.rulebook.take().map(|it| Subject::load(Arc::new(it))).transpose();
        let given = given.map_err(|fault| Error::Rulebook(fault.message))?;
        let rules = given.as_ref().map_or(0, |given| given.oracle().rules.len() as u64);
        let coverage = given.as_ref().map(|given| Coverage::none(given.oracle()));
        let mut summary = Summary {
            seed: self.seed,
            cases: 0,
            counts: Counts::default(),
            failures: Vec::new(),
            coverage,
        };
        let given = given.map(|subject| Given { source: source_of(&subject.rulebook), subject });
        let work =
            Arc::new(Work { campaign: self, given, taken: 0.into(), is_closed: false.into() });

        let mut crew = Crew::start(&work, Patience::for_rules(rules))?;
        let (mut early, mut crashed, mut is_over) = (BTreeMap::new(), None, false);
        while let Some(reports) = crew.wait() {
            early.extend(reports);
            while !is_over
                && let Some((case, outcome)) =
                    work.campaign.case(summary.cases).and_then(|it| early.remove_entry(&it))
            {
                match outcome {
                    Some(outcome) => summary.add(outcome),
                    None => crashed = Some(case),
                }
                is_over = crashed.is_some()
                    || summary.failures.len() >= work.campaign.most_failures.max(1);
            }
            if is_over {
                crew.dismiss();
            } else if !go_on(&summary) {
                work.close();
            }
        }
        crashed.map_or(Ok(summary), |case| Err(Error::Crashed(case)))
    }

    /// The number of this shard's `nth` case.
    fn case(&self, nth: u64) -> Option<u64> {
        let (index, count) = (self.shard.index as u64, (self.shard.count as u64).max(1));
        let first =
            self.cases.start.checked_add((index + count - self.cases.start % count) % count)?;
        first.checked_add(nth.checked_mul(count)?).filter(|case| self.cases.contains(case))
    }
}

impl Work {
    /// No more cases will begin.
    pub fn close(&self) {
        self.is_closed.store(true, Ordering::Relaxed);
    }

    /// Takes the next case and runs it.
    pub fn next(&self, watch: &Watch) -> Option<Report> {
        if self.is_closed.load(Ordering::Relaxed) || watch.is_dismissed() {
            return None;
        }
        let number = self.campaign.case(self.taken.fetch_add(1, Ordering::Relaxed))?;
        let (dice, effort) = (Dice::new(self.campaign.seed, number), self.campaign.requests_a_case);
        let case = Case { number, dice, effort, watch, counts: Counts::default() };
        Some((number, without_panic(|| Ok(case.run(self.given.as_ref()))).ok()))
    }
}

impl Summary {
    fn add(&mut self, outcome: Outcome) {
        self.cases += 1;
        self.counts += outcome.counts;
        self.failures.extend(outcome.failure);
        if let Some((coverage, more)) = self.coverage.as_mut().zip(outcome.coverage) {
            coverage.add(&more);
        }
    }
}
