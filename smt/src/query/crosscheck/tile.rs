//! The claimed overlaps, in portions that share one encoding.

use foldhash::HashMap;
use rayon::prelude::*;

use super::{Doubt, Job, Overlap};
use crate::encode::{Outline, Space};
use crate::logic::Lit;

/// How many rules with the same selectors share an encoding, and how many of their partners.
///
/// Each answer "possible" takes time in proportion to the two together.
const ROWS: usize = 24;
const PARTNERS: usize = 48;

/// An overlap, as one of its two rules sees it.
#[derive(Clone, Copy)]
pub struct Claim<'a> {
    pub row: usize,
    pub partner: usize,
    pub overlap: &'a Overlap,
}

/// Some claims of rows with the same selectors, by row and then by partner.
pub struct Tile<'a> {
    pub claims: Vec<Claim<'a>>,
    /// Its rows and their partners, in order.
    rules: Vec<usize>,
}

impl<'a> Job<'a> {
    /// The doubts about all that is claimed of the shard's overlaps.
    pub(super) fn confirm_claims(&self) -> impl ParallelIterator<Item = Doubt> {
        let bands = self.book.batches_by_region(0..self.book.rules.len(), ROWS);
        bands.into_par_iter().with_max_len(4).flat_map_iter(|rows| {
            let claims = rows.into_iter().flat_map(|row| {
                let in_shard =
                    self.overlaps[row].iter().filter(|it| self.options.shard.has(it.first));
                in_shard.map(move |overlap| Claim {
                    row,
                    partner: overlap.partner_of(row),
                    overlap,
                })
            });
            let mut claims: Vec<_> = claims.collect();
            claims.sort_by_key(|claim| claim.partner);
            let mut doubts: Vec<_> =
                self.tiles(&claims).flat_map(|tile| self.confirm_inside(&tile)).collect();
            claims.retain(|claim| claim.row < claim.partner);
            doubts.extend(self.tiles(&claims).flat_map(|tile| self.confirm_overlaps(&tile)));
            doubts
        })
    }

    fn tiles<'c>(&self, by_partner: &[Claim<'c>]) -> impl Iterator<Item = Tile<'c>> {
        self.book.batches(by_partner, PARTNERS, |claim| claim.partner).into_iter().map(Tile::new)
    }

    /// Announces the rules of a tile.
    pub(super) fn outline(&self, tile: &Tile, mut outline: Outline<'a>) -> Outline<'a> {
        for &rule in &tile.rules {
            outline.selection_history_aside(&self.book.rules[rule].selection);
        }
        outline
    }

    /// For each rule of a tile, that its selectors and its conditions on facts hold.
    pub(super) fn encode(&self, tile: &Tile, space: &mut Space) -> HashMap<usize, Lit> {
        let selected = |&rule: &usize| {
            (
                rule,
                space.selected_history_aside(
                    &self.book.vocabulary,
                    &self.book.rules[rule].selection,
                ),
            )
        };
        tile.rules.iter().map(selected).collect()
    }

    /// "a and b, c and d"
    pub(super) fn pairs_in_words<'c>(&self, claims: impl Iterator<Item = Claim<'c>>) -> String {
        let id = |rule: usize| &self.book.rules[rule].id;
        let pairs = claims.map(|claim| format!("{} and {}", id(claim.row), id(claim.partner)));
        pairs.collect::<Vec<_>>().join(", ")
    }
}

impl<'a> Tile<'a> {
    fn new(claims: &[Claim<'a>]) -> Self {
        let mut claims = claims.to_vec();
        claims.sort_by_key(|claim| (claim.row, claim.partner));
        let mut rules: Vec<_> =
            claims.iter().flat_map(|claim| [claim.row, claim.partner]).collect();
        rules.sort_unstable();
        rules.dedup();
        Self { claims, rules }
    }

    /// What tells it from the other tiles of its kind. No tile is empty.
    pub fn name(&self) -> String {
        format!("{}-{}", self.claims[0].row, self.claims[0].partner)
    }
}

impl Claim<'_> {
    pub fn wrong(&self, fault: String) -> Doubt {
        Doubt::Wrong(super::Pair::of(self.row, self.partner), fault)
    }

    pub fn left_open(&self) -> Doubt {
        Doubt::Open(self.overlap.first, [self.overlap.second].into_iter().collect())
    }
}
