//! What the targets share: rulebooks to read against, and a corpus to start from.
//!
//! No input may make a reader panic or hang. One that it accepts goes on to the fuzzer's own checks.

use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use ruleproof::fuzz::{Check, Dice, Recipe, Subject};
use ruleproof::json::{Node, Value};

const SUBJECTS: u8 = 16;

static GENERATED: LazyLock<Vec<Subject>> = LazyLock::new(|| {
    let subject = |number: u8| {
        let dice = &mut Dice::new(1, number.into());
        let source = Recipe { rules: 6, ..Recipe::any(dice) }.source(dice);
        Subject::load(source.into()).expect("a generated source is valid")
    };
    (0..SUBJECTS).map(subject).collect()
});

/// The rulebook that an input's first byte chooses, and the rest of the input.
pub fn choose(input: &[u8]) -> Option<(&'static Subject, &[u8])> {
    let (first, rest) = input.split_first()?;
    Some((&GENERATED[usize::from(first % SUBJECTS)], rest))
}

/// Adds a document for each rulebook to a target's corpus.
pub fn seed(target: &str, make: impl Fn(&Subject, &mut Dice) -> String) {
    write_corpus(target, |_, subject, dice| make(subject, dice).into());
}

/// Likewise, behind the byte that [chooses](choose) the rulebook.
pub fn seed_with_choice(target: &str, make: impl Fn(&Subject, &mut Dice) -> String) {
    write_corpus(target, |number, subject, dice| {
        [&[number], make(subject, dice).as_bytes()].concat()
    });
}

fn write_corpus(target: &str, make: impl Fn(u8, &Subject, &mut Dice) -> Vec<u8>) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus").join(target);
    fs::create_dir_all(&folder).expect("the corpus can be written");
    for (number, subject) in (0..).zip(GENERATED.iter()) {
        let input = make(number, subject, &mut Dice::new(2, number.into()));
        fs::write(folder.join(format!("seed-{number}")), input).expect("the corpus can be written");
    }
}

/// Panics unless `check` holds of the input that has just this member.
pub fn assert_holds(check: Check, subject: &Subject, key: &str, value: Node<'_>) {
    if let Err(fault) = check.run(subject, &Node::Object(vec![(key.into(), value)])) {
        panic!("{check}: {fault}");
    }
}

/// Panics if the document is a valid rulebook that the oracle reads differently.
pub fn assert_sound_if_valid(document: Value) {
    if ruleproof::Rulebook::recompile(&document).is_ok() {
        let subject = Subject::load(document.into()).expect("it is valid");
        let dice = &mut Dice::new(0, 0);
        let requests = (0..8).map(|_| subject.requests.any(dice)).collect();
        assert_holds(Check::Explanations, &subject, "requests", Node::Array(requests));
        for check in [Check::Findings, Check::Recompiling] {
            assert_holds(check, &subject, "nothing", Node::Null);
        }
    }
}
