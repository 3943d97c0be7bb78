//! Comparing plan rules. A change that is not plainly harmless counts as a loosening.

use fixedbitset::FixedBitSet as Set;

use super::Direction;
use crate::book::{Book, PlanCheck, PlanRule};

/// A plan rule that was added, removed or changed so that other plans may pass.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct PlanChange {
    /// The plan rule's id.
    pub rule_id: String,
    /// `None` if neither version of it implies the other.
    pub direction: Option<Direction>,
}

impl PlanCheck {
    /// Whether every plan that passes this passes `other`.
    fn implies(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::EndsIn(own), Self::EndsIn(theirs))
            | (Self::EndsWith(own), Self::EndsWith(theirs)) => own.is_subset(theirs),
            (Self::AtMost(own, count), Self::AtMost(theirs, most)) => {
                theirs.is_subset(own) && count <= most
            }
            (Self::AtLeast(own, count), Self::AtLeast(theirs, least)) => {
                own.is_subset(theirs) && count >= least
            }
            (
                Self::Before { first, then, same_area },
                Self::Before { first: any, then: guarded, same_area: same },
            ) => first.is_subset(any) && guarded.is_subset(then) && same_area >= same,
            _ => false,
        }
    }
}

/// Whether `others` hold each of `roles` that `rule` is about to at least as much as it does.
fn is_implied(rule: &PlanRule, others: &[PlanRule], roles: &Set) -> bool {
    let mut free = &rule.roles & roles;
    others
        .iter()
        .filter(|other| other.check.implies(&rule.check))
        .for_each(|other| free.difference_with(&other.roles));
    free.is_clear()
}

pub fn compare([old, new]: [&Book; 2]) -> Vec<PlanChange> {
    // A role that a side does not declare can carry out no plan there.
    let roles = &old.vocabulary.roles.declared & &new.vocabulary.roles.declared;
    let mut changes: Vec<PlanChange> = Vec::new();
    for (book, other, direction) in [(old, new, Direction::Looser), (new, old, Direction::Stricter)]
    {
        for rule in
            book.plan_rules.iter().filter(|rule| !is_implied(rule, &other.plan_rules, &roles))
        {
            match changes.iter_mut().find(|change| change.rule_id == rule.id) {
                Some(change) => change.direction = None,
                None => changes
                    .push(PlanChange { rule_id: rule.id.clone(), direction: Some(direction) }),
            }
        }
    }
    changes
}
