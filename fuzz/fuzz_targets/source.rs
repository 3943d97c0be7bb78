//! Sources, in JSON and in YAML.

#![no_main]

use ruleproof::document::Document;
use ruleproof::rulebook::{Error, Rulebook};
use ruleproof_fuzz::{assert_sound_if_valid, seed};

libfuzzer_sys::fuzz_target!(
    init: seed("source", |subject, dice| {
        let members = subject.written.as_object().unwrap().iter();
        match dice.chance(50) {
            true => members.map(|(key, value)| format!("{key}: {value}\n")).collect(),
            false => subject.written.to_string(),
        }
    }),
    |input: &[u8]| read(input)
);

fn read(input: &[u8]) {
    let Ok(document) = Document::parse("source", input) else { return };
    match Rulebook::load(document.value()) {
        Err(Error::Invalid(problems)) => {
            assert!(!problems.is_empty());
            problems.iter().for_each(|problem| drop(document.locate(&problem.path).to_string()));
        }
        _ => assert_sound_if_valid(document.into_value()),
    }
}
