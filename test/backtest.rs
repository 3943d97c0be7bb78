//! Replaying logs.

use std::io::Write;

use proptest::prelude::*;
use proptest::sample::select;
use ruleproof::backtest::Backtest;
use ruleproof::json::Node;
use ruleproof::values::Timestamp;
use serde_json::{Value, json};

use crate::approvals::{NOW, approval, key, payment, source};
use crate::support::{Scratch, call, desk, load, merged, seeded};

const SHIFT: &str = include_str!("../examples/warehouse/shift.jsonl");
const WAREHOUSE: &str = include_str!("../examples/warehouse/rulebook.yaml");

fn warehouse() -> Scratch {
    Scratch::new().with("site.yaml", WAREHOUSE).with("shift.jsonl", SHIFT)
}

fn at(seconds: i64) -> String {
    Timestamp::from_millis(seconds * 1000).unwrap().to_string()
}

fn lines(events: impl IntoIterator<Item = Value>) -> String {
    events.into_iter().map(|event| format!("{event}\n")).collect()
}

#[test]
fn the_text_answers_an_operators_questions() {
    insta::assert_snapshot!(warehouse().run("backtest site.yaml shift.jsonl").exits(0).out);
}

#[test]
fn every_way_of_saving_a_log_gives_one_report() {
    let scratch = warehouse();
    let expected =
        scratch.run("backtest site.yaml shift.jsonl --rows --format json").exits(0).json();
    assert_eq!(
        expected["totals"],
        json!({"events": 8, "ALLOW": 3, "LIMIT": 1, "PAUSE": 1, "BLOCK": 2, "missingFacts": 1})
    );
    assert_eq!(expected["rows"][2]["ruleIds"], json!(["scan-budget"]));

    let list = format!(
        "{:#}",
        SHIFT.lines().map(|line| line.parse::<Value>().unwrap()).collect::<Value>()
    );
    let gzip = |text: &str| {
        let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
        encoder.write_all(text.as_bytes()).unwrap();
        encoder.finish().unwrap()
    };
    let (head, tail) = SHIFT.split_at(100);
    let windows = format!("\u{feff}{}", SHIFT.replace('\n', "\r\n\r\n"));
    for log in
        [windows.into_bytes(), gzip(&list), [gzip(head), gzip(tail)].concat(), list.into_bytes()]
    {
        assert_eq!(
            scratch.pipe(log, "backtest site.yaml - --rows --format json").exits(0).json(),
            expected
        );
    }
    let cut_short = gzip(SHIFT)[..200].to_vec();
    assert_eq!(scratch.pipe(cut_short, "backtest site.yaml -").exits(2).out, "");
}

