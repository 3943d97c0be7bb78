//! Which rules share one encoding.

use indexmap::IndexMap;

use crate::book::{Book, Region, Rule, Test};

/// A list with more values than this is long.
const LONG_LIST: usize = 200;

/// Each long list can double the cells of its fact.
const LONG_LISTS: usize = 4;

impl Book {
    /// Cuts `items` into runs that are about at most `most` rules, few of them with a long list.
    ///
    /// Items about the same rule must be neighbours, and stay together.
    pub(super) fn batches<'i, T>(
        &self,
        mut items: &'i [T],
        most: usize,
        rule_of: impl Fn(&T) -> usize,
    ) -> Vec<&'i [T]> {
        let mut batches = Vec::new();
        while !items.is_empty() {
            let mut long_lists = 0;
            let by_rule = items.chunk_by(|a, b| rule_of(a) == rule_of(b)).take(most);
            let fitting = by_rule.take_while(|about| {
                long_lists += usize::from(has_long_list(&self.rules[rule_of(&about[0])]));
                long_lists <= LONG_LISTS
            });
            let batch;
            (batch, items) = items.split_at(fitting.map(<[T]>::len).sum());
            batches.push(batch);
        }
        batches
    }

    /// Whether a slice of `region` would have more long lists than a batch may.
    pub(super) fn has_many_long_lists(&self, region: &Region) -> bool {
        let meeting = self.rules_meeting(region).into_iter();
        meeting.filter(|&rule| has_long_list(&self.rules[rule])).count() > LONG_LISTS
    }

    /// Like [`batches`](Self::batches), but each of rules with the same selectors, which keep their order.
    pub(super) fn batches_by_region(
        &self,
        rules: impl Iterator<Item = usize>,
        most: usize,
    ) -> Vec<Vec<usize>> {
        let mut by_region: IndexMap<&Region, Vec<usize>> = IndexMap::new();
        for rule in rules {
            by_region.entry(&self.rules[rule].selection.region).or_default().push(rule);
        }
        let batches = by_region.values().flat_map(|rules| self.batches(rules, most, |&rule| rule));
        batches.map(<[usize]>::to_vec).collect()
    }
}

fn has_long_list(rule: &Rule) -> bool {
    let is_long = |test: &Test| matches!(test, Test::Among(values) if values.len() > LONG_LIST);
    rule.selection.when.iter().any(|condition| is_long(&condition.test))
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::book::tests::book;

    fn listing(values: usize) -> Value {
        let values = Vec::from_fn(values, |value| value.to_string());
        json!({"when": [{"fact": "payee", "op": "in", "values": values}]})
    }

    #[test]
    fn a_region_is_held_to_as_many_long_lists_as_a_batch() {
        let has_many = |lists| {
            let book = book(vec![listing(LONG_LIST + 1); lists]);
            book.has_many_long_lists(&book.vocabulary.everything())
        };
        assert_eq!([LONG_LISTS, LONG_LISTS + 1, LONG_LISTS + 2].map(has_many), [false, true, true]);
    }

    #[test]
    fn a_batch_has_few_rules_and_fewer_long_lists() {
        let book = book([vec![listing(LONG_LIST); 6], vec![listing(LONG_LIST + 1); 6]].concat());
        let sizes = |items: &[usize], most| {
            book.batches(items, most, |&rule| rule)
                .iter()
                .map(|batch| batch.len())
                .collect::<Vec<_>>()
        };
        assert_eq!(sizes(&[0, 0, 0, 1, 2, 2, 3, 4], 2), [4, 3, 1]);
        assert_eq!(sizes(&(0..12).collect::<Vec<_>>(), 20), [6 + LONG_LISTS, 6 - LONG_LISTS]);
    }
}
