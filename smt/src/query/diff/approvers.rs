//! Who can clear the approval waits of a decision.

use std::collections::{BTreeMap, BTreeSet};

use super::Cause;
use crate::book::{Book, Vocabulary};
use crate::encode::{Decision, Space};
use crate::logic::Lit;

/// Who can clear one wait.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Approvers<'a> {
    /// The holders of these public keys.
    Keys(BTreeSet<&'a str>),
    /// With no trusted keys, anyone who claims one of these.
    Claims {
        authorities: BTreeSet<&'a str>,
        roles: BTreeSet<&'a str>,
    },
    Anyone,
}

impl<'a> Approvers<'a> {
    pub fn of(book: &'a Vocabulary, by: Option<&str>) -> Self {
        if !book.keys.is_empty() {
            return Self::Keys(book.keys_for(by).map(|key| key.public.as_str()).collect());
        }
        if by.is_none() {
            return Self::Anyone;
        }
        let authorities = book.authorities.iter().map(String::as_str);
        let roles = book.roles.declared.ones().map(|role| book.names.roles[role].0.as_str());
        Self::Claims {
            authorities: authorities
                .filter(|&authority| book.suffices(by, Some(authority), None))
                .collect(),
            roles: roles.filter(|&role| book.suffices(by, None, Some(role))).collect(),
        }
    }

    /// Whether all of these are among `others`. Whoever holds a key could also make a bare claim.
    fn are_among(&self, others: &Self) -> bool {
        match (self, others) {
            (_, Self::Anyone) => true,
            (Self::Keys(keys), Self::Keys(more)) => keys.is_subset(more),
            (Self::Keys(keys), Self::Claims { authorities, roles }) => {
                keys.is_empty() || !authorities.is_empty() || !roles.is_empty()
            }
            (Self::Claims { authorities, roles }, Self::Keys(_)) => {
                authorities.is_empty() && roles.is_empty()
            }
            (
                Self::Claims { authorities, roles },
                Self::Claims { authorities: more, roles: more_roles },
            ) => authorities.is_subset(more) && roles.is_subset(more_roles),
            (Self::Anyone, _) => false,
        }
    }
}

/// A wait, and that it applies.
type Wait = (Cause, Lit);

/// The approval waits of one side, by who can clear them.
pub struct Waits<'a>(BTreeMap<Approvers<'a>, Vec<Wait>>);

impl<'a> Waits<'a> {
    pub fn of(book: &'a Book, decision: &Decision) -> Self {
        let mut waits: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for &((ground, applies), by) in &decision.asks {
            waits
                .entry(Approvers::of(&book.vocabulary, by))
                .or_default()
                .push((book.cause(ground), applies));
        }
        Self(waits)
    }

    fn reserved_for(&self, approvers: &Approvers) -> Vec<Wait> {
        self.0
            .iter()
            .filter(|(own, _)| own.are_among(approvers))
            .flat_map(|(_, waits)| waits)
            .cloned()
            .collect()
    }

    /// For each wait, that it helps to make this side demand more than `other`.
    ///
    /// A side demands more when, for some set of approvers, it has more waits that only they can clear.
    pub fn harder_than(&self, space: &mut Space, other: &Waits) -> Vec<Wait> {
        let mut harder = Vec::new();
        for approvers in self.0.keys().chain([&Approvers::Anyone]) {
            let (mut ours, mut theirs) =
                (self.reserved_for(approvers), other.reserved_for(approvers));
            // Waits that apply to the very same requests cancel out, which leaves few to count.
            cancel(&mut ours, &mut theirs, Wait::eq);
            cancel(&mut ours, &mut theirs, |own, other| own.1 == other.1);
            let most = ours.len().min(theirs.len() + 1);
            let circuit = &mut space.solver.circuit;
            let [ours_at_least, theirs_at_least] = [&ours, &theirs].map(|waits| {
                circuit.tally(&waits.iter().map(|wait| wait.1).collect::<Vec<_>>(), most)
            });
            let ahead: Vec<_> =
                (1..=most).map(|k| circuit.all([ours_at_least[k], !theirs_at_least[k]])).collect();
            let is_ahead = circuit.any(ahead);
            harder.extend(
                ours.into_iter().map(|(wait, applies)| (wait, circuit.all([applies, is_ahead]))),
            );
        }
        harder
    }
}

/// Removes pairs of waits that are `alike`, one from each side.
fn cancel(ours: &mut Vec<Wait>, theirs: &mut Vec<Wait>, alike: fn(&Wait, &Wait) -> bool) {
    theirs.retain(|other| {
        let twin = ours.iter().position(|own| alike(own, other));
        twin.map(|place| ours.remove(place)).is_none()
    });
}
