//! `test --generate`.

use serde_json::{Value, json};

use crate::support::{Scratch, desk};

/// Generates tests, checks that they pass, and gives each as `name: STATUS rules`.
fn generated(scratch: &Scratch) -> Vec<String> {
    scratch.run("test rulebook --generate -o tests.yaml").exits(0);
    let json = scratch.run("test rulebook tests.yaml --format json").exits(0).json();
    let line = |test: &Value| {
        let (name, expected) = (test["name"].as_str().unwrap(), &test["expected"]);
        format!("{name}: {} {}", expected["status"], expected["rules"]).replace('"', "")
    };
    json["tests"].as_array().unwrap().iter().map(line).collect()
}

fn denying(id: &str, op: &str, value: f64) -> Value {
    json!({"id": id, "does": "pay", "when": [{"fact": "amount", "op": op, "value": value}], "then": {"answer": "deny"}})
}

#[test]
fn each_side_of_a_boundary_gets_a_legible_value() {
    let rules = json!([denying("high", ">", 100.0), denying("low", "<", 0.805)]);
    assert_eq!(
        generated(&Scratch::new().with("rulebook", desk(rules))),
        [
            "high does not apply with amount = 100: ALLOW []",
            "high applies with amount = 100.01: BLOCK [high]",
            "low applies with amount = 0.8: BLOCK [low]",
            "low does not apply with amount = 0.805: ALLOW []",
        ]
    );
}

#[test]
fn a_history_is_taken_to_each_side_of_its_count() {
    let rules = json!([
        {"id": "research", "does": "pay", "history": [{"tools": "read", "op": "<", "value": 2}], "then": {"answer": "deny"}},
    ]);
    assert_eq!(
        generated(&Scratch::new().with("rulebook", desk(rules))),
        [
            "research applies after 1 × read: BLOCK [research]",
            "research does not apply after 2 × read: ALLOW []"
        ]
    );
}

#[test]
fn a_rule_is_reached_around_the_never_rules_that_hide_it_or_else_named() {
    let mut small = denying("small", "<", 500.0);
    small["never"] = true.into();
    let rules = json!([
        small,
        {"id": "not-in-files", "where": "files", "then": {"answer": "deny"}, "never": true},
        {"id": "ask", "does": "pay", "then": {"answer": "wait", "for": "approval"}},
        denying("hidden", "<", 10.0),
    ]);
    let scratch = Scratch::new().with("rulebook", desk(rules));
    assert!(generated(&scratch).contains(&"ask applies: PAUSE [ask]".into()));
    let again = scratch.run("test rulebook tests.yaml --generate").exits(0);
    assert_eq!(again.says("no request in which `hidden` has a say").out, "");
}

#[test]
fn the_tests_of_a_starter_exercise_every_rule_and_notice_a_moved_threshold() {
    for (governed, threshold, moved) in [
        ("agents", "value: 100 ", "value: 100.5 "),
        ("agents", "value: 5 ", "value: 4 "),
        ("robots", "value: 80 ", "value: 79.9 "),
        ("robots", "06:00", "06:01"),
    ] {
        let scratch = Scratch::new();
        let source = scratch.run(&format!("init {governed} -o -")).out;
        scratch.write("rulebook", &source);
        generated(&scratch);
        scratch.run("test rulebook tests.yaml --fail-on warning").exits(0);
        scratch.run("test rulebook --generate -o tests.yaml").exits(2).says("exists");
        scratch.write("rulebook", source.replace(threshold, moved));
        scratch.run("test rulebook tests.yaml").exits(1).says("test-failed");
    }
}

#[test]
fn text_that_means_something_to_yaml_stays_text() {
    let words = [
        "no", "null", "~", "1e3", "0x1F", "012", "14:00", "*", "a, b", "a: b", "#c", "a #c", "{a}",
        "[a", "<<", "- a", " a ", "a\nb", "a\n", "\t", "\u{1b}", "\u{85}", "\u{2028}", "\u{feff}",
        "'", "\"", "?", "a:",
    ];
    let rule = |word: &&str| json!({"id": word, "when": [{"fact": "<<", "op": "==", "value": word}], "then": {"answer": "deny"}});
    let mut source = desk(words.iter().map(rule).collect());
    source["facts"]
        .as_array_mut()
        .unwrap()
        .push(json!({"id": "<<", "type": "string", "required": true}));
    let scratch = Scratch::new().with("rulebook", source);
    generated(&scratch);
    scratch.run("test rulebook tests.yaml --fail-on warning").exits(0);
}
