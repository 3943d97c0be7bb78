//! Cases about canonical text, digests and signatures.

use ruleproof::engine::{ApprovalKey, PublicKey, VerifiedApproval, verify_rulebook};
use ruleproof::json::{self, Fingerprint, Node};
use serde_json::{Value, json};

use crate::case::{Case, Failure};
use crate::compare::{items, same};

pub fn canonical(case: &Case, expected: &Value) -> Result<(), Failure> {
    same(&json!(json::canonical(&case["value"])), expected)
}

pub fn fingerprint(case: &Case, expected: &Value) -> Result<(), Failure> {
    same(&json!(Fingerprint::of(&case["value"])), expected)
}

pub fn sha256(case: &Case, expected: &Value) -> Result<(), Failure> {
    same(
        &json!(Fingerprint::of_text(case["text"].as_str().ok_or("the case has no `text`")?)),
        expected,
    )
}

pub fn approval(case: &Case, expected: &Value) -> Result<(), Failure> {
    let trusted = |id: &str| {
        let key = items(&case["trustedKeys"]).find(|key| key["keyId"] == id)?;
        Some(ApprovalKey {
            public_key: key["publicKey"].as_str()?,
            authority: key["authority"].as_str(),
            role: key["roleId"].as_str(),
        })
    };
    same(
        &json!(VerifiedApproval::verify(&Node::from(&case["approval"]), trusted).is_ok()),
        &expected["ok"],
    )
}

pub fn rulebook_signature(case: &Case, expected: &Value) -> Result<(), Failure> {
    let (rulebook, key) = (
        case.input("rulebook")?,
        PublicKey::from_hex(case["publicKey"].as_str().unwrap_or_default()),
    );
    same(
        &json!(key.and_then(|key| verify_rulebook(&rulebook, &case["signature"], &key)).is_ok()),
        &expected["ok"],
    )
}
