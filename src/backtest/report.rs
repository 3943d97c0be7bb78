//! What a rulebook made of a log. It serializes as the formats' report.

use std::ops::Deref;
use std::sync::Arc;

use indexmap::IndexMap;
use serde::{Serialize, Serializer};

use super::Recorded;
use crate::conflicts::{Kind, Severity};
use crate::engine::Status;
use crate::json::{Fingerprint, serialize_members};
use crate::model::Dialect;

/// What a rulebook made of a log.
#[derive(Debug)]
#[non_exhaustive]
pub struct Report<'r> {
    /// The dialect that it is written in.
    pub dialect: Dialect,
    /// The rulebook's fingerprint.
    pub fingerprint: &'r Fingerprint,
    /// All events.
    pub totals: Counts,
    /// The events in each area.
    pub by_area: IndexMap<String, Counts>,
    /// The events of each role.
    pub by_role: IndexMap<String, Counts>,
    /// Every rule, in order.
    pub by_rule: IndexMap<&'r str, RuleCounts>,
    /// What paused or blocked events, the most frequent first.
    pub would_stall: Vec<Stall<'r>>,
    /// The findings whose rules all matched one event.
    pub conflicts_occurred: Vec<Conflict<'r>>,
    /// The undeclared actions that were asked for, the most frequent first.
    pub gaps: Vec<Gap>,
    /// What events lacked, the most frequent first.
    pub missing_facts: Vec<MissingFact>,
    /// The events whose recorded outcome goes against their decision.
    pub differences: Vec<Difference<'r>>,
    /// Every event, if rows were asked for.
    pub rows: Option<Vec<Row<'r>>>,
}

impl Report<'_> {
    /// The rules that matched no event, in order.
    pub fn never_fired(&self) -> Vec<&str> {
        self.by_rule
            .iter()
            .filter(|(_, counts)| counts.matched == 0)
            .map(|(&rule, _)| rule)
            .collect()
    }
}

/// Events by what was decided. One that lacked facts counts under no status.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counts {
    /// All of them.
    pub events: u64,
    /// Those that were refused for what they lacked.
    pub missing_facts: u64,
    by_status: [u64; Status::ALL.len()],
}

impl Counts {
    /// Those with this status.
    pub fn of(&self, status: Status) -> u64 {
        self.by_status[status as usize]
    }

    /// Counts one event, which has no status if it lacked facts.
    pub fn add(&mut self, status: Option<Status>) {
        self.events += 1;
        *status.map_or(&mut self.missing_facts, |status| &mut self.by_status[status as usize]) += 1;
    }
}

/// How often one rule took part.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct RuleCounts {
    /// The events that it matched.
    pub matched: u64,
    /// Those for which it was among the reasons.
    pub decided: u64,
}

/// How often something happened, and the times of its first few events.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Occurrences {
    /// How often.
    pub count: u64,
    /// When, as the log has it.
    pub examples: Vec<String>,
}

/// A rule or check that paused or blocked events.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Stall<'r> {
    /// The rule or check.
    pub rule_id: &'r str,
    /// The authority behind it.
    pub set_by: &'r str,
    /// PAUSE or BLOCK.
    pub status: Status,
    /// The events.
    #[serde(flatten)]
    pub occurrences: Occurrences,
}

/// A finding that the log shows.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Conflict<'r> {
    /// The finding's kind.
    pub kind: Kind,
    /// Its severity.
    pub severity: Severity,
    /// Its rules.
    pub rule_ids: Vec<&'r str>,
    /// The time of the first event in the log that shows it.
    pub first_at: String,
    /// The events.
    #[serde(flatten)]
    pub occurrences: Occurrences,
}

/// An action that the rulebook does not declare.
#[derive(Debug)]
pub struct Gap {
    pub(super) dialect: Dialect,
    /// Its name.
    pub action: String,
    /// The events that asked for it.
    pub occurrences: Occurrences,
}

/// A fact, or another member of a request, that was absent or invalid.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct MissingFact {
    /// Its name.
    pub fact: String,
    /// The events that lacked it.
    #[serde(flatten)]
    pub occurrences: Occurrences,
}

/// The ids of a decision's reasons. Events with the same reasons share one list.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct RuleIds<'r>(pub(super) Arc<Vec<&'r str>>);

impl<'r> Deref for RuleIds<'r> {
    type Target = [&'r str];

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl Serialize for RuleIds<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.as_slice().serialize(serializer)
    }
}

/// An event that happened but would have been stopped, or the other way round.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Difference<'r> {
    /// Its place in the log, from 0.
    pub index: u64,
    /// Its time.
    pub at: Box<str>,
    /// What the rulebook says.
    pub status: Status,
    /// What the log says.
    pub outcome: Recorded,
    /// The decision's reasons.
    pub rule_ids: RuleIds<'r>,
}

/// One event and its decision.
#[derive(Debug)]
pub struct Row<'r> {
    pub(super) dialect: Dialect,
    pub(super) index: u64,
    /// Its time, participant, kind, role, action and area.
    pub(super) texts: [Box<str>; 6],
    /// What was decided.
    pub status: Status,
    /// Whether it was refused for what it lacked.
    pub missing_facts: bool,
    /// The decision's reasons.
    pub rule_ids: RuleIds<'r>,
    /// What the log says became of it.
    pub outcome: Option<Recorded>,
}

impl Serialize for Report<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serialize_members!(serializer, {
            "fingerprint" => self.fingerprint;
            "events" => self.totals.events;
            "totals" => self.totals;
            self.dialect.words().by_area => self.by_area;
            "byRole" => self.by_role;
            "byRule" => self.by_rule;
            "neverFired" => self.never_fired();
            "wouldStall" => self.would_stall;
            "conflictsOccurred" => self.conflicts_occurred;
            "gaps" => self.gaps;
            "missingFacts" => self.missing_facts;
            "differences" => self.differences;
            "rows" => self.rows, if self.rows.is_some();
        })
    }
}

impl Serialize for Counts {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let by_status = Status::NAMES.iter().copied().zip(self.by_status);
        serializer.collect_map(
            [("events", self.events)]
                .into_iter()
                .chain(by_status)
                .chain([("missingFacts", self.missing_facts)]),
        )
    }
}

impl Serialize for Gap {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serialize_members!(serializer, {
            self.dialect.words().action => self.action;
            "count" => self.occurrences.count;
            "examples" => self.occurrences.examples;
        })
    }
}

impl Serialize for Row<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let [at, participant, kind, role, action, area] = &self.texts;
        serialize_members!(serializer, {
            "index" => self.index;
            "at" => at;
            "participantId" => participant;
            "kind" => kind;
            "roleId" => role;
            self.dialect.words().action => action;
            self.dialect.words().area_id => area;
            "status" => self.status;
            "missingFacts" => self.missing_facts;
            "ruleIds" => self.rule_ids;
            "outcome" => self.outcome, if self.outcome.is_some();
        })
    }
}
