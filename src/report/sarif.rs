//! SARIF 2.1.0, as GitHub code scanning reads it.

use std::path::Path;

use foldhash::HashMap;
use itertools::Itertools;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::{
    Check, Diagnostic, Outcome, Place, Report, Severity, Shown, Standing, Verdict, manual, visible,
};

const ESCAPED_IN_URI: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~');

impl Report {
    /// One run, whose results are the diagnostics and whose notifications are the checks.
    pub fn sarif(&self) -> String {
        let mut diagnostics = self.worst_first();
        let mut notifications = self.checks.iter().map(notification).collect_vec();
        diagnostics.truncate(Shown::Many.limit());
        if diagnostics.len() < self.total() {
            let text = format!("only the worst {} of {} results", diagnostics.len(), self.total());
            notifications.push(json!({ "level": "warning", "message": message(&text) }));
        }
        let rules = diagnostics.iter().unique_by(|found| &found.code).map(|found| rule(found));
        let mut seen = HashMap::default();
        let results = diagnostics.iter().map(|diagnostic| {
            // Two results with one fingerprint would be taken for one.
            let fingerprint = diagnostic.fingerprint();
            let occurrence = seen.entry(fingerprint.clone()).and_modify(|n| *n += 1).or_insert(1);
            self.result(diagnostic, &format!("{fingerprint}:{occurrence}"))
        });
        let log = json!({
            "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
            "version": "2.1.0",
            "runs": [{
                "tool": { "driver": {
                    "name": "ruleproof",
                    "semanticVersion": env!("CARGO_PKG_VERSION"),
                    "rules": rules.collect_vec(),
                } },
                "invocations": [{
                    "executionSuccessful": self.verdict != Verdict::Unknown,
                    "toolExecutionNotifications": notifications,
                }],
                "properties": { "command": self.command, "verdict": self.verdict.name() },
                "columnKind": "unicodeCodePoints",
                "results": results.collect_vec(),
            }],
        });
        format!("{log}\n")
    }

    fn result(&self, diagnostic: &Diagnostic, fingerprint: &str) -> Value {
        let remarks = diagnostic.remarks().map(|(title, text)| format!("{title}: {text}"));
        let lines = std::iter::once(diagnostic.message.clone()).chain(remarks);
        // Code scanning drops a result that has no location.
        let whole_file = || {
            json!({ "physicalLocation": {
                "artifactLocation": { "uri": uri(&self.subject) },
                "region": { "startLine": 1 },
            } })
        };
        let mut result = json!({
            "ruleId": diagnostic.code,
            "level": if diagnostic.fails() { "error" } else { level(diagnostic.severity) },
            "message": { "text": lines.map(|line| literal(&line)).join("\n") },
            "locations": [diagnostic.places.first().map_or_else(whole_file, location)],
            // Code scanning tracks an alert by this member alone.
            "partialFingerprints": { "primaryLocationLineHash": fingerprint },
        });
        if diagnostic.places.len() > 1 {
            let related = diagnostic.places.iter().enumerate().skip(1).map(|(id, place)| {
                let mut related = location(place);
                related["id"] = id.into();
                related
            });
            result["relatedLocations"] = related.collect();
        }
        if let Standing::Accepted(reason) = &diagnostic.standing {
            result["level"] = "note".into();
            result["suppressions"] =
                json!([{ "kind": "external", "status": "accepted", "justification": reason }]);
        }
        result
    }
}

fn rule(example: &Diagnostic) -> Value {
    let name = example.code.replace(['-', '_'], " ");
    let explanation = manual::explanation(&example.code).unwrap_or_else(|| name.clone());
    json!({
        "id": example.code,
        "shortDescription": { "text": name },
        "fullDescription": { "text": explanation.split_inclusive(". ").next().map(str::trim_end) },
        "help": { "text": explanation },
        "defaultConfiguration": { "level": level(example.severity) },
    })
}

fn level(severity: Severity) -> &'static str {
    match severity {
        Severity::Info => "note",
        Severity::Warning => "warning",
        Severity::Conflict | Severity::Error => "error",
    }
}

fn notification(check: &Check) -> Value {
    let level = if check.outcome == Outcome::Unknown { "error" } else { "note" };
    let text = format!("{} ({}): {}", check.name, check.outcome.name(), check.detail);
    json!({ "level": level, "message": message(&text) })
}

fn location(place: &Place) -> Value {
    let (start, end) = (place.location.start(), place.location.end());
    let mut location = json!({ "physicalLocation": {
        "artifactLocation": { "uri": uri(place.location.file()) },
        "region": {
            "startLine": start.line,
            "startColumn": start.column,
            "endLine": end.line,
            "endColumn": end.column,
        },
    } });
    if !place.label.is_empty() {
        location["message"] = message(&place.label);
    }
    location
}

/// A relative path stays relative: code scanning resolves it against the checkout.
fn uri(file: &str) -> String {
    let path = file.replace(std::path::MAIN_SEPARATOR, "/");
    let scheme = if Path::new(file).is_absolute() { "file:///" } else { "" };
    let path = path.trim_start_matches("./").trim_start_matches('/');
    format!("{scheme}{}", utf8_percent_encode(path, ESCAPED_IN_URI))
}

fn message(text: &str) -> Value {
    json!({ "text": literal(text) })
}

/// In a SARIF message, `[text](target)` is a link and `{0}` a placeholder.
fn literal(text: &str) -> String {
    let text = visible(text).replace('{', "{{").replace('}', "}}");
    text.replace('\\', r"\\").replace('[', r"\[").replace(']', r"\]")
}
