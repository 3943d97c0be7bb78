//! The role, the action or the area of a request.

use fixedbitset::FixedBitSet as Set;
use foldhash::{HashMap, HashSet};

use crate::logic::{Choice, Circuit, Lit, Solver};
use crate::{Answer, Undecided};

/// The names in focus, in classes that are split as sets come to tell their members apart.
pub struct Classes<'f> {
    focus: &'f Set,
    /// By name. Labels are unique to a class, but neither dense nor in order.
    labels: Vec<usize>,
    next_label: usize,
}

impl<'f> Classes<'f> {
    pub fn new(focus: &'f Set) -> Self {
        Self { focus, labels: vec![0; focus.len()], next_label: 1 }
    }

    /// Parts the members of `set` from all others.
    pub fn split_by(&mut self, set: &Set) {
        if !self.focus.is_subset(set) {
            self.split_off(self.focus.intersection(set));
        }
    }

    /// Parts these names, which are in focus, from all others.
    pub fn split_off(&mut self, names: impl IntoIterator<Item = usize>) {
        let mut relabelled = HashMap::default();
        for name in names {
            let fresh = self.next_label + relabelled.len();
            self.labels[name] = *relabelled.entry(self.labels[name]).or_insert(fresh);
        }
        self.next_label += relabelled.len();
    }

    /// The first name of each class.
    pub fn firsts(&self) -> impl Iterator<Item = usize> {
        let mut seen = HashSet::default();
        self.focus.ones().filter(move |&name| seen.insert(self.labels[name]))
    }
}

/// A choice among classes of names. The first name of each stands for it.
#[derive(Debug)]
pub struct Axis {
    /// Each name in focus, in order, and its class.
    members: Vec<(usize, usize)>,
    /// By class, in order.
    firsts: Vec<usize>,
    choice: Choice,
}

impl Axis {
    pub fn new(circuit: &mut Circuit, classes: Classes) -> Self {
        let (mut firsts, mut by_label) = (Vec::new(), HashMap::default());
        let classify = |name| {
            let class = by_label.entry(classes.labels[name]).or_insert_with(|| {
                firsts.push(name);
                firsts.len() - 1
            });
            (name, *class)
        };
        let members = classes.focus.ones().map(classify).collect();
        Self { members, choice: Choice::new(circuit, firsts.len()), firsts }
    }

    /// The name that stands for each class.
    pub fn firsts(&self) -> &[usize] {
        &self.firsts
    }

    /// That the name is in a set, which must not split a class.
    pub fn within(&self, circuit: &mut Circuit, contains: impl Fn(usize) -> bool) -> Lit {
        debug_assert!(
            self.members
                .iter()
                .all(|&(name, class)| contains(name) == contains(self.firsts[class])),
            "the outline did not announce this set"
        );
        self.choice.within(circuit, |class| self.firsts.get(class).is_some_and(|&it| contains(it)))
    }

    /// That the name is in the class of one of these [`firsts`](Self::firsts), which are in order.
    pub fn is_alike_to(&self, circuit: &mut Circuit, firsts: &[usize]) -> Lit {
        self.choice.within(circuit, |class| firsts.binary_search(&self.firsts[class]).is_ok())
    }

    /// That the name is this one, or one that nothing here tells from it.
    pub fn is(&self, name: usize) -> Vec<Lit> {
        let found = self.members.binary_search_by_key(&name, |&(name, _)| name);
        found.map_or(vec![Lit::FALSE], |place| self.choice.path_to(self.members[place].1))
    }

    /// The first name that is possible under `given`, which is extended to fix it.
    pub fn settle(&self, solver: &mut Solver, given: &mut Vec<Lit>) -> Answer<usize> {
        self.firsts.get(self.choice.settle(solver, given)?).copied().ok_or(Undecided)
    }
}
