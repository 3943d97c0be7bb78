//! Each warning appears when it should, and goes when its cause is mended.

use serde_json::{Value, json};

use super::{audited, each, paying, rule, wait};
use crate::support::{desk, load, merged};

#[track_caller]
fn warned(source: &Value) -> Value {
    let warnings = each(&audited(source, "", 0)["warnings"], "kind");
    audited(source, "--fail-on warning", i32::from(warnings != json!([])));
    warnings
}

fn with_key(source: Value, authority: &str) -> Value {
    merged(
        source,
        json!({"trustedKeys": [{"keyId": "k", "publicKey": "ab".repeat(32), "authority": authority}]}),
    )
}

#[test]
fn an_approval_needs_a_key_that_can_give_it() {
    let source = desk(json!([wait("asks", "law", paying(">", 5))]));
    assert_eq!(warned(&source), json!(["unsigned-approvals"]));
    assert_eq!(warned(&with_key(source.clone(), "team")), json!(["unclearable-wait"]));
    assert_eq!(warned(&with_key(source, "law")), json!([]));

    let source = merged(desk(json!([])), json!({"otherwise": "wait-for-approval"}));
    assert_eq!(warned(&source), json!(["unsigned-approvals"]));
}

#[test]
fn a_wait_for_a_tag_that_no_role_has_cannot_be_cleared() {
    let source = desk(json!([wait("asks", "tag:boss", paying(">", 5))]));
    let source = merged(source, json!({"tags": {"roles": ["boss"]}}));
    assert_eq!(warned(&source), json!(["unsigned-approvals", "unclearable-wait"]));
}

#[test]
fn an_allow_that_never_gets_its_way() {
    let source = |from| {
        let allow = merged(paying(">", from), json!({"setBy": "law"}));
        desk(json!([rule("may", "allow", allow), rule("large", "deny", paying(">", 500))]))
    };
    assert_eq!(warned(&source(500)), json!(["futile-allow"]));
    assert_eq!(warned(&source(499)), json!([]));
}

#[test]
fn a_denied_role_that_can_delegate_its_way_round() {
    let mut source = desk(json!([rule(
        "no",
        "deny",
        json!({"who": "reader", "does": "read", "where": "bank"})
    )]));
    let warning = &audited(&source, "", 0)["warnings"][0];
    assert_eq!(warning["message"], "`reader` gets round `no` by delegating to `clerk`.");
    assert!(load(&source).evaluate(&(&warning["witness"]).into()).status.may_run());
    source["rules"][0]["who"] = json!("*");
    assert_eq!(warned(&source), json!([]));
}

#[test]
fn a_listed_action_that_is_always_blocked() {
    assert_eq!(
        warned(&desk(json!([rule("no", "deny", paying(">=", 0))]))),
        json!(["unusable-action"])
    );
    assert_eq!(warned(&desk(json!([rule("no", "deny", paying(">", 0))]))), json!([]));
}

#[test]
fn an_unknown_member_of_a_compiled_rulebook() {
    let mut compiled = load(&desk(json!([]))).document().clone();
    compiled["trustedKey"] = json!([]);
    let sealed =
        json!({"findings": [], "fingerprint": ruleproof::json::Fingerprint::of(&compiled)});
    assert_eq!(warned(&merged(compiled, sealed)), json!(["unknown-member"]));
}
