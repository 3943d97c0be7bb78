//! Each of the fuzzer's comparisons, on rulebooks of its own and without the cost of shrinking.

use ruleproof::fuzz::{Check, Counts, Dice, Recipe, Requests, Subject};
use ruleproof::json::Node;

type Input = for<'a> fn(&'a Requests, &mut Dice) -> (&'static str, Node<'a>);

const NOTHING: Input = |_, _| ("nothing", Node::Null);
const REQUESTS: Input =
    |make, dice| ("requests", Node::Array((0..40).map(|_| make.any(dice)).collect()));

fn modest(dice: &mut Dice) -> Recipe {
    Recipe { rules: dice.between(2, 14), ..Recipe::any(dice) }
}

/// Runs `check` on so many rulebooks, with so many inputs each.
fn holds(
    check: Check,
    recipe: fn(&mut Dice) -> Recipe,
    [rulebooks, inputs]: [u64; 2],
    input: Input,
) -> Counts {
    let mut counts = Counts::default();
    for case in 0..rulebooks {
        let dice = &mut Dice::new(check as u64, case);
        let source = recipe(dice).source(dice);
        let subject =
            Subject::load(source.into()).unwrap_or_else(|fault| panic!("case {case}: {fault}"));
        for _ in 0..inputs {
            let (key, value) = input(&subject.requests, dice);
            let checked = check.run(&subject, &Node::Object(vec![(key.into(), value)]));
            counts +=
                checked.unwrap_or_else(|fault| panic!("case {case}: {fault}\n{}", subject.written));
        }
    }
    assert_eq!(counts.undecided, 0);
    counts
}

#[test]
fn decisions_are_the_oracles() {
    assert_eq!(holds(Check::Decisions, modest, [100, 4], REQUESTS).requests, 16_000);
}

#[test]
fn explanations_are_the_oracles() {
    assert_eq!(holds(Check::Explanations, modest, [60, 2], REQUESTS).requests, 4800);
}

#[test]
fn plans_are_the_oracles() {
    assert!(
        holds(Check::Plan, modest, [100, 12], |make, dice| ("plan", make.plan(dice))).requests
            > 1200
    );
}

#[test]
fn backtests_are_the_oracles() {
    let log: Input = |make, dice| ("events", Node::Array(make.log(dice, 60)));
    assert!(holds(Check::Backtest, modest, [80, 1], log).requests > 4000);
}

#[test]
fn findings_are_the_oracles() {
    holds(Check::Findings, modest, [250, 1], NOTHING);
}

#[test]
fn overlaps_are_those_that_enumeration_finds() {
    holds(Check::Enumeration, Recipe::small, [100, 1], NOTHING);
}

#[test]
fn compiling_twice_changes_nothing() {
    holds(Check::Recompiling, modest, [25, 1], NOTHING);
}

#[test]
fn z3_confirms_every_pair() {
    assert!(holds(Check::Crosscheck, modest, [80, 1], NOTHING).pairs > 2000);
}

#[test]
fn the_encoded_decision_is_the_engines() {
    let requests: Input =
        |make, dice| ("requests", Node::Array((0..30).map(|_| make.well_formed(dice)).collect()));
    assert_eq!(holds(Check::Encoding, modest, [50, 1], requests).pinned, 1500);
}

#[test]
fn doubles_are_cut_as_floating_point_theory_cuts_them() {
    holds(Check::Doubles, modest, [4, 1], NOTHING);
}

#[test]
fn a_rulebook_is_equivalent_to_itself() {
    holds(Check::SelfDiff, modest, [6, 1], NOTHING);
}
