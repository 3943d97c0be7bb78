//! Approvals that a request carries, and whether one clears a wait.

use std::cell::LazyCell;

use super::signature::{ApprovalKey, VerifiedApproval, signed_members};
use super::{Request, request::Situation};
use crate::json::{Fingerprint, Node, lower_hex};
use crate::model::{Approver, Authority, Dialect, Id, Role, Table, Vocabulary};
use crate::named::named_enum;
use crate::values::Timestamp;

named_enum! {
    /// Why an approval did not clear a wait.
    pub enum RejectionCode {
        /// It cleared another wait in this decision.
        Spent = "spent",
        /// It is not in this dialect's format.
        Spec = "spec",
        /// Its signature did not verify.
        Unverified = "unverified",
        /// It is for another rule.
        Rule = "rule",
        /// It is for another rulebook.
        Rulebook = "rulebook",
        /// It is for another principal.
        Principal = "principal",
        /// It is for another participant.
        Participant = "participant",
        /// It is for another action.
        Action = "tool",
        /// It is for another area.
        Area = "scope",
        /// It is for other arguments.
        Args = "args",
        /// Its nonce has been used.
        Replayed = "replayed",
        /// Its times are not timestamps.
        WindowMalformed = "window_malformed",
        /// The request does not say what time it is.
        NoNow = "no_now",
        /// It was issued for a later time.
        NotYetValid = "not_yet_valid",
        /// It has expired.
        Expired = "expired",
        /// Its giver is not one whom the wait asks for.
        Insufficient = "insufficient",
    }
}

impl RejectionCode {
    /// The code as a sentence.
    pub fn reason(self) -> &'static str {
        match self {
            Self::Spent => "It already cleared another wait in this decision.",
            Self::Spec => "It is not an approval in this rulebook's format.",
            Self::Unverified => "No trusted key has been shown to have signed it.",
            Self::Rule => "It was given for another rule.",
            Self::Rulebook => "It was given under another rulebook.",
            Self::Principal => "It was given for another principal.",
            Self::Participant => "It was given for another participant.",
            Self::Action => "It was given for another tool.",
            Self::Area => "It was given for another scope.",
            Self::Args => "It was given for other arguments.",
            Self::Replayed => "It has been used before.",
            Self::WindowMalformed => "Its `issuedAt` or `expiresAt` is no timestamp.",
            Self::NoNow => "The request has no `now` to hold against its expiry.",
            Self::NotYetValid => "It is not valid yet.",
            Self::Expired => "It has expired.",
            Self::Insufficient => "It is not from someone whom the rule asks for.",
        }
    }
}

/// One well-formed entry of `approvedBy`.
#[derive(Debug, Clone)]
pub(super) struct Approval<'a> {
    standing: Standing<'a>,
    authority: Option<Id<Authority>>,
    role: Option<Id<Role>>,
}

#[derive(Debug, Clone)]
enum Standing<'a> {
    Claimed(Node<'a>),
    Verified(VerifiedApproval<'a>),
}

impl<'a> Approval<'a> {
    /// All of `approvedBy`, or `None` if any of it is malformed.
    pub fn read_all(json: &Node<'a>, vocabulary: &Vocabulary) -> Option<Vec<Self>> {
        let entries = json.as_array().unwrap_or(std::slice::from_ref(json));
        entries
            .first()
            .and_then(|_| entries.iter().map(|entry| Self::read(entry, vocabulary)).collect())
    }

    fn read(json: &Node<'a>, vocabulary: &Vocabulary) -> Option<Self> {
        fn declared<T>(json: Option<&Node<'_>>, table: &Table<T>) -> Option<Option<Id<T>>> {
            json.map_or(Some(None), |name| table.find(name.as_str()?).map(Some))
        }
        json.get("id").unwrap_or(json).as_name()?;
        let older_member = (vocabulary.dialect == Dialect::Robots).then_some("requestDigest");
        for value in signed_members().chain(older_member).filter_map(|key| json.get(key)) {
            value.as_str()?;
        }
        Some(Self {
            authority: declared(json.get("authority"), &vocabulary.authorities)?,
            role: declared(json.get("roleId"), &vocabulary.roles)?,
            standing: Standing::Claimed(json.clone()),
        })
    }

    pub fn verify(&mut self, vocabulary: &Vocabulary) {
        let key = |id: &str| {
            vocabulary.trusted_keys.find(id).map(|key| ApprovalKey::trusted(key, vocabulary))
        };
        if let Standing::Claimed(json) = &self.standing
            && let Ok(verified) = VerifiedApproval::verify(json, key)
        {
            self.standing = Standing::Verified(verified);
        }
    }

    pub fn is_object(&self) -> bool {
        self.json().as_object().is_some()
    }

    pub fn id(&self) -> &str {
        self.member("id").or(self.json().as_str()).unwrap_or_default()
    }

    pub fn member(&self, key: &str) -> Option<&str> {
        self.json().get(key)?.as_str()
    }

    fn json(&self) -> &Node<'a> {
        match &self.standing {
            Standing::Claimed(json) => json,
            Standing::Verified(verified) => verified.json(),
        }
    }

    fn is_of_another_format(&self, dialect: Dialect) -> bool {
        let has = |key| self.json().get(key).is_some();
        self.member("spec").is_some_and(|spec| spec != dialect.words().approval_spec)
            || has("requestDigest")
            || match dialect {
                Dialect::Agents => !has("spec") && (has("action") || has("areaId")),
                Dialect::Robots => {
                    self.member("rulebookFingerprint").and_then(lower_hex::<8>).is_some()
                }
            }
    }
}

