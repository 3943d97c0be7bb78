//! Signed approvals and rulebook signatures.

use std::os::unix::fs::PermissionsExt;

use proptest::prelude::*;
use ruleproof::engine::{Decider, IssueError, PrivateKey, RejectionCode, Terms, sign_approval};
use ruleproof::json::Node;
use ruleproof::values::Timestamp;
use ruleproof::{Rulebook, Status};
use serde_json::{Value, json, to_value};

use crate::support::{Scratch, call, desk, load, merged, seeded};

pub const NOW: &str = "2026-10-05T12:00:00Z";

pub fn key() -> PrivateKey {
    PrivateKey::from_hex(&"07".repeat(32)).unwrap()
}

/// Payments wait for the law, for which `public_key` signs.
pub fn source(public_key: impl ToString) -> Value {
    let rules = json!([{"id": "ask", "does": "pay", "then": {"answer": "wait", "for": "approval", "by": "law"}}]);
    let key = json!({"keyId": "desk", "publicKey": public_key.to_string(), "authority": "law", "roleId": "clerk"});
    merged(desk(rules), json!({"trustedKeys": [key]}))
}

pub fn payment(sum: f64) -> Value {
    merged(call("pay", "bank", json!({})), json!({"args": {"sum": sum}, "now": NOW}))
}

/// An approval for the request's first wait, valid for the minute from [`NOW`].
pub fn approval(rulebook: &Rulebook, request: &Value) -> Value {
    let wanted = to_value(&rulebook.evaluate(&Node::from(request)).approval_requests[0]).unwrap();
    let [issued_at, expires_at] =
        [NOW, "2026-10-05T12:01:00Z"].map(|text| Timestamp::parse(text).unwrap());
    rulebook
        .issue_approval(&wanted, &key(), Terms { approver: None, issued_at, expires_at })
        .unwrap()
}

/// The status, or the code by which the approval was rejected.
fn verdict(rulebook: &Rulebook, request: &Value, approval: &Value) -> String {
    let request = merged(request.clone(), json!({"facts": {"approvedBy": approval}}));
    let decision = rulebook.evaluate(&Node::from(&request));
    decision
        .approvals_rejected()
        .first()
        .map_or(decision.status.name(), |rejection| rejection.code.name())
        .into()
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn tampering_with_any_signed_member_never_clears_a_wait(place: prop::sample::Index, symbol in "[0-9a-f]") {
        let rulebook = load(&source(key().public_key()));
        let genuine = approval(&rulebook, &payment(5.0));
        prop_assert_eq!(verdict(&rulebook, &payment(5.0), &genuine), "ALLOW");
        for (member, value) in genuine.as_object().unwrap() {
            let mut text = value.as_str().unwrap().to_owned();
            let place = place.index(text.len());
            text.replace_range(place..=place, &symbol);
            let changed = merged(genuine.clone(), json!({member: text}));
            let mut dropped = genuine.clone();
            dropped.as_object_mut().unwrap().remove(member);
            for forged in [changed, dropped].iter().filter(|forged| **forged != genuine) {
                prop_assert_ne!(verdict(&rulebook, &payment(5.0), forged), "ALLOW", "{}", forged);
            }
        }
    }

    #[test]
    fn a_replayed_nonce_never_clears_a_wait(mut consumed in prop::collection::vec(".*", 0..4), place: prop::sample::Index) {
        let rulebook = load(&source(key().public_key()));
        let approval = approval(&rulebook, &payment(5.0));
        let after = |consumed: &[String]| verdict(&rulebook, &merged(payment(5.0), json!({"consumedApprovals": consumed})), &approval);
        prop_assert_eq!(after(&consumed), "ALLOW");
        consumed.insert(place.index(consumed.len() + 1), approval["nonce"].as_str().unwrap().into());
        prop_assert_eq!(after(&consumed), "replayed");
    }

    #[test]
    fn another_argument_never_clears_a_wait(sum in 0.0..1e18_f64, other in 0.0..1e18_f64) {
        let rulebook = load(&source(key().public_key()));
        let approval = approval(&rulebook, &payment(sum));
        prop_assert_eq!(verdict(&rulebook, &payment(sum), &approval), "ALLOW");
        for other in [other, sum.next_up()].into_iter().filter(|&other| other != sum) {
            prop_assert_eq!(verdict(&rulebook, &payment(other), &approval), "args");
        }
    }
}

