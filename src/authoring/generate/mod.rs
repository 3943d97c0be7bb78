//! Writes tests for rules that have none.
//!
//! Z3 finds a request that matches a rule. It is then nudged until as few other rules as possible have
//! a say, and moved to each side of each of the rule's boundaries. Every expectation is what the
//! engine answers today.

mod boundaries;
mod probe;
#[cfg(feature = "yaml")]
mod yaml;

use itertools::Itertools;
use rayon::prelude::*;
use ruleproof_smt::{Book, Meeting};

use self::probe::Probe;
use super::{Suite, Test};
use crate::model::{Id, Rule};
use crate::rulebook::Rulebook;

/// Tests for some rules.
#[derive(Debug, Clone)]
pub struct Generated {
    /// The tests, rule by rule.
    pub suite: Suite,
    /// The rules for which no request was found that gives them a say.
    pub unreached: Vec<Id<Rule>>,
}

/// The solver could not read the rulebook.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct GenerateError(#[from] ruleproof_smt::Error);

/// Writes boundary tests for each of `rules`.
pub fn generate(rulebook: &Rulebook, rules: &[Id<Rule>]) -> Result<Generated, GenerateError> {
    let book = Book::new(rulebook.document())?;
    let by_rule: Vec<_> =
        rules.par_iter().map(|&rule| tests_of(rulebook, &book, rule).ok_or(rule)).collect();
    let (tests, unreached): (Vec<_>, _) = by_rule.into_iter().partition_result();
    Ok(Generated { suite: Suite { tests: tests.into_iter().flatten().collect() }, unreached })
}

fn tests_of(rulebook: &Rulebook, book: &Book, rule: Id<Rule>) -> Option<Vec<Test>> {
    // A never rule has its say even where a role list would refuse the request anyway.
    let (Meeting::Occurs(request) | Meeting::Unreachable { request, .. }) =
        book.meet(&[rule.index()]).ok()?
    else {
        return None;
    };
    let probe = Probe::new(rulebook, rule, request).isolated()?;
    let around = boundaries::of_facts(&probe).chain(boundaries::of_history(&probe)).collect_vec();
    let is_needed = around.iter().all(|(_, edge)| edge.obscurity() > probe.obscurity());
    let all = around.into_iter().chain(is_needed.then(|| ("applies".into(), probe)));
    let distinct =
        all.unique_by(|(_, probe)| probe.request.to_string()).unique_by(|(what, _)| what.clone());
    Some(distinct.map(|(what, probe)| probe.into_test(&what)).collect())
}
