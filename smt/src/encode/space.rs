//! The requests that one question ranges over.

use fixedbitset::FixedBitSet as Set;
use indexmap::IndexMap;

use super::facts::{Place, Slots};
use super::history::History;
use crate::book::{Book, Condition, Count, Region, Request, Rule, Selection, Test, Vocabulary};
use crate::logic::{Choice, Circuit, Lit, Solver};
use crate::{Answer, Undecided};

/// What a space has to tell apart. Only what is announced here may be encoded in it.
pub struct Outline<'a> {
    book: &'a Book,
    other: Option<&'a Book>,
    rebound: Option<usize>,
    tests: IndexMap<&'a str, Vec<&'a Test>>,
    counts: Vec<&'a Count>,
}

impl<'a> Outline<'a> {
    pub fn new(book: &'a Book) -> Self {
        Self { book, other: None, rebound: None, tests: IndexMap::new(), counts: Vec::new() }
    }

    /// For the requests of one action under two rulebooks, which were read against the same names.
    pub fn comparing(book: &'a Book, other: &'a Book, action: usize) -> Self {
        let rebound = book.vocabulary.arguments(action) != other.vocabulary.arguments(action);
        Self { other: Some(other), rebound: rebound.then_some(action), ..Self::new(book) }
    }

    pub fn fact(&mut self, fact: &'a str) {
        self.tests.entry(fact).or_default();
    }

    pub fn conditions(&mut self, conditions: impl IntoIterator<Item = &'a Condition>) {
        for condition in conditions {
            self.tests.entry(&condition.fact).or_default().push(&condition.test);
        }
    }

    fn counts(&mut self, counts: &'a [Count]) {
        for count in counts {
            if !self.counts.contains(&count) {
                self.counts.push(count);
            }
        }
    }

    pub fn selection(&mut self, selection: &'a Selection) {
        self.conditions(&selection.when);
        self.counts(&selection.history);
    }

    /// All that deciding by a rule looks at.
    pub fn rule(&mut self, rule: &'a Rule) {
        self.conditions(rule.conditions());
        self.counts(&rule.selection.history);
    }

    /// The space of the requests in `focus`.
    pub fn within(self, focus: &Region) -> Space<'a> {
        let books: Vec<_> =
            [self.book].into_iter().chain(self.other).map(|book| &book.vocabulary).collect();
        let mut solver = Solver::new(self.book.budget);
        let circuit = &mut solver.circuit;
        let [role, action, area] =
            [&focus.roles, &focus.actions, &focus.areas].map(|set| Axis::new(circuit, set));
        let slots = Slots::new(circuit, &books, self.tests, self.rebound);
        let history = History::new(circuit, &self.book.vocabulary.names, &area, self.counts);
        Space { solver, books, role, action, area, slots, history }
    }
}

/// The role, the action or the area of a request: one of the names in focus.
#[derive(Debug)]
pub struct Axis {
    members: Vec<usize>,
    choice: Choice,
}

impl Axis {
    fn new(circuit: &mut Circuit, focus: &Set) -> Self {
        let members: Vec<_> = focus.ones().collect();
        Self { choice: Choice::new(circuit, members.len()), members }
    }

    pub fn within(&self, circuit: &mut Circuit, contains: impl Fn(usize) -> bool) -> Lit {
        self.choice
            .within(circuit, |value| self.members.get(value).is_some_and(|&name| contains(name)))
    }

    pub fn is(&self, name: usize) -> Vec<Lit> {
        self.members
            .binary_search(&name)
            .map_or(vec![Lit::FALSE], |value| self.choice.path_to(value))
    }

    /// The first name that is possible under `given`, which is extended to fix it.
    pub fn settle(&self, solver: &mut Solver, given: &mut Vec<Lit>) -> Answer<usize> {
        self.members.get(self.choice.settle(solver, given)?).copied().ok_or(Undecided)
    }
}

/// A request, as the inputs of a circuit.
pub struct Space<'a> {
    pub solver: Solver,
    pub(super) books: Vec<&'a Vocabulary>,
    pub role: Axis,
    pub action: Axis,
    pub area: Axis,
    pub(super) slots: Slots<'a>,
    pub(super) history: History<'a>,
}

