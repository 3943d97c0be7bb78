//! Confirming that the pairs which are not claimed to overlap do not.
//!
//! Rules with similar selectors form a block. One question shows that all the rules far from a block miss
//! the whole of it. That leaves each of its rules one question, about the few that are near.

use fixedbitset::FixedBitSet as Set;

use super::{Doubt, Job, Pair};
use crate::book::Region;
use crate::encode::Outline;
use crate::logic::Lit;

/// More rules share the cost of an encoding, but have more neighbours between them.
const BLOCK: usize = 64;

/// Some rows, and a region that holds all that they select.
pub struct Block {
    rows: Vec<usize>,
    region: Region,
}

impl Job<'_> {
    /// Groups the shard's rows, and gives each its turn.
    pub(super) fn blocks(&mut self, mut rows: Vec<usize>) -> Vec<Block> {
        let book = self.book;
        let region = |row: usize| &book.rules[row].selection.region;
        let axes: [fn(&Region) -> &Set; 3] = [|it| &it.roles, |it| &it.actions, |it| &it.areas];
        let per_mille = |set: &Set| 1000 * set.count_ones(..) / set.len().max(1);
        let density = |axis: &fn(&Region) -> &Set| {
            rows.iter().map(|&row| per_mille(axis(region(row)))).sum::<usize>()
        };
        if let Some(narrowest) = axes.into_iter().min_by_key(density) {
            // A broad rule is near everything, so it goes last, with others of its size.
            let place = |set: &Set| (set.count_ones(..).checked_ilog(8), set.minimum());
            rows.sort_by_cached_key(|&row| place(narrowest(region(row))));
        }
        self.turns = vec![None; book.rules.len()];
        for (turn, &row) in rows.iter().enumerate() {
            self.turns[row] = Some(turn);
        }
        let block = |rows: &[usize]| {
            let mut block =
                Block { rows: rows.to_vec(), region: Region::nothing(&self.book.vocabulary.names) };
            rows.iter().for_each(|&row| block.region.widen_to(region(row)));
            block.region.actions.intersect_with(&self.book.vocabulary.actions.declared);
            block
        };
        book.batches(&rows, BLOCK, |&row| row).into_iter().map(block).collect()
    }

    /// Whether it falls to `row` to ask about `rule`. Of two rows of the shard, the one whose turn comes first does.
    fn asks(&self, row: usize, rule: usize) -> bool {
        if self.turns[rule].is_some() { self.turns[row] < self.turns[rule] } else { row < rule }
    }

    /// The rules that a block asks about, parted into those that meet its region and those that do not.
    fn near_and_far(&self, block: &Block) -> (Vec<usize>, Vec<usize>) {
        let rules = &self.book.rules;
        let asked =
            (0..rules.len()).filter(|&rule| block.rows.iter().any(|&row| self.asks(row, rule)));
        asked.partition(|&rule| rules[rule].selection.region.meets(&block.region))
    }

    /// The doubts about the pairs of each block's rows with the rules far from it.
    ///
    /// "This block's region, and one of those rules" is unsatisfiable exactly when none of the pairs shares a triple.
    pub(super) fn confirm_far(&self, blocks: &[Block]) -> Vec<Doubt> {
        let mut outline = Outline::without_declarations(self.book);
        self.book.rules.iter().for_each(|rule| outline.region(&rule.selection.region));
        let mut space = self.open(outline, &self.book.vocabulary.everything());
        space.solver.circuit.spells_out_sets = true;
        let selects: Vec<_> =
            self.book.rules.iter().map(|rule| space.in_region(&rule.selection.region)).collect();
        let ask = |block: &Block| {
            let (_, far) = self.near_and_far(block);
            let question =
                [space.in_region(&block.region), space.any(far.iter().map(|&rule| selects[rule]))];
            space.solver.prepare(&question);
            (far, question)
        };
        let questions: Vec<_> = blocks.iter().map(ask).collect();

        let mut doubts = Vec::new();
        for (block, (far, question)) in
            blocks.iter().zip(questions).filter(|(_, (far, _))| !far.is_empty())
        {
            space.solver.note(|| {
                format!("one of the rules {far:?} meets one of the rules {:?}", block.rows)
            });
            let is_confirmed = space.solver.possible(&question) == Ok(false);
            for &row in &block.rows {
                let partners = self.unclaimed(row, far.iter().map(|&rule| (rule, ())));
                self.report(partners.len() as u64);
                if !is_confirmed {
                    doubts.push(Doubt::Open(
                        row,
                        partners.into_iter().map(|(rule, ())| rule).collect(),
                    ));
                }
            }
        }
        self.close(space, || "far".to_owned());
        doubts
    }

    /// The doubts about the pairs of a block's rows with the rules near it that are not claimed to overlap them.
    ///
    /// For each row, "this rule, and one of those, on a reachable triple" is unsatisfiable exactly when all are right.
    pub(super) fn confirm_near(&self, block: &Block) -> Vec<Doubt> {
        let (near, _) = self.near_and_far(block);
        let batches = self.book.batches(&near, usize::MAX, |&rule| rule);
        batches.into_iter().flat_map(|near| self.confirm_disjoint(block, near)).collect()
    }

    fn confirm_disjoint(&self, block: &Block, near: &[usize]) -> Vec<Doubt> {
        let book = self.book;
        let mut outline = Outline::new(book);
        block
            .rows
            .iter()
            .chain(near)
            .for_each(|&rule| outline.selection_history_aside(&book.rules[rule].selection));
        let (mut space, reach) = self.open_with_reach(outline, &block.region);
        space.solver.circuit.spells_out_sets = true;
        let mut selects = |&rule: &usize| {
            (rule, space.selected_history_aside(&book.vocabulary, &book.rules[rule].selection))
        };
        let [rows, near] =
            [&block.rows, near].map(|rules| rules.iter().map(&mut selects).collect::<Vec<_>>());

        let ask = |(row, selected): (usize, Lit)| {
            let partners = self.unclaimed(row, near.iter().copied()).into_iter();
            let reached =
                |(partner, selected)| (partner, [selected, reach.for_pair([row, partner])]);
            let partners: Vec<_> = partners.map(reached).collect();
            let any_partner = space.solver.any_of(&partners);
            space.solver.prepare(&[selected, any_partner]);
            (row, selected, partners)
        };
        let questions: Vec<_> = rows.into_iter().map(ask).collect();

        let mut doubts = Vec::new();
        for (row, selected, partners) in questions {
            space
                .solver
                .note(|| format!("{} overlaps a rule that it is not said to", book.rules[row].id));
            let missed = |partner| {
                Doubt::Wrong(
                    Pair::of(row, partner),
                    "Z3 finds that they overlap, and the finder does not".to_owned(),
                )
            };
            match space.solver.possible_among(&[selected], &partners) {
                Ok(found) => doubts.extend(found.into_iter().map(missed)),
                Err(_) => {
                    doubts.push(Doubt::Open(row, partners.iter().map(|&(rule, _)| rule).collect()))
                }
            }
            self.report(partners.len() as u64);
        }
        self.close(space, || format!("near-{}-{}", block.rows[0], near[0].0));
        doubts
    }

    /// Those of `rules` that `row` asks about and is not claimed to overlap.
    fn unclaimed<T>(&self, row: usize, rules: impl Iterator<Item = (usize, T)>) -> Vec<(usize, T)> {
        let is_claimed = |rule| {
            self.overlaps[row].binary_search_by_key(&rule, |claim| claim.partner_of(row)).is_ok()
        };
        rules.filter(|&(rule, _)| self.asks(row, rule) && !is_claimed(rule)).collect()
    }
}
