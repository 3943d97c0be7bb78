//! Issues a signed approval for one approval request.

use serde_json::{Map, Value};

use super::signature::own_members;
use super::{ApprovalKey, Decider, Engine, PrivateKey, SignatureError, sign_approval};
use crate::model::{Builtin, Otherwise, TrustedKey};
use crate::values::Timestamp;

/// The member by which an approval also binds the arguments that a request leaves out, because no fact
/// can hold them. It is signed if the approval request has it.
pub const CALL_DIGEST: &str = "callDigest";

/// What an approval says beyond what it is bound to.
#[derive(Debug, Clone, Copy)]
pub struct Terms<'t> {
    /// Who approves. The key's id stands in if this is absent.
    pub approver: Option<&'t str>,
    /// From when it is valid.
    pub issued_at: Timestamp,
    /// From when it no longer is.
    pub expires_at: Timestamp,
}

/// Why no approval was issued. None that was would have cleared the wait.
#[derive(Debug, thiserror::Error)]
pub enum IssueError {
    /// The request was made under another rulebook.
    #[error("the approval request is for a rulebook with another fingerprint")]
    OtherRulebook,
    /// The request names no approval wait of this rulebook.
    #[error("the rulebook has no approval wait `{0}`")]
    NoSuchWait(String),
    /// The rulebook does not trust the key.
    #[error("the rulebook's `trustedKeys` do not have this key, whose public half is {0}")]
    UntrustedKey(String),
    /// The rulebook trusts the key, but not for this wait.
    #[error("`{rule}` needs approval by {by}, which this key cannot give")]
    Insufficient {
        /// The wait.
        rule: String,
        /// Whom it asks for.
        by: String,
    },
    /// The request or the terms are malformed.
    #[error(transparent)]
    Signature(#[from] SignatureError),
    /// There is no nonce to be had.
    #[error("the system gave no randomness: {0}")]
    Randomness(getrandom::Error),
}

impl Engine {
    /// The approval wait that an entry of a PAUSE's `approvalRequests` is for.
    pub fn wait_for(&self, approval_request: &Value) -> Result<Decider, IssueError> {
        if approval_request["rulebookFingerprint"] != **self.fingerprint() {
            return Err(IssueError::OtherRulebook);
        }
        let id = approval_request["ruleId"].as_str().unwrap_or_default();
        let unknown = (self.vocabulary().otherwise == Otherwise::WaitForApproval)
            .then_some(Decider::Builtin(Builtin::UnknownAction));
        let mut named = self
            .rules()
            .find(id)
            .map(Decider::Rule)
            .into_iter()
            .chain(unknown.filter(|it| it.id(self) == id));
        named
            .find(|wait| wait.approver(self).is_some())
            .ok_or_else(|| IssueError::NoSuchWait(id.into()))
    }

    /// Signs an approval, with a fresh nonce, for one entry of a PAUSE's `approvalRequests`.
    pub fn issue_approval(
        &self,
        approval_request: &Value,
        key: &PrivateKey,
        terms: Terms<'_>,
    ) -> Result<Value, IssueError> {
        let (vocabulary, wait) = (self.vocabulary(), self.wait_for(approval_request)?);
        let public_key = key.public_key().to_string();
        let mut entries = vocabulary
            .trusted_keys
            .iter()
            .filter(|(_, entry)| entry.public_key == public_key)
            .peekable();
        let &(mut trusted, _) =
            entries.peek().ok_or_else(|| IssueError::UntrustedKey(public_key.clone()))?;
        if let Some(by) = wait.approver(self).flatten() {
            let suffices =
                |(_, entry): &(_, &TrustedKey)| by.accepts(entry.authority, entry.role, vocabulary);
            let insufficient =
                || IssueError::Insufficient { rule: wait.id(self).into(), by: by.name(vocabulary) };
            trusted = entries.find(suffices).ok_or_else(insufficient)?.0;
        }

        let mut nonce = [0; 16];
        getrandom::fill(&mut nonce).map_err(IssueError::Randomness)?;
        let (key_id, claims) = (
            vocabulary.trusted_keys[trusted].id.as_str(),
            ApprovalKey::trusted(trusted, vocabulary),
        );
        let mut approval = Map::new();
        let mut add = |member: &str, text: Option<&str>| {
            approval.extend(text.map(|text| (member.into(), text.into())))
        };
        add("spec", Some(vocabulary.dialect.words().approval_spec));
        add("id", terms.approver.or(Some(key_id)));
        add("authority", claims.authority);
        add("roleId", claims.role);
        for member in ["ruleId", "rulebookFingerprint", "participantId"]
            .iter()
            .chain(own_members(vocabulary.dialect))
            .chain([&CALL_DIGEST])
        {
            add(member, approval_request[member].as_str());
        }
        add("nonce", Some(&hex::encode(nonce)));
        add("issuedAt", Some(&terms.issued_at.to_string()));
        add("expiresAt", Some(&terms.expires_at.to_string()));
        add("keyId", Some(key_id));
        Ok(sign_approval(approval, key)?)
    }
}
