//! Ed25519 keys, signed approvals and rulebook signatures.

use std::fmt;

use ed25519_dalek::{Signature, Signer, SigningKey, VerifyingKey};
use serde_json::{Map, Value, json};

use crate::json::{Json, Node, canonical, lower_hex};
use crate::model::{Dialect, Id, TrustedKey, Vocabulary};
use crate::values::Timestamp;

/// The strings that every signed approval has, its signature aside.
const SHARED_MEMBERS: &[&str] = &[
    "spec",
    "id",
    "ruleId",
    "rulebookFingerprint",
    "participantId",
    "nonce",
    "issuedAt",
    "expiresAt",
    "keyId",
];

/// The strings that tie a dialect's approval to one request.
pub(super) fn own_members(dialect: Dialect) -> &'static [&'static str] {
    match dialect {
        Dialect::Agents => &["principalId", "tool", "scope", "argsDigest"],
        Dialect::Robots => &["action", "areaId"],
    }
}

/// The members of a signed approval in either dialect.
pub(super) fn signed_members() -> impl Iterator<Item = &'static str> {
    SHARED_MEMBERS
        .iter()
        .chain(Dialect::ALL.iter().flat_map(|&dialect| own_members(dialect)))
        .copied()
        .chain(["signature"])
}

/// Why something could not be signed, or does not verify.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum SignatureError {
    /// A key is not 32 bytes of hex. The text is left out, for it may be a private key.
    #[error("an Ed25519 key is 64 lower-case hex digits")]
    MalformedKey,
    /// A member is absent or malformed.
    #[error("`{0}` is missing or malformed")]
    Malformed(&'static str),
    /// The approval would never be valid.
    #[error("`expiresAt` must be later than `issuedAt`")]
    EmptyWindow,
    /// The key is not among the trusted ones.
    #[error("the key `{0}` is not trusted")]
    UntrustedKey(String),
    /// The approval claims an authority or role that its key does not have.
    #[error("the approval's `{0}` is not its key's")]
    Overclaims(&'static str),
    /// The signature is for a rulebook with another fingerprint.
    #[error("the signature is for another rulebook")]
    OtherRulebook,
    /// The signature is not that key's, or what it covers has changed.
    #[error("the signature does not match: another key made it, or what was signed has changed")]
    Mismatch,
}

/// A key that signs. Nothing prints it but [`expose_hex`](Self::expose_hex).
pub struct PrivateKey(SigningKey);

impl PrivateKey {
    /// A new key from the system's randomness.
    pub fn generate() -> std::io::Result<Self> {
        let mut seed = [0; 32];
        getrandom::fill(&mut seed).map_err(std::io::Error::other)?;
        Ok(Self(SigningKey::from_bytes(&seed)))
    }

    /// Reads a seed in hex.
    pub fn from_hex(seed: &str) -> Result<Self, SignatureError> {
        lower_hex(seed)
            .map(|seed| Self(SigningKey::from_bytes(&seed)))
            .ok_or(SignatureError::MalformedKey)
    }

    /// The seed in hex, for writing to a key file.
    pub fn expose_hex(&self) -> String {
        hex::encode(self.0.as_bytes())
    }

    /// The key that verifies its signatures.
    pub fn public_key(&self) -> PublicKey {
        PublicKey(self.0.verifying_key())
    }

    fn sign(&self, message: &impl Json) -> String {
        hex::encode(self.0.sign(canonical(message).as_bytes()).to_bytes())
    }
}

impl fmt::Debug for PrivateKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "PrivateKey(for {})", self.public_key())
    }
}

/// A key that verifies. It is shown in hex.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct PublicKey(VerifyingKey);

impl PublicKey {
    /// Reads a key in hex.
    pub fn from_hex(key: &str) -> Result<Self, SignatureError> {
        lower_hex(key)
            .and_then(|key| VerifyingKey::from_bytes(&key).ok())
            .map(Self)
            .ok_or(SignatureError::MalformedKey)
    }

    fn verify(&self, message: &impl Json, signature: Option<&str>) -> Result<(), SignatureError> {
        let signature =
            signature.and_then(lower_hex).ok_or(SignatureError::Malformed("signature"))?;
        self.0
            .verify_strict(canonical(message).as_bytes(), &Signature::from_bytes(&signature))
            .or(Err(SignatureError::Mismatch))
    }
}

impl fmt::Display for PublicKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&hex::encode(self.0.as_bytes()))
    }
}

/// A trusted key, and what its approvals may claim.
#[derive(Debug, Clone, Copy)]
pub struct ApprovalKey<'k> {
    /// The key, in hex.
    pub public_key: &'k str,
    /// Its authority.
    pub authority: Option<&'k str>,
    /// Its role.
    pub role: Option<&'k str>,
}

