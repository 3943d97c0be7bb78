//! What happened before a request, as history conditions ask about it.

use crate::json::Node;
use crate::model::{Action, Area, HistoryCondition, Id, Vocabulary};
use crate::values::Timestamp;

/// A source of counts for history conditions: a request's own list, a [`Ledger`](super::Ledger) or a store.
pub trait History {
    /// What can be asked of it.
    fn completeness(&self) -> Completeness;

    /// How many entries `condition` counts, for a request in `area` at `now`. Counting may stop at
    /// [`enough`](HistoryCondition::enough). Without a window, `now` plays no part.
    fn count(&self, condition: &HistoryCondition, area: Id<Area>, now: Timestamp) -> u64;
}

/// How good a history is, worst first. It is as good as its worst entry.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Completeness {
    /// It is absent or malformed: no condition can be judged.
    Invalid,
    /// Some entry has no time: only conditions without a window can be.
    Undated,
    /// Every condition can be.
    #[default]
    Dated,
}

/// One thing that happened.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct HistoryEntry {
    /// What was done, if that is declared.
    pub action: Option<Id<Action>>,
    /// Where, if that is declared.
    pub area: Option<Id<Area>>,
    /// When, if that is known.
    pub at: Option<Timestamp>,
}

impl HistoryEntry {
    /// The entry with these names, unless one of them is empty.
    pub fn named(
        vocabulary: &Vocabulary,
        action: &str,
        area: &str,
        at: Option<Timestamp>,
    ) -> Option<Self> {
        let entry = || Self {
            action: vocabulary.actions.find(action),
            area: vocabulary.areas.find(area),
            at,
        };
        (!action.is_empty() && !area.is_empty()).then(entry)
    }

    pub(super) fn read(json: &Node<'_>, vocabulary: &Vocabulary) -> Option<Self> {
        let words = vocabulary.dialect.words();
        let at = match json.get("at") {
            Some(at) => Some(Timestamp::parse(at.as_str()?)?),
            None => None,
        };
        Self::named(
            vocabulary,
            json.get(words.action)?.as_str()?,
            json.get(words.area_id)?.as_str()?,
            at,
        )
    }

    /// How good a history is that has this entry. `None` stands for a malformed one.
    pub(super) fn completeness(entry: Option<Self>) -> Completeness {
        entry.map_or(Completeness::Invalid, |entry| {
            entry.at.map_or(Completeness::Undated, |_| Completeness::Dated)
        })
    }
}

impl HistoryCondition {
    /// Whether an entry in `entry_area` can count for a request in `area`.
    pub fn counts_area(&self, entry_area: Option<Id<Area>>, area: Id<Area>) -> bool {
        self.areas
            .as_ref()
            .is_none_or(|areas| entry_area.is_some_and(|entry_area| areas.contains(entry_area)))
            && (!self.same_area || entry_area == Some(area))
    }

    /// The times, in milliseconds, of the entries that count at `now`; `None` if all do.
    pub fn span(&self, now: Timestamp) -> Option<std::ops::RangeInclusive<i64>> {
        self.window.map(|window| now.millis() - window..=now.millis())
    }
}

/// The `history` member of a request.
#[derive(Debug, Clone)]
pub(super) struct CarriedHistory {
    entries: Vec<HistoryEntry>,
    completeness: Completeness,
}

impl CarriedHistory {
    pub fn read(json: &Node<'_>, vocabulary: &Vocabulary) -> Self {
        let mut completeness =
            if json.as_array().is_some() { Completeness::Dated } else { Completeness::Invalid };
        let entries = json
            .as_array()
            .unwrap_or_default()
            .iter()
            .map(|entry| HistoryEntry::read(entry, vocabulary));
        let entries = entries
            .inspect(|&entry| completeness = completeness.min(HistoryEntry::completeness(entry)));
        Self { entries: entries.flatten().collect(), completeness }
    }
}

impl History for CarriedHistory {
    fn completeness(&self) -> Completeness {
        self.completeness
    }

    fn count(&self, condition: &HistoryCondition, area: Id<Area>, now: Timestamp) -> u64 {
        let span = condition.span(now);
        let counted = self.entries.iter().filter(|entry| {
            entry.action.is_some_and(|action| condition.actions.contains(action))
                && condition.counts_area(entry.area, area)
                && span
                    .as_ref()
                    .is_none_or(|span| entry.at.is_some_and(|at| span.contains(&at.millis())))
        });
        counted.count() as u64
    }
}
