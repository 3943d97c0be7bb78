//! Finds the rules that meet a region without looking at each.

use fixedbitset::FixedBitSet as Set;

use super::{Region, Rule};

/// For each role, each action and each area, the rules that select it.
#[derive(Debug)]
pub struct Index([Vec<Set>; 3]);

impl Index {
    pub fn new(rules: &[Rule], nothing: &Region) -> Self {
        let mut axes =
            nothing.axes().map(|names| vec![Set::with_capacity(rules.len()); names.len()]);
        for (index, rule) in rules.iter().enumerate() {
            for (rows, names) in axes.iter_mut().zip(rule.selection.region.axes()) {
                names.ones().for_each(|name| rows[name].insert(index));
            }
        }
        Self(axes)
    }

    /// The rules that select some role, some action and some area of `region`.
    pub fn meeting(&self, region: &Region) -> Set {
        let on_each_axis = self.0.iter().zip(region.axes()).map(|(rows, names)| {
            let mut selecting = Set::new();
            names.ones().for_each(|name| selecting.union_with(&rows[name]));
            selecting
        });
        on_each_axis.reduce(|common, selecting| &common & &selecting).unwrap_or_default()
    }
}
