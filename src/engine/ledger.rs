//! A growing history that answers in logarithmic time, for plans and backtests.
//!
//! Actions that no condition tells apart form one class, and so do areas. An entry is filed under its
//! classes, so memory grows with the entries and not with the rules, and a count sums a few cells.

use std::ops::RangeInclusive;

use foldhash::HashMap;
use itertools::Itertools;

use super::{Completeness, Engine, History, HistoryEntry};
use crate::model::{Action, Area, HistoryCondition, Id, IdSet};
use crate::values::Timestamp;

type Class = u32;

/// The class of whatever no condition names.
const UNCOUNTED: Class = 0;

/// Conditions look at an entry's area in one of three ways, and it is filed once for each that is in use.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
enum Place {
    Anywhere,
    Class(Class),
    Exactly(Id<Area>),
}

/// How one rulebook's [`Ledger`]s file their entries.
#[derive(Debug)]
pub struct LedgerLayout<'e> {
    action_classes: Vec<Class>,
    area_classes: Vec<Class>,
    /// For each action class, what some condition needs of it.
    needs: HashMap<Class, Needs>,
    /// For each condition, its action classes and area classes.
    classes: HashMap<&'e HistoryCondition, (Vec<Class>, Vec<Class>)>,
}

#[derive(Debug, Clone, Copy, Default)]
struct Needs {
    anywhere: bool,
    class: bool,
    exactly: bool,
    times: bool,
}

impl<'e> LedgerLayout<'e> {
    /// The layout for the conditions of `engine`'s rules.
    pub fn of(engine: &'e Engine) -> Self {
        let vocabulary = engine.vocabulary();
        let conditions = engine
            .rules()
            .items()
            .iter()
            .flat_map(|rule| &rule.selection.history)
            .unique()
            .collect_vec();
        let action_classes = classes(
            vocabulary.actions.len(),
            conditions.iter().map(|condition| &condition.actions),
        );
        let area_classes = classes(
            vocabulary.areas.len(),
            conditions.iter().flat_map(|condition| &condition.areas),
        );
        let (mut needs, mut classes) = (HashMap::<Class, Needs>::default(), HashMap::default());
        for condition in conditions {
            let actions = classes_of(&condition.actions, &action_classes);
            for &class in &actions {
                let needs = needs.entry(class).or_default();
                needs.times |= condition.window.is_some();
                *match (condition.same_area, &condition.areas) {
                    (true, _) => &mut needs.exactly,
                    (false, Some(_)) => &mut needs.class,
                    (false, None) => &mut needs.anywhere,
                } = true;
            }
            let areas = condition.areas.as_ref().map(|areas| classes_of(areas, &area_classes));
            classes.insert(condition, (actions, areas.unwrap_or_default()));
        }
        Self { action_classes, area_classes, needs, classes }
    }

    /// Whether recording `entry` can change any answer.
    pub fn is_changed_by(&self, entry: Option<HistoryEntry>) -> bool {
        let is_counted = |action: Id<Action>| self.action_classes[action.index()] != UNCOUNTED;
        match entry {
            Some(HistoryEntry { action, at: Some(_), .. }) => action.is_some_and(is_counted),
            _ => !self.classes.is_empty(),
        }
    }
}

/// Numbers `size` things so that two share a class exactly when no set tells them apart.
fn classes<'s, T: 's>(size: usize, sets: impl Iterator<Item = &'s IdSet<T>>) -> Vec<Class> {
    let (mut classes, mut last) = (vec![UNCOUNTED; size], UNCOUNTED);
    for set in sets.unique() {
        let mut splits = HashMap::default();
        for member in set.iter() {
            let class = &mut classes[member.index()];
            *class = *splits.entry(*class).or_insert_with(|| {
                last += 1;
                last
            });
        }
    }
    classes
}

fn classes_of<T>(set: &IdSet<T>, classes: &[Class]) -> Vec<Class> {
    set.iter().map(|member| classes[member.index()]).unique().collect()
}

