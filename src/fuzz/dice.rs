//! The only source of chance.

use rand::{Rng, RngExt, SeedableRng, seq::SliceRandom};
use rand_pcg::Pcg64Mcg;

/// Random choices that a seed and a case number fix, on every machine.
#[derive(Debug, Clone)]
pub struct Dice(Pcg64Mcg);

impl Dice {
    /// The dice of one case. Those of other cases are unrelated to them.
    pub fn new(seed: u64, case: u64) -> Self {
        Self(Pcg64Mcg::seed_from_u64(Pcg64Mcg::seed_from_u64(seed).next_u64() ^ case))
    }

    /// A number from 0 to `bound - 1`; 0 if `bound` is.
    pub fn below(&mut self, bound: usize) -> usize {
        self.0.random_range(0..bound.max(1))
    }

    /// A number from `least` to `most`.
    pub fn between(&mut self, least: usize, most: usize) -> usize {
        least + self.below((most + 1).saturating_sub(least))
    }

    /// True `percent` times in a hundred.
    pub fn chance(&mut self, percent: usize) -> bool {
        self.below(100) < percent
    }

    /// One of the items, unless there is none.
    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        items.get(self.below(items.len()))
    }

    pub(super) fn one_of<T: Clone, const N: usize>(&mut self, items: [T; N]) -> T {
        const { assert!(N > 0) };
        items[self.below(N)].clone()
    }

    /// Keeps each item `percent` times in a hundred.
    pub(super) fn some<T>(&mut self, percent: usize, items: impl IntoIterator<Item = T>) -> Vec<T> {
        items.into_iter().filter(|_| self.chance(percent)).collect()
    }

    /// From `least` to `most` results of `make`.
    pub(super) fn several<T>(
        &mut self,
        least: usize,
        most: usize,
        mut make: impl FnMut(&mut Self) -> T,
    ) -> Vec<T> {
        (0..self.between(least, most)).map(|_| make(self)).collect()
    }

    /// Different items in any order: from `least` to `most` of them, as far as there are enough.
    pub(super) fn draw<T>(
        &mut self,
        least: usize,
        most: usize,
        items: impl IntoIterator<Item = T>,
    ) -> Vec<T> {
        let mut items = Vec::from_iter(items);
        items.shuffle(&mut self.0);
        items.truncate(self.between(least, most));
        items
    }

    /// Any finite double, each bit pattern as likely as another.
    pub(super) fn double(&mut self) -> f64 {
        Some(f64::from_bits(self.0.next_u64())).filter(|double| double.is_finite()).unwrap_or(0.0)
    }
}
