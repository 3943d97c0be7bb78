//! Asking of many rules whether some request reaches a goal, and if none does, what is in the way.

use rayon::prelude::*;

use crate::book::Book;
use crate::encode::{Prefer, Slice, Switches};
use crate::logic::Lit;
use crate::{Answer, Ground, Progress};

/// How many rules with the same selectors share one encoding. More would leave cores idle.
const BATCH: usize = 64;

/// One question about several cases.
pub trait Trial {
    /// For each case, that a request is of it.
    fn cases(&self, slice: &Slice) -> Vec<Vec<Lit>>;

    /// That a request reaches the goal, under the rules and built-in checks that `switches` leave in force.
    fn goal(&self, slice: &mut Slice, switches: &Switches) -> Lit;
}

impl Book {
    /// The chosen rules for which no well-formed request reaches the goal, and those left undecided, in order.
    ///
    /// `pose` makes the trial of some rules with the same selectors, one case for each.
    pub(super) fn sweep<T: Trial>(
        &self,
        is_chosen: impl Fn(usize) -> bool,
        progress: Progress,
        pose: impl Fn(&mut Slice, Vec<usize>) -> T + Sync,
    ) -> Vec<(usize, Answer<Vec<Ground>>)> {
        let batches =
            self.batches_by_region((0..self.rules.len()).filter(|&rule| is_chosen(rule)), BATCH);
        progress((self.rules.len() - batches.iter().map(Vec::len).sum::<usize>()) as u64);
        let judged = batches.into_par_iter().with_max_len(1).flat_map_iter(|rules| {
            let count = rules.len() as u64;
            let judged = self.judge_batch(rules, &pose);
            progress(count);
            judged
        });
        let mut found: Vec<_> = judged.collect();
        found.sort_by_key(|&(rule, _)| rule);
        found
    }

    fn judge_batch<T: Trial>(
        &self,
        mut rules: Vec<usize>,
        pose: impl Fn(&mut Slice, Vec<usize>) -> T,
    ) -> Vec<(usize, Answer<Vec<Ground>>)> {
        let region = &self.rules[rules[0]].selection.region;
        // Most rules reach the goal at any one triple, which few other rules meet.
        if let Some(corner) = self.vocabulary.first_permitted(region) {
            let mut slice = Slice::new(self, &corner);
            let trial = pose(&mut slice, rules.clone());
            let mut answers = reached(&mut slice, &trial).into_iter();
            rules.retain(|_| answers.next() != Some(Ok(true)));
        }
        if rules.is_empty() {
            return Vec::new();
        }
        let mut slice = Slice::new(self, region);
        let trial = pose(&mut slice, rules.clone());
        let answers = rules.into_iter().zip(obstacles(&mut slice, &trial));
        answers.filter_map(|(rule, answer)| Some((rule, answer.transpose()?))).collect()
    }
}

/// For each case, whether a well-formed request reaches the goal.
fn reached(slice: &mut Slice, trial: &impl Trial) -> Vec<Answer<bool>> {
    let given = [slice.well_formed, trial.goal(slice, &slice.all_on())];
    let cases = trial.cases(slice);
    cases.iter().map(|case| slice.space.solver.possible(&[case, &given[..]].concat())).collect()
}

/// For each case in which no well-formed request reaches the goal, what is in the way.
pub fn obstacles(slice: &mut Slice, trial: &impl Trial) -> Vec<Answer<Option<Vec<Ground>>>> {
    let answers = reached(slice, trial).into_iter().zip(trial.cases(slice));
    let mut switched = None;
    let explain = |(is_reached, mut given): (Answer<bool>, Vec<Lit>)| {
        if is_reached? {
            return Ok(None);
        }
        let (switches, goal) = switched.get_or_insert_with(|| {
            let switches = slice.switches();
            let goal = trial.goal(slice, &switches);
            (switches, goal)
        });
        given.extend([slice.well_formed, *goal]);
        slice.explain(switches, &given, Prefer::Builtins).map(Some)
    };
    answers.map(explain).collect()
}
