//! JUnit XML, which nearly every CI system can show.

use quick_junit::{NonSuccessKind, SerializeError, TestCase, TestCaseStatus, TestSuite};

use super::{Check, Diagnostic, Outcome, Report, Standing, visible};

impl Report {
    /// One suite with the verdict and the checks, and one with the diagnostics. A case fails only
    /// if it fails the run, and a question left open is an error.
    pub fn junit(&self) -> Result<String, SerializeError> {
        let verdict = Check::new("verdict", self.verdict.into(), self.tally());
        let checks = std::iter::once(&verdict).chain(&self.checks).map(check_case);
        let diagnostics = self.worst_first().into_iter().map(diagnostic_case);
        let mut report = quick_junit::Report::new(format!("ruleproof {}", self.command));
        report.add_test_suite(self.suite("checks", checks));
        if !self.diagnostics.is_empty() {
            report.add_test_suite(self.suite("diagnostics", diagnostics));
        }
        report.to_string()
    }

    fn suite(&self, name: &str, cases: impl Iterator<Item = TestCase>) -> TestSuite {
        let subject = visible(&self.subject);
        let mut suite = TestSuite::new(format!("{subject}: {name}"));
        for mut case in cases {
            case.set_classname(&subject);
            suite.add_test_case(case);
        }
        suite
    }
}

fn check_case(check: &Check) -> TestCase {
    let mut status = match check.outcome {
        Outcome::Passed => TestCaseStatus::success(),
        Outcome::Failed => TestCaseStatus::non_success(NonSuccessKind::Failure),
        Outcome::Unknown => TestCaseStatus::non_success(NonSuccessKind::Error),
        Outcome::Skipped => TestCaseStatus::skipped(),
    };
    status.set_message(visible(&check.detail));
    let mut case = TestCase::new(visible(&check.name), status);
    if check.outcome == Outcome::Passed && !check.detail.is_empty() {
        case.set_system_out(visible(&check.detail));
    }
    case
}

fn diagnostic_case(diagnostic: &Diagnostic) -> TestCase {
    let message = visible(&diagnostic.message);
    let mut case =
        TestCase::new(format!("{}: {message}", diagnostic.code), TestCaseStatus::success());
    match &diagnostic.standing {
        Standing::Fails => {
            case.status = TestCaseStatus::non_success(NonSuccessKind::Failure);
            case.status.set_type(&diagnostic.code).set_message(message);
            case.status.set_description(diagnostic.plain_text());
        }
        Standing::Accepted(reason) => {
            case.status = TestCaseStatus::skipped();
            case.status.set_message(format!("accepted: {}", visible(reason)));
        }
        Standing::Noted => {
            case.set_system_out(diagnostic.plain_text());
        }
    }
    case
}