/// One approval wait of one request.
pub(super) struct Wait<'w, 'a> {
    pub request: &'w Request<'a>,
    pub situation: &'w Situation<'a>,
    pub rule_id: &'w str,
    pub by: Option<&'w Approver>,
    pub fingerprint: &'w Fingerprint,
    pub is_consumed: &'w dyn Fn(&str) -> bool,
}

impl Wait<'_, '_> {
    /// The first of `approvals` that clears it, or why each does not. `spent` holds places in `approvals`.
    pub fn cleared_by(
        &self,
        approvals: &[Approval<'_>],
        spent: impl Fn(usize) -> bool,
    ) -> Result<usize, Vec<RejectionCode>> {
        let args_digest = LazyCell::new(|| self.request.args_digest());
        let mut rejections = Vec::new();
        for (place, approval) in approvals.iter().enumerate() {
            match require(!spent(place), RejectionCode::Spent)
                .and_then(|()| self.judge(approval, || &args_digest))
            {
                Ok(()) => return Ok(place),
                Err(code) => rejections.push(code),
            }
        }
        Err(rejections)
    }

    fn judge<'d>(
        &self,
        approval: &Approval<'_>,
        args_digest: impl Fn() -> &'d Fingerprint,
    ) -> Result<(), RejectionCode> {
        let vocabulary = self.request.engine.vocabulary();
        require(!approval.is_of_another_format(vocabulary.dialect), RejectionCode::Spec)?;
        if !vocabulary.trusted_keys.is_empty() {
            require(approval.member("spec").is_some(), RejectionCode::Spec)?;
            require(matches!(approval.standing, Standing::Verified(_)), RejectionCode::Unverified)?;
            self.check_binding(approval, args_digest)?;
            require(
                !approval.member("nonce").is_none_or(self.is_consumed),
                RejectionCode::Replayed,
            )?;
            self.check_window(approval)?;
        }
        require(
            self.by.is_none_or(|by| by.accepts(approval.authority, approval.role, vocabulary)),
            RejectionCode::Insufficient,
        )
    }

    fn check_binding<'d>(
        &self,
        approval: &Approval<'_>,
        args_digest: impl Fn() -> &'d Fingerprint,
    ) -> Result<(), RejectionCode> {
        let (names, dialect) = (self.request.names(), self.request.engine.dialect());
        let bound = |key, value: &str, code| require(approval.member(key) == Some(value), code);
        bound("ruleId", self.rule_id, RejectionCode::Rule)?;
        bound("rulebookFingerprint", self.fingerprint, RejectionCode::Rulebook)?;
        if dialect == Dialect::Agents {
            bound("principalId", &names.principal, RejectionCode::Principal)?;
        }
        bound("participantId", &names.participant, RejectionCode::Participant)?;
        bound(dialect.words().action, &names.action, RejectionCode::Action)?;
        bound(dialect.words().area_id, &names.area, RejectionCode::Area)?;
        if dialect == Dialect::Agents {
            bound("argsDigest", args_digest(), RejectionCode::Args)?;
        }
        Ok(())
    }

    fn check_window(&self, approval: &Approval<'_>) -> Result<(), RejectionCode> {
        let time = |key| {
            approval.member(key).and_then(Timestamp::parse).ok_or(RejectionCode::WindowMalformed)
        };
        let (issued, expires) = (time("issuedAt")?, time("expiresAt")?);
        let now = self.situation.now.ok_or(RejectionCode::NoNow)?;
        require(issued <= now, RejectionCode::NotYetValid)?;
        require(now < expires, RejectionCode::Expired)
    }
}

fn require(condition: bool, otherwise: RejectionCode) -> Result<(), RejectionCode> {
    condition.ok_or(otherwise)
}
