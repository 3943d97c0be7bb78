//! The plain way to find overlaps with Z3, kept to test the fast one against and to measure it by.

use foldhash::HashMap;
use z3::ast::{BV, Bool};

use super::Shard;
use crate::Answer;
use crate::book::{Book, Region};
use crate::encode::Cells;
use crate::logic::{decided, new_solver};

/// One of `0..len`, as a bit-vector.
struct Variable {
    bits: BV,
    len: usize,
}

impl Variable {
    fn new(len: usize) -> Self {
        Self { bits: BV::fresh_const("v", len.max(1).bit_width()), len }
    }

    fn within(&self, contains: impl Fn(usize) -> bool) -> Bool {
        let members: Vec<_> = (0..self.len).filter(|&value| contains(value)).collect();
        let constant = |value: usize| BV::from_u64(value as u64, self.bits.get_size());
        let runs = members.chunk_by(|a, b| a + 1 == *b).map(|run| match *run {
            [first, .., last] => self.bits.bvuge(constant(first)) & self.bits.bvule(constant(last)),
            _ => self.bits.eq(constant(run[0])),
        });
        Bool::or(&runs.collect::<Vec<_>>())
    }
}

impl Book {
    /// The overlapping pairs of a shard, found with one incremental question a pair, on one thread.
    ///
    /// This is the baseline for [`Book::crosscheck`], and does less: it looks at neither *inside* nor findings.
    pub fn one_query_a_pair(&self, shard: Shard) -> Answer<Vec<(usize, usize)>> {
        let (book, names) = (&self.vocabulary, &self.vocabulary.names);
        let [role, action, area] =
            [names.roles.len(), names.actions.len(), names.areas.len()].map(Variable::new);
        let in_region = |region: &Region| {
            role.within(|role| region.roles.contains(role))
                & action.within(|action| region.actions.contains(action))
                & area.within(|area| region.areas.contains(area))
        };
        let facts = book.facts.iter().map(|(id, fact)| {
            let cells = Cells::new(vec![&fact.domain], self.tests_of(id), false);
            (id, (Variable::new(cells.count()), cells))
        });
        let facts: HashMap<_, _> = facts.collect();

        let solver = new_solver("QF_BV", self.budget.steps, None);
        let listings = book.actions.declared.ones().map(|listed| {
            action.within(|action| action == listed)
                & role.within(|role| book.about[listed].roles.contains(role))
        });
        solver.assert(Bool::or(&listings.collect::<Vec<_>>()));
        let assumed = self.rules.iter().map(|rule| {
            let assumed = Bool::fresh_const("rule");
            solver.assert(assumed.implies(in_region(&rule.selection.region)));
            for (when, (fact, cells)) in
                rule.selection.when.iter().map(|when| (when, &facts[&when.fact]))
            {
                let passes = |cell| cells.value(cell).is_some_and(|value| when.test.passes(value));
                solver.assert(assumed.implies(fact.within(passes)));
            }
            assumed
        });
        let assumed: Vec<_> = assumed.collect();
        let (nevers, _) =
            self.unconditional_nevers(&(0..self.rules.len()).collect::<Vec<_>>(), false)?;
        let avoided = nevers.into_iter().map(|never| {
            let avoided = Bool::fresh_const("avoided");
            solver.assert(avoided.implies(in_region(&self.rules[never].selection.region).not()));
            (never, avoided)
        });
        let avoided: Vec<_> = avoided.collect();

        let mut overlaps = Vec::new();
        for pair in shard
            .rows(assumed.len())
            .flat_map(|first| (first + 1..assumed.len()).map(move |second| [first, second]))
        {
            let others = avoided
                .iter()
                .filter(|(never, _)| !pair.contains(never))
                .map(|(_, avoided)| avoided);
            let given: Vec<_> =
                pair.iter().map(|&rule| &assumed[rule]).chain(others).cloned().collect();
            if decided(solver.check_assumptions(&given))? {
                overlaps.push(pair.into());
            }
        }
        Ok(overlaps)
    }
}
