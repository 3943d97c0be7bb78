//! Confirming that the pairs which are not claimed to overlap do not, with one question a rule.

use std::ops::Range;

use super::{Doubt, Job, Pair};
use crate::Answer;
use crate::encode::{Outline, Space};
use crate::logic::{Circuit, Lit};
use crate::query::reach::Reach;

/// Disjunctions over a list, shared in a tree, so that any run of the list takes few of them.
struct Disjunctions {
    /// The list itself, then its pairs, and so on.
    levels: Vec<Vec<Lit>>,
}

impl Disjunctions {
    const WIDTH: usize = 8;

    fn new(circuit: &mut Circuit, lits: Vec<Lit>) -> Self {
        let wider = |level: &Vec<Lit>| {
            (level.len() > 1).then(|| {
                level.chunks(Self::WIDTH).map(|run| circuit.any(run.iter().copied())).collect()
            })
        };
        Self { levels: std::iter::successors(Some(lits), wider).collect() }
    }

    fn any_in(&self, space: &mut Space, runs: &[Range<usize>]) -> Lit {
        space.any(runs.iter().flat_map(|run| self.over(run.clone())))
    }

    /// Some of which hold exactly when something in `run` does.
    fn over(&self, mut run: Range<usize>) -> Vec<Lit> {
        let mut lits = Vec::new();
        for level in &self.levels {
            let whole = run.start.div_ceil(Self::WIDTH)..run.end / Self::WIDTH;
            if whole.is_empty() {
                lits.extend(&level[run]);
                break;
            }
            lits.extend(
                level[run.start..whole.start * Self::WIDTH]
                    .iter()
                    .chain(&level[whole.end * Self::WIDTH..run.end]),
            );
            run = whole;
        }
        lits
    }
}

impl Job<'_> {
    /// The doubts about the pairs of `rows` with later rules that are not claimed to overlap them.
    ///
    /// For each row, "this rule, and one of those, on a reachable triple" is unsatisfiable exactly when all are right.
    pub(super) fn confirm_disjoint(&self, rows: &[usize]) -> Vec<Doubt> {
        let (book, vocabulary) = (self.book, &self.book.vocabulary);
        let mut outline = Outline::new(book);
        book.rules.iter().for_each(|rule| outline.conditions(&rule.selection.when));
        let mut focus = vocabulary.everything();
        focus.actions.intersect_with(&vocabulary.actions.declared);
        let mut space = self.open(outline, &focus);
        let reach = Reach::new(&mut space, book, &focus, &self.unconditional);
        let given = [space.gives_every_fact(), space.in_region(&focus)];
        space.solver.circuit.spells_out_sets = true;
        let selected: Vec<_> = book
            .rules
            .iter()
            .map(|rule| space.selected_history_aside(vocabulary, &rule.selection))
            .collect();
        let partners = [false, true].map(|row_is_unconditional| {
            let reached = selected.iter().enumerate().map(|(rule, &selected)| {
                space.all([
                    selected,
                    reach.for_pair([row_is_unconditional, reach.is_unconditional(rule)]),
                ])
            });
            let reached = reached.collect();
            Disjunctions::new(&mut space.solver.circuit, reached)
        });

        let partners_of = |row: usize| &partners[usize::from(reach.is_unconditional(row))];
        for &row in rows {
            let any_partner = partners_of(row).any_in(&mut space, &self.unclaimed(row));
            space.solver.prepare(&[selected[row], any_partner]);
        }

        let mut doubts = Vec::new();
        for &row in rows {
            let runs = self.unclaimed(row);
            self.report(runs.iter().map(|run| run.len() as u64).sum());
            space.solver.note(|| {
                format!("{} overlaps a later rule that it is not said to", book.rules[row].id)
            });
            match overlapping(
                &mut space,
                &[given[0], given[1], selected[row]],
                partners_of(row),
                &runs,
            ) {
                Ok(found) => doubts.extend(found.into_iter().map(|partner| {
                    Doubt::Wrong(
                        Pair::of(row, partner),
                        "Z3 finds that they overlap, and the finder does not".to_owned(),
                    )
                })),
                Err(_) => {
                    doubts.extend(runs.into_iter().map(|partners| Doubt::Open(row, partners)))
                }
            }
        }
        self.close(space, || format!("disjoint-{}", rows.first().unwrap_or(&0)));
        doubts
    }

    /// The later rules that are not claimed to overlap `row`.
    fn unclaimed(&self, row: usize) -> Vec<Range<usize>> {
        let claimed = self.overlaps[row]
            .iter()
            .map(|overlap| overlap.second)
            .filter(|&partner| partner > row);
        let starts = [row].into_iter().chain(claimed.clone()).map(|before| before + 1);
        let ends = claimed.chain([self.book.rules.len()]);
        starts.zip(ends).map(|(start, end)| start..end).filter(|run| !run.is_empty()).collect()
    }
}

/// The rules in `runs` that can hold together with `given`.
fn overlapping(
    space: &mut Space,
    given: &[Lit],
    partners: &Disjunctions,
    runs: &[Range<usize>],
) -> Answer<Vec<usize>> {
    let any_partner = partners.any_in(space, runs);
    if runs.is_empty() || !space.solver.possible(&[given, &[any_partner]].concat())? {
        return Ok(Vec::new());
    }
    let parts = match runs {
        [run] if run.len() == 1 => return Ok(vec![run.start]),
        [run] => &[run.start..run.start.midpoint(run.end), run.start.midpoint(run.end)..run.end],
        _ => runs,
    };
    let found = parts.chunks(1).map(|part| overlapping(space, given, partners, part));
    Ok(found.collect::<Answer<Vec<_>>>()?.concat())
}
