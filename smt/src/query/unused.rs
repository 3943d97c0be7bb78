//! Permissions that never come to anything.

use rayon::prelude::*;

use crate::book::{Book, Outcome};
use crate::encode::{Decision, Prefer, Slice, Space};
use crate::logic::Lit;
use crate::{Answer, Ground, Progress, Status};

/// An action in a role's list.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Listing {
    /// The role's id.
    pub role: String,
    /// The action's id.
    pub action: String,
}

impl Book {
    /// The allow rules that match no well-formed request that runs without approval, and those left undecided.
    ///
    /// Each comes with a minimal set of what stops it. `progress` counts all rules.
    pub fn thwarted_allows(&self, progress: Progress) -> Vec<(usize, Answer<Vec<Ground>>)> {
        self.sweep(
            |rule| self.rules[rule].outcome == Outcome::Allow,
            progress,
            |slice, allows| {
                let cases = allows.iter().map(|&rule| vec![slice.matched(rule)]).collect();
                obstacles(slice, cases, |decision, space| decision.runs(space, false))
            },
        )
    }

    /// The actions that a role lists but is refused in every well-formed request, and those left undecided.
    ///
    /// Each comes with a minimal set of what refuses it. `progress` counts the declared actions.
    pub fn unusable_actions(&self, progress: Progress) -> Vec<(Listing, Answer<Vec<Ground>>)> {
        let (book, names) = (&self.vocabulary, &self.vocabulary.names);
        let actions: Vec<_> = book.actions.declared.ones().collect();
        let judged = actions.into_par_iter().flat_map_iter(|action| {
            let roles = &book.about[action].roles;
            let mut focus = book.everything().doing(action);
            focus.roles.intersect_with(roles);
            let mut slice = Slice::new(self, &focus);
            let cases = roles.ones().map(|role| slice.space.role.is(role)).collect();
            let answers =
                obstacles(&mut slice, cases, |decision, _| !decision.is(Status::Block, false));
            progress(1);
            roles.ones().zip(answers).filter_map(move |(role, answer)| {
                let answer = answer.transpose()?;
                Some((
                    Listing {
                        role: names.roles[role].0.clone(),
                        action: names.actions[action].clone(),
                    },
                    answer,
                ))
            })
        });
        judged.collect()
    }
}

/// For each case in which no well-formed request reaches `goal`, what is in the way.
fn obstacles(
    slice: &mut Slice,
    cases: Vec<Vec<Lit>>,
    goal: impl Fn(&Decision, &mut Space) -> Lit,
) -> Vec<Answer<Option<Vec<Ground>>>> {
    let (all_on, switches) = (slice.all_on(), slice.switches());
    let reached = goal(&slice.decide(&all_on), &mut slice.space);
    let mut reached_under_switches = None;
    let judge = |mut given: Vec<Lit>| {
        given.push(slice.well_formed);
        if slice.space.solver.possible(&[&given[..], &[reached]].concat())? {
            return Ok(None);
        }
        given.push(
            *reached_under_switches
                .get_or_insert_with(|| goal(&slice.decide(&switches), &mut slice.space)),
        );
        slice.explain(&switches, &given, Prefer::Builtins).map(Some)
    };
    cases.into_iter().map(judge).collect()
}