impl<'k> ApprovalKey<'k> {
    /// One of a rulebook's trusted keys.
    pub fn trusted(key: Id<TrustedKey>, vocabulary: &'k Vocabulary) -> Self {
        let key = &vocabulary.trusted_keys[key];
        Self {
            public_key: &key.public_key,
            authority: key.authority.map(|authority| vocabulary.authorities[authority].id.as_str()),
            role: key.role.map(|role| vocabulary.roles[role].id.as_str()),
        }
    }
}

/// An approval that a trusted key signed. Only [`verify`](Self::verify) makes one: it cannot be built
///
/// ```compile_fail,E0423
/// use ruleproof::{engine::VerifiedApproval, json::Node};
/// let forged = VerifiedApproval(Node::Null);
/// ```
///
/// or read from data.
///
/// ```compile_fail,E0277
/// let forged: ruleproof::engine::VerifiedApproval = serde_json::from_str(r#"{"verified": true}"#).unwrap();
/// ```
#[derive(Debug, Clone)]
pub struct VerifiedApproval<'a>(Node<'a>);

impl<'a> VerifiedApproval<'a> {
    /// Checks an approval's shape, key, claims and signature. `trusted` looks a key up by its id.
    ///
    /// What the approval is bound to, its times and its nonce are judged when it is used.
    pub fn verify<'k>(
        approval: &Node<'a>,
        trusted: impl Fn(&str) -> Option<ApprovalKey<'k>>,
    ) -> Result<Self, SignatureError> {
        let signed = signed_part(approval)?;
        let text = |key| approval.get(key).and_then(Node::as_str);
        let key_id = text("keyId").unwrap_or_default();
        let key = trusted(key_id).ok_or_else(|| SignatureError::UntrustedKey(key_id.into()))?;
        for (member, granted) in [("authority", key.authority), ("roleId", key.role)] {
            if approval.get(member).is_some() && (granted.is_none() || text(member) != granted) {
                return Err(SignatureError::Overclaims(member));
            }
        }
        PublicKey::from_hex(key.public_key)?.verify(&signed, text("signature"))?;
        Ok(Self(approval.clone()))
    }

    /// The approval.
    pub fn json(&self) -> &Node<'a> {
        &self.0
    }
}

/// Adds a `signature` to an approval that has every other member.
pub fn sign_approval(
    approval: Map<String, Value>,
    key: &PrivateKey,
) -> Result<Value, SignatureError> {
    let mut approval = Value::Object(approval);
    let time = |key| {
        approval[key].as_str().and_then(Timestamp::parse).ok_or(SignatureError::Malformed(key))
    };
    if time("expiresAt")? <= time("issuedAt")? {
        return Err(SignatureError::EmptyWindow);
    }
    approval["signature"] = key.sign(&signed_part(&Node::from(&approval))?).into();
    Ok(approval)
}

/// What an approval's signature covers, if the approval has the members of a signed one.
fn signed_part<'a>(approval: &Node<'a>) -> Result<Node<'a>, SignatureError> {
    let text =
        |key| approval.get(key).and_then(Node::as_name).ok_or(SignatureError::Malformed(key));
    let spec = text("spec")?;
    let dialect = Dialect::ALL.iter().find(|dialect| dialect.words().approval_spec == spec);
    for &key in
        SHARED_MEMBERS.iter().chain(own_members(*dialect.ok_or(SignatureError::Malformed("spec"))?))
    {
        let value = text(key)?;
        if matches!(key, "rulebookFingerprint" | "argsDigest") && lower_hex::<32>(value).is_none() {
            return Err(SignatureError::Malformed(key));
        }
    }
    let members = approval.as_object().unwrap_or_default().iter();
    Ok(Node::Object(
        members.filter(|(key, _)| key != "signature" && key != "verified").cloned().collect(),
    ))
}

/// A signature over the whole of a compiled rulebook, findings included.
pub fn sign_rulebook(rulebook: &Value, key_id: &str, key: &PrivateKey) -> Value {
    json!({"keyId": key_id, "fingerprint": rulebook["fingerprint"], "signature": key.sign(rulebook)})
}

/// Checks a rulebook signature against a key that is held outside the rulebook.
pub fn verify_rulebook(
    rulebook: &Value,
    signature: &Value,
    key: &PublicKey,
) -> Result<(), SignatureError> {
    let text = |key| {
        signature[key]
            .as_str()
            .filter(|text| !text.is_empty())
            .ok_or(SignatureError::Malformed(key))
    };
    text("keyId")?;
    if rulebook["fingerprint"] != text("fingerprint")? {
        return Err(SignatureError::OtherRulebook);
    }
    key.verify(rulebook, signature["signature"].as_str())
}
