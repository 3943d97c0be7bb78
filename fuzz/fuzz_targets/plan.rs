//! Plans.

#![no_main]

use ruleproof::fuzz::Check;
use ruleproof::json::{self, Node};
use ruleproof_fuzz::{assert_holds, choose, seed_with_choice};

libfuzzer_sys::fuzz_target!(
    init: seed_with_choice("plan", |subject, dice| serde_json::to_string(&subject.requests.plan(dice)).unwrap()),
    |input: &[u8]| read(input)
);

fn read(input: &[u8]) {
    if let Some((subject, bytes)) = choose(input)
        && let Ok(plan) = json::text(bytes).and_then(Node::parse)
    {
        assert_holds(Check::Plan, subject, "plan", plan);
    }
}
