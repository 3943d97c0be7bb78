//! What goes into a cross-check, and what comes out.

use serde::Serialize;

use crate::{Progress, Script};

/// Everything that a conflict finder says of a rulebook.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Claims {
    /// Every pair that overlaps. All others are claimed not to.
    pub overlaps: Vec<Overlap>,
    /// Every finding, of one rule, two rules or two plan rules.
    pub findings: Vec<Finding>,
}

/// That two rules overlap.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Overlap {
    /// The earlier rule.
    pub first: usize,
    /// The later rule.
    pub second: usize,
    /// Whether the earlier is inside the later.
    pub first_inside: bool,
    /// Whether the later is inside the earlier.
    pub second_inside: bool,
    /// A role, an action and an area where they overlap, each by its place in the rulebook's list.
    pub site: [usize; 3],
}

/// A finding, in the format's words.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Finding {
    /// Such as `authority-override`.
    pub kind: &'static str,
    /// `conflict`, `warning` or `info`.
    pub severity: &'static str,
    /// The rules, in the order that the kind gives them.
    pub rule_ids: Vec<String>,
    /// `certain` or `possible`.
    pub certainty: &'static str,
    /// A request that matches both rules, as JSON text: that is a tenth of the size, and there may be millions.
    pub witness: Option<String>,
}

/// One of several disjoint parts of a cross-check.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Shard {
    /// Which part, from 0.
    pub index: usize,
    /// How many parts there are.
    pub count: usize,
}

impl Default for Shard {
    fn default() -> Self {
        Self { index: 0, count: 1 }
    }
}

impl Shard {
    /// How many pairs this shard has in a rulebook of so many rules.
    pub fn pairs(self, rules: usize) -> u64 {
        self.rows(rules).map(|row| (rules - 1 - row) as u64).sum()
    }

    /// A pair belongs to the shard of its earlier rule.
    pub(super) fn has(self, row: usize) -> bool {
        row.checked_rem(self.count) == Some(self.index)
    }

    pub(super) fn rows(self, rules: usize) -> impl Iterator<Item = usize> {
        (0..rules).filter(move |&row| self.has(row))
    }
}

/// How to run a cross-check.
#[derive(Clone, Copy, Default)]
pub struct Options<'a> {
    /// The part to check.
    pub shard: Shard,
    /// Counts pairs.
    pub progress: Option<Progress<'a>>,
    /// Is given every question that Z3 answered, as SMT-LIB. Any thread may call it.
    pub emit: Option<&'a (dyn Fn(Script) + Sync)>,
}

/// How far Z3 agrees with a conflict finder.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Crosscheck {
    /// The solver's name and version.
    pub solver: String,
    /// The pairs in the shard: those agreed, disagreed and undecided together.
    pub pairs: u64,
    /// The pairs of which Z3 confirmed every claim.
    pub agreed: u64,
    /// The pairs of which it refuted one.
    pub disagreed: u64,
    /// The pairs that it left open.
    pub undecided: u64,
    /// What it refuted. Wrong findings of one rule or of plan rules are here too, though they count as no pair.
    pub disagreements: Vec<Disagreement>,
}

/// A claim that is wrong, unless the encoding is.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Disagreement {
    /// The rules that it is about.
    pub rule_ids: Vec<String>,
    /// What each side says.
    pub message: String,
}
