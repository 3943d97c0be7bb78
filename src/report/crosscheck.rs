//! Z3's opinion of the conflict check, and of the engine.

use super::{Check, Diagnostic, Outcome, Report, Severity, Standing, Verdict, validity_check};
use crate::document::Document;
use crate::rulebook::Rulebook;
use crate::verify::{Crosscheck, Sample, crosscheck_verdict};
use crate::words::counted;

/// The verdict of a cross-check alone.
pub fn crosscheck_report(rulebook: &Rulebook, document: &Document, result: &Crosscheck) -> Report {
    let mut report = Report::new("crosscheck", document.name(), crosscheck_verdict(result));
    report.checks = vec![validity_check(rulebook), crosscheck_check(result)];
    report.diagnostics.extend(disagreements(result, rulebook, document));
    report
}

pub(super) fn crosscheck_check(result: &Crosscheck) -> Check {
    let Crosscheck { solver, pairs, agreed, disagreed, undecided, .. } = result;
    let (verdict, pairs) = (crosscheck_verdict(result), counted(*pairs, "pair"));
    let detail = match verdict {
        Verdict::Pass => format!("Z3 agreed on all {pairs} ({solver})"),
        _ => format!(
            "of {pairs}, Z3 agreed on {agreed}, disagreed on {disagreed} and left {undecided} undecided ({solver})"
        ),
    };
    Check::new("cross-check", verdict.into(), detail)
}

pub(super) fn disagreements(
    result: &Crosscheck,
    rulebook: &Rulebook,
    document: &Document,
) -> impl Iterator<Item = Diagnostic> {
    result.disagreements.iter().map(|disagreement| {
        let diagnostic = Diagnostic::new("disagreement", Severity::Error, &disagreement.message)
            .about(&disagreement.rule_ids)
            .help("this is a bug in ruleproof: please report it, with the rulebook".to_owned());
        let rules = disagreement.rule_ids.iter().filter_map(|id| rulebook.rules().find(id));
        rules.fold(diagnostic, |diagnostic, rule| diagnostic.at_rule(rule, rulebook, document))
    })
}

pub(super) fn sample_check(&Sample { agreed, undecided }: &Sample) -> Check {
    let detail = format!("Z3 and the engine decided {} alike", counted(agreed, "request"));
    match undecided {
        0 => Check::new("sample", Outcome::Passed, detail),
        _ => Check::new("sample", Outcome::Unknown, format!("{detail}; {undecided} undecided")),
    }
}

/// Says that Z3 left `questions` open.
pub(super) fn undecided(questions: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::new("undecided", Severity::Error, format!("Z3 could not decide {questions}"))
        .help("give it more with --budget or --timeout; what is undecided never passes".to_owned())
        .standing(Standing::Noted)
}
