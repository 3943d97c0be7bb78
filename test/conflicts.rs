//! The conflict check: its kinds, its exactness on doubles, and the truth of its messages.

use ruleproof::json::Node;
use serde_json::{Value, json, to_value};

use crate::support::{desk, load, merged};

/// Each finding as "kind severity ids", after checking that its witness matches its rules.
fn findings(source: &Value) -> Vec<String> {
    let rulebook = load(source);
    let summaries = rulebook.findings().unwrap().iter().map(|finding| {
        let described = finding.described(&rulebook);
        if let Some(witness) = described.witness().map(|witness| to_value(witness).unwrap()) {
            let request = rulebook.read(&Node::from(&witness));
            let decision = request.decide();
            assert!(
                finding.rules().iter().all(|rule| decision.matches().contains(rule)),
                "{witness}"
            );
            assert_eq!(decision.missing(), None, "{witness}");
        }
        format!("{} {} {}", finding.kind, finding.severity, described.rule_ids().join(" "))
    });
    summaries.collect()
}

fn pair(a: Value, b: Value) -> Value {
    desk(json!([merged(json!({"id": "a"}), a), merged(json!({"id": "b"}), b)]))
}

fn then(answer: &str) -> Value {
    json!({"then": match answer {
        "ask" => json!({"answer": "wait", "for": "approval"}),
        "ask law" | "ask team" => json!({"answer": "wait", "for": "approval", "by": answer[4..]}),
        "wait" => json!({"answer": "wait", "for": "condition"}),
        limits if limits.starts_with('{') => json!({"answer": "limit", "limits": limits.parse::<Value>().unwrap()}),
        answer => json!({"answer": answer}),
    }})
}

fn with(answer: &str, more: Value) -> Value {
    merged(then(answer), more)
}

const LOW: &str = r#"{"maxRate": 1}"#;
const HIGH: &str = r#"{"maxRate": 2}"#;

