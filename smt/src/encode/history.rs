//! The history of a request, as one counter for each kind of entry that conditions tell apart.
//!
//! A free counter for each condition would admit histories that cannot exist, such as three payments in
//! the last ten minutes but none in the last hour.

use fixedbitset::FixedBitSet;
use indexmap::IndexMap;

use super::axis::Axis;
use crate::book::{Count, Entry, Names, Op};
use crate::logic::{Circuit, Counter, Lit, Solver, Sum};
use crate::{Answer, Undecided};

const MINUTE: i64 = 60_000;

/// The most entries that a witness may have.
const LONGEST_HISTORY: u32 = 100_000;

/// The conditions that count an entry.
type Signature = FixedBitSet;

/// A way to write an entry. `areas` are alike to every condition; whether one will do depends on the request's.
#[derive(Debug)]
struct Recipe {
    action: usize,
    areas: Vec<usize>,
    in_same_area: bool,
    age: i64,
}

impl Recipe {
    fn area(&self, request_area: usize) -> Option<usize> {
        self.areas.iter().copied().find(|&area| (area == request_area) == self.in_same_area)
    }
}

#[derive(Debug)]
struct Kind {
    counter: Counter,
    recipes: Vec<Recipe>,
}

#[derive(Debug)]
pub struct History<'a> {
    counts: Vec<&'a Count>,
    kinds: IndexMap<Signature, Kind>,
    /// That there are entries only of the kinds that the request's area allows.
    pub is_real: Lit,
}

fn signature(counts: &[&Count], counted_by: impl Fn(&Count) -> bool) -> Signature {
    let mut signature = Signature::with_capacity(counts.len());
    signature.extend((0..counts.len()).filter(|&count| counted_by(counts[count])));
    signature
}

/// Groups things by the conditions that accept them, and drops those that none does.
fn classes<T: Copy>(
    counts: &[&Count],
    things: impl IntoIterator<Item = T>,
    accepts: impl Fn(&Count, T) -> bool,
) -> IndexMap<Signature, Vec<T>> {
    let mut classes: IndexMap<_, Vec<T>> = IndexMap::new();
    for thing in things {
        classes.entry(signature(counts, |count| accepts(count, thing))).or_default().push(thing);
    }
    classes.retain(|signature, _| !signature.is_clear());
    classes
}

impl Count {
    fn accepts_area(&self, area: usize, is_same: bool) -> bool {
        self.areas.as_ref().is_none_or(|areas| areas.contains(area)) && (is_same || !self.same_area)
    }

    fn accepts_age(&self, age: i64) -> bool {
        self.window.is_none_or(|window| (0..=window).contains(&age))
    }
}

impl<'a> History<'a> {
    pub fn new(circuit: &mut Circuit, names: &Names, area: &Axis, counts: Vec<&'a Count>) -> Self {
        let mut history = Self { counts, kinds: IndexMap::new(), is_real: Lit::TRUE };
        if !history.counts.is_empty() {
            history.sort_entries(circuit, names);
        }
        let mut constraints = Vec::new();
        for kind in history.kinds.values() {
            let exists = area.within(circuit, |area| {
                kind.recipes.iter().any(|recipe| recipe.area(area).is_some())
            });
            let unused = circuit.sum(Sum::at_most(&[kind.counter], 0.0));
            constraints.push(circuit.any([exists, unused]));
        }
        history.is_real = circuit.all(constraints);
        history
    }

    fn sort_entries(&mut self, circuit: &mut Circuit, names: &Names) {
        let counts = &self.counts;
        let mut windows: Vec<_> = counts.iter().filter_map(|count| count.window).collect();
        windows.sort_unstable();
        // Whole minutes where they will do, and else the very end of a window.
        let just_outside = windows.iter().map(|window| (window / MINUTE + 1) * MINUTE);
        let ages = [MINUTE].into_iter().chain(just_outside).chain(windows.iter().copied());
        let ages = classes(counts, ages, Count::accepts_age);
        let actions =
            classes(counts, 0..names.actions.len(), |count, action| count.actions.contains(action));
        for in_same_area in [true, false] {
            let areas = classes(counts, 0..names.areas.len(), |count, area| {
                count.accepts_area(area, in_same_area)
            });
            for (by_action, actions) in &actions {
                for (by_area, areas) in &areas {
                    let by_both = by_action & by_area;
                    for (by_age, ages) in
                        ages.iter().filter(|(by_age, _)| !by_age.is_disjoint(&by_both))
                    {
                        let kind = self.kinds.entry(by_age & &by_both);
                        let kind = kind.or_insert_with(|| Kind {
                            counter: circuit.counter(),
                            recipes: Vec::new(),
                        });
                        let is_known = |known: &Recipe| {
                            known.in_same_area == in_same_area && known.areas == *areas
                        };
                        if !kind.recipes.iter().any(is_known) {
                            let (action, age) = (actions[0], ages[0]);
                            kind.recipes.push(Recipe {
                                action,
                                areas: areas.clone(),
                                in_same_area,
                                age,
                            });
                        }
                    }
                }
            }
        }
    }

