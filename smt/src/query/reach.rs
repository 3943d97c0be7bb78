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

    /// The [unconditional never rules](Self::unconditional_nevers) that meet `region`.
    pub(super) fn walls_meeting(&self, region: &Region) -> Answer<Vec<usize>> {
        let mut rules = self.rules_meeting(region);
        let is_new = |&rule: &usize| self.walls[rule].get().is_none();
        let new: Vec<_> = rules.iter().copied().filter(is_new).collect();
        let (found, _) = self.unconditional_nevers(&new, false)?;
        rules.retain(|rule| *self.walls[*rule].get_or_init(|| found.binary_search(rule).is_ok()));
        Ok(rules)
    }
}

/// Which triples a pair of rules can reach.
pub struct Reach<'a> {
    unconditional: &'a [usize],
    /// By `k`, that the role lists the action and at most `k` unconditional never rules select the triple.
    under_at_most: [Lit; 3],
}

impl<'a> Reach<'a> {
    /// The regions of those `unconditional` never rules that meet `focus`.
    pub fn walls<'b>(book: &'b Book, focus: &Region, unconditional: &[usize]) -> Vec<&'b Region> {
        let regions = unconditional.iter().map(|&rule| &book.rules[rule].selection.region);
        regions.filter(|region| region.meets(focus)).collect()
    }

    /// `walls` are all that meet the focus of `space`.
    pub fn new(
        space: &mut Space,
        book: &Book,
        walls: &[&Region],
        unconditional: &'a [usize],
    ) -> Self {
        let selecting: Vec<_> = walls.iter().map(|wall| space.in_region(wall)).collect();
        let at_least = space.solver.circuit.tally(&selecting, 3);
        let listed = space.listed(&book.vocabulary);
        Self { unconditional, under_at_most: [1, 2, 3].map(|k| space.all([listed, !at_least[k]])) }
    }

    /// That a triple which two rules select is reachable for them: no unconditional never rule but they selects it.
    pub fn for_pair(&self, rules: [usize; 2]) -> Lit {
        let own = rules.iter().filter(|rule| self.unconditional.binary_search(rule).is_ok());
        self.under_at_most[own.count()]
    }
}
