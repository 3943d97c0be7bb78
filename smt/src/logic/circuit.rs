//! And-gates with negation, in which equal gates are one gate.

use std::ops::Not;

use foldhash::fast::FixedState;
use indexmap::IndexSet;

/// A node of a circuit, or its negation.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Lit(u32);

impl Lit {
    pub const TRUE: Self = Self(0);
    pub const FALSE: Self = Self(1);

    pub fn node(self) -> usize {
        self.index() / 2
    }

    /// Dense, and different for a node and its negation.
    pub fn index(self) -> usize {
        self.0 as usize
    }

    pub fn is_negated(self) -> bool {
        self.0 & 1 == 1
    }

    /// Itself if `holds`, else its negation.
    pub fn is(self, holds: bool) -> Self {
        if holds { self } else { !self }
    }
}

impl Not for Lit {
    type Output = Self;

    fn not(self) -> Self {
        Self(self.0 ^ 1)
    }
}

impl From<bool> for Lit {
    fn from(constant: bool) -> Self {
        Self::TRUE.is(constant)
    }
}

/// A free whole number, zero or more.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Counter(pub(super) u32);

/// That some counters add up to at most, or at least, a bound.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Sum {
    pub(super) counters: Vec<Counter>,
    pub(super) at_most: bool,
    /// In decimal digits, since a whole double may be beyond any integer type.
    pub(super) bound: String,
}

impl Sum {
    pub fn at_most(counters: &[Counter], bound: f64) -> Self {
        Self { counters: counters.to_vec(), at_most: true, bound: format!("{:.0}", bound.abs()) }
    }

    pub fn at_least(counters: &[Counter], bound: f64) -> Self {
        Self { at_most: false, ..Self::at_most(counters, bound) }
    }
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub(super) enum Node {
    /// Told from other inputs by its place in the circuit.
    Input(usize),
    All(Vec<Lit>),
    Sum(Box<Sum>),
}

#[derive(Debug)]
pub struct Circuit {
    pub(super) nodes: IndexSet<Node, FixedState>,
    counters: u32,
    /// Whether "in this set" says both where the value is and where it is not. That is twice the size, but
    /// then assuming one set refutes every set disjoint from it by propagation alone, with no search.
    pub spells_out_sets: bool,
}

impl Default for Circuit {
    fn default() -> Self {
        Self {
            nodes: IndexSet::from_iter([Node::All(Vec::new())]),
            counters: 0,
            spells_out_sets: false,
        }
    }
}

impl Circuit {
    fn intern(&mut self, node: Node) -> Lit {
        Lit(self.nodes.insert_full(node).0 as u32 * 2)
    }

    /// A new free bit.
    pub fn input(&mut self) -> Lit {
        self.intern(Node::Input(self.nodes.len()))
    }

    pub fn counter(&mut self) -> Counter {
        self.counters += 1;
        Counter(self.counters - 1)
    }

    pub fn sum(&mut self, sum: Sum) -> Lit {
        match (sum.at_most, sum.bound == "0", sum.counters.is_empty()) {
            (true, _, true) | (false, true, _) => Lit::TRUE,
            (false, false, true) => Lit::FALSE,
            _ => self.intern(Node::Sum(Box::new(sum))),
        }
    }

    pub fn all(&mut self, lits: impl IntoIterator<Item = Lit>) -> Lit {
        let mut lits: Vec<_> = lits.into_iter().filter(|&lit| lit != Lit::TRUE).collect();
        lits.sort_unstable();
        lits.dedup();
        match lits[..] {
            [] => Lit::TRUE,
            [only] => only,
            [Lit::FALSE, ..] => Lit::FALSE,
            _ if lits.windows(2).any(|pair| pair[0] == !pair[1]) => Lit::FALSE,
            _ => self.intern(Node::All(lits)),
        }
    }

    pub fn any(&mut self, lits: impl IntoIterator<Item = Lit>) -> Lit {
        !self.all(lits.into_iter().map(Lit::not))
    }

    pub fn differ(&mut self, left: Lit, right: Lit) -> Lit {
        let ways = [self.all([left, !right]), self.all([!left, right])];
        self.any(ways)
    }

    /// For each `k` from 0 to `most`, that at least `k` of `lits` hold.
    pub fn tally(&mut self, lits: &[Lit], most: usize) -> Vec<Lit> {
        let mut at_least = vec![Lit::FALSE; most + 1];
        at_least[0] = Lit::TRUE;
        for &lit in lits {
            for k in (1..=most).rev() {
                let reached_now = self.all([at_least[k - 1], lit]);
                at_least[k] = self.any([at_least[k], reached_now]);
            }
        }
        at_least
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_plain_takes_no_gate() {
        let mut circuit = Circuit::default();
        let [a, b] = [circuit.input(), circuit.input()];
        let both = circuit.all([a, b]);
        let nodes = circuit.nodes.len();
        assert_eq!(circuit.all([b, Lit::TRUE, a, b]), both);
        assert_eq!(circuit.all([a, a]), a);
        assert_eq!(circuit.all([a, Lit::FALSE]), Lit::FALSE);
        assert_eq!(circuit.all([a, b, !a]), Lit::FALSE);
        assert_eq!(circuit.any([]), Lit::FALSE);
        assert_eq!(circuit.nodes.len(), nodes);
    }
}
