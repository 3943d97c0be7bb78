//! A store as the [`History`] of one decision.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::iter::repeat_n;
use std::ops::RangeInclusive;

use indexmap::IndexMap;
use itertools::Itertools;
use serde_json::{Value, json};

use super::{Cell, StoreError, Transaction};
use crate::engine::{Completeness, History};
use crate::model::{Area, HistoryCondition, Id, Vocabulary};
use crate::values::Timestamp;

/// How many entries a request carries for a count that is well short of its rule's threshold.
const SAMPLE: u64 = 32;

/// A count that takes more entries than this to show is not carried at all.
const MOST_CARRIED: u64 = 1000;

/// Counts in the store, and remembers what it was asked.
pub(super) struct Recall<'t> {
    store: &'t dyn Transaction,
    vocabulary: &'t Vocabulary,
    owner: String,
    now: Timestamp,
    cells: OnceCell<Vec<Cell>>,
    asked: RefCell<IndexMap<(HistoryCondition, Id<Area>), u64>>,
    /// The engine cannot be told of an error, so it waits here for [`check`](Self::check).
    error: RefCell<Option<StoreError>>,
}

impl<'t> Recall<'t> {
    pub fn new(
        store: &'t dyn Transaction,
        vocabulary: &'t Vocabulary,
        owner: String,
        now: Timestamp,
    ) -> Self {
        let (cells, asked, error) = Default::default();
        Self { store, vocabulary, owner, now, cells, asked, error }
    }

    /// Fails if any count was made up.
    pub fn check(&self) -> Result<(), StoreError> {
        self.error.take().map_or(Ok(()), Err)
    }

    /// Real entries, few enough to carry, on which every condition so far has the answer that it had on
    /// the whole history.
    pub fn evidence(&self) -> Result<Option<Value>, StoreError> {
        let mut entries = BTreeMap::<(i64, &Cell), usize>::new();
        for ((condition, area), &count) in self.asked.borrow().iter() {
            // A condition has one threshold, so two short of `enough` all counts answer alike.
            let mut wanted = if count + 1 < condition.enough {
                count.min(SAMPLE)
            } else {
                count.min(condition.enough)
            };
            if wanted > MOST_CARRIED {
                return Ok(None);
            }
            for cell in self.counted(condition, *area)? {
                let times = self.store.latest(cell, &self.span(condition), wanted)?;
                wanted = wanted.saturating_sub(times.len() as u64);
                for (repeats, at) in times.into_iter().dedup_with_count() {
                    let known = entries.entry((at, cell)).or_default();
                    *known = repeats.max(*known);
                }
            }
        }
        let entries = entries.into_iter().flat_map(|((at, cell), repeats)| {
            let at = Timestamp::from_millis(at).map(|at| at.to_string());
            repeat_n(json!({"tool": cell.tool, "scope": cell.scope, "at": at}), repeats)
        });
        Ok(Some(entries.collect()))
    }

    fn counted(
        &self,
        condition: &HistoryCondition,
        area: Id<Area>,
    ) -> Result<Vec<&Cell>, StoreError> {
        let cells = match self.cells.get() {
            Some(cells) => cells,
            None => {
                let cells = self.store.cells(&self.owner)?;
                self.cells.get_or_init(|| cells)
            }
        };
        let Vocabulary { actions, areas, .. } = self.vocabulary;
        let counts = |cell: &&Cell| {
            actions.find(&cell.tool).is_some_and(|action| condition.actions.contains(action))
                && condition.counts_area(areas.find(&cell.scope), area)
        };
        Ok(cells.iter().filter(counts).collect())
    }

    fn span(&self, condition: &HistoryCondition) -> RangeInclusive<i64> {
        condition.span(self.now).unwrap_or(i64::MIN..=i64::MAX)
    }

    fn try_count(&self, condition: &HistoryCondition, area: Id<Area>) -> Result<u64, StoreError> {
        let span = self.span(condition);
        self.counted(condition, area)?.into_iter().map(|cell| self.store.count(cell, &span)).sum()
    }
}

impl History for Recall<'_> {
    fn completeness(&self) -> Completeness {
        Completeness::Dated
    }

    fn count(&self, condition: &HistoryCondition, area: Id<Area>, _now: Timestamp) -> u64 {
        *self.asked.borrow_mut().entry((condition.clone(), area)).or_insert_with(|| {
            self.try_count(condition, area).unwrap_or_else(|error| {
                self.error.replace(Some(error));
                0
            })
        })
    }
}
