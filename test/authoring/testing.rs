//! `test`.

use serde_json::{Value, json};

use crate::support::{Run, Scratch, call, desk, merged};

fn rulebook() -> Value {
    desk(json!([
        {"id": "cap", "does": "pay", "then": {"answer": "limit", "limits": {"maxAmount": 50}}},
        {"id": "large", "does": "pay", "when": [{"fact": "amount", "op": ">", "value": 100}], "then": {"answer": "wait", "for": "approval"}},
        {"id": "huge", "does": "pay", "when": [{"fact": "amount", "op": ">", "value": 900}], "then": {"answer": "deny"}, "never": true},
    ]))
}

fn paying(amount: impl Into<Value>, expect: Value) -> Value {
    json!({"name": "paying", "request": call("pay", "bank", json!({"amount": amount.into()})), "expect": expect})
}

fn run(test: Value, options: &str) -> Run {
    let scratch = Scratch::new().with("rulebook.json", format!("{:#}", rulebook()));
    let scratch = scratch.with("tests.json", format!("{:#}", json!({"tests": [test]})));
    scratch.run(&format!("test rulebook.json tests.json {options}"))
}

#[test]
fn a_test_passes_when_all_that_it_names_is_so() {
    for test in [
        paying(10, json!({"status": "ALLOW", "rules": ["cap"], "limits": {"maxAmount": 50.0}})),
        paying(60, json!({"status": "LIMIT"})),
        paying(101, json!({"status": "PAUSE", "rules": ["large"], "limits": {}})),
        merged(
            paying(101, json!({"status": "LIMIT", "limits": {"maxAmount": 50}})),
            json!({"approved": true}),
        ),
        paying("lots", json!({"status": "BLOCK", "rules": ["required_facts"]})),
    ] {
        run(test, "").exits(0).says("1 of 1 test passed");
    }
}

#[test]
fn any_difference_fails_it() {
    for (amount, expect, words) in [
        (101, json!({"status": "ALLOW"}), "expected ALLOW, but got PAUSE"),
        (101, json!({"status": "PAUSE", "rules": ["large", "cap"]}), "but got PAUSE by `large`"),
        (901, json!({"status": "BLOCK", "rules": []}), "expected BLOCK by no rule"),
        (60, json!({"status": "LIMIT", "limits": {"maxAmount": 51}}), "but got maxAmount = 50"),
        (60, json!({"status": "LIMIT", "limits": {}}), "expected no limits"),
        (-901, json!({"status": "BLOCK"}), "only because the request is malformed"),
    ] {
        run(paying(amount, expect), "").exits(1).says(words);
    }
}

#[test]
fn a_block_on_a_misspelt_name_is_pointed_out() {
    let test = json!({"name": "n", "request": call("pya", "bank", json!({})), "expect": {"status": "BLOCK"}});
    run(test, "").exits(0).says("undeclared-in-test");
}

#[test]
fn a_rule_behind_a_never_rule_is_not_exercised() {
    let test = paying(901, json!({"status": "BLOCK"}));
    let json = run(test.clone(), "--format json").exits(0).json();
    assert_eq!((&json["passed"], &json["unexercised"]), (&json!(1), &json!(["cap", "large"])));
    assert_eq!(run(test, "--format json --fail-on warning").exits(1).json()["verdict"], "fail");
}

#[test]
fn a_failure_shows_the_test_and_the_rule() {
    insta::assert_snapshot!(run(paying(101, json!({"status": "ALLOW"})), "").exits(1).out);
}

#[test]
fn a_slip_in_the_file_is_refused_with_what_was_meant() {
    let test = paying(
        1,
        json!({"status": "allow", "rules": ["hueg"], "limits": {"maxamount": 1}, "limit": {}}),
    );
    run(test, "").exits(1).says("`ALLOW`").says("`huge`").says("`maxAmount`").says("`limits`");
    let scratch = Scratch::new().with("rulebook.json", rulebook());
    let twice = [0; 2].map(|_| paying(1, json!({"status": "ALLOW"})));
    scratch
        .pipe(json!({"tests": twice}).to_string(), "test rulebook.json -")
        .exits(1)
        .says("duplicate-id");
    scratch.pipe("tests: []", "test rulebook.json -").exits(1);
    scratch.run("test rulebook.json").exits(2);
}