#[test]
fn each_pair_gets_the_formats_kind() {
    let (by_law, paying, at_bank) =
        (json!({"setBy": "law"}), json!({"does": "pay"}), json!({"where": "bank"}));
    let never = with("deny", json!({"never": true}));
    for (a, b, expected) in [
        (never.clone(), then("allow"), "never_vs_rule conflict b a"),
        (then("allow"), with("wait", by_law.clone()), "authority-override conflict a b"),
        (with(HIGH, by_law), then(LOW), "tightening info a b"),
        (then("allow"), then("deny"), "contradiction conflict a b"),
        (then("allow"), then(LOW), "contradiction warning a b"),
        (then("ask law"), then("ask"), "shadowed warning b a"),
        (with(HIGH, paying.clone()), then(LOW), "shadowed warning a b"),
        (then(HIGH), with(LOW, paying.clone()), ""),
        (then(LOW), with("deny", paying.clone()), ""),
        (with(LOW, at_bank.clone()), with(HIGH, paying.clone()), "limit_disagreement info b a"),
        (
            then(r#"{"maxRate": 1, "maxAmount": 2}"#),
            then(r#"{"maxRate": 2, "maxAmount": 1}"#),
            "limit_disagreement info a b",
        ),
        (then(LOW), then(r#"{"maxRate": 1, "maxAmount": 1}"#), ""),
        (then("ask law"), then("ask team"), ""),
        (then("wait"), with("wait", paying.clone()), "duplicate info b a"),
        (with("wait", at_bank), with("wait", paying), ""),
        (never, then("deny"), ""),
        (with("allow", json!({"who": "reader", "does": "pay"})), then("deny"), ""),
        (with("allow", json!({"where": "!*"})), then("deny"), "unmatched_selector warning a"),
    ] {
        assert_eq!(findings(&pair(a.clone(), b.clone())).join(", "), expected, "{a} {b}");
    }
}

#[test]
fn only_an_unconditional_never_rule_hides_a_pair() {
    let behind = |condition: Value| {
        let wall =
            json!({"id": "wall", "never": true, "when": [condition], "then": {"answer": "deny"}});
        findings(&desk(json!([
            with("wait", json!({"id": "a"})),
            with("wait", json!({"id": "b"})),
            wall
        ])))
    };
    assert!(
        !behind(json!({"fact": "amount", "op": ">=", "value": 0}))
            .contains(&"duplicate info a b".into())
    );
    assert!(
        behind(json!({"fact": "amount", "op": ">", "value": 0}))
            .contains(&"duplicate info a b".into())
    );
}

#[test]
fn overlap_is_exact_on_doubles() {
    let (big, top) = (1e18, 2_f64.powi(53));
    for (whole, a, b, overlap) in [
        (true, ("<=", 0.0), ("!=", 0.0), true),
        (true, (">=", big), ("!=", big), true),
        (true, (">", 1.0), ("<", 2.0), false),
        (true, (">", top), ("<", top + 2.0), false),
        (true, (">", top), ("<", top + 4.0), true),
        (false, (">", 1.0), ("<", 1_f64.next_up()), false),
        (false, (">", 1.0), ("<", 1_f64.next_up().next_up()), true),
        (false, (">", -0.0), ("<", 5e-324), false),
        (false, ("==", -0.0), ("==", 0.0), true),
        (false, ("<", -1e308), ("!=", f64::MIN), true),
    ] {
        let when = |answer, (op, value)| {
            with(answer, json!({"when": [{"fact": "amount", "op": op, "value": value}]}))
        };
        let mut source = pair(when("allow", a), when("deny", b));
        source["facts"][0] =
            json!({"id": "amount", "type": "number", "integer": whole, "required": true});
        assert_eq!(findings(&source).len(), usize::from(overlap), "{a:?} {b:?}");
    }
}

#[test]
fn a_witness_is_not_refused_for_a_third_rules_history() {
    let history = json!([{"tools": "pay", "withinMinutes": 5, "op": ">", "value": 3}]);
    let rules = json!([
        with("allow", json!({"id": "a"})),
        with(LOW, json!({"id": "b"})),
        with("allow", json!({"id": "c", "history": history}))
    ]);
    assert_eq!(findings(&desk(rules))[0], "contradiction warning a b");
}

#[test]
fn a_witness_has_nothing_that_it_does_not_need() {
    let rulebook = load(&pair(with("allow", json!({"does": "pay"})), then("deny")));
    let witness = to_value(rulebook.findings().unwrap()[0].described(&rulebook).witness()).unwrap();
    let members: Vec<_> = witness.as_object().unwrap().keys().collect();
    assert_eq!(members, ["principal", "participant", "tool", "scope", "facts"]);
}

fn advice(source: &Value) -> String {
    let rulebook = load(source);
    rulebook.findings().unwrap()[0].described(&rulebook).advice()
}

#[test]
fn a_covered_rule_is_called_deletable_only_if_it_is() {
    let history = json!({"history": [{"tools": "pay", "op": ">", "value": 3}]});
    for (a, b) in [
        (then(LOW), then("deny")),
        (then("wait"), then("wait")),
        (with("deny", history.clone()), then("deny")),
    ] {
        assert!(advice(&pair(a, b)).contains("delete it"));
    }
    for (a, b, cause) in [
        (then(LOW), then("ask"), "its limits hold once"),
        (then("ask"), then("ask"), "an approval of its own"),
        (then("ask"), then("wait"), "an approval of its own"),
        (then("deny"), with("deny", history), "history conditions hold"),
        (then(r#"{"maxRate": 2, "maxAmount": 1}"#), then(LOW), "a limit that `b` does not"),
        (json!({"then": {"answer": "deny", "instead": "read"}}), then("deny"), "instead"),
    ] {
        assert!(advice(&pair(a, b)).contains(cause), "{cause}");
    }
    let mut declared = desk(json!([with(
        "deny",
        json!({"id": "all", "never": true, "when": [{"fact": "amount", "op": ">=", "value": 0}]})
    )]));
    declared["scopes"][1]["denyRoles"] = json!(["clerk"]);
    assert!(advice(&declared).contains("it enforces a declaration"));
    let listed = pair(then("deny"), with("deny", json!({"does": ["read", "pay"]})));
    assert!(advice(&listed).contains("delete it"));
    assert!(
        advice(&merged(listed, json!({"otherwise": "wait-for-approval"})))
            .contains("undeclared tools")
    );
}

#[test]
fn a_witness_is_in_the_tools_own_scopes_if_one_can_be() {
    let message = |place: &str| {
        let mut source = pair(with("allow", json!({"does": "pay", "where": place})), then("deny"));
        source["tools"][1]["scopes"] = json!(["bank"]);
        let rulebook = load(&source);
        to_value(rulebook.findings().unwrap()[0].described(&rulebook)).unwrap()
    };
    assert_eq!(message("*")["witness"]["scope"], "bank");
    assert!(!message("*")["message"].as_str().unwrap().contains("no real request"));
    assert!(message("files")["message"].as_str().unwrap().contains("no real request"));
}

#[test]
fn an_unused_tag_is_named_with_its_lookalike() {
    let source = merged(
        desk(json!([with("deny", json!({"id": "a", "does": "!tag:Money"}))])),
        json!({"tags": {"tools": ["Money"]}}),
    );
    let rulebook = load(&source);
    let message = rulebook.findings().unwrap()[0].described(&rulebook).message();
    assert_eq!(
        message,
        "in `a`, `does` names `tag:Money`, which no tool has (`tag:money` differs only in case)."
    );
}

#[test]
fn plan_rules_are_duplicates_if_they_resolve_alike_for_some_role() {
    let rule = |id, who, tools, count| json!({"id": id, "text": "T", "setBy": "law", "who": who, "check": {"kind": "at_most", "tools": tools, "count": count}});
    let rules = [
        rule("a", "clerk", "pay", 1),
        rule("b", "*", "tag:money", 1),
        rule("c", "reader", "pay", 1),
        rule("d", "*", "pay", 2),
    ];
    assert_eq!(
        findings(&merged(desk(json!([])), json!({"planRules": rules}))),
        ["duplicate info a b", "duplicate info b c"]
    );
}

#[test]
fn rules_that_all_collide_have_a_finding_for_each_pair() {
    let rulebook =
        load(&desk((0..500).map(|n| with("deny", json!({"id": format!("r{n}")}))).collect()));
    assert_eq!(rulebook.findings().unwrap().len(), 500 * 499 / 2);
}
