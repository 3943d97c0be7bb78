//! The part of a rulebook that decides the requests of one region.

use std::collections::BTreeSet;

use super::{Decision, Outline, Space, Switches};
use crate::book::json::SCOPE_PERMITS;
use crate::book::{Book, Region};
use crate::logic::Lit;
use crate::{Answer, Ground};

pub struct Slice<'a> {
    pub space: Space<'a>,
    book: &'a Book,
    /// Each rule that meets the region, in order, and that it matches.
    pub matches: Vec<(usize, Lit)>,
    pub well_formed: Lit,
    /// What has explained an answer so far.
    cited: BTreeSet<Ground>,
}

/// What to name when either would explain an answer.
#[derive(Clone, Copy)]
pub enum Prefer {
    Builtins,
    Rules,
}

impl<'a> Slice<'a> {
    pub fn new(book: &'a Book, focus: &Region) -> Self {
        Self::outlined(book, focus, Outline::new(book))
    }

    /// A slice that can also tell apart what `outline` does.
    pub fn outlined(book: &'a Book, focus: &Region, mut outline: Outline<'a>) -> Self {
        let rules = book.rules_meeting(focus);
        rules.iter().for_each(|&rule| outline.rule(&book.rules[rule]));
        let mut space = outline.within(focus);
        let matches = space.matches(book, &rules);
        let well_formed = space.well_formed(&book.vocabulary);
        Self { space, book, matches, well_formed, cited: BTreeSet::new() }
    }

    /// That a rule of the book matches.
    pub fn matched(&self, rule: usize) -> Lit {
        self.matches
            .binary_search_by_key(&rule, |&(rule, _)| rule)
            .map_or(Lit::FALSE, |found| self.matches[found].1)
    }

    pub fn all_on(&self) -> Switches {
        Switches::all_on(self.matches.len())
    }

    /// Switches that are inputs of the circuit.
    pub fn switches(&mut self) -> Switches {
        let mut input = || self.space.solver.circuit.input();
        let rules = self.matches.iter().map(|_| input()).collect();
        Switches { rules, role_lists: input(), tool_scopes: input(), unknown_action: input() }
    }

    pub fn decide(&mut self, switches: &Switches) -> Decision<'a> {
        Decision::new(&mut self.space, self.book, &self.matches, switches)
    }

    /// Why `given` is impossible with all `switches` on: some that are enough by themselves, none of which can go.
    pub fn explain(
        &mut self,
        switches: &Switches,
        given: &[Lit],
        prefer: Prefer,
    ) -> Answer<Vec<Ground>> {
        let words = self.book.vocabulary.words;
        let builtins = vec![
            (Ground::Builtin(words.unknown_action), switches.unknown_action),
            (Ground::Builtin(SCOPE_PERMITS), switches.tool_scopes),
            (Ground::Builtin(words.role_permits), switches.role_lists),
        ];
        let rules = self
            .matches
            .iter()
            .zip(&switches.rules)
            .map(|(&(rule, _), &switch)| (Ground::Rule(rule), switch));
        let rules: Vec<_> = rules.rev().collect();
        let mut kept = match prefer {
            Prefer::Builtins => [rules, builtins].concat(),
            Prefer::Rules => [builtins, rules].concat(),
        };
        let mut given = given.to_vec();
        // A few broad rules tend to explain everything, and they are far fewer to choose among.
        let is_likely =
            |ground: &Ground| matches!(ground, Ground::Builtin(_)) || self.cited.contains(ground);
        let likely_only = kept.iter().map(|(ground, switch)| switch.is(is_likely(ground)));
        let likely_only: Vec<_> = given.iter().copied().chain(likely_only).collect();
        if !self.cited.is_empty() && !self.space.solver.possible(&likely_only)? {
            given.extend(
                kept.extract_if(.., |(ground, _)| !is_likely(ground)).map(|(_, switch)| !switch),
            );
        }
        // Drops runs of switches from the front, in ever shorter runs, until no single one can go. Starting over
        // after a late success matters: with `instead`, dropping one rule can make another needless.
        let mut run = kept.len();
        while run > 0 {
            let (mut start, before) = (0, kept.len());
            while start < kept.len() {
                let tried = start..kept.len().min(start + run);
                let trial = kept
                    .iter()
                    .enumerate()
                    .map(|(place, (_, switch))| switch.is(!tried.contains(&place)));
                if self
                    .space
                    .solver
                    .possible(&given.iter().copied().chain(trial).collect::<Vec<_>>())?
                {
                    start = tried.end;
                } else {
                    given.extend(kept.drain(tried).map(|(_, switch)| !switch));
                }
            }
            run = if run == 1 && kept.len() < before { 1 } else { run / 2 };
        }
        let mut grounds: Vec<_> = kept.into_iter().map(|(ground, _)| ground).collect();
        grounds.sort_unstable();
        self.cited.extend(&grounds);
        Ok(grounds)
    }
}

impl Space<'_> {
    /// Each of `rules`, and that it matches.
    pub fn matches(&mut self, book: &Book, rules: &[usize]) -> Vec<(usize, Lit)> {
        rules
            .iter()
            .map(|&rule| (rule, self.selected(&book.vocabulary, &book.rules[rule].selection)))
            .collect()
    }
}
