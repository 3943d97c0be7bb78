//! What the space of one question has to tell apart.

use indexmap::IndexMap;

use super::Space;
use super::axis::{Axis, Classes};
use super::facts::Slots;
use super::history::History;
use crate::book::{Book, Condition, Count, Region, Rule, Selection, Test, Vocabulary};
use crate::logic::Solver;

/// Only what is announced here may be encoded in the [`Space`] that is made from it.
pub struct Outline<'a> {
    book: &'a Book,
    other: Option<&'a Book>,
    /// Whether what is declared of each action counts: its roles, its scopes and the facts that it needs.
    with_declarations: bool,
    rebound: Option<usize>,
    regions: Vec<&'a Region>,
    tests: IndexMap<&'a str, Vec<&'a Test>>,
    counts: Vec<&'a Count>,
}

impl<'a> Outline<'a> {
    pub fn new(book: &'a Book) -> Self {
        let (regions, tests, counts) = Default::default();
        Self { book, other: None, with_declarations: true, rebound: None, regions, tests, counts }
    }

    /// For questions about what rules select, whoever may do it.
    pub fn without_declarations(book: &'a Book) -> Self {
        Self { with_declarations: false, ..Self::new(book) }
    }

    /// For the requests of one action under two rulebooks, which were read against the same names.
    pub fn comparing(book: &'a Book, other: &'a Book, action: usize) -> Self {
        let rebound = book.vocabulary.arguments(action) != other.vocabulary.arguments(action);
        Self { other: Some(other), rebound: rebound.then_some(action), ..Self::new(book) }
    }

    pub fn region(&mut self, region: &'a Region) {
        self.regions.push(region);
    }

    pub fn fact(&mut self, fact: &'a str) {
        self.tests.entry(fact).or_default();
    }

    pub fn conditions(&mut self, conditions: impl IntoIterator<Item = &'a Condition>) {
        for condition in conditions {
            self.tests.entry(&condition.fact).or_default().push(&condition.test);
        }
    }

    pub fn selection_history_aside(&mut self, selection: &'a Selection) {
        self.region(&selection.region);
        self.conditions(&selection.when);
    }

    pub fn selection(&mut self, selection: &'a Selection) {
        self.selection_history_aside(selection);
        for count in &selection.history {
            if !self.counts.contains(&count) {
                self.counts.push(count);
            }
        }
    }

    /// All that deciding by a rule looks at.
    pub fn rule(&mut self, rule: &'a Rule) {
        self.selection(&rule.selection);
        self.conditions(rule.requests_respected());
    }

    /// The space of the requests in `focus`.
    pub fn within(self, focus: &Region) -> Space<'a> {
        let books: Vec<_> =
            [self.book].into_iter().chain(self.other).map(|book| &book.vocabulary).collect();
        let mut solver = Solver::new(self.book.budget);
        let circuit = &mut solver.circuit;
        let [role, action, area] = self.classes(focus, &books).map(|it| Axis::new(circuit, it));
        let slots = Slots::new(circuit, &books, self.tests, self.rebound);
        let history = History::new(circuit, &self.book.vocabulary.names, &area, self.counts);
        Space { solver, books, role, action, area, slots, history }
    }

    fn classes<'f>(&self, focus: &'f Region, books: &[&Vocabulary]) -> [Classes<'f>; 3] {
        let [mut roles, mut actions, mut areas] = focus.axes().map(Classes::new);
        for region in &self.regions {
            roles.split_by(&region.roles);
            actions.split_by(&region.actions);
            areas.split_by(&region.areas);
        }
        self.counts.iter().flat_map(|count| &count.areas).for_each(|set| areas.split_by(set));
        for book in books {
            roles.split_by(&book.roles.declared);
            actions.split_by(&book.actions.declared);
            areas.split_by(&book.areas.declared);
        }
        for book in books.iter().filter(|_| self.with_declarations) {
            let mut by_declaration: IndexMap<_, Vec<_>> = IndexMap::new();
            for action in focus.actions.ones() {
                by_declaration.entry(&book.about[action]).or_default().push(action);
            }
            for (about, alike) in by_declaration {
                actions.split_off(alike);
                roles.split_by(&about.roles);
                about.areas.iter().for_each(|set| areas.split_by(set));
            }
        }
        [roles, actions, areas]
    }
}
