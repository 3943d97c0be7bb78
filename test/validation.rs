//! What makes a rulebook invalid, and what compiling makes of a source.

use ruleproof::Rulebook;
use ruleproof::json::{Fingerprint, Without};
use ruleproof::rulebook::Error;
use serde_json::{Value, json, to_value};

use crate::support::{desk, load, merged};

/// Each problem as "code path".
fn problems(document: &Value) -> Vec<String> {
    match Rulebook::load(document) {
        Err(Error::Invalid(problems)) => {
            problems.iter().map(|it| format!("{} {}", it.code, it.path)).collect()
        }
        other => other.map(|_| Vec::new()).unwrap(),
    }
}

/// `document` with the member at `pointer` set, whether or not it was there.
fn set(mut document: Value, pointer: &str, value: Value) -> Value {
    let (parent, key) = pointer.rsplit_once('/').unwrap();
    match document.pointer_mut(parent).unwrap() {
        Value::Array(items) => drop(items.splice(key.parse::<usize>().unwrap().., [value])),
        object => object[key] = value,
    }
    document
}

fn source() -> Value {
    let source = desk(json!([
        {"id": "fine", "then": {"answer": "allow"}},
        {"id": "cap", "when": [{"fact": "amount", "op": ">", "value": 5}], "then": {"answer": "deny"}},
    ]));
    let source = set(source, "/facts/1", json!({"id": "at", "type": "time", "required": true}));
    let source = set(source, "/facts/2", json!({"id": "rows", "type": "number", "integer": true}));
    set(source, "/scopes/1/denyRoles", json!(["reader"]))
}

fn compiled() -> Value {
    to_value(load(&source()).compiled().unwrap()).unwrap()
}

fn resealed(mut compiled: Value) -> Value {
    let fingerprint =
        Fingerprint::of(&Without(compiled.as_object().unwrap(), &["findings", "fingerprint"]));
    compiled["fingerprint"] = json!(fingerprint);
    compiled
}

