//! The values of a fact, cut into the finitely many cells that some tests tell apart.

use fixedbitset::FixedBitSet;
use indexmap::IndexMap;

use super::samples::samples;
use crate::book::{Datum, Domain, Test};

/// Two values share a cell when they are in the same domains and pass the same tests. Cell 0 is "absent".
#[derive(Debug)]
pub struct Cells<'a> {
    domains: Vec<&'a Domain>,
    tests: Vec<&'a Test>,
    /// The simplest value of each further cell, by its signature.
    values: IndexMap<FixedBitSet, Datum>,
}

impl<'a> Cells<'a> {
    /// Values in none of the domains get a cell only if `with_invalid`.
    pub fn new(domains: Vec<&'a Domain>, tests: Vec<&'a Test>, with_invalid: bool) -> Self {
        let mut cells = Self { domains, tests, values: IndexMap::new() };
        let mut invalid = None;
        for sample in samples(&cells.domains, &cells.tests) {
            match cells.signature(&sample) {
                Some(signature) => drop(cells.values.entry(signature).or_insert(sample)),
                None => drop(invalid.get_or_insert(sample)),
            }
        }
        cells
            .values
            .extend(invalid.filter(|_| with_invalid).map(|sample| (FixedBitSet::new(), sample)));
        cells
    }

    /// The domains that a value is in and the tests that it passes, if it is valid anywhere.
    fn signature(&self, datum: &Datum) -> Option<FixedBitSet> {
        let admitted = self.domains.iter().map(|domain| domain.admits(datum));
        admitted.clone().any(|admitted| admitted).then(|| {
            let results = admitted.chain(self.tests.iter().map(|test| test.passes(datum)));
            let mut signature = FixedBitSet::with_capacity(self.domains.len() + self.tests.len());
            signature.extend(results.enumerate().filter_map(|(bit, holds)| holds.then_some(bit)));
            signature
        })
    }

    pub fn count(&self) -> usize {
        self.values.len() + 1
    }

    /// The value that stands for a cell.
    pub fn value(&self, cell: usize) -> Option<&Datum> {
        self.values.get_index(cell.checked_sub(1)?).map(|(_, value)| value)
    }

    /// The value that stands for each cell but the first.
    pub fn values(&self) -> impl Iterator<Item = &Datum> {
        self.values.values()
    }

    /// The cell of a valid or absent value.
    pub fn locate(&self, datum: Option<&Datum>) -> Option<usize> {
        datum.map_or(Some(0), |datum| Some(self.values.get_index_of(&self.signature(datum)?)? + 1))
    }
}
