//! Logs, as JSON Lines and as one list.

#![no_main]

use ruleproof::backtest::Backtest;
use ruleproof::fuzz::Check;
use ruleproof::json::{self, Node};
use ruleproof_fuzz::{assert_holds, choose, seed_with_choice};

libfuzzer_sys::fuzz_target!(
    init: seed_with_choice("log", |subject, dice| {
        let events = subject.requests.log(dice, 4);
        match dice.chance(50) {
            true => events.iter().map(|event| serde_json::to_string(event).unwrap() + "\n").collect(),
            false => serde_json::to_string(&events).unwrap(),
        }
    }),
    |input: &[u8]| read(input)
);

fn read(input: &[u8]) {
    let Some((subject, bytes)) = choose(input) else { return };
    let streamed = Backtest::of(&subject.rulebook).run(bytes);
    let whole = json::text(bytes).and_then(Node::parse);
    match (streamed, whole) {
        (Ok(replayed), Ok(Node::Array(events))) => {
            assert_eq!(replayed.report.totals.events, events.len() as u64);
            assert_holds(Check::Backtest, subject, "events", Node::Array(events));
        }
        (Ok(_), Err(error)) => {
            let is_list = json::text(bytes).is_ok_and(|text| text.trim_start().starts_with('['));
            assert!(!is_list, "a list that is no JSON was streamed: {error}");
        }
        _ => {}
    }
}