#[test]
fn an_approval_holds_for_one_request_and_its_window() {
    let rulebook = load(&source(key().public_key()));
    let genuine = approval(&rulebook, &payment(5.0));
    for (change, expected) in [
        (json!({"now": "2026-10-05T11:59:59.999Z"}), "not_yet_valid"),
        (json!({"now": "2026-10-05T12:00:59.999Z"}), "ALLOW"),
        (json!({"now": "2026-10-05T14:01+02:00"}), "expired"),
        (json!({"scope": "files"}), "scope"),
        (json!({"principal": {"id": "other"}}), "principal"),
        (
            json!({"participant": {"id": "clerk-2", "kind": "agent", "roleId": "clerk"}}),
            "participant",
        ),
    ] {
        assert_eq!(verdict(&rulebook, &merged(payment(5.0), change), &genuine), expected);
    }
    for (change, expected) in [
        (json!({"ruleId": "other"}), "rule"),
        (json!({"rulebookFingerprint": "0".repeat(64)}), "rulebook"),
        (json!({"tool": "read"}), "tool"),
        (json!({"authority": "team"}), "unverified"),
        (json!({"keyId": "other"}), "unverified"),
        (json!({"note": "extra members are signed too"}), "ALLOW"),
    ] {
        let signed =
            sign_approval(serde_json::from_value(merged(genuine.clone(), change)).unwrap(), &key())
                .unwrap();
        assert_eq!(verdict(&rulebook, &payment(5.0), &signed), expected);
    }
    let unverified = merged(
        payment(5.0),
        json!({"facts": {"approvedBy": merged(genuine, json!({"verified": true}))}}),
    );
    assert_eq!(rulebook.read(&Node::from(&unverified)).decide().status(), Status::Pause);
}

/// A folder with `desk.key`, a rulebook that trusts it, and a paused `call.json`; and the public key.
#[test]
fn a_decision_knows_why_an_approval_was_rejected() {
    let rulebook = load(&source(key().public_key()));
    let late = merged(
        payment(5.0),
        json!({
            "now": "2026-10-05T13:00:00Z", "facts": {"approvedBy": approval(&rulebook, &payment(5.0))},
        }),
    );
    let request = rulebook.read(&Node::from(&late)).verified();
    let rejected = |code| request.decide().rejected(code);
    assert!(rejected(RejectionCode::Expired) && !rejected(RejectionCode::Rulebook));
}

#[test]
fn a_malformed_approval_is_refused_and_a_bare_one_needs_no_time() {
    let rulebook = load(&source(key().public_key()));
    let missing = |approval: Value| {
        let request = call("pay", "bank", json!({"approvedBy": approval}));
        rulebook.read(&Node::from(&request)).decide().missing().unwrap_or_default().join(" ")
    };
    assert_eq!(missing(json!("someone")), "");
    assert_eq!(missing(json!({"id": "someone"})), "now");
    assert_eq!(missing(json!({"id": "someone", "requestDigest": 1})), "now");
    for member in ["nonce", "tool", "areaId", "signature"] {
        assert_eq!(missing(json!({"id": "someone", member: 1})), "approvedBy");
    }
}

#[test]
fn an_undeclared_tool_has_a_wait_only_if_the_rulebook_says_so() {
    let wait = |otherwise: &str, id: &str| {
        let rulebook = load(&merged(source(key().public_key()), json!({"otherwise": otherwise})));
        rulebook.wait_for(&json!({"ruleId": id, "rulebookFingerprint": rulebook.fingerprint()}))
    };
    std::assert_matches!(wait("wait-for-approval", "unknown_tool"), Ok(Decider::Builtin(_)));
    std::assert_matches!(wait("wait-for-approval", "other"), Err(IssueError::NoSuchWait(_)));
    std::assert_matches!(wait("deny", "unknown_tool"), Err(IssueError::NoSuchWait(_)));
}

#[test]
fn a_private_key_debugs_as_its_public_half() {
    assert_eq!(format!("{:?}", key()), format!("PrivateKey(for {})", key().public_key()));
}

fn with_key() -> (Scratch, String) {
    let scratch = Scratch::new().with("call.json", payment(250.0));
    let public_key = scratch.run("keygen desk.key").exits(0).out.trim().to_owned();
    (scratch.with("desk.json", source(&public_key)), public_key)
}

