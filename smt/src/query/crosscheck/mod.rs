//! Z3 confirms what a conflict finder says of every pair of rules.

mod baseline;
mod claims;
mod classify;
mod disjoint;
mod inside;
mod overlaps;
mod tile;

use std::collections::BTreeMap;

pub use claims::{Claims, Crosscheck, Disagreement, Finding, Options, Overlap, Shard};
use classify::Label;
use fixedbitset::FixedBitSet;
use foldhash::HashMap;
use rayon::prelude::*;

use crate::book::{Book, Region};
use crate::encode::{Outline, Space};
use crate::query::reach::Reach;
use crate::{Script, solver_version};

/// Two rules, the earlier first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Pair(usize, usize);

impl Pair {
    fn of(a: usize, b: usize) -> Self {
        Self(a.min(b), a.max(b))
    }
}

/// Why pairs are not agreed.
enum Doubt {
    Wrong(Pair, String),
    /// Z3 left open the pairs of a rule with these others.
    Open(usize, FixedBitSet),
}

impl Overlap {
    fn partner_of(&self, rule: usize) -> usize {
        if rule == self.first { self.second } else { self.first }
    }
}

/// One cross-check under way.
struct Job<'a> {
    book: &'a Book,
    options: &'a Options<'a>,
    /// For each rule, the claims that it is part of, in order.
    overlaps: Vec<Vec<Overlap>>,
    witnesses: HashMap<Pair, &'a str>,
    unconditional: Vec<usize>,
    /// For each rule that is a row of the shard, its place in the order in which rows ask their questions.
    turns: Vec<Option<usize>>,
}

impl Book {
    /// Has Z3 confirm, for every pair of rules: whether they overlap; if so, whether each is inside the other; that
    /// their finding or its absence follows; and that its witness matches both.
    ///
    /// No pair is skipped on the finder's word, though one answer may cover many.
    pub fn crosscheck(&self, claims: &Claims, options: &Options) -> Crosscheck {
        let mut job = Job::new(self, claims, options);
        let (mut doubts, strays) = job.compare_findings(claims);
        let rules = self.rules.len();
        let rows: Vec<_> = options.shard.rows(rules).collect();
        match self.unconditional_nevers(&(0..rules).collect::<Vec<_>>(), options.emit.is_some()) {
            Ok((unconditional, script)) => {
                job.unconditional = unconditional;
                job.emit(script);
                doubts.extend(job.ask(rows));
            }
            Err(_) => {
                doubts.extend(rows.iter().map(|&row| Doubt::Open(row, (row + 1..rules).collect())))
            }
        }
        job.tally(doubts, strays)
    }
}

impl<'a> Job<'a> {
    fn new(book: &'a Book, claims: &'a Claims, options: &'a Options<'a>) -> Self {
        // A claim about no pair is dropped, so that whatever it meant is confirmed as disjoint or is caught.
        let real = claims
            .overlaps
            .iter()
            .filter(|claim| claim.first < claim.second && claim.second < book.rules.len());
        let by_pair: BTreeMap<_, _> =
            real.map(|claim| (Pair(claim.first, claim.second), *claim)).collect();
        let mut overlaps = vec![Vec::new(); book.rules.len()];
        for claim in by_pair.into_values() {
            overlaps[claim.first].push(claim);
            overlaps[claim.second].push(claim);
        }
        Self {
            book,
            options,
            overlaps,
            witnesses: HashMap::default(),
            unconditional: Vec::new(),
            turns: Vec::new(),
        }
    }

