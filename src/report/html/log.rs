//! A replayed log, as the page shows it: the formats' members, with the lists of events cut short.

use serde::Serialize;
use serde_json::{Value, json};

use super::Timeline;
use crate::backtest::{Comparison, Replayed, Report};

/// A log may have millions of events, and nobody pages through more than these.
const MOST_LISTED: usize = 1000;

#[derive(Serialize)]
pub(super) struct Log<'a> {
    timeline: &'a Timeline,
    replay: Value,
    comparison: Option<Value>,
}

impl<'a> Log<'a> {
    pub(super) fn of(replayed: &Replayed<'_>, timeline: &'a Timeline) -> Self {
        let comparison = replayed.comparison.as_ref().map(comparison);
        Self { timeline, replay: replay(&replayed.report), comparison }
    }
}

fn replay(report: &Report<'_>) -> Value {
    json!({
        "totals": report.totals,
        "byRole": report.by_role,
        "byArea": report.by_area,
        "byRule": report.by_rule,
        "wouldStall": report.would_stall,
        "conflictsOccurred": report.conflicts_occurred,
        "gaps": report.gaps,
        "missingFacts": report.missing_facts,
        "differences": events(&report.differences),
    })
}

fn comparison(comparison: &Comparison<'_>) -> Value {
    json!({
        "totals": comparison.totals,
        "newlyAllowed": events(&comparison.newly_allowed),
        "newlyBlocked": events(&comparison.newly_blocked),
        "otherChanges": events(&comparison.other_changes),
        "byRule": comparison.by_rule,
    })
}

fn events(all: &[impl Serialize]) -> Value {
    json!({ "count": all.len(), "first": all[..all.len().min(MOST_LISTED)] })
}
