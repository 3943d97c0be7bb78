//! Rules whose deletion changes nothing.

use indexmap::IndexMap;
use rayon::prelude::*;

use crate::book::{Book, Outcome, Region};
use crate::encode::{Prefer, Slice, Switches};
use crate::logic::{Choice, Lit};
use crate::{Answer, Ground, Progress, Status};

/// How many rules with the same selectors share one encoding. More would leave cores idle.
const BATCH: usize = 64;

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
            let trial = Trial { book: self, suspects, deleted };
            let (all_on, switches) = (slice.all_on(), slice.switches());
            let matters = trial.matters(slice, &all_on);
            let mut matters_under_switches = None;
            let mut judge = |place: usize| {
                let mut given = trial.deleted.path_to(place);
                given.extend([slice.well_formed, slice.matched(suspects[place])]);
                if slice.space.solver.possible(&[&given[..], &[matters]].concat())? {
                    return Ok(None);
                }
                given.push(
                    *matters_under_switches.get_or_insert_with(|| trial.matters(slice, &switches)),
                );
                slice.explain(&switches, &given, Prefer::Builtins).map(Some)
            };
            (0..suspects.len()).map(&mut judge).collect()
        })
    }

    /// Has `judge` look at the chosen rules in batches that share a slice, and keeps what it finds or cannot decide.
    pub(super) fn sweep<T: Send>(
        &self,
        is_chosen: impl Fn(usize) -> bool,
        progress: Progress,
        judge: impl Fn(&mut Slice, &[usize]) -> Vec<Answer<Option<T>>> + Sync,
    ) -> Vec<(usize, Answer<T>)> {
        let mut by_region: IndexMap<&Region, Vec<usize>> = IndexMap::new();
        for rule in (0..self.rules.len()).filter(|&rule| is_chosen(rule)) {
            by_region.entry(&self.rules[rule].selection.region).or_default().push(rule);
        }
        progress((self.rules.len() - by_region.values().map(Vec::len).sum::<usize>()) as u64);
        let batches: Vec<_> = by_region
            .iter()
            .flat_map(|(&region, rules)| rules.chunks(BATCH).map(move |rules| (region, rules)))
            .collect();
        let judged = batches.into_par_iter().flat_map_iter(|(region, rules)| {
            let answers = judge(&mut Slice::new(self, region), rules);
            progress(rules.len() as u64);
            rules
                .iter()
                .zip(answers)
                .filter_map(|(&rule, answer)| Some((rule, answer.transpose()?)))
        });
        let mut found: Vec<_> = judged.collect();
        found.sort_by_key(|&(rule, _)| rule);
        found
    }
}

/// The deletion of any one of some rules.
struct Trial<'a> {
    book: &'a Book,
    suspects: &'a [usize],
    deleted: Choice,
}

impl Trial<'_> {
    /// That a request which the deleted rule matches is decided differently with it and without it.
    fn matters(&self, slice: &mut Slice, switches: &Switches) -> Lit {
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