    /// Compares the findings with those that follow from the claimed overlaps, and keeps their witnesses for later.
    ///
    /// Gives what is wrong about pairs, and what is wrong otherwise.
    fn compare_findings(&mut self, claims: &'a Claims) -> (Vec<Doubt>, Vec<Disagreement>) {
        let (book, shard) = (self.book, self.options.shard);
        let indices: HashMap<_, _> =
            book.rules.iter().enumerate().map(|(index, rule)| (rule.id.as_str(), index)).collect();
        let rules_of = |label: &Label| {
            label.rule_ids.iter().map(|id| indices.get(id).copied()).collect::<Option<Vec<_>>>()
        };
        let mut surplus: BTreeMap<Label, i64> = BTreeMap::new();
        for finding in &claims.findings {
            let label = Label::from(finding);
            if let (Some(&[a, b]), Some(witness)) = (rules_of(&label).as_deref(), &finding.witness)
            {
                self.witnesses.insert(Pair::of(a, b), witness);
            }
            *surplus.entry(label).or_default() += 1;
        }
        let of_pairs = self
            .overlaps
            .iter()
            .enumerate()
            .flat_map(|(row, all)| all.iter().filter(move |at| at.first == row));
        let expected = of_pairs.filter_map(|overlap| book.label_overlap(overlap));
        for label in expected
            .chain((0..book.rules.len()).filter_map(|rule| book.label_alone(rule)))
            .chain(book.plan_labels())
        {
            *surplus.entry(label).or_default() -= 1;
        }

        let (mut doubts, mut strays) = (Vec::new(), Vec::new());
        for (label, surplus) in surplus.into_iter().filter(|&(_, surplus)| surplus != 0) {
            let message = match surplus > 0 {
                true => format!("the finder reports {label}, which does not follow"),
                false => format!("the finder does not report {label}"),
            };
            let rules = rules_of(&label).unwrap_or_default();
            match rules[..] {
                _ if !shard.has(rules.iter().copied().min().unwrap_or(0)) => {}
                [a, b] if a != b => doubts.push(Doubt::Wrong(Pair::of(a, b), message)),
                _ => strays.push(Disagreement {
                    rule_ids: label.rule_ids.into_iter().map(str::to_owned).collect(),
                    message,
                }),
            }
        }
        (doubts, strays)
    }

    fn ask(&mut self, rows: Vec<usize>) -> Vec<Doubt> {
        let blocks = self.blocks(rows);
        let near =
            blocks.par_iter().with_max_len(1).flat_map_iter(|block| self.confirm_near(block));
        let (mut doubts, more): (_, Vec<_>) = rayon::join(
            || self.confirm_far(&blocks),
            || near.chain(self.confirm_claims()).collect(),
        );
        doubts.extend(more);
        doubts
    }

    fn tally(&self, doubts: Vec<Doubt>, strays: Vec<Disagreement>) -> Crosscheck {
        let rules = &self.book.rules;
        let mut wrong: BTreeMap<Pair, Vec<String>> = BTreeMap::new();
        let mut open: HashMap<usize, FixedBitSet> = HashMap::default();
        for doubt in doubts {
            match doubt {
                Doubt::Wrong(pair, message) => wrong.entry(pair).or_default().push(message),
                Doubt::Open(row, partners) => open.entry(row).or_default().union_with(&partners),
            }
        }
        for (first, second) in wrong.keys().flat_map(|&Pair(a, b)| [(a, b), (b, a)]) {
            if let Some(partners) =
                open.get_mut(&first).filter(|partners| partners.contains(second))
            {
                partners.remove(second);
            }
        }
        let (pairs, disagreed) = (self.options.shard.pairs(rules.len()), wrong.len() as u64);
        let undecided = open.values().map(|partners| partners.count_ones(..) as u64).sum();
        let of_pairs = wrong.into_iter().map(|(Pair(first, second), messages)| Disagreement {
            rule_ids: vec![rules[first].id.clone(), rules[second].id.clone()],
            message: messages.join("; "),
        });
        let disagreements = of_pairs.chain(strays).collect();
        Crosscheck {
            solver: solver_version(),
            pairs,
            agreed: pairs - disagreed - undecided,
            disagreed,
            undecided,
            disagreements,
        }
    }

    fn open(&self, outline: Outline<'a>, focus: &Region) -> Space<'a> {
        let mut space = outline.within(focus);
        if self.options.emit.is_some() {
            space.solver.record();
        }
        space
    }

    /// Like [`open`](Self::open), and which triples of the space a pair of rules can reach.
    fn open_with_reach(&self, mut outline: Outline<'a>, focus: &Region) -> (Space<'a>, Reach<'_>) {
        let walls = Reach::walls(self.book, focus, &self.unconditional);
        walls.iter().for_each(|wall| outline.region(wall));
        let mut space = self.open(outline, focus);
        let reach = Reach::new(&mut space, self.book, &walls, &self.unconditional);
        (space, reach)
    }

    fn close(&self, space: Space, name: impl FnOnce() -> String) {
        self.emit(space.solver.into_script(name()));
    }

    fn emit(&self, script: Option<Script>) {
        if let Some((emit, Script { name, text })) = self.options.emit.zip(script) {
            emit(Script {
                name: format!("shard{}-{name}.smt2", self.options.shard.index + 1),
                text,
            });
        }
    }

    fn report(&self, pairs: u64) {
        if let Some(progress) = self.options.progress {
            progress(pairs);
        }
    }
}
