//! What it means that two rules overlap.

use std::cmp::Ordering;

use itertools::Itertools;

use super::{Kind, Severity, is_inside};
use crate::model::{Id, Limit, Outcome, Rule, Table};

type Pair = [Id<Rule>; 2];

/// The finding for two overlapping rules, given in the rulebook's order, with the order to report them in.
pub(super) fn classify(pair @ [a, b]: Pair, rules: &Table<Rule>) -> Option<(Kind, Severity, Pair)> {
    let inside = |[inner, outer]: Pair| is_inside(&rules[inner].selection, &rules[outer].selection);
    let pair @ [looser, stricter] = match compare(&rules[a].outcome, &rules[b].outcome) {
        Strictness::Same if rules[a].never != rules[b].never => return None,
        Strictness::Same => {
            return [pair, [b, a]]
                .into_iter()
                .find(|&pair| inside(pair))
                .map(|pair| (Kind::Duplicate, Severity::Info, pair));
        }
        Strictness::Unrelated => return None,
        Strictness::Crossed => return Some((Kind::LimitDisagreement, Severity::Info, pair)),
        Strictness::FirstIsLooser => pair,
        Strictness::SecondIsLooser => [b, a],
    };

    let (loose, strict) = (&rules[looser], &rules[stricter]);
    let allows = loose.outcome == Outcome::Allow;
    let shadowed = (Kind::Shadowed, Severity::Warning);
    let (kind, severity) = match loose.origin.set_by.cmp(&strict.origin.set_by) {
        // What is stricter than a limit and no limit itself cannot be said to disagree with it.
        _ if !allows && !matches!(strict.outcome, Outcome::Limit(_)) => {
            inside(pair).then_some(shadowed)?
        }
        _ if strict.never => (Kind::NeverVsRule, Severity::Conflict),
        Ordering::Greater => (Kind::AuthorityOverride, Severity::Conflict),
        Ordering::Less => (Kind::Tightening, Severity::Info),
        _ if allows && matches!(strict.outcome, Outcome::Deny(_)) => {
            (Kind::Contradiction, Severity::Conflict)
        }
        _ if allows => (Kind::Contradiction, Severity::Warning),
        _ if inside(pair) => shadowed,
        _ if inside([stricter, looser]) => return None,
        _ => (Kind::LimitDisagreement, Severity::Info),
    };
    Some((kind, severity, pair))
}

pub(super) enum Strictness {
    Same,
    FirstIsLooser,
    SecondIsLooser,
    /// Two limit rules, each higher on some limit.
    Crossed,
    /// Limits that agree wherever they meet, or approvals by different people.
    Unrelated,
}

pub(super) fn compare(a: &Outcome, b: &Outcome) -> Strictness {
    match (rank(a).cmp(&rank(b)), a, b) {
        (Ordering::Less, ..) => Strictness::FirstIsLooser,
        (Ordering::Greater, ..) => Strictness::SecondIsLooser,
        (_, Outcome::Limit(first), Outcome::Limit(second)) if first != second => {
            match (is_higher_on_some(first, second), is_higher_on_some(second, first)) {
                (true, true) => Strictness::Crossed,
                (true, false) => Strictness::FirstIsLooser,
                (false, true) => Strictness::SecondIsLooser,
                (false, false) => Strictness::Unrelated,
            }
        }
        (_, Outcome::Approval(first), Outcome::Approval(second)) if first != second => {
            Strictness::Unrelated
        }
        _ => Strictness::Same,
    }
}

fn rank(outcome: &Outcome) -> u8 {
    match outcome {
        Outcome::Allow => 0,
        Outcome::Limit(_) => 1,
        Outcome::Approval(None) => 2,
        Outcome::Approval(Some(_)) => 3,
        Outcome::Wait => 4,
        Outcome::Deny(_) => 5,
    }
}

fn is_higher_on_some(a: &[(Id<Limit>, f64)], b: &[(Id<Limit>, f64)]) -> bool {
    a.iter()
        .merge_join_by(b, |a, b| a.0.cmp(&b.0))
        .filter_map(|joined| joined.both())
        .any(|(a, b)| a.1 > b.1)
}