/// One participant's history, entered in any order of time.
#[derive(Debug)]
pub struct Ledger<'l> {
    layout: &'l LedgerLayout<'l>,
    cells: HashMap<(Class, Place), Cell>,
    completeness: Completeness,
}

impl<'l> Ledger<'l> {
    /// An empty history.
    pub fn new(layout: &'l LedgerLayout<'l>) -> Self {
        Self { layout, cells: HashMap::default(), completeness: Completeness::Dated }
    }

    /// Adds an entry. `None` stands for a malformed one, which makes the history invalid.
    pub fn record(&mut self, entry: Option<HistoryEntry>) {
        self.completeness = self.completeness.min(HistoryEntry::completeness(entry));
        let Some(HistoryEntry { action: Some(action), area, at }) = entry else { return };
        let class = self.layout.action_classes[action.index()];
        let Some(needs) = self.layout.needs.get(&class) else { return };
        let places = [
            needs.anywhere.then_some(Place::Anywhere),
            area.filter(|_| needs.class)
                .map(|area| Place::Class(self.layout.area_classes[area.index()])),
            area.filter(|_| needs.exactly).map(Place::Exactly),
        ];
        for place in places.into_iter().flatten() {
            self.cells.entry((class, place)).or_default().add(at.filter(|_| needs.times));
        }
    }
}

impl History for Ledger<'_> {
    fn completeness(&self) -> Completeness {
        self.completeness
    }

    fn count(&self, condition: &HistoryCondition, area: Id<Area>, now: Timestamp) -> u64 {
        let Some((actions, areas)) = self.layout.classes.get(condition) else { return 0 };
        let single_place = match (condition.same_area, &condition.areas) {
            (true, _) => condition.counts_area(Some(area), area).then_some(Place::Exactly(area)),
            (false, Some(_)) => None,
            (false, None) => Some(Place::Anywhere),
        };
        let places = areas
            .iter()
            .filter(|_| !condition.same_area)
            .map(|&class| Place::Class(class))
            .chain(single_place);
        let span = condition.span(now);
        let mut count = 0;
        for cell in places
            .cartesian_product(actions)
            .filter_map(|(place, &class)| self.cells.get(&(class, place)))
        {
            count += span.as_ref().map_or(cell.total, |span| cell.within(span));
            if count >= condition.enough {
                break;
            }
        }
        count
    }
}

/// The entries filed under one action class and place.
#[derive(Debug, Default)]
struct Cell {
    total: u64,
    in_order: Vec<i64>,
    /// Times that came too late for `in_order`: one sorted run for each bit of the length, longest first.
    /// Runs merge as a binary counter carries, so even a reversed log costs O(log n) an entry.
    late: Vec<i64>,
}

impl Cell {
    fn add(&mut self, at: Option<Timestamp>) {
        self.total += 1;
        let Some(at) = at.map(Timestamp::millis) else { return };
        if self.in_order.last().is_none_or(|&last| last <= at) {
            self.in_order.push(at);
        } else {
            self.late.push(at);
            let start = last_run_start(&self.late);
            self.late[start..].sort();
        }
    }

    fn within(&self, span: &RangeInclusive<i64>) -> u64 {
        let in_run = |run: &[i64]| {
            run.partition_point(|at| at <= span.end()) - run.partition_point(|at| at < span.start())
        };
        let (mut count, mut runs) = (in_run(&self.in_order), self.late.as_slice());
        while !runs.is_empty() {
            let (earlier, last) = runs.split_at(last_run_start(runs));
            (count, runs) = (count + in_run(last), earlier);
        }
        count as u64
    }
}

fn last_run_start(runs: &[i64]) -> usize {
    runs.len() & (runs.len() - 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn late_times_are_in_one_run_for_each_bit_of_their_number() {
        assert_eq!(
            [1, 2, 3, 6, 8, 13].map(|length| last_run_start(&vec![0; length])),
            [0, 0, 2, 4, 0, 12]
        );
    }
}
