//! Confirming which of its partners a rule is inside.

use super::tile::{Claim, Tile};
use super::{Doubt, Job};
use crate::encode::Outline;

impl Job<'_> {
    /// The doubts about whether each row of a tile is inside each of its partners.
    ///
    /// "This rule and not that one" is unsatisfiable exactly when it is.
    pub(super) fn confirm_inside(&self, tile: &Tile) -> Vec<Doubt> {
        let rules = &self.book.rules;
        let mut focus = self.book.vocabulary.declared();
        focus.narrow_to(&rules[tile.claims[0].row].selection.region);
        let outline = self.outline(tile, Outline::without_declarations(self.book));
        let mut space = self.open(outline, &focus);
        let (selected, every_fact) = (self.encode(tile, &mut space), space.gives_every_fact());

        let mut doubts = Vec::new();
        for claims in tile.claims.chunk_by(|a, b| a.row == b.row) {
            let given = [selected[&claims[0].row], every_fact];
            for is_inside in [true, false] {
                let alike = claims.iter().filter(|claim| claim.is_inside() == is_inside);
                let escapes: Vec<_> = alike.map(|&it| (it, [!selected[&it.partner]])).collect();
                let claimed = || escapes.iter().map(|&(claim, _)| claim);
                let solver = &mut space.solver;
                solver.note(|| {
                    format!("the first without the second of {}", self.pairs_in_words(claimed()))
                });
                let (refuted, verb) = match is_inside {
                    true => (solver.possible_among(&given, &escapes), "is not"),
                    false => (solver.impossible_among(&given, &escapes), "is"),
                };
                let wrong = |claim: Claim| {
                    let [row, partner] = [claim.row, claim.partner].map(|rule| &rules[rule].id);
                    claim.wrong(format!(
                        "Z3 finds that {row} {verb} inside {partner}, unlike the finder"
                    ))
                };
                match refuted {
                    Ok(refuted) => doubts.extend(refuted.into_iter().map(wrong)),
                    Err(_) => doubts.extend(claimed().map(|claim| claim.left_open())),
                }
            }
        }
        self.close(space, || format!("inside-{}", tile.name()));
        doubts
    }
}

impl Claim<'_> {
    /// Whether the row is said to be inside the partner.
    fn is_inside(&self) -> bool {
        if self.row < self.partner { self.overlap.first_inside } else { self.overlap.second_inside }
    }
}
