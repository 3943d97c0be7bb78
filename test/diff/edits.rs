//! Each kind of edit gets its direction, and is named as the cause.

use ruleproof::verify::diff::{Aspect, Direction, Verdict};
use serde_json::{Value, json};

use super::{compared, with};
use crate::support::{desk, merged};

fn key(id: &str, digit: char, authority: &str) -> Value {
    json!({"keyId": id, "publicKey": digit.to_string().repeat(64), "authority": authority})
}

fn base() -> Value {
    let over = |amount: u32| json!([{"fact": "amount", "op": ">", "value": amount}]);
    let rules = json!([
        {"id": "cap", "does": "tag:money", "when": over(500), "then": {"answer": "deny"}},
        {"id": "large", "does": "pay", "when": over(100), "then": {"answer": "wait", "for": "approval", "by": "law"}},
        {"id": "rate", "does": "read", "then": {"answer": "limit", "limits": {"maxRate": 10}}},
    ]);
    let twice = json!({"kind": "at_most", "tools": "pay", "count": 2});
    let more = json!({
        "tags": {"tools": ["money"], "scopes": [], "roles": []},
        "trustedKeys": [key("judge", 'a', "law"), key("lead", 'b', "team")],
        "planRules": [{"id": "twice", "text": "Twice.", "setBy": "team", "who": "*", "check": twice}],
    });
    merged(desk(rules), more)
}

/// Asserts that an edit only loosens, in this aspect, for this reason; and that undoing it only tightens.
#[track_caller]
fn loosens(pointer: &str, value: Value, aspect: Aspect, summary: &str) {
    let (old, new) = (base(), with(&base(), pointer, value));
    let diff = compared(&old, &new);
    assert_eq!(diff.edits.iter().map(|edit| edit.summary.as_str()).collect::<Vec<_>>(), [summary]);
    assert_eq!((diff.verdict, diff.changes[0].aspect), (Verdict::Looser, aspect));
    assert_eq!(compared(&new, &old).verdict, Verdict::Stricter);
}

#[test]
fn rules() {
    loosens("/rules/0", Value::Null, Aspect::Status, "rule `cap` was removed");
    loosens(
        "/rules/0/when/0/value",
        json!(500f64.next_up()),
        Aspect::Status,
        "rule `cap` changed its `when`",
    );
    loosens(
        "/rules/2/then/limits/maxRate",
        json!(11),
        Aspect::Limit,
        "rule `rate` changed its `then`",
    );
}

#[test]
fn declarations() {
    let status = |pointer, value, summary| loosens(pointer, value, Aspect::Status, summary);
    status("/tools/1/tags", Value::Null, "tool `pay` lost the tag `money`");
    status("/roles/1/tools/-", json!("pay"), "role `reader` gained the tool `pay`");
    status(
        "/roles/-",
        json!({"id": "new", "name": "N", "kind": "agent", "tools": ["read"]}),
        "role `new` was added",
    );
    status("/scopes/-", json!({"id": "web", "name": "Web"}), "scope `web` was added");
    status("/facts/0/min", json!(-1), "fact `amount` changed its `min` from 0 to -1");
    status(
        "/otherwise",
        json!("wait-for-approval"),
        r#"`otherwise` changed from "deny" to "wait-for-approval""#,
    );
    status(
        "/limits/1/requestedFact",
        json!("amount"),
        r#"limit `maxRate` changed its `requestedFact` from none to "amount""#,
    );
}

#[test]
fn a_default_is_one_edit_however_many_rules_it_moves() {
    let diff = compared(&with(&base(), "/facts/0/default", json!(501)), &base());
    assert_eq!(diff.verdict, Verdict::Looser);
    assert_eq!(diff.edits.len(), 1);
    assert_eq!(diff.edits[0].summary, "fact `amount` changed its `default` from 501 to 0");
}

#[test]
fn who_can_approve() {
    let approvers = |pointer, value, summary| loosens(pointer, value, Aspect::Approvers, summary);
    approvers("/rules/1/then/by", json!("team"), "rule `large` changed its `then`");
    approvers("/trustedKeys/-", key("clerk", 'c', "law"), "key `clerk` was added");
    approvers(
        "/trustedKeys/1/authority",
        json!("law"),
        r#"key `lead` changed its `authority` from "team" to "law""#,
    );
    approvers("/trustedKeys", Value::Null, "key `judge` was removed, key `lead` was removed");
    approvers(
        "/authorities",
        json!([{"id": "team"}, {"id": "law"}]),
        r#"`authorities` changed from ["law","team"] to ["team","law"]"#,
    );
    let replaced = with(&base(), "/trustedKeys/0", key("judge", 'c', "law"));
    assert_eq!(compared(&base(), &replaced).verdict, Verdict::Mixed);
}