#[test]
fn a_private_key_is_never_printed_replaced_or_shared() {
    let (scratch, public_key) = with_key();
    let secret = scratch.read("desk.key");
    assert_eq!(scratch.path("desk.key").metadata().unwrap().permissions().mode() & 0o777, 0o600);
    assert_eq!(scratch.run("keygen desk.key --show-public").out.trim(), public_key);
    scratch.run("keygen desk.key").exits(2);
    scratch.run("compile desk.json -o desk.key").exits(2).says("private key");
    assert_eq!(scratch.read("desk.key"), secret);

    let seed = secret.trim().rsplit(':').next().unwrap();
    for misuse in [
        &format!("approve desk.json call.json --key {seed}"),
        "check desk.key",
        "fingerprint desk.key --canonical",
        "eval desk.json desk.key",
        "plan desk.json desk.key",
    ] {
        let run = scratch.run(misuse).exits(2);
        assert!(!(run.out + &run.err).contains(&seed[..16]), "{misuse}");
    }
    std::fs::set_permissions(scratch.path("desk.key"), PermissionsExt::from_mode(0o640)).unwrap();
    scratch.run("approve desk.json call.json --key desk.key --yes").exits(2).says("chmod 600");
}

#[test]
fn a_pause_is_approved_from_its_request_or_its_decision() {
    let (scratch, _) = with_key();
    scratch.write("pause.json", scratch.run("eval desk.json call.json --format json").exits(1).out);
    assert_eq!(
        scratch.run("approve desk.json call.json --key desk.key").exits(2).says("--yes").out,
        ""
    );
    let sign = |file| {
        scratch
            .run(&format!("approve desk.json {file} --key desk.key --issued-at {NOW} --yes"))
            .exits(0)
            .says("The rule ask.")
    };
    let approvals =
        [sign("call.json").says("\"sum\":250").json(), sign("pause.json").says("not shown").json()];
    assert_ne!(approvals[0]["nonce"], approvals[1]["nonce"]);
    for approval in approvals {
        assert_eq!(approval["expiresAt"], "2026-10-05T12:10:00Z");
        scratch
            .pipe(
                merged(payment(250.0), json!({"facts": {"approvedBy": approval}})).to_string(),
                "eval desk.json -",
            )
            .exits(0);
        scratch.pipe(approval.to_string(), "verify desk.json --approval -").exits(0);
        scratch
            .pipe(
                merged(approval, json!({"id": "other"})).to_string(),
                "verify desk.json --approval -",
            )
            .exits(1);
    }
}

#[test]
fn what_could_clear_no_wait_is_not_signed() {
    let (scratch, public_key) = with_key();
    scratch.run("keygen other.key").exits(0);
    scratch.run("approve desk.json call.json --key other.key --yes").exits(1).says("trustedKeys");
    scratch
        .run("approve desk.json call.json --key desk.key --yes --expires-in 0s")
        .exits(2)
        .says("later");
    scratch
        .run("approve desk.json call.json --key desk.key --yes --rule other")
        .exits(1)
        .says("Nothing here waits");

    scratch.write("pause.json", scratch.run("eval desk.json call.json --format json").out);
    let mut demoted = source(public_key);
    demoted["trustedKeys"][0]["authority"] = json!("team");
    scratch.write("desk.json", demoted.to_string());
    scratch.run("approve desk.json call.json --key desk.key --yes").exits(1).says("cannot give");
    scratch
        .run("approve desk.json pause.json --key desk.key --yes")
        .exits(1)
        .says("another fingerprint");
}

#[test]
fn a_pinned_command_refuses_any_other_rulebook() {
    let (scratch, public_key) = with_key();
    scratch.run("sign desk.json --key desk.key").exits(2).says("compile");
    scratch.run("compile desk.json -o book.json").exits(0);
    scratch.run("sign book.json --key desk.key -o book.sig").exits(0);
    scratch.write("desk.pub", format!("{public_key}\r\n"));
    scratch
        .run(&format!("verify book.json --signature book.sig --public-key {public_key}"))
        .exits(0);
    scratch
        .run("eval book.json call.json --signature book.sig --public-key desk.pub")
        .exits(1)
        .says("PAUSE");
    scratch.run("check book.json --public-key desk.pub").exits(2).says("needs a signature");

    scratch
        .run(&format!("verify book.json --signature book.sig --public-key {}", key().public_key()))
        .exits(1);
    scratch.write(
        "book.json",
        scratch.read("book.json").replace("\"findings\": []", "\"findings\": [1]"),
    );
    scratch
        .run("compile book.json --signature book.sig --public-key desk.pub")
        .exits(1)
        .says("bad-signature");
    scratch
        .run("eval book.json call.json --signature book.sig --public-key desk.pub")
        .exits(2)
        .says("bad-signature");
}
