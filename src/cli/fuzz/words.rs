//! A run's results, for a person.

use std::fmt::Write;
use std::sync::atomic::Ordering;
use std::time::Duration;

use ruleproof::fuzz::{Coverage, Summary};
use ruleproof::report::visible;
use ruleproof::words::{counted, some_of};

use super::INTERRUPTED;

pub fn coverage_in_words(Coverage(rules): &Coverage) -> String {
    let unmatched: Vec<_> =
        rules.iter().filter(|it| it.matched == 0).map(|it| it.rule_id.clone()).collect();
    let conditions = rules.iter().flat_map(|rule| {
        [("when", &rule.when), ("history", &rule.history)].into_iter().flat_map(
            move |(key, list)| {
                list.iter()
                    .enumerate()
                    .map(move |(place, it)| (format!("{} {key}[{place}]", rule.rule_id), it))
            },
        )
    });
    let one_sided: Vec<_> =
        conditions.clone().filter(|(_, it)| !it.is_exercised()).map(|(name, _)| name).collect();
    let line = |total: usize, missed: &[String], noun: &str, how: &str| {
        let but = if missed.is_empty() {
            String::new()
        } else {
            format!("; not {}", visible(&some_of(missed)))
        };
        format!("{} of {} {how}{but}\n", total - missed.len(), counted(total, noun))
    };
    line(rules.len(), &unmatched, "rule", "matched")
        + &line(conditions.count(), &one_sided, "condition", "seen both true and false")
}

pub fn summary_in_words(
    Summary { seed, cases, counts, failures, .. }: &Summary,
    took: Duration,
) -> String {
    let mut text = String::new();
    for (count, what) in [
        (counts.requests, "decisions compared with the oracle"),
        (counts.pairs, "pairs of rules confirmed by Z3"),
        (counts.pinned, "decisions compared with Z3's encoding"),
        (counts.laws, "requests tried against a law"),
    ] {
        let _ = writeln!(
            text,
            "{count:>12} {what} ({:.0} a second)",
            count as f64 / took.as_secs_f64()
        );
    }
    if counts.undecided > 0 {
        let _ = writeln!(text, "{:>12} questions that Z3 left open", counts.undecided);
    }
    let interrupted = if INTERRUPTED.load(Ordering::Relaxed) { ", interrupted" } else { "" };
    let (cases, failures) = (counted(*cases, "case"), counted(failures.len(), "failure"));
    text + &format!(
        "seed {seed}: {cases} in {:.1} s{interrupted}, {failures}\n",
        took.as_secs_f64()
    )
}
