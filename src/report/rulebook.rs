//! A rulebook's problems and findings as diagnostics.

use itertools::Itertools;

use super::escape::shortened;
use super::{Check, Diagnostic, Outcome, Report, Severity, Shown, Standing, Verdict};
use crate::conflicts::{self, Finding, Subject};
use crate::document::Document;
use crate::model::{Id, Problem, ProblemCode, Rule};
use crate::rulebook::Rulebook;
use crate::words::counted;

/// A rule is quoted in each of its findings, which may be thousands.
const LONGEST_TEXT: usize = 300;

impl From<conflicts::Severity> for Severity {
    fn from(severity: conflicts::Severity) -> Self {
        match severity {
            conflicts::Severity::Info => Self::Info,
            conflicts::Severity::Warning => Self::Warning,
            conflicts::Severity::Conflict => Self::Conflict,
        }
    }
}

impl Diagnostic {
    /// A problem, at its place in `document`.
    pub fn of_problem(problem: &Problem, document: &Document) -> Self {
        let Problem { code, path, message, help } = problem;
        let place = if *code == ProblemCode::UnknownMember {
            document.locate_key(path)
        } else {
            document.locate(path)
        };
        Self::new(code.name(), Severity::Error, message).at(place, path).help(help.clone())
    }

    /// Adds the place where a rule was written, with its text; and notes what it really does.
    #[must_use]
    pub fn at_rule(self, rule: Id<Rule>, rulebook: &Rulebook, document: &Document) -> Self {
        let Rule { id, origin, .. } = &rulebook.rules()[rule];
        let set_by = &rulebook.vocabulary().authorities[origin.set_by].id;
        let place = document.locate(&format!("{}/id", rulebook.pointer_to(rule)));
        self.at(place, format!("{set_by}: {}", shortened(&origin.text, LONGEST_TEXT)))
            .note("rule", format!("`{id}`: {}", rulebook.rule_in_words(rule)))
    }

    /// A finding's rules and which of them wins. It has no witness yet, which an audit can better.
    pub fn of_finding(finding: Finding, rulebook: &Rulebook, document: &Document) -> Self {
        let described = finding.described(rulebook);
        let mut diagnostic =
            Self::new(finding.kind.name(), finding.severity.into(), described.headline());
        if let Subject::PlanRules(rules) = finding.subject {
            for rule in rules {
                let place = document.locate(&format!("{}/id", rulebook.pointer_to_plan_rule(rule)));
                let words = format!(
                    "`{}`: {}",
                    rulebook.model().plan_rules[rule].id,
                    rulebook.plan_rule_in_words(rule)
                );
                diagnostic = diagnostic
                    .at(place, &rulebook.model().plan_rules[rule].origin.text)
                    .note("rule", words);
            }
        }
        let diagnostic = finding
            .rules()
            .iter()
            .fold(diagnostic, |diagnostic, &rule| diagnostic.at_rule(rule, rulebook, document));
        described
            .outcome()
            .into_iter()
            .fold(diagnostic, |it, outcome| it.note("outcome", outcome))
            .help(described.advice())
            .about(described.rule_ids())
    }
}

/// The verdict on an invalid document.
pub fn problems_report(command: &str, document: &Document, problems: &[Problem]) -> Report {
    let mut report = Report::new(command, document.name(), Verdict::Fail);
    report
        .diagnostics
        .extend(problems.iter().map(|problem| Diagnostic::of_problem(problem, document)));
    report
}

/// Says that a rulebook is valid, and which one it is.
pub fn validity_check(rulebook: &Rulebook) -> Check {
    let rules = counted(rulebook.rules().len(), "rule");
    Check::new(
        "validation",
        Outcome::Passed,
        format!("{rules}, {}, fingerprint {}", rulebook.dialect(), rulebook.fingerprint().short()),
    )
}

/// The verdict of the conflict check alone. Only the findings that will be `shown` are put into words.
pub fn findings_report(
    rulebook: &Rulebook,
    document: &Document,
    findings: &[Finding],
    fail_on: conflicts::Severity,
    shown: Shown,
) -> Report {
    let fails = |finding: &Finding| finding.severity >= fail_on;
    let verdict = if findings.iter().any(fails) { Verdict::Fail } else { Verdict::Pass };
    let mut report = Report::new("check", document.name(), verdict);
    let detail =
        format!("{}; the level that fails is {fail_on}", counted(findings.len(), "finding"));
    report.checks = vec![validity_check(rulebook), Check::new("conflicts", verdict.into(), detail)];

    let of_severity = |&severity: &conflicts::Severity| {
        findings.iter().filter(move |finding| finding.severity == severity)
    };
    let mut worst_first = conflicts::Severity::ALL.iter().rev().flat_map(of_severity);
    report.diagnostics.extend(worst_first.by_ref().take(shown.limit()).map(|finding| {
        let (described, diagnostic) =
            (finding.described(rulebook), Diagnostic::of_finding(*finding, rulebook, document));
        let witness = described.witness();
        let notes = witness
            .iter()
            .map(|witness| ("witness", witness.to_string()))
            .chain(described.caveat().map(|it| ("note", it)));
        notes
            .fold(diagnostic, |diagnostic, (title, text)| diagnostic.note(title, text))
            .request(witness.and_then(|witness| serde_json::to_value(witness).ok()))
            .standing(if fails(finding) { Standing::Fails } else { Standing::Noted })
    }));
    report.omitted = worst_first
        .map(|finding| Severity::from(finding.severity))
        .dedup_with_count()
        .map(|(count, severity)| (severity, count))
        .collect();
    report
}