#[test]
fn without_keys_a_lower_claim_is_still_looser() {
    let old = with(&base(), "/trustedKeys", Value::Null);
    assert_eq!(
        compared(&old, &with(&old, "/rules/1/then/by", json!("team"))).verdict,
        Verdict::Looser
    );
}

#[test]
fn a_wait_for_a_role_is_looser_without_keys_or_with_more_roles() {
    let mut keyed = with(&base(), "/rules/1/then/by", json!("tag:senior"));
    keyed["roles"][0]["tags"] = json!(["senior"]);
    keyed["trustedKeys"][0]["roleId"] = json!("clerk");
    let open = with(&keyed, "/trustedKeys", Value::Null);
    assert_eq!(compared(&keyed, &open).verdict, Verdict::Looser);
    assert_eq!(compared(&open, &keyed).verdict, Verdict::Stricter);
    assert_eq!(
        compared(&open, &with(&open, "/roles/1/tags", json!(["senior"]))).verdict,
        Verdict::Looser
    );
    assert_eq!(
        compared(&keyed, &with(&keyed, "/trustedKeys/1/roleId", json!("clerk"))).verdict,
        Verdict::Looser
    );
    assert_eq!(
        compared(&keyed, &with(&keyed, "/trustedKeys/1/roleId", json!("reader"))).verdict,
        Verdict::Equivalent
    );
}

#[test]
fn a_wait_that_moves_to_other_requests_is_looser_for_some() {
    let mut old = base();
    let always = merged(old["rules"][1].clone(), json!({"id": "always", "when": []}));
    old["rules"].as_array_mut().unwrap().push(always);
    let diff = compared(&old, &with(&old, "/rules/1/when/0/op", json!("<")));
    assert_eq!((diff.verdict, diff.changes[0].aspect), (Verdict::Mixed, Aspect::Approvers));
}

#[test]
fn declaring_a_tool_refuses_arguments_that_were_not_looked_at() {
    let old = with(&base(), "/otherwise", json!("wait-for-approval"));
    let mut new = with(&old, "/tools/-", json!({"id": "mail", "kinds": ["agent"]}));
    for role in [0, 1] {
        new = with(&new, &format!("/roles/{role}/tools/-"), json!("mail"));
    }
    assert_eq!(compared(&old, &new).verdict, Verdict::Mixed);
}

#[test]
fn two_defaults_with_the_same_effect_are_both_named() {
    let flagged = |default: bool| {
        let denies = |id, scope| json!({"id": id, "where": scope, "when": [{"fact": id, "op": "==", "value": true}], "then": {"answer": "deny"}});
        let facts =
            ["late", "large"].map(|id| json!({"id": id, "type": "boolean", "default": default}));
        let mut source = desk(json!([denies("late", "files"), denies("large", "bank")]));
        source["facts"].as_array_mut().unwrap().extend(facts);
        source
    };
    let diff = compared(&flagged(true), &flagged(false));
    let mut causes: Vec<_> = diff.changes.iter().flat_map(|change| &change.rule_ids).collect();
    causes.sort();
    causes.dedup();
    assert_eq!(causes, ["large", "late"]);
}

#[test]
fn one_approval_instead_of_two_is_looser() {
    let old = with(&base(), "/rules/-", with(&base()["rules"][1], "/id", json!("again")));
    let diff = compared(&old, &base());
    assert_eq!((diff.verdict, diff.changes[0].aspect), (Verdict::Looser, Aspect::Approvers));
    assert_eq!(diff.edits[0].summary, "rule `again` was removed");
}

#[test]
fn a_wait_that_an_approval_can_now_clear_is_looser_once_approved() {
    let diff = compared(
        &with(&base(), "/rules/1/then", json!({"answer": "wait", "for": "condition"})),
        &base(),
    );
    assert_eq!(diff.verdict, Verdict::Looser);
    assert!(diff.changes.iter().all(|change| change.approved));
}

#[test]
fn a_stricter_status_does_not_hide_a_lost_limit() {
    let old = with(&base(), "/rules/2/then/limits", json!({"maxAmount": 5}));
    let old = with(&old, "/facts/0/max", json!(5));
    let old = with(&old, "/rules", json!([old["rules"][2]]));
    assert_eq!(
        compared(&old, &with(&old, "/rules/0/then/limits", json!({"maxRate": 1}))).verdict,
        Verdict::Mixed
    );
}

