//! Compiled rulebooks.

#![no_main]

use ruleproof::json::{self, Fingerprint};
use ruleproof::rulebook::{ForeignFormat, Rulebook, fingerprinted_text};
use ruleproof_fuzz::{assert_sound_if_valid, seed};

libfuzzer_sys::fuzz_target!(
    init: seed("rulebook", |subject, _| serde_json::to_string(&subject.rulebook.compiled().unwrap()).unwrap()),
    |input: &[u8]| read(input)
);

fn read(input: &[u8]) {
    let Ok(mut document) = json::parse(input) else { return };
    let is_valid = Rulebook::load(&document).is_ok();
    assert!(!(is_valid && ForeignFormat::of(&document).is_some()));
    // Or nearly every input would end at its stale fingerprint.
    let fingerprint = Fingerprint::of_text(&fingerprinted_text(&document));
    if let Some(stored) = document.get_mut("fingerprint") {
        *stored = fingerprint.to_string().into();
    }
    assert_sound_if_valid(document);
}
