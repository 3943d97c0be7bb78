//! What needs doing in an acceptance file. None of it fails a run.

use crate::document::Document;
use crate::report::{Check, Diagnostic, Outcome, Severity};
use crate::verify::{Entry, Review};
use crate::words::counted;

/// How many entries one remark points at.
const MOST_QUOTED: usize = 5;

pub(super) fn remarks(review: &Review, document: &Document) -> impl Iterator<Item = Diagnostic> {
    let remark = |code, severity, entries: &[(usize, Entry)], what, help: &str| {
        let message = format!("{} {what}", counted(entries.len(), "acceptance"));
        let diagnostic = Diagnostic::new(code, severity, message).help(help.to_owned());
        let quote = |diagnostic: Diagnostic, (place, entry): &(usize, Entry)| {
            let id = document.locate(&format!("/accepted/{place}/id"));
            diagnostic.at(id, entry.about.as_deref().unwrap_or_default())
        };
        (!entries.is_empty()).then(|| entries.iter().take(MOST_QUOTED).fold(diagnostic, quote))
    };
    let stale = remark(
        "stale-acceptance",
        Severity::Warning,
        &review.stale,
        "went stale: what was accepted is gone, or has changed its meaning",
        "`--write-accept FILE --prune` drops stale entries",
    );
    let unexplained = remark(
        "unexplained-acceptance",
        Severity::Info,
        &review.unexplained,
        "without a reason",
        "say in `reason` why it may pass, for whoever reads this next",
    );
    stale.into_iter().chain(unexplained)
}

pub(super) fn check(review: &Review) -> Check {
    let Review { applied, stale, expired, .. } = review;
    let detail = format!("{applied} applied, {} expired, {} stale", expired.len(), stale.len());
    Check::new("acceptances", Outcome::Passed, detail)
}