#[test]
fn the_first_bad_line_is_named_and_there_is_no_report() {
    let good = SHIFT.repeat(400);
    for (bad, cause) in [
        ("{", "EOF"),
        (r#"{"at": "noon", "request": {}}"#, "`at`"),
        (r#"{"at": "2026-10-05T12:00"}"#, "`request`"),
        (r#"{"at": "2026-10-05T12:00", "request": {}, "outcome": null}"#, "`outcome`"),
    ] {
        let run = warehouse().pipe(format!("{good}\n{bad}\n{good}]\n"), "backtest site.yaml -");
        assert_eq!(run.exits(2).says("line 3202,").says(cause).out, "");
    }
}

#[test]
fn a_proposal_fails_past_its_maximum() {
    let scratch = warehouse().with(
        "new.yaml",
        WAREHOUSE.replace("value: 2}]", "value: 1}]").replace("value: 200", "value: 400"),
    );
    let compare = |options: &str| {
        scratch.run(&format!("backtest site.yaml shift.jsonl --proposed new.yaml {options}"))
    };
    let comparison =
        compare("--max-newly-blocked 1 --max-newly-allowed 1 --format json").exits(0).json();
    assert_eq!(
        (&comparison["newlyBlocked"][0]["index"], &comparison["newlyAllowed"][0]["index"]),
        (&json!(1), &json!(3))
    );
    assert_eq!(comparison["changed"], 2);
    compare("--max-newly-blocked 0").exits(1);
    compare("--max-newly-allowed 0").exits(1);
    scratch.write("shift.jsonl", "");
    compare("").exits(0).says("no events");
    compare("--max-newly-allowed 0").exits(2);
}

#[test]
fn a_change_that_only_the_fingerprint_causes_is_marked() {
    let old = source(key().public_key());
    let approved = merged(
        payment(5.0),
        json!({"facts": {"approvedBy": approval(&load(&old), &payment(5.0))}}),
    );
    let scratch = Scratch::new()
        .with("old.json", &old)
        .with("log.jsonl", json!({"at": NOW, "request": approved}));
    let is_marked = |new: Value| {
        let run = scratch.pipe(new.to_string(), "backtest old.json log.jsonl --proposed -");
        run.says("1 event changed").out.contains("bound to the old fingerprint")
    };
    assert!(is_marked(merged(old.clone(), json!({"name": "Renamed"}))));
    let mut stricter = old;
    stricter["rules"][0]["then"]["by"] = json!("reader");
    assert!(!is_marked(stricter));
}

#[test]
fn executed_history_leaves_refused_events_out() {
    let twice = json!([{"tools": "pay", "withinMinutes": 1, "op": ">=", "value": 1}]);
    let log = lines(
        [0, 40, 80]
            .map(|second| json!({"at": at(second), "request": call("pay", "bank", json!({}))})),
    );
    let scratch = Scratch::new().with(
        "desk.json",
        desk(json!([{"id": "slow", "history": twice, "then": {"answer": "deny"}}])),
    );
    scratch.pipe(&*log, "backtest desk.json -").says("1 ALLOW, 0 LIMIT, 0 PAUSE, 2 BLOCK");
    scratch
        .pipe(log, "backtest desk.json - --history executed")
        .says("2 ALLOW, 0 LIMIT, 0 PAUSE, 1 BLOCK");
}

#[test]
fn the_report_is_the_same_on_any_number_of_threads() {
    let scratch = warehouse().with("long.jsonl", SHIFT.repeat(500));
    let report = |threads| {
        scratch
            .command("backtest site.yaml long.jsonl --rows --format json")
            .env("RAYON_NUM_THREADS", threads)
            .output()
            .unwrap()
            .stdout
    };
    let alone = report("1");
    assert_eq!(ruleproof::json::parse(&alone).unwrap()["rows"][3999]["index"], 3999);
    assert!(alone == report("2") && alone == report("7"));
}

fn any_history_condition() -> impl Strategy<Value = Value> {
    let extras = vec![
        json!({"scopes": "bank"}),
        json!({"scopes": "*"}),
        json!({"sameScope": true}),
        json!({"withinMinutes": 1}),
        json!({"withinMinutes": 2.5}),
    ];
    let parts = (
        select(&["*", "pay", "read"][..]),
        select(&["==", "!=", "<", ">="][..]),
        0..6,
        prop::sample::subsequence(extras, 0..4),
    );
    parts.prop_map(|(tools, op, value, extras)| {
        extras.into_iter().fold(json!({"tools": tools, "op": op, "value": value}), merged)
    })
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn a_log_in_any_order_is_decided_as_its_events_are_alone(
        conditions in prop::collection::vec(any_history_condition(), 1..5),
        events in prop::collection::vec((0..2, select(&["pay", "read", "new"][..]), select(&["bank", "files", "roof"][..]), 0..12_i64), 0..60),
    ) {
        let rules = conditions.iter().enumerate().map(|(n, it)| json!({"id": format!("r{n}"), "history": [it], "then": {"answer": "deny"}}));
        let rulebook = load(&desk(rules.collect()));
        let (mut histories, mut log, mut expected) = ([Vec::new(), Vec::new()], Vec::new(), Vec::new());
        for (who, tool, scope, tick) in events {
            let (mut request, now, history) = (call(tool, scope, json!({})), at(tick * 30), &mut histories[who as usize]);
            request["participant"]["id"] = json!(format!("clerk-{who}"));
            let alone = merged(request.clone(), json!({"now": now, "history": history}));
            expected.push(rulebook.evaluate(&Node::from(&alone)).reasons().map(|check| check.rule_id.to_owned()).collect::<Vec<_>>());
            history.push(json!({"tool": tool, "scope": scope, "at": now}));
            log.push(json!({"at": now, "request": request}));
        }
        let mut backtest = Backtest::of(&rulebook);
        backtest.rows = true;
        let rows = backtest.run(lines(log).as_bytes()).unwrap().report.rows.unwrap();
        prop_assert_eq!(rows.iter().map(|row| row.rule_ids.to_vec()).collect::<Vec<_>>(), expected);
    }
}
