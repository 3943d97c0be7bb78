//! The findings that the format asks for, once overlap and *inside* are known.

use std::cmp::Ordering;
use std::fmt;

use super::{Finding, Overlap};
use crate::book::{Book, Outcome, Rule};

/// A finding, less its witness.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Label<'a> {
    pub rule_ids: Vec<&'a str>,
    kind: &'a str,
    severity: &'a str,
    certainty: &'a str,
    has_witness: bool,
}

impl<'a> From<&'a Finding> for Label<'a> {
    fn from(finding: &'a Finding) -> Self {
        let Finding { kind, severity, rule_ids, certainty, witness } = finding;
        let rule_ids = rule_ids.iter().map(String::as_str).collect();
        Self { rule_ids, kind, severity, certainty, has_witness: witness.is_some() }
    }
}

impl fmt::Display for Label<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Self { rule_ids, kind, severity, certainty, has_witness } = self;
        let witness = if *has_witness { "with" } else { "without" };
        write!(
            formatter,
            "{kind} ({severity}, {certainty}, {witness} a witness) of {}",
            rule_ids.join(" and ")
        )
    }
}

/// A rule of a pair, and whether it is inside the other.
type Side<'a> = (&'a Rule, bool);

impl Book {
    /// The finding that a rule has by itself.
    pub(super) fn label_alone(&self, rule: usize) -> Option<Label<'_>> {
        let rule = &self.rules[rule];
        let region = &rule.selection.region;
        let selects_nothing =
            region.is_empty() || region.actions.is_disjoint(&self.vocabulary.actions.declared);
        (rule.has_idle_entry || selects_nothing).then(|| Label {
            rule_ids: vec![&rule.id],
            kind: "unmatched_selector",
            severity: "warning",
            certainty: "certain",
            has_witness: false,
        })
    }

    /// The findings between plan rules.
    pub(super) fn plan_labels(&self) -> impl Iterator<Item = Label<'_>> {
        self.plan_rules.iter().enumerate().flat_map(|(place, a)| {
            let later = self.plan_rules[place + 1..].iter();
            later.filter(|b| a.check == b.check && !a.roles.is_disjoint(&b.roles)).map(|b| Label {
                rule_ids: vec![&a.id, &b.id],
                kind: "duplicate",
                severity: "info",
                certainty: "certain",
                has_witness: false,
            })
        })
    }

    /// The finding that follows from an overlap.
    pub(super) fn label_overlap(&self, overlap: &Overlap) -> Option<Label<'_>> {
        let (a, b) = (&self.rules[overlap.first], &self.rules[overlap.second]);
        let (kind, severity, rules) =
            classify((a, overlap.first_inside), (b, overlap.second_inside))?;
        let is_certain = a.selection.history.is_empty() && b.selection.history.is_empty();
        let certainty = if is_certain { "certain" } else { "possible" };
        Some(Label {
            rule_ids: rules.map(|rule| rule.id.as_str()).into(),
            kind,
            severity,
            certainty,
            has_witness: is_certain,
        })
    }
}

fn strictness(rule: &Rule) -> u8 {
    match rule.outcome {
        Outcome::Allow => 0,
        Outcome::Limit(_) => 1,
        Outcome::Approval { by: None } => 2,
        Outcome::Approval { by: Some(_) } => 3,
        Outcome::Condition => 4,
        Outcome::Deny { .. } => 5,
    }
}

/// Whether `rule` gives a higher value than `other` to a limit that both set.
fn is_higher_somewhere(rule: &Rule, other: &Rule) -> bool {
    rule.ceilings().any(|(limit, own)| {
        other.ceilings().any(|(same, theirs)| limit == same && own.value > theirs.value)
    })
}

fn classify<'a>(a: Side<'a>, b: Side<'a>) -> Option<(&'static str, &'static str, [&'a Rule; 2])> {
    let both_deny =
        matches!((&a.0.outcome, &b.0.outcome), (Outcome::Deny { .. }, Outcome::Deny { .. }));
    if both_deny || a.0.outcome == b.0.outcome {
        return match (a.1, b.1) {
            _ if a.0.is_never() != b.0.is_never() => None,
            (true, _) => Some(("duplicate", "info", [a.0, b.0])),
            (false, true) => Some(("duplicate", "info", [b.0, a.0])),
            (false, false) => None,
        };
    }
    let order = strictness(a.0).cmp(&strictness(b.0));
    let ((looser, looser_inside), (stricter, stricter_inside)) =
        match (order, is_higher_somewhere(a.0, b.0), is_higher_somewhere(b.0, a.0)) {
            (Ordering::Equal, false, false) => return None,
            (Ordering::Equal, true, true) => {
                return Some(("limit_disagreement", "info", [a.0, b.0]));
            }
            (Ordering::Less, ..) | (Ordering::Equal, true, false) => (a, b),
            (Ordering::Greater, ..) | (Ordering::Equal, false, true) => (b, a),
        };
    let (allows, both_limit) = (looser.outcome == Outcome::Allow, order.is_eq());
    let (kind, severity) = match looser.rank.cmp(&stricter.rank) {
        _ if !allows && !both_limit => looser_inside.then_some(("shadowed", "warning"))?,
        _ if allows && stricter.is_never() => ("never_vs_rule", "conflict"),
        Ordering::Greater => ("authority-override", "conflict"),
        Ordering::Less => ("tightening", "info"),
        _ if allows && matches!(stricter.outcome, Outcome::Deny { .. }) => {
            ("contradiction", "conflict")
        }
        _ if allows => ("contradiction", "warning"),
        _ if looser_inside => ("shadowed", "warning"),
        _ if stricter_inside => return None,
        _ => ("limit_disagreement", "info"),
    };
    Some((kind, severity, [looser, stricter]))
}
