//! The conflict check: which pairs of rules can match one request, and what that means.

mod classify;
mod finding;
mod message;
mod overlap;
mod witness;

use std::sync::atomic::{AtomicUsize, Ordering};

use itertools::Itertools;
use rayon::prelude::*;

pub use finding::{Certainty, Described, Finding, Kind, Severity, Subject};
pub use overlap::{Overlaps, Site, is_inside};
pub use witness::Witness;

use crate::engine::Index;
use crate::model::{Id, Model, Rule, Selection};

/// The most findings that one rulebook may have: those of 5,000 rules that all collide, and some room.
pub const MAX_FINDINGS: usize = 15_000_000;

/// A rulebook has more than [`MAX_FINDINGS`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("the rules have more than {MAX_FINDINGS} findings between them")]
pub struct TooManyFindings;

/// Every finding, in the formats' order: single rules, then pairs, then plan rules.
pub(crate) fn find(model: &Model, index: &Index) -> Result<Vec<Finding>, TooManyFindings> {
    let overlaps = Overlaps::indexed(model, index);
    let total = AtomicUsize::new(0);
    let within_limit = |row: Vec<Finding>| {
        let before = total.fetch_add(row.len(), Ordering::Relaxed);
        if before + row.len() <= MAX_FINDINGS { Ok(row) } else { Err(TooManyFindings) }
    };
    let rules = (0..model.rules.len())
        .into_par_iter()
        .with_min_len(64)
        .map(|rule| pairs_from(Id::at(rule), &overlaps, model));
    let plan_rules = (0..model.plan_rules.len())
        .into_par_iter()
        .with_min_len(64)
        .map(|rule| repeats_of_plan_rule(rule, model));
    let rows: Vec<_> = rules.chain(plan_rules).map(within_limit).collect::<Result<_, _>>()?;

    let unmatched = model.rules.iter().filter(|(_, rule)| has_unmatched_selector(&rule.selection));
    let mut findings = unmatched
        .map(|(id, _)| {
            Finding::certain(Kind::UnmatchedSelector, Severity::Warning, Subject::Rule(id))
        })
        .collect_vec();
    findings.reserve_exact(total.into_inner());
    findings.extend(rows.into_iter().flatten());
    Ok(findings)
}

fn has_unmatched_selector(selection: &Selection) -> bool {
    let Selection { roles, actions, areas, .. } = selection;
    selection.is_empty()
        || roles.unmatched.is_some()
        || actions.unmatched.is_some()
        || areas.unmatched.is_some()
}

/// The findings between `first` and later rules.
fn pairs_from(first: Id<Rule>, overlaps: &Overlaps<'_>, model: &Model) -> Vec<Finding> {
    let findings = overlaps.candidates_after(first).into_iter().filter_map(|second| {
        // Classifying is cheaper than looking for a reachable site, and often settles it.
        let (kind, severity, rules) = classify::classify([first, second], &model.rules)?;
        let has_history = rules.iter().any(|&rule| !model.rules[rule].selection.history.is_empty());
        let certainty = if has_history { Certainty::Possible } else { Certainty::Certain };
        Some(Finding {
            kind,
            severity,
            certainty,
            subject: Subject::Pair(rules, overlaps.reachable_site(rules)?),
        })
    });
    findings.collect()
}

fn repeats_of_plan_rule(first: usize, model: &Model) -> Vec<Finding> {
    let (first, rule) = (Id::at(first), &model.plan_rules.items()[first]);
    let later = model.plan_rules.iter().skip(first.index() + 1);
    let repeats =
        later.filter(|(_, other)| other.check == rule.check && other.roles.intersects(&rule.roles));
    repeats
        .map(|(second, _)| {
            Finding::certain(Kind::Duplicate, Severity::Info, Subject::PlanRules([first, second]))
        })
        .collect()
}
