//! What the library tells a caller about a request, short of deciding it.

use ruleproof::engine::LedgerLayout;
use ruleproof::json::Node;
use ruleproof::values::Timestamp;
use serde_json::{Value, json};

use crate::support::{call, desk, load, merged};

/// Paying depends on how often one has read.
fn source() -> Value {
    let history = json!([{"tools": "read", "op": ">", "value": 3}]);
    desk(json!([{"id": "r", "does": "pay", "history": history, "then": {"answer": "deny"}}]))
}

#[test]
fn history_is_needed_only_where_a_rule_counts_it_and_none_is_carried() {
    let rulebook = load(&source());
    let needs = |request: Value| rulebook.read(&Node::from(&request)).needs_history();
    assert!(needs(call("pay", "bank", json!({}))));
    assert!(!needs(call("read", "bank", json!({}))));
    assert!(!needs(merged(call("pay", "bank", json!({})), json!({"history": []}))));
}

#[test]
fn only_what_some_rule_counts_need_be_remembered() {
    let rulebook = load(&source());
    let layout = LedgerLayout::of(&rulebook);
    let matters = |tool| {
        let request = call(tool, "bank", json!({}));
        layout
            .is_changed_by(rulebook.read(&Node::from(&request)).as_history(Some(Timestamp::EPOCH)))
    };
    assert_eq!(["read", "pay"].map(matters), [true, false]);
}

#[test]
fn an_invalid_fact_has_no_value() {
    let rulebook = load(&source());
    let amount = rulebook.vocabulary().facts.find("amount").unwrap();
    let has_value = |given: Value| {
        let request = call("read", "bank", json!({"amount": given}));
        rulebook.read(&Node::from(&request)).fact(amount).is_some()
    };
    assert_eq!([json!(1), json!(-1)].map(has_value), [true, false]);
}

#[test]
fn a_refusal_does_not_reword_the_checks_that_passed() {
    let mut source = source();
    source["tools"][0]["scopes"] = json!(["files"]);
    let (rulebook, request) = (load(&source), call("read", "bank", json!({})));
    let decision = rulebook.evaluate(&Node::from(&request));
    assert_eq!((decision.trace.len(), &*decision.trace[0].reason), (2, "The role lists it."));
}

#[test]
fn what_several_rules_lack_is_named_once() {
    let rule = |id| {
        let history = json!([{"tools": "pay", "withinMinutes": 5, "op": ">=", "value": 1}]);
        json!({"id": id, "history": history, "then": {"answer": "deny"}})
    };
    let rulebook = load(&desk(json!([rule("first"), rule("second")])));
    let request = call("pay", "bank", json!({"amount": 1}));
    let request = rulebook.read(&(&request).into());
    assert_eq!(request.decide().missing().unwrap(), ["now", "history"]);
}
