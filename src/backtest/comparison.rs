//! What a proposed rulebook changes about a log. It serializes as the formats' comparison.

use foldhash::HashMap;
use itertools::Itertools;
use serde::{Serialize, Serializer};
use serde_json::json;

use super::Counts;
use super::event::Event;
use super::replay::Replay;
use super::report::RuleIds;
use super::tally::Basics;
use crate::engine::{Decision, Engine, RejectionCode, Status};
use crate::json::{Fingerprint, serialize_members, utf16_order};

/// Two rulebooks' decisions on one log. Pairs are the baseline's, then the proposed one's.
#[derive(Debug)]
#[non_exhaustive]
pub struct Comparison<'r> {
    /// The rulebooks.
    pub fingerprints: [&'r Fingerprint; 2],
    /// What each decided.
    pub totals: [Counts; 2],
    /// The events that are now BLOCK.
    pub newly_blocked: Vec<Change<'r>>,
    /// Those that could not run and now may.
    pub newly_allowed: Vec<Change<'r>>,
    /// The others whose status changed.
    pub other_changes: Vec<Change<'r>>,
    /// Every rule or check that was among any reasons, the most changed first.
    pub by_rule: Vec<RuleChange<'r>>,
}

impl Comparison<'_> {
    /// How many events have another status.
    pub fn changed(&self) -> usize {
        self.newly_blocked.len() + self.newly_allowed.len() + self.other_changes.len()
    }
}

/// An event whose status changed.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Change<'r> {
    /// Its place in the log, from 0.
    pub index: u64,
    /// Its time.
    pub at: Box<str>,
    /// The status that it had.
    pub from: Status,
    /// The status that it has.
    pub to: Status,
    /// The reasons that it had.
    pub before: RuleIds<'r>,
    /// The reasons that it has.
    pub after: RuleIds<'r>,
    /// Whether it changed only because its approval is bound to the baseline's fingerprint.
    #[serde(skip)]
    pub only_by_binding: bool,
}

/// How often one rule or check was among the reasons.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct RuleChange<'r> {
    /// The rule or check.
    pub rule_id: &'r str,
    /// Under the baseline.
    pub baseline: u64,
    /// Under the proposed rulebook.
    pub proposed: u64,
    /// The second less the first.
    pub change: i64,
}

/// A comparison under way.
pub(super) struct Changes<'r> {
    proposed: Basics<'r>,
    changed: Vec<Change<'r>>,
}

impl<'r> Changes<'r> {
    pub fn new(proposed: &'r Engine) -> Self {
        Self { proposed: Basics::new(proposed), changed: Vec::new() }
    }

    /// `replay` is the proposed rulebook's, and does not remember this event yet.
    pub fn add(
        &mut self,
        event: &Event<'_>,
        [before, after]: [&Decision<'_, '_>; 2],
        baseline: &mut Basics<'r>,
        replay: &Replay<'_>,
    ) {
        let (index, from, to) = (self.proposed.totals.events, before.status(), after.status());
        self.proposed.add(after);
        if from != to {
            let reissued =
                || replay.decide_bound_to(after.request(), Some(baseline.engine.fingerprint()));
            let only_by_binding =
                after.rejected(RejectionCode::Rulebook) && reissued().status() == from;
            let (before, after) = (baseline.rule_ids(before), self.proposed.rule_ids(after));
            self.changed.push(Change {
                index,
                at: event.at.as_ref().into(),
                from,
                to,
                before,
                after,
                only_by_binding,
            });
        }
    }

    pub fn finish(mut self, baseline: &Basics<'r>) -> Comparison<'r> {
        let sides = [baseline, &self.proposed];
        let mut counts: HashMap<&str, [u64; 2]> = HashMap::default();
        for (side, Basics { engine, decided, .. }) in sides.into_iter().enumerate() {
            decided
                .iter()
                .for_each(|(by, count)| counts.entry(by.id(engine)).or_default()[side] += count);
        }
        let by_rule = counts.into_iter().map(|(rule_id, [baseline, proposed])| RuleChange {
            rule_id,
            baseline,
            proposed,
            change: proposed.cast_signed() - baseline.cast_signed(),
        });
        let most_changed_first = |a: &RuleChange<'_>, b: &RuleChange<'_>| {
            b.change.abs().cmp(&a.change.abs()).then_with(|| utf16_order(a.rule_id, b.rule_id))
        };
        Comparison {
            fingerprints: sides.map(|side| side.engine.fingerprint()),
            totals: sides.map(|side| side.totals),
            by_rule: by_rule.sorted_by(most_changed_first).collect(),
            newly_blocked: self
                .changed
                .extract_if(.., |change| change.to == Status::Block)
                .collect(),
            newly_allowed: self
                .changed
                .extract_if(.., |change| change.to.may_run() && !change.from.may_run())
                .collect(),
            other_changes: self.changed,
        }
    }
}

impl Serialize for Comparison<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serialize_members!(serializer, {
            "baseline" => self.fingerprints[0];
            "proposed" => self.fingerprints[1];
            "events" => self.totals[0].events;
            "totals" => json!({"baseline": self.totals[0], "proposed": self.totals[1]});
            "changed" => self.changed();
            "newlyBlocked" => self.newly_blocked;
            "newlyAllowed" => self.newly_allowed;
            "otherChanges" => self.other_changes;
            "byRule" => self.by_rule;
        })
    }
}
