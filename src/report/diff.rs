//! A diff, as a plan of changes: one diagnostic for each edit.

use indexmap::IndexMap;
use itertools::Itertools;

use super::crosscheck::undecided;
use super::{Check, Diagnostic, Report, Severity};
use crate::document::Document;
use crate::verify::diff::{Aspect, Change, Diff, Direction, Edit};
use crate::words::{counted, some_of};

/// How many of an edit's kinds of change are shown with a request and both decisions.
const EXAMPLES: usize = 3;

/// The whole result of `diff`. `documents` are the files of the old and the new rulebook.
pub fn diff_report(diff: &Diff, documents: [&Document; 2]) -> Report {
    let mut report = Report::new("diff", documents[1].name(), diff.outcome());
    report.checks.push(diff_check(diff));
    report.diagnostics.extend(diff.edits.iter().map(|edit| Diagnostic::of_edit(edit, documents)));
    report.diagnostics.extend(diff.undecided.iter().map(undecided));
    report
}

/// A diff in one line.
pub fn diff_check(diff: &Diff) -> Check {
    let kinds = [
        (Direction::Looser, "loosening"),
        (Direction::Unanalysed, "unanalysed edit"),
        (Direction::Stricter, "tightening"),
    ];
    let counts = kinds.into_iter().filter_map(|(direction, noun)| {
        let count = diff.edits.iter().filter(|edit| edit.direction == direction).count();
        (count > 0).then(|| counted(count, noun))
    });
    let open = (!diff.undecided.is_empty()).then(|| counted(diff.undecided.len(), "open question"));
    let detail = match counts.chain(open).join(", ") {
        nothing if nothing.is_empty() => "every request and plan is decided as before".to_owned(),
        counts => counts,
    };
    Check::new("diff", diff.outcome().into(), format!("{}: {detail}", diff.verdict))
}

impl Diagnostic {
    /// What an edit does. `documents` are the files of the old and the new rulebook.
    pub fn of_edit(edit: &Edit, documents: [&Document; 2]) -> Self {
        let (code, severity, help) = match edit.direction {
            Direction::Looser => ("loosening", Severity::Error, None),
            Direction::Unanalysed => (
                "unanalysed-change",
                Severity::Error,
                Some(
                    "no comparison of single requests shows which way this goes: review it by hand"
                        .to_owned(),
                ),
            ),
            Direction::Stricter => ("tightening-change", Severity::Info, None),
        };
        let mut diagnostic = Self::new(code, severity, &edit.summary)
            .about(edit.changes.iter().flat_map(|change| &change.rule_ids).unique())
            .request(edit.changes.iter().find_map(|change| change.witness.clone()))
            .help(help);
        // The new file comes first, since that is the one to fix.
        for (side, label) in [(1, "now"), (0, "before")] {
            if let Some(pointer) = &edit.places[side] {
                diagnostic = diagnostic.at(documents[side].locate(pointer), label);
            }
        }
        for (title, rule) in [("was", &edit.was), ("now", &edit.now)] {
            if let Some(rule) = rule {
                diagnostic = diagnostic.note(title, rule);
            }
        }
        for (shown, changes) in kinds_of_change(edit).into_iter().enumerate() {
            diagnostic = diagnostic.note("change", headline(&changes));
            if let Some(ruling) = changes[0].ruling.as_ref().filter(|_| shown < EXAMPLES) {
                diagnostic = diagnostic
                    .note("  request", &ruling.request)
                    .note("  before", &ruling.before)
                    .note("  after", &ruling.after);
            }
        }
        diagnostic
    }
}

/// The changes that a request shows, grouped across actions, the widest step first. What happens with and
/// without approval alike is said once.
fn kinds_of_change(edit: &Edit) -> Vec<Vec<&Change>> {
    let mut kinds: IndexMap<_, Vec<&Change>> = IndexMap::new();
    let shown = edit.changes.iter().filter(|change| change.witness.is_some());
    for change in shown
        .sorted_by_key(|change| change.approved)
        .unique_by(|it| (&it.action, it.from, it.to, it.aspect))
    {
        kinds
            .entry((change.approved, change.aspect, change.from, change.to))
            .or_default()
            .push(change);
    }
    let step = |changes: &Vec<&Change>| {
        let [from, to] =
            [changes[0].from, changes[0].to].map(|status| status.map_or(0, |status| status as u8));
        (changes[0].approved, std::cmp::Reverse(from.abs_diff(to)))
    };
    kinds.into_values().sorted_by_key(step).collect()
}

/// "PAUSE becomes ALLOW for `refund`".
fn headline(changes: &[&Change]) -> String {
    let Change { direction, aspect, from, to, approved, .. } = changes[0];
    let [from, to] = [from, to].map(|status| status.map_or("", |status| status.name()));
    let statuses = if from == to { format!("still {to}") } else { format!("{from} becomes {to}") };
    let detail = match (aspect, direction.fails()) {
        (Aspect::Limit, true) => ", with a limit raised or gone,",
        (Aspect::Limit, false) => ", with a lower or a new limit,",
        (Aspect::Approvers, true) => ", with fewer approvals or more who can give them,",
        (Aspect::Approvers, false) => ", with more approvals or fewer who can give them,",
        _ => "",
    };
    let actions =
        changes.iter().filter_map(|change| Some(format!("`{}`", change.action.as_ref()?)));
    format!(
        "{}{statuses}{detail} for {}",
        if *approved { "once approved, " } else { "" },
        some_of(actions)
    )
}
