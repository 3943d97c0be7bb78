//! Permissions that never come to anything.

use indexmap::IndexSet;
use rayon::prelude::*;

use super::sweep::{Trial, obstacles};
use crate::book::{Book, Outcome};
use crate::encode::{Slice, Switches};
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
        let allows = |rule: usize| self.rules[rule].outcome == Outcome::Allow;
        self.sweep(allows, progress, |_, rules| Allows(rules))
    }

    /// The actions that a role lists but is refused in every well-formed request, and those left undecided.
    ///
    /// Each comes with a minimal set of what refuses it. `progress` counts the declared actions.
    pub fn unusable_actions(&self, progress: Progress) -> Vec<(Listing, Answer<Vec<Ground>>)> {
        let actions: Vec<_> = self.vocabulary.actions.declared.ones().collect();
        let judged = actions.into_par_iter().map(|action| self.refused_roles(action));
        judged.inspect(|_| progress(1)).flatten_iter().collect()
    }

    fn refused_roles(&self, action: usize) -> Vec<(Listing, Answer<Vec<Ground>>)> {
        let (book, names) = (&self.vocabulary, &self.vocabulary.names);
        let mut focus = book.everything().doing(action);
        focus.roles.intersect_with(&book.about[action].roles);
        let mut slice = Slice::new(self, &focus);
        // Roles that no rule tells apart are one case.
        let mut cases = IndexSet::new();
        let case_of = |role| (role, cases.insert_full(slice.space.role.is(role)).0);
        let roles: Vec<_> = focus.roles.ones().map(case_of).collect();
        let answers = obstacles(&mut slice, &Roles(cases.into_iter().collect()));
        let refused = roles.into_iter().filter_map(|(role, case)| {
            let answer = answers[case].clone().transpose()?;
            let (role, action) = (names.roles[role].0.clone(), names.actions[action].clone());
            Some((Listing { role, action }, answer))
        });
        refused.collect()
    }
}

/// Whether something that each of these rules matches runs without approval.
struct Allows(Vec<usize>);

impl Trial for Allows {
    fn cases(&self, slice: &Slice) -> Vec<Vec<Lit>> {
        self.0.iter().map(|&rule| vec![slice.matched(rule)]).collect()
    }

    fn goal(&self, slice: &mut Slice, switches: &Switches) -> Lit {
        slice.decide(switches).runs(&mut slice.space, false)
    }
}

/// Whether each of these roles has a request that is not refused.
struct Roles(Vec<Vec<Lit>>);

impl Trial for Roles {
    fn cases(&self, _: &Slice) -> Vec<Vec<Lit>> {
        self.0.clone()
    }

    fn goal(&self, slice: &mut Slice, switches: &Switches) -> Lit {
        !slice.decide(switches).is(Status::Block, false)
    }
}