#[test]
fn two_edits_with_the_same_effect_are_both_named() {
    let on = |id: &str, amount: u32| json!({"id": id, "does": "pay", "when": [{"fact": "amount", "op": "==", "value": amount}], "then": {"answer": "deny"}});
    let diff = compared(&desk(json!([on("a", 1), on("b", 2)])), &desk(json!([])));
    assert_eq!(diff.edits.len(), 2);
    assert_eq!(
        diff.changes.iter().map(|change| change.rule_ids.join(" ")).collect::<Vec<_>>(),
        ["a b", "a b"]
    );
}

#[test]
fn plan_rules() {
    loosens(
        "/planRules/0/check/count",
        json!(3),
        Aspect::PlanRule,
        "plan rule `twice` changed its `check`",
    );
    loosens(
        "/planRules/0/who",
        json!("reader"),
        Aspect::PlanRule,
        "plan rule `twice` changed its `who`",
    );
    loosens("/planRules", Value::Null, Aspect::PlanRule, "plan rule `twice` was removed");
    let diff = compared(&base(), &with(&base(), "/planRules/0/check/tools", json!("read")));
    assert_eq!((diff.verdict, diff.changes[0].direction), (Verdict::Looser, Direction::Unanalysed));
}

#[test]
fn every_kind_of_plan_rule_has_a_direction() {
    let verdict = |old: &Value, new: &Value| {
        let [old, new] = [old, new].map(|check| with(&base(), "/planRules/0/check", check.clone()));
        compared(&old, &new).verdict
    };
    let both = json!(["read", "pay"]);
    let ends_in = json!({"kind": "ends_in", "scopes": "bank"});
    let ends_with = json!({"kind": "ends_with", "tools": "pay"});
    let at_least = json!({"kind": "at_least", "tools": "read", "count": 2});
    let before = json!({"kind": "before", "first": "read", "then": both, "sameScope": true});
    for (strict, edit) in [
        (&ends_in, json!({"scopes": "*"})),
        (&ends_with, json!({"tools": both})),
        (&at_least, json!({"tools": both})),
        (&at_least, json!({"count": 1})),
        (&before, json!({"first": both})),
        (&before, json!({"then": "pay"})),
        (&before, json!({"sameScope": false})),
    ] {
        let loose = merged(strict.clone(), edit);
        assert_eq!(verdict(strict, strict), Verdict::Equivalent, "{strict}");
        assert_eq!(verdict(strict, &loose), Verdict::Looser, "{loose}");
        assert_eq!(verdict(&loose, strict), Verdict::Stricter, "{loose}");
    }
}

#[test]
fn effects_are_unanalysed() {
    let spends = json!([{"op": "add", "fact": "amount", "value": 1}]);
    let diff = compared(&base(), &with(&base(), "/tools/1/effects", spends));
    let change = &diff.changes[0];
    assert_eq!(
        (diff.verdict, change.direction, change.aspect),
        (Verdict::Looser, Direction::Unanalysed, Aspect::Effects)
    );
}

#[test]
fn arguments() {
    let required = with(&base(), "/tools/1/args/sum/required", json!(true));
    assert_eq!(compared(&base(), &required).verdict, Verdict::Stricter);
    assert_eq!(
        compared(&required, &with(&base(), "/tools/1/args/sum/required", Value::Null)).verdict,
        Verdict::Equivalent
    );

    // The sum now goes to a fact that no rule reads, so any sum passes.
    let old = with(&required, "/facts/-", json!({"id": "note", "type": "number", "min": 0}));
    let diff = compared(&old, &with(&old, "/tools/1/args/sum/fact", json!("note")));
    let mut witnesses = diff
        .edits
        .iter()
        .flat_map(|edit| &edit.changes)
        .filter(|change| change.rule_ids == ["cap"]);
    assert!(witnesses.any(|it| it.direction == Direction::Looser
        && it.witness.as_ref().unwrap()["args"]["sum"] == 501));
}

#[test]
fn what_changes_no_decision_is_equivalent() {
    let same = [
        ("/rules/0/id", json!("renamed")),
        ("/rules/0/text", json!("Reworded.")),
        ("/rules/0/does", json!("pay")),
        ("/rules/0/when/0", json!({"fact": "amount", "op": ">=", "value": 500f64.next_up()})),
        ("/rules/1/id", json!("renamed")),
        (
            "/rules/-",
            json!({"id": "ok", "text": "Ok.", "setBy": "team", "who": "*", "does": "*", "where": "*", "then": {"answer": "allow"}}),
        ),
        ("/trustedKeys/0/keyId", json!("renamed")),
        ("/trustedKeys/-", key("clerk", 'c', "team")),
        ("/planRules/0/id", json!("renamed")),
        ("/tools/0/effects", json!([])),
    ];
    for (pointer, value) in same {
        let diff = compared(&base(), &with(&base(), pointer, value));
        assert_eq!((diff.verdict, diff.changes), (Verdict::Equivalent, Vec::new()), "{pointer}");
    }
}