#[test]
fn each_mistake_in_a_source_is_one_problem_at_its_place() {
    let when = |condition: Value| ("/rules/1/when/1", condition);
    let history = |more: Value| {
        ("/rules/1/history", json!([merged(json!({"tools": "*", "op": ">", "value": 1}), more)]))
    };
    let effect = |effect: Value| ("/tools/0/effects", json!([effect]));
    let fact = |fact: Value| ("/facts/3", merged(json!({"id": "new"}), fact));
    let key = |more: Value| {
        ("/trustedKeys", json!([merged(json!({"keyId": "k", "publicKey": "ab".repeat(32)}), more)]))
    };
    for ((pointer, value), code, below) in [
        (("/name", json!(null)), "wrong-type", ""),
        (("/otherwise", json!("allow")), "invalid-value", ""),
        (("/findings", json!([])), "unknown-member", ""),
        (("/authorities/2", json!({"id": "law"})), "duplicate-id", "/id"),
        (("/authorities/2", json!({"id": "a b"})), "invalid-value", "/id"),
        (fact(json!({"type": "enum", "values": []})), "invalid-fact", ""),
        (fact(json!({"type": "number", "min": 2, "max": 1})), "invalid-fact", ""),
        (fact(json!({"type": "string", "min": 2})), "invalid-fact", "/min"),
        (fact(json!({"type": "day", "default": "monday"})), "invalid-value", "/default"),
        (
            fact(json!({"type": "day", "default": "mon", "required": true})),
            "invalid-fact",
            "/default",
        ),
        (("/limits/1/requestedFact", json!("at")), "invalid-value", ""),
        (("/limits/1/appliesTo", json!("tag:cash")), "unknown-name", ""),
        (("/tools/0/requires", json!(["nothing"])), "unknown-name", "/0"),
        (("/tools/0/scopes", json!([])), "invalid-value", ""),
        (("/tools/1/args/again", json!({"fact": "amount"})), "invalid-value", "/fact"),
        (effect(json!({"op": "add", "fact": "rows", "value": 0.5})), "invalid-value", "/0/value"),
        (effect(json!({"op": "add", "fact": "at", "value": 1})), "invalid-value", "/0/fact"),
        (effect(json!({"op": "set", "fact": "amount", "value": -1})), "invalid-value", "/0/value"),
        (("/scopes/1/allowRoles", json!(["nobody"])), "unknown-name", "/0"),
        (
            ("/roles/2", json!({"id": "x", "name": "X", "kind": "human", "tools": ["pay"]})),
            "invalid-role",
            "/tools/0",
        ),
        (
            ("/roles/2", json!({"id": "x", "name": "X", "kind": "human", "inherits": "clerk"})),
            "invalid-role",
            "/inherits",
        ),
        (
            ("/roles/2", json!({"id": "x", "name": "X", "kind": "agent"})),
            "missing-member",
            "/tools",
        ),
        (("/roles/1/inherits", json!("reader")), "invalid-role", ""),
        (key(json!({"publicKey": "AB".repeat(32)})), "invalid-value", "/0/publicKey"),
        (key(json!({"roleId": "boss"})), "unknown-name", "/0/roleId"),
        (("/rules/1/id", json!("fine")), "duplicate-id", ""),
        (("/rules/1/id", json!("scope_role_limits:files")), "derived-rule", ""),
        (("/rules/1/who", json!([" ", ""])), "invalid-value", ""),
        (("/rules/1/who", json!(["clerk", "!tag:Money"])), "unknown-name", "/1"),
        (("/rules/1/where", json!("kind:agent")), "unknown-name", ""),
        (("/rules/0/never", json!(true)), "invalid-outcome", ""),
        (
            ("/rules/1/then", json!({"answer": "wait", "for": "approval", "bye": "law"})),
            "unknown-member",
            "/bye",
        ),
        (
            ("/rules/1/then", json!({"answer": "wait", "for": "approval", "by": "tag:money"})),
            "unknown-name",
            "/by",
        ),
        (("/rules/1/then", json!({"answer": "wait"})), "missing-member", "/for"),
        (
            ("/rules/1/then", json!({"answer": "limit", "limits": {"a/b": 1}})),
            "unknown-name",
            "/limits/a~1b",
        ),
        (
            ("/rules/1/then", json!({"answer": "limit", "limits": {"maxRate": -1}})),
            "invalid-value",
            "/limits/maxRate",
        ),
        (
            when(json!({"fact": "amount", "op": "<", "value": 5.000000000000001})),
            "impossible-condition",
            "",
        ),
        (when(json!({"fact": "amount", "op": "<", "value": -1})), "invalid-value", "/value"),
        (when(json!({"fact": "amount", "op": "=>", "value": 1})), "invalid-value", "/op"),
        (when(json!({"fact": "amount", "op": "days", "days": ["mon"]})), "invalid-operator", "/op"),
        (
            when(json!({"fact": "at", "op": "between", "from": "09:00", "to": "09:00"})),
            "invalid-value",
            "/to",
        ),
        (
            when(json!({"fact": "at", "op": "in", "values": ["09:00", "9:30"]})),
            "invalid-value",
            "/values/1",
        ),
        (when(json!({"fact": "rows", "op": ">", "value": 1})), "optional-fact", "/fact"),
        (history(json!({"value": 1.5})), "invalid-value", "/0/value"),
        (history(json!({"withinMinutes": 1441})), "invalid-value", "/0/withinMinutes"),
        (history(json!({"sameArea": true})), "unknown-member", "/0/sameArea"),
    ] {
        let document = set(source(), pointer, value);
        assert_eq!(
            problems(&document),
            [format!("{code} {pointer}{below}")],
            "{}",
            document.pointer(pointer).unwrap()
        );
    }
}

#[test]
fn all_problems_are_found_in_one_run() {
    let broken = set(
        set(set(source(), "/rules/1/setBy", json!("king")), "/rules/0/does", json!(7)),
        "/roles/0/name",
        json!(""),
    );
    assert_eq!(
        problems(&broken),
        ["invalid-value /roles/0/name", "wrong-type /rules/0/does", "unknown-name /rules/1/setBy"]
    );
}

