//! Each format of a report, from reports that are built by hand.

use anstream::adapter::strip_str;
use insta::assert_snapshot;
use ruleproof::document::Document;
use ruleproof::report::{Check, Diagnostic, Outcome, Report, Severity, Shown, Standing, Verdict};
use serde_json::Value;

const RULES: &str = "\
rules:
  - id: refunds-ok
    text: Agents may refund.
    bye: finance
  - id: no-refunds
    text: Nobody refunds.
";

const HOSTILE: &str =
    "\u{1b}[2J\u{9b}\u{202e}</details><img src=x>|\n# [a](https://b.example) @team _i_";

fn sample() -> Report {
    let document = Document::parse("my rules/a.yaml", RULES.as_bytes()).unwrap();
    let mut report = Report::new("audit", document.name(), Verdict::Fail);
    report.checks = vec![
        Check::new("validation", Outcome::Passed, "2 rules"),
        Check::new("conflicts", Outcome::Failed, "1 finding in 1 pair"),
        Check::new("dead rules", Outcome::Unknown, "the solver gave up"),
        Check::new("diff", Outcome::Skipped, "no --against"),
    ];
    report.diagnostics = vec![
        Diagnostic::new("dead-rule", Severity::Warning, "`no-refunds` changes nothing")
            .at(document.locate("/rules/1"), "")
            .standing(Standing::Accepted("kept as a reminder".into())),
        Diagnostic::new("unknown-member", Severity::Warning, "`bye` means nothing")
            .at(document.locate_key("/rules/0/bye"), "")
            .help("did you mean `by`?".to_owned()),
        Diagnostic::new("contradiction", Severity::Conflict, "`refunds-ok` meets `no-refunds`")
            .at(document.locate("/rules/0/text"), "allows")
            .at(document.locate("/rules/1/text"), "denies, and wins")
            .note("witness", "an agent refunds 501")
            .id("abc"),
    ];
    report
}

fn hostile() -> Report {
    let text = format!("[\"a\u{202e}\u{9b}\", {}]", Value::from(HOSTILE));
    let document = Document::parse(HOSTILE, text.as_bytes()).unwrap();
    let mut report = Report::new("audit", HOSTILE, Verdict::Fail);
    report.checks.push(Check::new(HOSTILE, Outcome::Failed, HOSTILE));
    let diagnostic = Diagnostic::new("syntax", Severity::Error, HOSTILE)
        .at(document.locate("/1"), HOSTILE)
        .note(HOSTILE, HOSTILE);
    report.diagnostics.push(diagnostic.clone().help(HOSTILE.to_owned()));
    report.diagnostics.push(diagnostic.standing(Standing::Accepted(HOSTILE.into())));
    report
}

/// A report with one diagnostic for each item of a list that is written on one line.
fn long(count: usize, message: &str) -> Report {
    let items = Value::from_iter((0..count).map(|n| format!("é{n}")));
    let document = Document::parse("a.json", items.to_string().as_bytes()).unwrap();
    let mut report = Report::new("check", "a.json", Verdict::Fail);
    report.diagnostics.extend((0..count).map(|n| {
        let severity = if n == count / 2 { Severity::Conflict } else { Severity::Info };
        Diagnostic::new("duplicate", severity, message).at(document.locate(&format!("/{n}")), "")
    }));
    report
}

fn plain(report: &Report, shown: Shown) -> String {
    strip_str(&report.text(shown)).to_string()
}

#[test]
fn text() {
    assert_snapshot!(plain(&sample(), Shown::Worst));
}

#[test]
fn sarif() {
    let log: Value = serde_json::from_str(&sample().sarif()).unwrap();
    assert_snapshot!(format!("{log:#}").replace(env!("CARGO_PKG_VERSION"), "[version]"));
}

#[test]
fn junit() {
    assert_snapshot!(sample().junit().unwrap());
}

#[test]
fn markdown() {
    assert_snapshot!(sample().markdown());
}

#[test]
fn users_text_cannot_steer_a_terminal() {
    let report = hostile();
    for output in [report.text(Shown::All), report.markdown(), report.junit().unwrap()] {
        for steering in ["\u{1b}[2J", "\u{9b}", "\u{202e}", "\n# "] {
            assert!(!output.contains(steering), "{steering:?} in {output}");
        }
    }
}

#[test]
fn users_text_makes_no_markup() {
    let report = hostile();
    let markdown = report.markdown();
    for markup in ["<img", "[a]", "https://", "@team", " _i", ">|"] {
        assert!(!markdown.contains(markup), "{markup} in {markdown}");
    }
    assert_eq!(markdown.matches("</details>").count(), report.diagnostics.len());
    assert!(!report.junit().unwrap().contains("<img"));
    let log: Value = serde_json::from_str(&report.sarif()).unwrap();
    assert!(log["runs"][0]["results"][0]["message"]["text"].as_str().unwrap().contains(r"\[a\]("));
}

#[test]
fn a_long_report_shows_the_worst_with_true_columns_and_short_lines() {
    let report = long(1000, "again");
    let text = plain(&report, Shown::Worst);
    assert!(text.starts_with("conflict[duplicate]: again\n --> a.json:1:3392\n"), "{text}");
    assert!(text.ends_with("970 more; --all shows them\n\nFAIL a.json: 1 conflict, 999 info\n"));
    assert!(text.lines().all(|line| line.chars().count() < 100));
    assert_eq!(plain(&report, Shown::All).matches("-->").count(), 1000);
}

#[test]
fn markdown_fits_a_comment() {
    let markdown = long(100, &"<".repeat(10_000)).markdown();
    assert!(markdown.len() < 65_536);
    let shown = markdown.matches("<details").count();
    assert!(shown > 0 && markdown.contains(&format!("and {} more", 100 - shown)));
}

#[test]
fn equal_diagnostics_have_different_sarif_fingerprints() {
    let log: Value = serde_json::from_str(&long(2, "again").sarif()).unwrap();
    let results = &log["runs"][0]["results"];
    assert_ne!(results[0]["partialFingerprints"], results[1]["partialFingerprints"]);
}
