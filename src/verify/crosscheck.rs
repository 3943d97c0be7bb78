//! Has Z3 confirm what the conflict check says of every pair of rules.

use rayon::prelude::*;
use ruleproof_smt::{Claims, Crosscheck, Options, Overlap};

use super::{Error, Verdict, Verifier};
use crate::conflicts::{Finding, Overlaps, Site, is_inside};
use crate::model::Id;

impl Verifier<'_> {
    /// All that the conflict check says: which pairs overlap, which rule lies inside which, and the
    /// findings with their witnesses. Of any other pair, it says that there is no overlap.
    pub fn claims(&self) -> Result<Claims, Error> {
        let (rules, overlaps) = (self.rulebook.rules(), Overlaps::of(self.rulebook));
        let overlaps_after = |first: usize| {
            let a = &rules.items()[first].selection;
            overlaps.after(Id::at(first)).map(move |(second, Site { role, action, area })| {
                let b = &rules[second].selection;
                let (first_inside, second_inside) = (is_inside(a, b), is_inside(b, a));
                let site = [role.index(), action.index(), area.index()];
                Overlap { first, second: second.index(), first_inside, second_inside, site }
            })
        };
        let claim = |finding: &Finding| {
            let described = finding.described(self.rulebook);
            ruleproof_smt::Finding {
                kind: finding.kind.name(),
                severity: finding.severity.name(),
                rule_ids: described.rule_ids().into_iter().map(String::from).collect(),
                certainty: finding.certainty.name(),
                witness: described.witness().and_then(|it| serde_json::to_string(&it).ok()),
            }
        };
        Ok(Claims {
            overlaps: (0..rules.len()).into_par_iter().flat_map_iter(overlaps_after).collect(),
            findings: self.rulebook.findings()?.par_iter().map(claim).collect(),
        })
    }

    /// Holds `claims` against Z3's own answer for every pair in the shard.
    pub fn crosscheck(&self, claims: &Claims, options: &Options<'_>) -> Crosscheck {
        self.book.crosscheck(claims, options)
    }
}

/// A cross-check judges ruleproof, not the rulebook: it passes, or there is no verdict.
pub fn crosscheck_verdict(crosscheck: &Crosscheck) -> Verdict {
    Verdict::of(false, crosscheck.agreed < crosscheck.pairs || !crosscheck.disagreements.is_empty())
}
