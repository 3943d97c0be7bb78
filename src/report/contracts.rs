//! An audit of role contracts as a report.

use super::{Check, Diagnostic, Outcome, Report, Severity, Standing, Verdict};
use crate::contracts::{Audit, Fault, Label, Place, Warning};
use crate::document::{self, Document, Location};
use crate::words::counted;

/// The audited files as far as they could be read: the bundle, then any task, then any handoff.
type Files = [Result<Document, document::Error>];

/// The verdict on the `files` of an audit, in the order bundle, task, handoff.
pub fn contracts_report(audit: &Audit, files: &Files, warnings_fail: bool) -> Report {
    let faults = &audit.outcome.faults;
    let is_warned_off = warnings_fail && !audit.warnings.is_empty();
    let verdict = if faults.is_empty() && !is_warned_off { Verdict::Pass } else { Verdict::Fail };
    let bundle = locate(files, &Place { document: Label::Bundle, pointer: String::new() }, false);
    let mut report =
        Report::new("contracts audit", bundle.as_ref().map_or("", Location::file), verdict);

    let failed = faults.first().map(|fault| fault.path.document);
    for label in [Label::Bundle, Label::Task, Label::Handoff] {
        let (outcome, detail) = match failed {
            _ if label as usize >= files.len() => {
                (Outcome::Skipped, format!("no --{}", label.name()))
            }
            Some(failed) if failed == label => (Outcome::Failed, counted(faults.len(), "error")),
            Some(failed) if failed < label => {
                (Outcome::Skipped, format!("the {} is invalid", failed.name()))
            }
            _ => (Outcome::Passed, "it follows the format's rules".into()),
        };
        report.checks.push(Check::new(label.name(), outcome, detail));
    }
    let warnings = counted(audit.warnings.len(), "warning");
    report.checks.extend([
        match failed {
            Some(Label::Bundle) => Check::new("risks", Outcome::Skipped, "the bundle is invalid"),
            _ => Check::new(
                "risks",
                if is_warned_off { Outcome::Failed } else { Outcome::Passed },
                warnings,
            ),
        },
        Check::new("execution", Outcome::Skipped, "declarations only; execution NOT authorized"),
    ]);

    let standing = if warnings_fail { Standing::Fails } else { Standing::Noted };
    report.diagnostics.extend(faults.iter().map(|fault| of_fault(fault, files)));
    report
        .diagnostics
        .extend(audit.warnings.iter().map(|it| of_warning(it, files).standing(standing.clone())));
    report
}

fn of_fault(fault: &Fault, files: &Files) -> Diagnostic {
    let diagnostic = Diagnostic::new(fault.code, Severity::Error, &fault.message);
    let is_about_a_key = matches!(fault.code, "SCHEMA_ADDITIONALPROPERTIES" | "RESERVED_JSON_KEY");
    match locate(files, &fault.culprit, is_about_a_key) {
        Some(location) => diagnostic.at(location, fault.path.to_string()),
        None => diagnostic,
    }
}

fn of_warning(warning: &Warning, files: &Files) -> Diagnostic {
    let diagnostic = Diagnostic::new(warning.code, Severity::Warning, &warning.message)
        .help(warning.help.clone());
    let related = warning.related.iter().map(|(place, label)| (place, label.as_str()));
    [(&warning.path, "")]
        .into_iter()
        .chain(related)
        .filter_map(|(place, label)| Some((locate(files, place, false)?, label)))
        .fold(diagnostic, |diagnostic, (location, label)| diagnostic.at(location, label))
}

/// In a file that is not JSON, every place is the one where reading stopped.
fn locate(files: &Files, place: &Place, key: bool) -> Option<Location> {
    Some(match files.get(place.document as usize)? {
        Ok(document) if key => document.locate_key(&place.pointer),
        Ok(document) => document.locate(&place.pointer),
        Err(error) => error.location.clone(),
    })
}
