//! An audit as a report.

mod acceptance;
mod checks;
mod concern;

use std::cmp::Reverse;

use itertools::Itertools;

use super::crosscheck::{disagreements, undecided};
use super::{Diagnostic, Report, Shown, Standing};
use crate::document::Document;
use crate::verify::{Audit, Stage};
use crate::words::some_of;

/// The files that an audit was made from, to point into.
#[derive(Debug, Clone, Copy)]
pub struct AuditDocuments<'d> {
    /// The rulebook's.
    pub rulebook: &'d Document,
    /// That of the release before it, if the audit had one.
    pub against: Option<&'d Document>,
    /// The properties file, likewise.
    pub properties: Option<&'d Document>,
    /// The acceptance file, likewise.
    pub acceptance: Option<&'d Document>,
}

/// The verdict of an audit. Only what will be `shown` is put into words.
pub fn audit_report(audit: &Audit<'_>, documents: AuditDocuments<'_>, shown: Shown) -> Report {
    let mut report = Report::new("audit", documents.rulebook.name(), audit.verdict());
    report.checks = checks::of(audit);

    let diagnostics = &mut report.diagnostics;
    let stale = audit.options.stale_findings.iter();
    diagnostics.extend(stale.map(|problem| Diagnostic::of_problem(problem, documents.rulebook)));
    diagnostics.extend(disagreements(&audit.crosscheck, audit.rulebook, documents.rulebook));
    if !audit.undecided.is_empty() {
        diagnostics.push(undecided(some_of(audit.undecided.iter().map(|(_, question)| question))));
    }
    if let Some((review, document)) = audit.review.as_ref().zip(documents.acceptance) {
        diagnostics.extend(acceptance::remarks(review, document));
    }

    let wording = concern::Wording::new(audit, documents);
    let diff = audit.diff.as_ref().zip(documents.against);
    diagnostics.extend(diff.into_iter().flat_map(|(diff, old)| wording.edits(diff, old)));
    let concerns =
        audit.concerns.iter().filter(|it| diff.is_none() || it.topic.stage() != Stage::Diff);
    let mut worst_first = concerns.sorted_by_key(|it| {
        let is_accepted = matches!(it.standing, Standing::Accepted(_));
        (it.standing != Standing::Fails, is_accepted, Reverse(concern::severity(&it.topic)))
    });
    diagnostics.extend(worst_first.by_ref().take(shown.limit()).map(|it| wording.diagnostic(it)));
    let (accepted, open): (Vec<_>, Vec<_>) =
        worst_first.partition(|it| matches!(it.standing, Standing::Accepted(_)));
    report.omitted =
        open.iter().map(|it| concern::severity(&it.topic)).counts().into_iter().collect();
    report.omitted_accepted = accepted.len();
    report
}