    /// That a condition holds, which must be one of those that this history was made for.
    pub fn holds(&self, circuit: &mut Circuit, count: &Count) -> Lit {
        let bit = self.counts.iter().position(|&known| known == count);
        let counted = self
            .kinds
            .iter()
            .filter(|(signature, _)| bit.is_some_and(|bit| signature.contains(bit)));
        let counters: Vec<_> = counted.map(|(_, kind)| kind.counter).collect();
        let at_most = circuit.sum(Sum::at_most(&counters, count.value));
        let at_least = circuit.sum(Sum::at_least(&counters, count.value));
        match count.op {
            Op::Less => !at_least,
            Op::AtMost => at_most,
            Op::Equal => circuit.all([at_most, at_least]),
            Op::Unequal => !circuit.all([at_most, at_least]),
            Op::AtLeast => at_least,
            Op::Greater => !at_most,
        }
    }

    /// That the history is `entries`, for a request in `request_area`.
    pub fn is(&self, circuit: &mut Circuit, entries: &[Entry], request_area: usize) -> Vec<Lit> {
        let seen = classes(&self.counts, entries, |count, entry| {
            count.actions.contains(entry.action)
                && count.accepts_area(entry.area, entry.area == request_area)
                && count.accepts_age(entry.age)
        });
        let mut lits = vec![seen.keys().all(|signature| self.kinds.contains_key(signature)).into()];
        for (signature, kind) in &self.kinds {
            let entries = seen.get(signature).map_or(0, Vec::len) as f64;
            lits.extend(
                [Sum::at_most, Sum::at_least].map(|sum| circuit.sum(sum(&[kind.counter], entries))),
            );
        }
        lits
    }

    /// A shortest history that is possible under `given`, which is extended to fix it. Oldest first.
    pub fn settle(
        &self,
        solver: &mut Solver,
        given: &mut Vec<Lit>,
        request_area: usize,
    ) -> Answer<Vec<Entry>> {
        let counters: Vec<_> = self.kinds.values().map(|kind| kind.counter).collect();
        let total = least_sum(solver, given, &counters)?;
        let mut entries = Vec::new();
        // Halving finds the few kinds that are used without a question for each of the others.
        let mut pending = vec![(0..counters.len(), total)];
        while let Some((kinds, sum)) = pending.pop() {
            if sum > 0 && kinds.len() > 1 {
                let middle = kinds.start.midpoint(kinds.end);
                let later = least_sum(solver, given, &counters[middle..kinds.end])?;
                pending.extend([
                    (kinds.start..middle, sum.saturating_sub(later)),
                    (middle..kinds.end, later),
                ]);
            } else if sum > 0 {
                let mut written = self.kinds[kinds.start].recipes.iter().filter_map(|recipe| {
                    Some(Entry {
                        action: recipe.action,
                        area: recipe.area(request_area)?,
                        age: recipe.age,
                    })
                });
                entries.extend(std::iter::repeat_n(written.next().ok_or(Undecided)?, sum as usize));
            }
        }
        entries.sort_by_key(|entry| (-entry.age, entry.action, entry.area));
        Ok(entries)
    }
}

/// The least sum of `counters` that is possible under `given`, which is extended to fix it.
fn least_sum(solver: &mut Solver, given: &mut Vec<Lit>, counters: &[Counter]) -> Answer<u32> {
    let (mut low, mut high) = (0, if counters.is_empty() { Some(0) } else { None });
    while high != Some(low) {
        if low > LONGEST_HISTORY {
            return Err(Undecided);
        }
        let guess = high.map_or((low * 2).min(LONGEST_HISTORY), |high| low.midpoint(high));
        let at_most = solver.circuit.sum(Sum::at_most(counters, guess.into()));
        let is_enough = solver.allows(given, &[at_most])?;
        given.push(at_most.is(is_enough));
        if is_enough {
            high = Some(guess);
        } else {
            low = guess + 1;
        }
    }
    Ok(low)
}
