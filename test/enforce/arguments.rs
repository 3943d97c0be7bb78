//! What the rulebook sees of arguments, and what limits do to them.

use std::os::unix::fs::PermissionsExt;

use serde_json::json;

use super::client::{Client, deny, office, when};

#[test]
fn what_is_unlisted_or_misshapen_is_refused() {
    let office = office(json!([]), json!({}));
    let mut client = Client::of(&office);
    for (tool, arguments, fate) in [
        ("format", json!({}), "tool_unlisted"),
        ("wipe", json!({}), "role_permits_tool"),
        ("pay", json!({"sum": 1, "approvedBy": "law"}), "args_wellformed"),
        ("pay", json!({"sum": 1, "Sum": 900}), "args_wellformed"),
        ("pay", json!({"sum": "1"}), "args_wellformed"),
        ("pay", json!({"sum": [1]}), "args_wellformed"),
        ("pay", json!({"sum": -1}), "args_wellformed"),
        ("pay", json!({}), "args_wellformed"),
        ("pay", json!({"sum": 1, "memo": [{"id": 9_007_199_254_740_993_u64}]}), "args_wellformed"),
        ("pay", json!({"sum": 1, "memo": 1e30}), "args_wellformed"),
        ("write", json!({"path": "a", "text": null}), "args_wellformed"),
        ("mail", json!({"as": "boss"}), "args_wellformed"),
    ] {
        assert_eq!(client.fate(tool, arguments.clone()), fate, "{tool} {arguments}");
    }
    assert!(office.forwarded().is_empty());
    office.replayed();
}

#[test]
fn every_recipient_is_judged() {
    let rules = json!([
        deny("outside", when("domain", "!=", "acme.example")),
        deny("bank", json!({"where": "bank"}))
    ]);
    let office = office(rules, json!({}));
    let mut client = Client::of(&office);
    for (arguments, fate) in [
        (json!({"as": "clerk", "to": "a@ACME.example", "cc": []}), "ran"),
        (json!({"as": "banker", "to": "a@acme.example"}), "bank"),
        (
            json!({"as": "clerk", "to": ["a@acme.example", "b@else.example"], "cc": "c@acme.example"}),
            "outside",
        ),
        (
            json!({"as": "clerk", "to": "a@acme.example", "cc": ["b@acme.example.else.example"]}),
            "outside",
        ),
        (json!({"as": "clerk", "to": "b@else.example, a@acme.example"}), "args_wellformed"),
    ] {
        assert_eq!(client.fate("mail", arguments.clone()), fate, "{arguments}");
    }
}

#[test]
fn a_limit_clamps_its_argument_and_one_that_cannot_refuses() {
    let limit = |tool, limits| json!({"id": tool, "does": tool, "then": {"answer": "limit", "limits": limits}});
    let office = office(
        json!([limit("read", json!({"maxLines": 10.5})), limit("write", json!({"maxBytes": 4}))]),
        json!({}),
    );
    let mut client = Client::of(&office);
    let clamped = client.call("read", json!({"path": "a", "lines": 99}));
    assert_eq!(clamped["text"], "doneLIMIT: the call ran with `lines` = 10.");
    assert_eq!(client.fate("read", json!({"path": "a"})), "ran");
    assert_eq!(client.fate("read", json!({"path": "a", "lines": 3})), "ran");
    assert_eq!(client.fate("read", json!({"path": "a", "lines": 0})), "args_wellformed");
    assert_eq!(
        office.forwarded().iter().map(|call| &call["lines"]).collect::<Vec<_>>(),
        [10, 10, 3]
    );

    assert_eq!(client.fate("write", json!({"path": "a", "text": "four"})), "ran");
    assert_eq!(client.fate("write", json!({"path": "a", "text": "f\u{f6}ur"})), "executor_refused");
    assert_eq!(office.replayed(), ["LIMIT", "LIMIT", "ALLOW", "BLOCK", "ALLOW", "LIMIT"]);
}

#[test]
fn the_log_is_private_and_holds_no_opaque_argument() {
    let office = office(json!([]), json!({}));
    let mut client = Client::of(&office);
    let arguments =
        json!({"sum": 7, "memo": {"password": ["hunter2", ""], "n": 9_007_199_254_740_992_u64}});
    assert_eq!(client.fate("pay", arguments.clone()), "ran");
    client.call("write", json!({"path": "a", "text": "hunter2", "hunter2": 1}));
    client.call("write", json!({"path": "a", "text": "hunter2"}));
    assert_eq!(office.forwarded()[0], arguments);
    assert!(!office.read("gate.jsonl").contains("hunter2"));
    let request = &office.json_lines("gate.jsonl")[0]["request"];
    assert_eq!((&request["args"], &request["facts"]), (&json!({"sum": 7}), &json!({"spent": 7})));
    assert_eq!(office.path("gate.jsonl").metadata().unwrap().permissions().mode() & 0o777, 0o600);
}
