//! Properties files.

#![no_main]

use ruleproof::document::Document;
use ruleproof::verify::{Budget, Properties, Verifier};
use ruleproof_fuzz::{choose, seed_with_choice};
use serde_json::{Value, json};

libfuzzer_sys::fuzz_target!(
    init: seed_with_choice("properties", |subject, dice| {
        let claims = [
            ("always", json!(["BLOCK", "PAUSE"])),
            ("sometimes", json!(["ALLOW"])),
            ("limitAtMost", json!({"speed": 2})),
            ("approvalBy", subject.written["authorities"][0]["id"].clone()),
        ];
        let rules = subject.written["rules"].as_array().unwrap().iter().take(2);
        let properties = rules.map(|rule| {
            let selection = ["id", "who", "does", "where", "when", "history"];
            let members = selection.into_iter().filter_map(|key| Some((key, rule.get(key)?.clone())));
            members.chain(dice.pick(&claims).cloned()).collect::<Value>()
        });
        json!({"properties": properties.collect::<Value>()}).to_string()
    }),
    |input: &[u8]| read(input)
);

fn read(input: &[u8]) {
    let Some((subject, bytes)) = choose(input) else { return };
    let Ok(document) = Document::parse("properties", bytes) else { return };
    match Properties::read(document.value(), &subject.rulebook) {
        // An error means that Z3 and the engine read the same property differently.
        Ok(properties) => {
            let verifier = Verifier::new(&subject.rulebook, Budget::default()).unwrap();
            verifier.prove(&properties, &()).unwrap();
        }
        Err(problems) => assert!(!problems.is_empty()),
    }
}
