//! A run of tests as a report.

use super::{Check, Diagnostic, Outcome, Report, Severity, Standing, Verdict, validity_check};
use crate::authoring::{Run, Tested};
use crate::document::Document;
use crate::engine::Decider;
use crate::model::Builtin;
use crate::words::counted;

/// The verdict on a run of tests. `source` is the file of the rulebook.
pub fn tests_report(run: &Run<'_>, source: &Document, warnings_fail: bool) -> Report {
    let rulebook = run.rulebook;
    let standing = if warnings_fail { Standing::Fails } else { Standing::Noted };
    let failures = run.results.iter().filter_map(|tested| failure(tested, run, source));
    let unexercised = run.unexercised.iter().map(|&rule| {
        let id = &rulebook.rules()[rule].id;
        Diagnostic::new("unexercised-rule", Severity::Warning, format!("no test exercises `{id}`"))
            .at_rule(rule, rulebook, source)
            .about([id])
            .help("`--generate` writes tests for it".to_owned())
    });
    let warnings = run.results.iter().filter_map(undeclared_name).chain(unexercised);
    let diagnostics: Vec<_> =
        failures.chain(warnings.map(|it| it.standing(standing.clone()))).collect();

    let verdict =
        if diagnostics.iter().any(Diagnostic::fails) { Verdict::Fail } else { Verdict::Pass };
    let outcome = |failed| if failed { Outcome::Failed } else { Outcome::Passed };
    let (tests, rules) = (run.results.len(), rulebook.rules().len());
    let passed = format!("{} of {} passed", tests - run.failed(), counted(tests, "test"));
    let exercised =
        format!("{} of {} exercised", rules - run.unexercised.len(), counted(rules, "rule"));
    let mut report = Report::new("test", source.name(), verdict);
    report.checks = vec![
        validity_check(rulebook),
        Check::new("tests", outcome(run.failed() > 0), passed),
        Check::new("coverage", outcome(warnings_fail && !run.unexercised.is_empty()), exercised),
    ];
    if !rulebook.model().plan_rules.is_empty() {
        report.checks.push(Check::new(
            "plan rules",
            Outcome::Skipped,
            "a test holds one request, not a plan",
        ));
    }
    report.diagnostics = diagnostics;
    report
}

fn failure(tested: &Tested<'_>, run: &Run<'_>, source: &Document) -> Option<Diagnostic> {
    let Tested { file, index, test, trial } = tested;
    let mismatch = trial.mismatch.as_ref()?;
    let diagnostic =
        Diagnostic::new("test-failed", Severity::Error, format!("the test `{}` failed", test.name))
            .at(file.locate(&format!("/tests/{index}{}", mismatch.pointer)), &mismatch.message)
            .request(test.request.clone());
    Some(trial.reasons.iter().fold(diagnostic, |diagnostic, (by, reason)| match *by {
        Decider::Rule(rule) => diagnostic.at_rule(rule, run.rulebook, source),
        Decider::Builtin(_) => {
            diagnostic.note("check", format!("`{}`: {reason}", by.id(run.rulebook)))
        }
    }))
}

/// A test that passes because of a name that may only be misspelt.
fn undeclared_name(Tested { file, index, test, trial }: &Tested<'_>) -> Option<Diagnostic> {
    use Builtin::{AreaDeclared, RoleDeclared, UnknownAction};
    let (_, reason) = trial.reasons.iter().find(|(by, _)| {
        matches!(by, Decider::Builtin(AreaDeclared | RoleDeclared | UnknownAction))
    })?;
    (trial.passed() && test.expect.rules.is_none()).then(|| {
        let message = format!("the test `{}` passes on a name that is not declared", test.name);
        Diagnostic::new("undeclared-in-test", Severity::Warning, message)
            .at(file.locate_key(&format!("/tests/{index}/request")), reason)
            .help("correct the name, or if it is meant, name the check under `rules`".to_owned())
    })
}