impl Space<'_> {
    pub fn all(&mut self, lits: impl IntoIterator<Item = Lit>) -> Lit {
        self.solver.circuit.all(lits)
    }

    pub fn any(&mut self, lits: impl IntoIterator<Item = Lit>) -> Lit {
        self.solver.circuit.any(lits)
    }

    pub fn role_in(&mut self, roles: &Set) -> Lit {
        self.role.within(&mut self.solver.circuit, |role| roles.contains(role))
    }

    pub fn action_in(&mut self, actions: &Set) -> Lit {
        self.action.within(&mut self.solver.circuit, |action| actions.contains(action))
    }

    pub fn area_in(&mut self, areas: &Set) -> Lit {
        self.area.within(&mut self.solver.circuit, |area| areas.contains(area))
    }

    fn region_parts(&mut self, region: &Region) -> Vec<Lit> {
        vec![
            self.role_in(&region.roles),
            self.action_in(&region.actions),
            self.area_in(&region.areas),
        ]
    }

    pub fn in_region(&mut self, region: &Region) -> Lit {
        let parts = self.region_parts(region);
        self.all(parts)
    }

    /// That the selectors and the conditions on facts hold.
    pub fn selected_history_aside(&mut self, book: &Vocabulary, selection: &Selection) -> Lit {
        let mut parts = self.region_parts(&selection.region);
        parts.extend(selection.when.iter().map(|condition| self.holds(book, condition)));
        self.all(parts)
    }

    /// That the conditions on facts and history hold.
    pub fn circumstances(&mut self, book: &Vocabulary, selection: &Selection) -> Lit {
        let mut parts: Vec<_> =
            selection.when.iter().map(|condition| self.holds(book, condition)).collect();
        parts.extend(
            selection
                .history
                .iter()
                .map(|count| self.history.holds(&mut self.solver.circuit, count)),
        );
        self.all(parts)
    }

    pub fn selected(&mut self, book: &Vocabulary, selection: &Selection) -> Lit {
        let mut parts = self.region_parts(&selection.region);
        parts.push(self.circumstances(book, selection));
        self.all(parts)
    }

    /// That the request's role lists its action.
    pub fn listed(&mut self, book: &Vocabulary) -> Lit {
        self.for_each_action(|action| Some(&book.about[action].roles), Self::role_in)
    }

    /// That the request is in one of its tool's own scopes, if the tool has any.
    pub fn in_own_scope(&mut self, book: &Vocabulary) -> Lit {
        self.for_each_action(|action| book.about[action].areas.as_ref(), Self::area_in)
    }

    /// That the set which belongs to the request's action, if it has one, satisfies `holds`.
    fn for_each_action<'s>(
        &mut self,
        set_of: impl Fn(usize) -> Option<&'s Set>,
        holds: fn(&mut Self, &Set) -> Lit,
    ) -> Lit {
        let mut actions_by_demand: IndexMap<Lit, Set> = IndexMap::new();
        for action in self.action.members.clone() {
            if let Some(set) = set_of(action) {
                actions_by_demand.entry(holds(self, set)).or_default().grow_and_insert(action);
            }
        }
        let met = |(demand, actions): (Lit, Set)| {
            let applies = self.action_in(&actions);
            self.any([!applies, demand])
        };
        let demands: Vec<_> = actions_by_demand.into_iter().map(met).collect();
        self.all(demands)
    }

    /// That the history can exist, and that `book` does not refuse the request for its names, arguments or facts.
    pub fn well_formed(&mut self, book: &Vocabulary) -> Lit {
        let mut parts = self.region_parts(&book.everything());
        parts.extend(self.faults(book).into_iter().map(|(_, fault)| !fault));
        parts.push(self.history.is_real);
        self.all(parts)
    }

    /// That the inputs are those of a concrete request.
    pub fn is(&mut self, request: &Request) -> Vec<Lit> {
        let mut lits = [
            self.role.is(request.role),
            self.action.is(request.action),
            self.area.is(request.area),
        ]
        .concat();
        for (place, slot) in &self.slots.by_place {
            let (Place::Fact(name) | Place::Argument(name)) = place;
            let cell = slot.cells.locate(request.facts.get(name.as_str()));
            lits.extend(cell.map_or(vec![Lit::FALSE], |cell| slot.choice.path_to(cell)));
        }
        let entries = request.history.as_deref().unwrap_or_default();
        lits.extend(self.history.is(&mut self.solver.circuit, entries, request.area));
        lits
    }
}
