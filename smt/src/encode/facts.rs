//! The facts and arguments of a request.

use indexmap::{IndexMap, IndexSet};

use super::{Cells, Space};
use crate::book::{Condition, Datum, Domain, Test, Vocabulary, unused_name};
use crate::logic::{Choice, Circuit, Lit};

/// Where a request can give a value.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Place {
    Fact(String),
    Argument(String),
}

/// The value, if any, that a request gives in one place.
#[derive(Debug)]
pub struct Slot<'a> {
    pub cells: Cells<'a>,
    pub choice: Choice,
}

/// The slots of a space.
///
/// It mostly does not matter whether a fact comes as an argument, so one slot serves for both. It does matter
/// when two rulebooks bind an action's arguments differently: then each field has a slot of its own.
#[derive(Debug)]
pub struct Slots<'a> {
    pub by_place: IndexMap<Place, Slot<'a>>,
    /// The one action in focus, if its fields have slots of their own.
    pub rebound: Option<usize>,
}

impl<'a> Slots<'a> {
    pub fn new(
        circuit: &mut Circuit,
        books: &[&'a Vocabulary],
        mut tests: IndexMap<&'a str, Vec<&'a Test>>,
        rebound: Option<usize>,
    ) -> Self {
        let mut facts_by_place: IndexMap<Place, IndexSet<&str>> = IndexMap::new();
        if let Some(action) = rebound {
            for (fact, argument) in books.iter().flat_map(|book| &book.about[action].arguments) {
                tests.entry(fact).or_default();
                facts_by_place
                    .entry(Place::Argument(argument.field.clone()))
                    .or_default()
                    .insert(fact);
            }
            let stray = unused_name("other", |field| {
                facts_by_place.contains_key(&Place::Argument(field.to_owned()))
            });
            facts_by_place.insert(Place::Argument(stray), IndexSet::new());
        }
        let arguments = facts_by_place.into_iter();
        let facts =
            tests.keys().map(|&fact| (Place::Fact(fact.to_owned()), IndexSet::from([fact])));
        let slots = facts.chain(arguments).map(|(place, facts)| {
            let declarations = facts
                .iter()
                .flat_map(|&fact| books.iter().filter_map(move |book| book.facts.get(fact)));
            let domains: Vec<&Domain> = declarations.map(|fact| &fact.domain).collect();
            let tests =
                facts.iter().filter_map(|fact| tests.get(fact)).flatten().copied().collect();
            // A value that one rulebook refuses matters only if another may ignore it.
            let cells = Cells::new(domains, tests, books.len() > 1);
            (place, Slot { choice: Choice::new(circuit, cells.count()), cells })
        });
        Self { by_place: slots.collect(), rebound }
    }
}

impl Space<'_> {
    /// That what the request gives in `place` satisfies `accepts`.
    fn gives(&mut self, place: &Place, accepts: impl Fn(Option<&Datum>) -> bool) -> Lit {
        match self.slots.by_place.get(place) {
            Some(slot) => {
                slot.choice.within(&mut self.solver.circuit, |cell| accepts(slot.cells.value(cell)))
            }
            None => accepts(None).into(),
        }
    }

    /// That the value which `book` reads for `fact`, before defaults, satisfies `accepts`.
    pub fn reads(
        &mut self,
        book: &Vocabulary,
        fact: &str,
        accepts: impl Fn(Option<&Datum>) -> bool,
    ) -> Lit {
        let stated = self.gives(&Place::Fact(fact.to_owned()), &accepts);
        let Some(argument) =
            self.slots.rebound.and_then(|action| book.about[action].arguments.get(fact))
        else {
            return stated;
        };
        let field = Place::Argument(argument.field.clone());
        let supplied = self.gives(&field, |datum| datum.is_some() && accepts(datum));
        let omitted = self.gives(&field, |datum| datum.is_none());
        let stated_instead = self.all([omitted, stated]);
        self.any([supplied, stated_instead])
    }

    /// That a condition holds, after defaults. None holds of an absent fact.
    pub fn holds(&mut self, book: &Vocabulary, condition: &Condition) -> Lit {
        let default = book.facts.get(&condition.fact).and_then(|fact| fact.default.as_ref());
        self.reads(book, &condition.fact, |datum| {
            datum.or(default).is_some_and(|datum| condition.test.passes(datum))
        })
    }

    /// That the request leaves no fact out.
    pub fn gives_every_fact(&mut self) -> Lit {
        let places: Vec<_> = self.slots.by_place.keys().cloned().collect();
        let given: Vec<_> =
            places.iter().map(|place| self.gives(place, |datum| datum.is_some())).collect();
        self.all(given)
    }

    /// For each place, that `book` refuses the request for what it gives or leaves out there.
    pub fn faults(&mut self, book: &Vocabulary) -> Vec<(Place, Lit)> {
        let places: Vec<_> = self.slots.by_place.keys().cloned().collect();
        let with_fault = |place: Place| {
            let fault = match &place {
                Place::Fact(fact) => self.fact_fault(book, fact),
                Place::Argument(field) => self.argument_fault(book, field),
            };
            (place, fault)
        };
        places.into_iter().map(with_fault).collect()
    }

    fn fact_fault(&mut self, book: &Vocabulary, fact: &str) -> Lit {
        let Some(declared) = book.facts.get(fact) else { return Lit::FALSE };
        let invalid = self
            .reads(book, fact, |datum| datum.is_some_and(|datum| !declared.domain.admits(datum)));
        let absent = self.reads(book, fact, |datum| datum.is_none());
        let needed =
            self.action.within(&mut self.solver.circuit, |action| book.needs(action, fact));
        let missing = self.all([absent, needed]);
        self.any([invalid, missing])
    }

    fn argument_fault(&mut self, book: &Vocabulary, field: &str) -> Lit {
        let Some(action) =
            self.slots.rebound.filter(|&action| book.actions.declared.contains(action))
        else {
            return Lit::FALSE;
        };
        let supplied = self.gives(&Place::Argument(field.to_owned()), |datum| datum.is_some());
        let Some((fact, argument)) =
            book.about[action].arguments.iter().find(|(_, bound)| bound.field == field)
        else {
            return supplied;
        };
        let stated = self.gives(&Place::Fact(fact.clone()), |datum| datum.is_some());
        let given_twice = self.all([supplied, stated]);
        let missing = self.all([!supplied, argument.required.into()]);
        self.any([given_twice, missing])
    }
}
