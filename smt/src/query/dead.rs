//! Rules whose deletion changes nothing.

use super::sweep::Trial;
use crate::book::{Book, Outcome};
use crate::encode::{Slice, Switches};
use crate::logic::{Choice, Lit};
use crate::{Answer, Ground, Progress, Status};

impl Book {
    /// The dead rules, and those left undecided, in order. Allow rules and derived rules are not looked at.
    ///
    /// A rule is dead when deleting it changes for no well-formed request, unapproved or approved, the status, the
    /// limits, the `then`, or which rules ask for approval. Each comes with a minimal set of rules and built-in
    /// checks that make it so, which is empty if it matches nothing. `progress` counts all rules.
    pub fn dead_rules(&self, progress: Progress) -> Vec<(usize, Answer<Vec<Ground>>)> {
        let is_suspect = |rule: usize| {
            let rule = &self.rules[rule];
            rule.outcome != Outcome::Allow
                && !rule.id.starts_with(self.vocabulary.words.derived_prefix)
        };
        self.sweep(is_suspect, progress, |slice, suspects| {
            let deleted = Choice::new(&mut slice.space.solver.circuit, suspects.len());
            Deletion { book: self, suspects, deleted }
        })
    }
}

/// Whether deleting any one of some rules matters.
struct Deletion<'a> {
    book: &'a Book,
    suspects: Vec<usize>,
    deleted: Choice,
}

impl Trial for Deletion<'_> {
    fn cases(&self, slice: &Slice) -> Vec<Vec<Lit>> {
        let case =
            |(place, &rule)| [self.deleted.path_to(place), vec![slice.matched(rule)]].concat();
        self.suspects.iter().enumerate().map(case).collect()
    }

    /// That a request which the deleted rule matches is decided differently with it and without it.
    fn goal(&self, slice: &mut Slice, switches: &Switches) -> Lit {
        let (mut with, mut without) = (switches.clone(), switches.clone());
        let circuit = &mut slice.space.solver.circuit;
        for (place, &(rule, _)) in slice.matches.iter().enumerate() {
            if let Ok(suspect) = self.suspects.binary_search(&rule) {
                let is_deleted = self.deleted.within(circuit, |deleted| deleted == suspect);
                with.rules[place] = circuit.any([switches.rules[place], is_deleted]);
                without.rules[place] = circuit.all([switches.rules[place], !is_deleted]);
            }
        }
        let (with, without) = (slice.decide(&with), slice.decide(&without));
        let space = &mut slice.space;

        // A rule can only make a status stricter, and only lower a limit.
        let mut changes = Vec::new();
        for approved in [false, true] {
            changes.extend(Status::ALL.map(|status| {
                space.all([with.is(status, approved), !without.is(status, approved)])
            }));
        }
        let tighter = with.tighter_than(space, &without);
        let limits_change =
            [with.runs(space, true), space.any(tighter.into_iter().map(|(_, tighter)| tighter))];
        changes.push(space.all(limits_change));

        let circuit = &mut space.solver.circuit;
        changes.extend(
            with.instead
                .values()
                .zip(without.instead.values())
                .map(|(&old, &new)| circuit.differ(old, new)),
        );
        let asks = |suspect: usize| {
            matches!(self.book.rules[self.suspects[suspect]].outcome, Outcome::Approval { .. })
        };
        let asker_is_deleted = self.deleted.within(circuit, asks);
        changes.push(circuit.all([asker_is_deleted, with.is(Status::Pause, false)]));
        circuit.any(changes)
    }
}
