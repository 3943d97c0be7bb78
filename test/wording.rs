//! What no oracle can judge: the sentences of findings and decisions, and how plain a witness is.

use std::fmt::Write;

use ruleproof::json::Node;
use serde_json::{Value, json};

use crate::support::{call, desk, load, merged};

fn then(answer: &str) -> Value {
    let limit = |limits| json!({"answer": "limit", "limits": limits});
    let then = match answer {
        "approval" | "condition" => json!({"answer": "wait", "for": answer}),
        "low" => limit(json!({"maxAmount": 1})),
        "high" => limit(json!({"maxAmount": 2})),
        "high, slow" => limit(json!({"maxAmount": 2, "maxRate": 1})),
        "low, fast" => limit(json!({"maxAmount": 1, "maxRate": 2})),
        "instead" => json!({"answer": "deny", "instead": "ask"}),
        "never" => return json!({"then": {"answer": "deny"}, "never": true}),
        _ => json!({"answer": answer}),
    };
    json!({"then": then})
}

#[test]
fn findings_say_what_happens_and_what_to_do() {
    let with = |answer, more| merged(then(answer), more);
    let (by_law, listed) = (json!({"setBy": "law"}), json!({"does": ["read", "pay"]}));
    let after_reading = json!({"history": [{"tools": "read", "op": ">", "value": 0}]});
    let plain = [
        ("allow", "allow"),
        ("allow", "deny"),
        ("approval", "approval"),
        ("high", "approval"),
        ("high", "low"),
        ("high, slow", "low"),
        ("high, slow", "low, fast"),
        ("instead", "deny"),
    ];
    let pairs = plain.map(|(a, b)| (then(a), then(b), "deny")).into_iter().chain([
        (with("allow", by_law.clone()), then("deny"), "deny"),
        (then("high"), with("low", by_law), "deny"),
        (then("allow"), with("allow", after_reading.clone()), "deny"),
        (then("condition"), with("deny", after_reading), "deny"),
        (then("condition"), with("deny", listed.clone()), "deny"),
        (then("condition"), with("deny", listed.clone()), "wait-for-approval"),
        (with("condition", listed.clone()), with("deny", listed.clone()), "wait-for-approval"),
        (then("condition"), then("deny"), "wait-for-approval"),
        (then("never"), with("never", listed), "deny"),
        (with("allow", json!({"does": "tag:Money"})), with("deny", json!({"who": "!*"})), "deny"),
    ]);
    let mut said = String::new();
    for (a, b, otherwise) in pairs {
        writeln!(said, "a {a}\nb {b}\notherwise {otherwise}").unwrap();
        let rules = json!([merged(a, json!({"id": "a"})), merged(b, json!({"id": "b"}))]);
        let tags = json!({"tools": ["Money"], "scopes": [], "roles": []});
        let rulebook = load(&merged(desk(rules), json!({"otherwise": otherwise, "tags": tags})));
        for finding in rulebook.findings().unwrap() {
            let described = finding.described(&rulebook);
            writeln!(said, "  {}\n  {}\n", described.message(), described.advice()).unwrap();
        }
    }
    insta::assert_snapshot!(said);
}

#[test]
fn a_decision_gives_its_reasons_in_words() {
    let over = |answer, amount| {
        merged(
            then(answer),
            json!({"id": answer, "when": [{"fact": "amount", "op": "==", "value": amount}]}),
        )
    };
    let rulebook = load(&desk(json!([over("high", 5), over("approval", 6), over("instead", 7)])));
    let pay = |facts| call("pay", "bank", facts);
    let requests = [
        json!(null),
        call("pay", "moon", json!({})),
        call("fly", "bank", json!({})),
        merged(pay(json!({})), json!({"args": {"sum": -1}})),
        merged(
            pay(json!({"amount": "x", "approvedBy": 1})),
            json!({"now": 1, "consumedApprovals": 1}),
        ),
        pay(json!({"amount": 5})),
        pay(json!({"amount": 6, "approvedBy": "desk-lead"})),
        pay(json!({"amount": 6, "approvedBy": {"id": "desk-lead", "spec": "other"}})),
        pay(json!({"amount": 7})),
    ];
    let mut said = String::new();
    for request in &requests {
        for check in rulebook.evaluate(&Node::from(request)).trace {
            writeln!(said, "{} {}: {}", check.status, check.rule_id, check.reason).unwrap();
            check
                .approvals_rejected
                .iter()
                .for_each(|it| writeln!(said, "  {}", it.reason).unwrap());
        }
        said.push('\n');
    }
    insta::assert_snapshot!(said);
}

#[test]
fn a_witness_has_the_value_that_a_person_would_type() {
    for (fact_type, conditions, plainest) in [
        ("number", json!([[">", 500]]), json!(501)),
        ("number", json!([["<", -500]]), json!(-501)),
        ("number", json!([["<", 7]]), json!(0)),
        ("number", json!([["!=", 0]]), json!(1)),
        ("number", json!([[">", 0.25], ["<", 1]]), json!(0.3)),
        ("number", json!([[">=", 2.5], ["<", 3]]), json!(2.5)),
        ("number", json!([[">", -0.13], ["<", -0.12]]), json!(-0.121)),
        ("time", json!([[">", "09:05"]]), json!("10:00")),
        ("time", json!([[">=", "09:00"]]), json!("09:00")),
        ("time", json!([[">", "09:05"], ["<", "10:00"]]), json!("09:15")),
        ("time", json!([[">", "09:05"], ["<", "09:15"]]), json!("09:06")),
        ("string", json!([["!=", "acme"]]), json!("other")),
        ("string", json!([["!=", "other"]]), json!("other-2")),
    ] {
        let conditions = conditions.as_array().unwrap().iter();
        let when: Value =
            conditions.map(|it| json!({"fact": "x", "op": it[0], "value": it[1]})).collect();
        let rules = [json!({"id": "a", "when": when}), json!({"id": "b"})];
        let mut source = desk(
            rules
                .into_iter()
                .zip(["allow", "deny"])
                .map(|(rule, answer)| merged(rule, then(answer)))
                .collect(),
        );
        source["facts"]
            .as_array_mut()
            .unwrap()
            .push(json!({"id": "x", "type": fact_type, "required": true}));
        let rulebook = load(&source);
        let witness = rulebook.findings().unwrap()[0].described(&rulebook).witness();
        assert_eq!(json!(witness)["facts"], json!({"x": plainest}), "{when}");
    }
}
