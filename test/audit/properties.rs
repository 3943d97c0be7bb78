//! `prove`, and `audit --properties`.

use serde_json::{Value, json};

use super::{each, paying, rule, wait};
use crate::support::{Scratch, desk, merged};

fn source() -> Value {
    let mut source = desk(json!([
        rule("huge", "deny", paying(">", 5000)),
        wait("large", "team", paying(">", 500)),
        {"id": "rate", "does": "pay", "where": "bank", "then": {"answer": "limit", "limits": {"maxRate": 10}}},
    ]));
    source["facts"].as_array_mut().unwrap().push(json!({"id": "vendor", "type": "string"}));
    source
}

fn scratch(properties: Value) -> Scratch {
    Scratch::new()
        .with("book.json", source())
        .with("claims.json", json!({"properties": properties}))
}

/// The result for one property, which exits with `code`.
#[track_caller]
fn proof(selection: Value, claim: Value, code: i32) -> Value {
    let scratch = scratch(json!([merged(merged(selection, claim), json!({"id": "p"}))]));
    scratch.run("prove book.json claims.json --format json").exits(code).json()["properties"][0]
        .take()
}

#[test]
fn a_proof_names_the_rules_that_it_rests_on() {
    let proof = proof(paying(">", 9000), json!({"always": ["BLOCK"], "who": "clerk"}), 0);
    assert_eq!((&proof["result"], &proof["restsOn"]), (&json!("proved"), &json!(["huge"])));
    assert!(proof.get("onlyUnlisted").is_none());
}

#[test]
fn a_proof_says_when_only_a_role_list_holds_it_up() {
    let proof = proof(json!({"who": "reader", "does": "pay"}), json!({"always": ["BLOCK"]}), 0);
    assert_eq!(
        (&proof["onlyUnlisted"], &proof["restsOn"]),
        (&json!(true), &json!(["role_permits_tool"]))
    );
}

#[test]
fn a_refutation_is_a_small_request() {
    let claim = json!({"always": ["PAUSE", "BLOCK"]});
    let refuted = proof(paying(">=", 500), claim.clone(), 1);
    assert_eq!(refuted["message"], "`clerk` does `pay` in `files`, with amount = 500: ALLOW");
    assert!(refuted.get("approved").is_none());
    proof(paying(">", 500), claim.clone(), 0);
    assert_eq!(
        proof(paying(">", 500), merged(claim, json!({"approved": true})), 1)["approved"],
        true
    );
}

#[test]
fn a_string_that_only_a_property_mentions_is_told_from_others() {
    let vendor =
        |op| json!({"does": "read", "when": [{"fact": "vendor", "op": op, "value": "other"}]});
    assert_eq!(
        proof(vendor("=="), json!({"always": ["BLOCK"]}), 1)["witness"]["facts"]["vendor"],
        "other"
    );
    assert_ne!(
        proof(vendor("!="), json!({"always": ["BLOCK"]}), 1)["witness"]["facts"]["vendor"],
        "other"
    );
}

#[test]
fn limits_and_approvals_are_proved_approved_or_not() {
    let (bank, limit) =
        (json!({"does": "pay", "where": "bank"}), |most| json!({"limitAtMost": {"maxRate": most}}));
    proof(bank.clone(), limit(10), 0);
    assert_eq!(proof(bank, limit(9), 1)["result"], "refuted");
    assert_eq!(proof(json!({"does": "pay"}), limit(10), 1)["witness"]["scope"], "files");
    proof(paying(">", 500), json!({"approvalBy": "team"}), 0);
    assert_eq!(proof(paying(">", 500), json!({"approvalBy": "law"}), 1)["approved"], true);
}

#[test]
fn a_property_that_claims_nothing_is_vacuous() {
    let never = [
        json!({"fact": "amount", "op": "<", "value": 1}),
        json!({"fact": "amount", "op": ">", "value": 2}),
    ];
    for (selection, claim) in [
        (json!({"when": never}), json!({"always": ["BLOCK"]})),
        (paying(">", 1), json!({"absent": ["amount"], "sometimes": ["ALLOW"]})),
        (paying(">", 5000), json!({"limitAtMost": {"maxRate": 1}})),
    ] {
        assert_eq!(proof(selection, claim, 1)["result"], "vacuous");
    }
}

#[test]
fn an_undecided_property_is_unknown() {
    let scratch = scratch(json!([{"id": "p", "sometimes": ["PAUSE"]}]));
    scratch.run("prove book.json claims.json").exits(0);
    let result =
        scratch.run("prove book.json claims.json --budget 0 --format json").exits(2).json();
    assert_eq!(result["properties"][0]["result"], "unknown");
}

#[test]
fn a_broken_file_gets_every_problem_and_no_verdict() {
    let scratch = scratch(json!([
        {"id": "a", "who": "clerc", "always": ["DENY"]},
        {"id": "a", "alway": ["BLOCK"]},
        {"id": "c", "absent": ["amout"], "limitAtMost": {"maxRat": 1}, "approved": true},
        {"id": "d", "approvalBy": "clerk"},
        {"id": "e", "always": ["BLOCK"], "sometimes": ["BLOCK"]},
    ]));
    let places = [
        "0/who",
        "0/always/0",
        "1/id",
        "1/alway",
        "2/absent/0",
        "2/limitAtMost/maxRat",
        "2/approved",
        "3/approvalBy",
        "4",
    ];
    for command in ["prove book.json claims.json", "audit book.json --properties claims.json"] {
        places
            .iter()
            .fold(scratch.run(command).exits(2), |run, it| run.says(&format!("/properties/{it}")));
    }
    scratch.pipe(r#"{"properties": []}"#, "prove book.json -").exits(2).says("not empty");
}

#[test]
fn an_audit_fails_on_a_refuted_property() {
    let scratch = scratch(json!([
        {"id": "reads", "does": "read", "always": ["ALLOW"]},
        {"id": "pays", "does": "pay", "always": ["ALLOW"]},
    ]));
    scratch.run("audit book.json").exits(0);
    let audit =
        scratch.run("audit book.json --properties claims.json --format json").exits(1).json();
    assert_eq!(each(&audit["properties"], "result"), json!(["proved", "refuted"]));
    assert_eq!(each(&audit["properties"], "fails"), json!([null, true]));
    insta::assert_snapshot!(scratch.run("prove book.json claims.json").exits(1).out);
}

#[test]
fn a_rule_that_backs_up_a_role_list_keeps_a_proof_from_resting_on_the_list_alone() {
    let proof = proof(paying(">", 9000), json!({"always": ["BLOCK"], "who": "reader"}), 0);
    assert!(proof.get("onlyUnlisted").is_none(), "{proof}");
}
