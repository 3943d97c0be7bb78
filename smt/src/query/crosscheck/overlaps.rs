//! Confirming the claimed overlaps of one rule: that they are real, *inside*, and the witnesses.

use serde_json::Value;

use super::{Doubt, Job, Overlap, Pair};
use crate::Answer;
use crate::encode::{Outline, Space};
use crate::logic::Lit;
use crate::query::reach::Reach;

/// How many partners share one encoding. Each answer "possible" takes time in proportion to it.
const BATCH: usize = 48;

impl Job<'_> {
    /// The rule of a pair within whose selectors their overlap is sought: the narrower, which is less to encode.
    fn host(&self, claim: &Overlap) -> usize {
        let breadth = |rule: usize| {
            let region = &self.book.rules[rule].selection.region;
            [&region.roles, &region.actions, &region.areas]
                .iter()
                .map(|set| set.count_ones(..) as u128)
                .product::<u128>()
        };
        if breadth(claim.first) <= breadth(claim.second) { claim.first } else { claim.second }
    }

    /// The doubts about the overlaps that `row` hosts, and about whether it is inside any of its partners.
    pub(super) fn confirm_overlaps(&self, row: usize) -> Vec<Doubt> {
        let in_shard =
            self.overlaps[row].iter().filter(|overlap| self.options.shard.has(overlap.first));
        let mut claims: Vec<_> = in_shard.copied().collect();
        // A broad rule hosts few, and only the batches that have those need its role lists.
        claims.sort_by_cached_key(|claim| self.host(claim) != row);
        claims
            .chunks(BATCH)
            .enumerate()
            .flat_map(|(part, claims)| self.confirm_batch(row, part, claims))
            .collect()
    }

    fn confirm_batch(&self, row: usize, part: usize, claims: &[Overlap]) -> Vec<Doubt> {
        let (book, vocabulary) = (self.book, &self.book.vocabulary);
        let rule = &book.rules[row];
        let mut outline = Outline::new(book);
        outline.conditions(&rule.selection.when);
        claims.iter().for_each(|claim| {
            outline.conditions(&book.rules[claim.partner_of(row)].selection.when)
        });
        let mut focus = rule.selection.region.clone();
        focus.actions.intersect_with(&vocabulary.actions.declared);
        let mut space = self.open(outline, &focus);
        let reach = Reach::new(&mut space, book, &focus, &self.unconditional);
        let mut selected =
            |rule: usize| space.selected_history_aside(vocabulary, &book.rules[rule].selection);
        let in_row = selected(row);
        let in_partners: Vec<_> =
            claims.iter().map(|claim| selected(claim.partner_of(row))).collect();
        let every_fact = space.gives_every_fact();

        let reachable = |claim: &Overlap| {
            reach.for_pair([claim.first, claim.second].map(|rule| reach.is_unconditional(rule)))
        };
        for (claim, &in_partner) in
            claims.iter().zip(&in_partners).filter(|(claim, _)| self.host(claim) == row)
        {
            space.solver.prepare(&[in_partner, reachable(claim)]);
        }

        // Mostly a rule is inside none of its partners, and one request shows that for all of them.
        let outside = claims.iter().zip(&in_partners).filter(|(claim, _)| !claim.is_inside(row));
        let escapes: Vec<_> =
            outside.map(|(_, &in_partner)| !in_partner).chain([in_row, every_fact]).collect();
        space.solver.note(|| {
            format!("{} is outside all the partners that it is not said to be inside", rule.id)
        });
        let escapes_all = space.solver.possible(&escapes) == Ok(true);

        let mut doubts = Vec::new();
        for (claim, in_partner) in claims.iter().zip(in_partners) {
            let (pair, partner) =
                (Pair::of(claim.first, claim.second), &book.rules[claim.partner_of(row)]);
            let mut refute = || -> Answer<Option<String>> {
                if self.host(claim) == row {
                    space.solver.note(|| format!("{} overlaps {}", rule.id, partner.id));
                    let witness = self.witnesses.get(&pair).copied();
                    if let Some(fault) = self.refute_overlap(
                        &mut space,
                        [in_row, in_partner, reachable(claim)],
                        witness,
                    )? {
                        return Ok(Some(fault.to_owned()));
                    }
                }
                if escapes_all && !claim.is_inside(row) {
                    return Ok(None);
                }
                space.solver.note(|| format!("{} is not inside {}", rule.id, partner.id));
                let is_inside = !space.solver.possible(&[in_row, every_fact, !in_partner])?;
                let verb = if is_inside { "is" } else { "is not" };
                let fault = || {
                    format!(
                        "Z3 finds that {} {verb} inside {}, unlike the finder",
                        rule.id, partner.id
                    )
                };
                Ok((is_inside != claim.is_inside(row)).then(fault))
            };
            match refute() {
                Ok(fault) => doubts.extend(fault.map(|fault| Doubt::Wrong(pair, fault))),
                Err(_) => {
                    doubts.push(Doubt::Open(claim.first, [claim.second].into_iter().collect()))
                }
            }
        }
        self.report(claims.iter().filter(|claim| self.host(claim) == row).count() as u64);
        self.close(space, || format!("overlaps-{row}-{part}"));
        doubts
    }

    /// What is wrong, if `overlap` cannot hold, or does not hold of the witness.
    fn refute_overlap(
        &self,
        space: &mut Space,
        overlap: [Lit; 3],
        witness: Option<&Value>,
    ) -> Answer<Option<&str>> {
        let request = witness.map(|witness| self.book.vocabulary.read_request(witness));
        if let Some(Some(request)) = &request {
            let pinned = space.is(request);
            if space.solver.possible(&[&overlap, &pinned[..]].concat())? {
                return Ok(None);
            }
        }
        Ok(match (space.solver.possible(&overlap)?, request) {
            (false, _) => Some("the finder says that they overlap, and Z3 finds that they do not"),
            (true, Some(Some(_))) => {
                Some("the witness does not match both rules on a reachable triple")
            }
            (true, Some(None)) => Some("the witness is not a complete, valid request"),
            (true, None) => None,
        })
    }
}

impl Overlap {
    pub(super) fn partner_of(&self, rule: usize) -> usize {
        if rule == self.first { self.second } else { self.first }
    }

    fn is_inside(&self, rule: usize) -> bool {
        if rule == self.first { self.first_inside } else { self.second_inside }
    }
}
