//! What a release changes: every way in which two rulebooks decide differently.
//!
//! Z3 finds the requests that show a change. The engine then decides each under both rulebooks, and the
//! two documents are compared to name the edit behind it.

mod amendment;
mod blame;
mod change;
mod replay;

use indexmap::IndexMap;
use itertools::Itertools;
use ruleproof_smt::{Budget, compare};
use serde::Serialize;

use self::amendment::Amendment;
use self::blame::Blame;
pub use self::change::{Aspect, Change, Direction, Edit, Ruling};
use super::{Error, Verifier};
use crate::json::Fingerprint;
use crate::named::named_enum;
use crate::rulebook::Rulebook;

named_enum! {
    /// How a new rulebook compares with an old one.
    pub enum Verdict {
        /// Everything was compared, and nothing changes.
        Equivalent = "equivalent",
        /// Everything was compared, and every change lets less happen.
        Stricter = "stricter",
        /// Some change lets more happen, and none was found that lets less.
        Looser = "looser",
        /// There are changes both ways.
        Mixed = "mixed",
        /// No loosening was found, but not everything could be compared.
        Unknown = "unknown",
    }
}

/// Every way in which two rulebooks decide differently.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Diff {
    /// The sum of it.
    pub verdict: Verdict,
    /// The old rulebook's fingerprint.
    pub old: Fingerprint,
    /// The new one's.
    pub new: Fingerprint,
    /// One for each action, pair of statuses and direction that occurs, approved or not. Loosenings first.
    pub changes: Vec<Change>,
    /// The same, by the edit that causes them. Loosenings first.
    pub edits: Vec<Edit>,
    /// Each question that Z3 left open, in words.
    pub undecided: Vec<String>,
}

impl Diff {
    /// Whether something is looser for certain, or was changed in a way that counts as looser.
    pub fn loosens(&self) -> bool {
        matches!(self.verdict, Verdict::Looser | Verdict::Mixed)
    }

    /// What this means for a release.
    pub fn outcome(&self) -> super::Verdict {
        super::Verdict::of(self.loosens(), !self.undecided.is_empty())
    }
}

/// Compares two rulebooks of one format on every request that is well formed under either.
pub fn diff(old: &Rulebook, new: &Rulebook, budget: Budget) -> Result<Diff, Error> {
    let sides = [old, new];
    let sample = |rulebook| Verifier::new(rulebook, budget)?.pin_sample();
    let (comparison, (old_sample, new_sample)) = rayon::join(
        || compare(old.document(), new.document(), budget),
        || rayon::join(|| sample(old), || sample(new)),
    );
    let comparison = comparison?;
    let mut undecided = comparison
        .undecided
        .iter()
        .map(|action| format!("what changes for `{action}`"))
        .collect_vec();
    if old_sample?.undecided + new_sample?.undecided > 0 {
        undecided.push("whether the encoding decides a sample as the engine does".to_owned());
    }

    let amendments = Amendment::all(sides);
    let mut blame = Blame::new(sides, &amendments);
    for difference in &comparison.differences {
        blame.add_difference(difference, replay::confirm(sides, difference)?);
    }
    comparison.plan_changes.iter().for_each(|change| blame.add_plan_change(change));
    let edits = blame.into_edits();

    let changes = distinct(&edits);
    let goes = |looser: bool| changes.iter().any(|change| change.direction.fails() == looser);
    let verdict = match (goes(true), goes(false)) {
        (true, true) => Verdict::Mixed,
        (true, false) => Verdict::Looser,
        (false, _) if !undecided.is_empty() => Verdict::Unknown,
        (false, true) => Verdict::Stricter,
        (false, false) => Verdict::Equivalent,
    };
    let [old, new] = sides.map(|side| side.fingerprint().clone());
    Ok(Diff { verdict, old, new, changes, edits, undecided })
}

/// The first change of each kind, with the rules of all.
fn distinct(edits: &[Edit]) -> Vec<Change> {
    let mut changes: IndexMap<_, Change> = IndexMap::new();
    for change in edits.iter().flat_map(|edit| &edit.changes) {
        let Change { direction, aspect, action, from, to, approved, rule_ids, .. } = change;
        let plan_rule = (*aspect == Aspect::PlanRule).then_some(rule_ids);
        let first = changes
            .entry((direction, aspect, action, from, to, approved, plan_rule))
            .or_insert_with(|| change.clone());
        first.rule_ids = first.rule_ids.iter().chain(rule_ids).unique().cloned().collect();
    }
    changes.into_values().collect()
}
