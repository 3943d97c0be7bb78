//! A variable with finitely many values.

use std::ops::Range;

use super::{Circuit, Lit, Solver};
use crate::Answer;

/// One of `0..len`, picked by walking down a binary tree that has a free bit at each fork.
///
/// Every assignment of the bits picks exactly one value, so no side condition is needed, and a run of
/// values takes a logarithmic number of subtrees to name.
#[derive(Debug)]
pub struct Choice {
    /// The fork that parts the values below `n` from the rest is at `n - 1`.
    forks: Vec<Fork>,
}

#[derive(Debug, Clone, Copy)]
struct Fork {
    goes_low: Lit,
    /// That the value is in the lower half, and that it is in the upper half.
    halves: [Lit; 2],
}

/// The largest subtrees that lie wholly inside a set, and wholly outside it.
#[derive(Default)]
struct Cover {
    inside: Vec<Lit>,
    outside: Vec<Lit>,
}

fn middle(values: &Range<usize>) -> Option<usize> {
    (values.len() > 1).then(|| values.start.midpoint(values.end))
}

impl Choice {
    pub fn new(circuit: &mut Circuit, len: usize) -> Self {
        let mut choice = Self { forks: Vec::with_capacity(len) };
        choice.grow(circuit, 0..len, Lit::TRUE);
        choice
    }

    fn grow(&mut self, circuit: &mut Circuit, values: Range<usize>, here: Lit) {
        let Some(middle) = middle(&values) else { return };
        let goes_low = circuit.input();
        let halves = [goes_low, !goes_low].map(|way| circuit.all([here, way]));
        self.grow(circuit, values.start..middle, halves[0]);
        self.forks.push(Fork { goes_low, halves });
        self.grow(circuit, middle..values.end, halves[1]);
    }

    fn values(&self) -> Range<usize> {
        0..self.forks.len() + 1
    }

    fn cover(&self, contains: impl Fn(usize) -> bool) -> Cover {
        let mut members_below = vec![0];
        members_below.extend(self.values().scan(0, |members, value| {
            *members += usize::from(contains(value));
            Some(*members)
        }));
        let (mut cover, mut subtrees) = (Cover::default(), vec![(self.values(), Lit::TRUE)]);
        while let Some((values, here)) = subtrees.pop() {
            match (members_below[values.end] - members_below[values.start], middle(&values)) {
                (0, _) => cover.outside.push(here),
                (members, Some(middle)) if members < values.len() => {
                    let [low, high] = self.forks[middle - 1].halves;
                    subtrees.extend([(values.start..middle, low), (middle..values.end, high)]);
                }
                _ => cover.inside.push(here),
            }
        }
        cover
    }

    /// That the value is in a set.
    pub fn within(&self, circuit: &mut Circuit, contains: impl Fn(usize) -> bool) -> Lit {
        let Cover { inside, outside } = self.cover(contains);
        let nowhere_outside = outside.iter().map(|&subtree| !subtree);
        if circuit.spells_out_sets {
            let somewhere_inside = circuit.any(inside);
            circuit.all(nowhere_outside.chain([somewhere_inside]))
        } else if inside.len() <= outside.len() {
            circuit.any(inside)
        } else {
            circuit.all(nowhere_outside)
        }
    }

    /// The forks on the way from a subtree down to one of its values: the bit to set, and the subtree that it skips.
    fn descent(
        &self,
        mut values: Range<usize>,
        value: usize,
    ) -> impl Iterator<Item = (Lit, Range<usize>)> {
        std::iter::from_fn(move || {
            let middle = middle(&values)?;
            let [low, high] = [values.start..middle, middle..values.end];
            let skipped;
            (values, skipped) = if value < middle { (low, high) } else { (high, low) };
            Some((self.forks[middle - 1].goes_low.is(value < middle), skipped))
        })
    }

    /// The bits that pick `value`.
    pub fn path_to(&self, value: usize) -> Vec<Lit> {
        self.descent(self.values(), value).map(|(bit, _)| bit).collect()
    }

    /// The least value that is possible under `given`, which must be satisfiable and is extended to fix it.
    pub fn settle(&self, solver: &mut Solver, given: &mut Vec<Lit>) -> Answer<usize> {
        let mut values = self.values();
        loop {
            // The least value mostly is possible, and "impossible" is the quicker answer: so start from the bottom.
            let (mut path, mut skipped): (Vec<_>, Vec<_>) =
                self.descent(values.clone(), values.start).unzip();
            let mut turn = None;
            while !solver.allows(given, &path)? {
                turn = path.pop().zip(skipped.pop());
            }
            given.extend(path);
            let Some((goes_low, upper_half)) = turn else { return Ok(values.start) };
            given.push(!goes_low);
            values = upper_half;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_set_is_named_by_the_fewest_subtrees() {
        let mut circuit = Circuit::default();
        let choice = Choice::new(&mut circuit, 8);
        let [lower_half, first, last] =
            [choice.forks[3].halves[0], choice.forks[0].halves[0], choice.forks[6].halves[1]];
        assert_eq!(choice.within(&mut circuit, |_| true), Lit::TRUE);
        assert_eq!(choice.within(&mut circuit, |value| value < 4), lower_half);
        assert_eq!(choice.within(&mut circuit, |value| value < 2), choice.forks[1].halves[0]);
        assert_eq!(choice.within(&mut circuit, |value| value == 0), first);
        assert_eq!(choice.within(&mut circuit, |value| value != 7), !last);
    }
}
