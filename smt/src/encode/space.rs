//! The requests that one question ranges over.

use fixedbitset::FixedBitSet as Set;
use indexmap::IndexMap;

use super::axis::Axis;
use super::facts::{Place, Slots};
use super::history::History;
use crate::book::{Region, Request, Selection, Vocabulary};
use crate::logic::{Lit, Solver};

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
        let mut actions_by_demand: IndexMap<Lit, Vec<usize>> = IndexMap::new();
        for action in self.action.firsts().to_vec() {
            if let Some(set) = set_of(action) {
                actions_by_demand.entry(holds(self, set)).or_default().push(action);
            }
        }
        let met = |(demand, actions): (Lit, Vec<usize>)| {
            let applies = self.action.is_alike_to(&mut self.solver.circuit, &actions);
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

    /// That the request has this role, action and area.
    pub fn is_at(&self, [role, action, area]: [usize; 3]) -> Vec<Lit> {
        [self.role.is(role), self.action.is(action), self.area.is(area)].concat()
    }

    /// That the inputs are those of a concrete request.
    pub fn is(&mut self, request: &Request) -> Vec<Lit> {
        let mut lits = self.is_at(request.site());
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
