//! One line for each check of an audit: what it established, or why it was skipped.

use itertools::Itertools;

use crate::report::crosscheck::{crosscheck_check, sample_check};
use crate::report::properties::proof_check;
use crate::report::{Check, Outcome, Standing, diff_check, totals_text, validity_check};
use crate::verify::{Audit, Occurrence, Stage, Topic};
use crate::words::counted;

pub(super) fn of(audit: &Audit<'_>) -> Vec<Check> {
    let mut checks = Vec::new();
    for &stage in Stage::ALL {
        checks.push(check(audit, stage));
        if stage == Stage::Properties {
            checks.extend(property_checks(audit));
        }
    }
    checks.extend(audit.review.as_ref().map(super::acceptance::check));
    checks
}

fn check(audit: &Audit<'_>, stage: Stage) -> Check {
    let outcome = audit.verdict_of(stage).map_or(Outcome::Skipped, Outcome::from);
    let line = |name, detail: String| Check::new(name, outcome, detail);
    let needs = |name, option| line(name, format!("needs {option}"));
    match stage {
        Stage::Validation if outcome == Outcome::Passed => validity_check(audit.rulebook),
        Stage::Validation => line(
            "validation",
            "the stored findings are stale: recompile. Those shown are the true ones".into(),
        ),
        Stage::Conflicts => line(
            "conflicts",
            format!(
                "{}; the level that fails is {}",
                tally(audit, stage, "finding"),
                audit.options.fail_on
            ),
        ),
        Stage::Crosscheck => crosscheck_check(&audit.crosscheck),
        Stage::Sample => sample_check(&audit.sample),
        Stage::DeadRules => line("dead rules", tally(audit, stage, "dead rule")),
        Stage::Warnings => line("warnings", tally(audit, stage, "other likely mistake")),
        Stage::Diff => match &audit.diff {
            Some(diff) => Check { outcome, ..diff_check(diff) },
            None => needs("diff", "--against"),
        },
        Stage::Properties if outcome == Outcome::Skipped => needs("properties", "--properties"),
        Stage::Properties => {
            let results = audit.proofs.iter().map(|proof| proof.result).sorted().dedup_with_count();
            line(
                "properties",
                results.map(|(count, result)| format!("{count} {result}")).join(", "),
            )
        }
        Stage::Backtest => match audit.options.log {
            Some(log) => line("backtest", totals_text(&log.report.totals)),
            None => needs("backtest", "--log"),
        },
    }
}

/// "5 findings, 1 harmless, 2 accepted".
fn tally(audit: &Audit<'_>, stage: Stage, noun: &str) -> String {
    let concerns = audit.concerns_of(stage);
    let harmless = (concerns.clone())
        .filter(|it| matches!(it.topic, Topic::Finding(_, Some(Occurrence::Harmless(_)))));
    let accepted = concerns.clone().filter(|it| matches!(it.standing, Standing::Accepted(_)));
    let undecided = audit.undecided.iter().filter(|&&(open, _)| open == stage);
    let parts = [
        (harmless.count(), "harmless"),
        (accepted.count(), "accepted"),
        (undecided.count(), "undecided"),
    ];
    let parts = parts.iter().filter(|(count, _)| *count > 0);
    let parts = parts.map(|(count, what)| format!(", {count} {what}")).join("");
    counted(concerns.count(), noun) + &parts
}

fn property_checks(audit: &Audit<'_>) -> impl Iterator<Item = Check> {
    audit.judged_proofs().map(|(proof, concern)| {
        let mut check = proof_check(proof);
        check.name.insert_str(0, "  ");
        if concern.is_some_and(|concern| concern.standing != Standing::Fails) {
            check.outcome = Outcome::Passed;
            check.detail.insert_str(0, "accepted, though ");
        }
        check
    })
}
