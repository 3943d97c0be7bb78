//! Confirming that the pairs which are claimed to overlap do, and that their witnesses show it.

use indexmap::IndexMap;

use super::tile::{Claim, Tile};
use super::{Doubt, Job, Pair};
use crate::book::{Region, Request};
use crate::encode::{Outline, Space};
use crate::logic::Lit;

/// What is given to show an overlap.
enum Evidence<'a> {
    Site([usize; 3]),
    Witness(Request<'a>),
    InvalidWitness,
}

impl Evidence<'_> {
    fn site(&self) -> Option<[usize; 3]> {
        match self {
            Self::Site(site) => Some(*site),
            Self::Witness(request) => Some(request.site()),
            Self::InvalidWitness => None,
        }
    }

    /// That the inputs of `space` are those that it gives.
    fn inputs(&self, space: &mut Space) -> Vec<Lit> {
        match self {
            Self::Site(site) => space.is_at(*site),
            Self::Witness(request) => space.is(request),
            Self::InvalidWitness => vec![Lit::FALSE],
        }
    }

    /// What is wrong if the overlap does not hold of it.
    fn fault(&self) -> &'static str {
        match self {
            Self::Site(_) => "Z3 finds that they do not overlap where the finder says that they do",
            Self::Witness(_) => "the witness does not match both rules on a reachable triple",
            Self::InvalidWitness => "the witness is not a complete, valid request",
        }
    }
}

impl Job<'_> {
    /// The doubts about the overlaps of a tile. Only the sites that are given for them need be in focus.
    pub(super) fn confirm_overlaps(&self, tile: &Tile) -> Vec<Doubt> {
        let vocabulary = &self.book.vocabulary;
        let evidence: Vec<_> = tile.claims.iter().map(|claim| self.evidence(claim)).collect();
        let mut focus = Region::nothing(&vocabulary.names);
        evidence.iter().filter_map(Evidence::site).for_each(|site| focus.admit(site));
        focus.narrow_to(&vocabulary.declared());
        let outline = self.outline(tile, Outline::new(self.book));
        let (mut space, reach) = self.open_with_reach(outline, &focus);
        let selected = self.encode(tile, &mut space);

        let mut by_inputs: IndexMap<_, Vec<_>> = IndexMap::new();
        for (claim, evidence) in tile.claims.iter().zip(&evidence) {
            let pair @ [row, partner] = [claim.row, claim.partner];
            let overlap = [selected[&row], selected[&partner], reach.for_pair(pair)];
            space.solver.prepare(&overlap);
            by_inputs
                .entry(evidence.inputs(&mut space))
                .or_default()
                .push(((claim, evidence), overlap));
        }

        let mut doubts = Vec::new();
        for (inputs, overlaps) in by_inputs {
            let claimed = || overlaps.iter().map(|&((&claim, _), _)| claim);
            space.solver.note(|| format!("both of {}", self.pairs_in_words(claimed())));
            let wrong =
                |(claim, evidence): (&Claim, &Evidence)| claim.wrong(evidence.fault().into());
            match space.solver.impossible_among(&inputs, &overlaps) {
                Ok(refuted) => doubts.extend(refuted.into_iter().map(wrong)),
                Err(_) => doubts.extend(claimed().map(|claim| claim.left_open())),
            }
        }
        self.report(tile.claims.len() as u64);
        self.close(space, || format!("overlaps-{}", tile.name()));
        doubts
    }

    fn evidence(&self, claim: &Claim) -> Evidence<'_> {
        let Some(text) = self.witnesses.get(&Pair::of(claim.row, claim.partner)) else {
            return Evidence::Site(claim.overlap.site);
        };
        let request = serde_json::from_str(text).ok();
        let request = request.and_then(|request| self.book.vocabulary.read_request(&request));
        request.map_or(Evidence::InvalidWitness, Evidence::Witness)
    }
}
