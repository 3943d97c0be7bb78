//! Requests.

#![no_main]

use ruleproof::fuzz::Check;
use ruleproof::json::{self, Node};
use ruleproof_fuzz::{assert_holds, choose, seed_with_choice};

libfuzzer_sys::fuzz_target!(
    init: seed_with_choice("request", |subject, dice| serde_json::to_string(&subject.requests.any(dice)).unwrap()),
    |input: &[u8]| read(input)
);

fn read(input: &[u8]) {
    if let Some((subject, bytes)) = choose(input)
        && let Ok(request) = json::text(bytes).and_then(Node::parse)
    {
        for check in [Check::Decisions, Check::Explanations] {
            assert_holds(check, subject, "requests", Node::Array(vec![request.clone()]));
        }
    }
}
