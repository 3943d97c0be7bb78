//! Unconditional never rules, which put whole triples of role, action and area out of reach.

use crate::Answer;
use crate::book::{Book, Region};
use crate::encode::{Outline, Space};
use crate::logic::{Lit, Script};

impl Book {
    /// Those of `rules` that are never rules without history, and whose conditions no valid value fails.
    ///
    /// With `record`, also the script of the questions.
    pub(super) fn unconditional_nevers(
        &self,
        rules: &[usize],
        record: bool,
    ) -> Answer<(Vec<usize>, Option<Script>)> {
        let is_candidate = |&rule: &usize| {
            self.rules[rule].is_never() && self.rules[rule].selection.history.is_empty()
        };
        let candidates: Vec<_> = rules.iter().copied().filter(is_candidate).collect();
        let mut outline = Outline::new(self);
        candidates.iter().for_each(|&rule| outline.conditions(&self.rules[rule].selection.when));
        let mut space = outline.within(&Region::nothing(&self.vocabulary.names));
        if record {
            space.solver.record();
        }
        let every_fact = space.gives_every_fact();
        let mut unconditional = Vec::new();
        for index in candidates {
            let rule = &self.rules[index];
            let holds: Vec<_> = rule
                .selection
                .when
                .iter()
                .map(|when| space.holds(&self.vocabulary, when))
                .collect();
            let fails = !space.all(holds);
            space.solver.note(|| format!("a condition of the never rule {} can fail", rule.id));
            if rule.selection.when.is_empty() || !space.solver.possible(&[every_fact, fails])? {
                unconditional.push(index);
            }
        }
        Ok((unconditional, space.solver.into_script("never-rules".to_owned())))
    }
}

/// Which triples a pair of rules can reach.
pub struct Reach<'a> {
    unconditional: &'a [usize],
    /// By `k`, that the role lists the action and at most `k` unconditional never rules select the triple.
    under_at_most: [Lit; 3],
}

impl<'a> Reach<'a> {
    pub fn new(space: &mut Space, book: &Book, focus: &Region, unconditional: &'a [usize]) -> Self {
        let regions = unconditional.iter().map(|&rule| &book.rules[rule].selection.region);
        let selecting: Vec<_> =
            regions.filter(|region| region.meets(focus)).map(|at| space.in_region(at)).collect();
        let at_least = space.solver.circuit.tally(&selecting, 3);
        let listed = space.listed(&book.vocabulary);
        Self { unconditional, under_at_most: [1, 2, 3].map(|k| space.all([listed, !at_least[k]])) }
    }

    pub fn is_unconditional(&self, rule: usize) -> bool {
        self.unconditional.binary_search(&rule).is_ok()
    }

    /// That a triple which two rules select is reachable for them: no unconditional never rule but they selects it.
    pub fn for_pair(&self, are_unconditional: [bool; 2]) -> Lit {
        self.under_at_most[usize::from(are_unconditional[0]) + usize::from(are_unconditional[1])]
    }
}
