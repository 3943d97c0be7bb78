//! Enough values of a fact to show every way in which some tests can come out, simplest first.

use fixedbitset::FixedBitSet;
use foldhash::fast::FixedState;
use indexmap::IndexSet;

use super::axis::Classes;
use crate::book::{DAYS, Datum, Domain, Test, minute_of, unused_name};

/// For any JSON value, one of these passes the same `tests` and is in the same `domains`.
pub fn samples(domains: &[&Domain], tests: &[&Test]) -> Vec<Datum> {
    let mut numbers = Vec::new();
    let constants = tests.iter().map(|test| test.constants().count()).sum();
    let mut texts = IndexSet::<&str, _>::with_capacity_and_hasher(constants, FixedState::default());
    let mut samples = Vec::new();
    for domain in domains {
        match domain {
            Domain::Number { min, max, .. } => numbers.extend([*min, 0.0, *max]),
            Domain::Boolean => samples.extend([false, true].map(Datum::Flag)),
            Domain::Day => texts.extend(DAYS),
            Domain::Enum(values) => texts.extend(values.iter().map(String::as_str)),
            Domain::Time | Domain::Text => {}
        }
    }
    let mut mentions = vec![Vec::new(); tests.len()];
    for (test, mentioned) in tests.iter().zip(&mut mentions) {
        for constant in test.constants() {
            match constant {
                Datum::Number(number) => numbers.push(*number),
                Datum::Text(text) => mentioned.push(texts.insert_full(text).0),
                Datum::Flag(_) | Datum::Other => {}
            }
        }
    }
    samples.extend(numbers_around(numbers).into_iter().map(Datum::Number));
    if domains.contains(&&Domain::Time) {
        samples.extend(times_around(texts.iter().copied()).map(Datum::Text));
    }
    // Free text has no order, so of the strings that the same tests mention, one will do.
    let is_free = domains.iter().all(|&domain| *domain == Domain::Text);
    let needed =
        if is_free { one_of_each_class(texts.len(), mentions) } else { (0..texts.len()).collect() };
    samples.extend(needed.into_iter().map(|text| Datum::Text(texts[text].to_owned())));
    if domains.contains(&&Domain::Text) {
        samples.push(Datum::Text(unused_name("other", |name| texts.contains(name))));
    }
    samples.push(Datum::Other);
    samples
}

/// Of the numbers below `count`, each that no smaller one shares all its `sets` with.
fn one_of_each_class(count: usize, sets: Vec<Vec<usize>>) -> Vec<usize> {
    let all: FixedBitSet = (0..count).collect();
    let mut classes = Classes::new(&all);
    sets.into_iter().for_each(|set| classes.split_off(set));
    classes.firsts().collect()
}

/// Midnight, and each time that is mentioned with the minute after it.
fn times_around<'t>(texts: impl Iterator<Item = &'t str>) -> impl Iterator<Item = String> {
    let mentioned = texts.filter_map(minute_of);
    let mut minutes: Vec<_> =
        mentioned.flat_map(|minute| [minute, (minute + 1) % (24 * 60)]).chain([0]).collect();
    minutes.sort_unstable();
    minutes.dedup();
    minutes.into_iter().map(|minute| format!("{:02}:{:02}", minute / 60, minute % 60))
}

/// The cuts, and a whole and a fractional double from each gap that has one: from zero up, then from zero down.
fn numbers_around(mut cuts: Vec<f64>) -> Vec<f64> {
    if cuts.is_empty() {
        return cuts;
    }
    cuts.extend([f64::MIN, f64::MAX]);
    let side = |sign: f64| {
        let mut cuts: Vec<_> = cuts.iter().map(|cut| cut * sign).filter(|&cut| cut > 0.0).collect();
        cuts.sort_by(f64::total_cmp);
        cuts.dedup();
        let lows = [0.0].into_iter().chain(cuts.clone());
        let gaps = lows
            .zip(cuts)
            .flat_map(|(low, high)| [whole_in(low, high), fraction_in(low, high), Some(high)]);
        gaps.flatten().map(move |number| number * sign)
    };
    [0.0].into_iter().chain(side(1.0)).chain(side(-1.0)).collect()
}

/// The least whole double strictly between two that are not negative.
fn whole_in(low: f64, high: f64) -> Option<f64> {
    Some(low.next_up().ceil()).filter(|&whole| whole < high)
}

/// A double strictly between two that are not negative, with a fraction of as few digits as possible.
fn fraction_in(low: f64, high: f64) -> Option<f64> {
    let decimals = (1..=15).map(|digits| 10f64.powi(digits)).flat_map(|scale| {
        let below = (low * scale).floor();
        [(below + 1.0) / scale, (below + 2.0) / scale]
    });
    // Below 2^52, no two neighbouring doubles are both whole. From there on, all are.
    let neighbours = [low.next_up(), low.next_up().next_up()];
    decimals
        .chain(neighbours)
        .find(|&number| low < number && number < high && number.fract() != 0.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_free_string_stands_for_those_in_the_same_lists() {
        let text = |text: char| Datum::Text(text.into());
        let [first, second] =
            ["abcd", "cdef"].map(|list| Test::Among(list.chars().map(text).collect()));
        let sampled = |domains: &[&Domain]| samples(domains, &[&first, &second]);
        let others = [Datum::Text("other".into()), Datum::Other];
        assert_eq!(sampled(&[&Domain::Text]), [&['a', 'c', 'e'].map(text)[..], &others].concat());
        assert!(sampled(&[&Domain::Text, &Domain::Enum(["b".into()].into())]).contains(&text('b')));
    }

    #[test]
    fn gaps_yield_numbers_that_a_person_would_type() {
        assert_eq!(whole_in(500.0, f64::MAX), Some(501.0));
        assert_eq!(fraction_in(0.3, 1.0), Some(0.4));
        assert_eq!(fraction_in(0.29, 0.3), Some(0.291));
        assert_eq!(fraction_in(0.9, 2.0), Some(1.1));
    }

    #[test]
    fn gaps_are_exact_between_neighbouring_doubles() {
        assert_eq!(fraction_in(0.1, 0.1f64.next_up()), None);
        assert_eq!(fraction_in(0.0, 1e-323), Some(5e-324));
        assert_eq!(whole_in(1e18, 1e18f64.next_up()), None);
        assert_eq!(whole_in(1e18, 2e18), Some(1e18f64.next_up()));
        assert_eq!(fraction_in(2f64.powi(52), f64::MAX), None);
    }
}