#[test]
fn what_a_compiled_rulebook_stores_must_be_true() {
    assert_eq!(problems(&compiled()), [""; 0]);
    assert_eq!(
        problems(&set(compiled(), "/name", json!("Other"))),
        ["wrong-fingerprint /fingerprint"]
    );
    for (pointer, value, problem) in [
        ("/rules/0/who", json!(["clerk"]), "derived-rule /rules/0"),
        ("/scopes/0/allowRoles", json!(["clerk"]), "derived-rule /scopes/0/allowRoles"),
        ("/builtin/7/id", json!("required_facts"), "wrong-builtins /builtin"),
        ("/rules/1/then/by", json!("law"), "invalid-outcome /rules/1/then/by"),
        ("/findings", json!([]), "stale-findings /findings"),
        ("/findings/1", compiled()["findings"][0].clone(), "stale-findings /findings/1"),
        ("/findings/1/witness/facts/amount", json!(5), "stale-findings /findings/1/witness"),
    ] {
        assert_eq!(problems(&resealed(set(compiled(), pointer, value))).last().unwrap(), problem);
    }
}

#[test]
fn a_compiled_rulebook_keeps_members_that_mean_nothing() {
    let annotated = resealed(set(compiled(), "/rules/1/then/bye", json!("law")));
    let rulebook = load(&annotated);
    assert_eq!(rulebook.unknown_members()[0].path, "/rules/1/then/bye");
    assert_eq!(to_value(rulebook.compiled().unwrap()).unwrap(), annotated);
}

#[test]
fn a_long_chain_of_heirs_gets_its_ancestors_tools_first() {
    let heir = |n: usize| json!({"id": format!("r{n}"), "name": "R", "kind": "agent", "inherits": format!("r{}", n + 1), "tools": ["read"]});
    let founder = json!({"id": "r5000", "name": "R", "kind": "agent", "tools": ["pay"]});
    let rulebook = load(&merged(
        desk(json!([])),
        json!({"roles": (0..5000).map(heir).chain([founder]).collect::<Value>()}),
    ));
    assert_eq!(
        rulebook.document()["roles"][0],
        json!({"id": "r0", "name": "R", "kind": "agent", "tools": ["pay", "read"]})
    );
    assert_eq!(rulebook.vocabulary().roles.items()[0].actions.len(), 2);
}

#[test]
fn a_rulebook_past_the_size_limit_gets_no_verdict() {
    let many = |count| json!(vec![json!({}); count]);
    let huge = merged(source(), json!({"rules": many(40_000), "tools": many(40_000)}));
    std::assert_matches!(Rulebook::load(&huge), Err(Error::TooLarge { .. }));
}

/// Approvals and signatures are bound to fingerprints, so these may never change.
#[test]
fn sources_keep_their_fingerprints() {
    let site = json!({
        "site": {"id": "s", "name": "S"}, "authorities": [{"id": "site-manager"}, {"id": "crew"}],
        "actions": [{"id": "go", "kinds": ["robot"]}], "areas": [{"id": "a", "name": "A", "allowRoles": ["r"]}],
        "roles": [{"id": "r", "name": "R", "kind": "robot", "actions": ["go"]}, {"id": "q", "name": "Q", "kind": "robot", "inherits": "r"}],
    });
    let mission = json!({
        "format": "neuroverse-governance-plan/1", "id": "m", "objective": "Pay.",
        "permits": [{"tool": "pay", "scopes": ["bank"]}], "approvals": [{"tool": "pay", "by": "law"}],
        "order": [{"first": "read", "then": ["pay"]}], "atMost": [{"tools": "pay", "count": 2}], "requires": [{"tools": "pay"}],
    });
    let rulebooks = [load(&source()), load(&site), load(&source()).with_mission(&mission).unwrap()];
    assert_eq!(
        rulebooks.each_ref().map(|rulebook| rulebook.fingerprint().short()),
        ["db03a260adca", "8693b57a9269", "4c7571d5d14a"]
    );
    let for_editors = merged(source(), json!({"$schema": "source.schema.json", "planRules": []}));
    assert_eq!(load(&for_editors).fingerprint(), rulebooks[0].fingerprint());
}
