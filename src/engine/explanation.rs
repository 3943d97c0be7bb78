//! A decision in words, which serializes to the formats' JSON.

use std::borrow::Cow;

use itertools::Itertools;
use serde::{Serialize, Serializer};

use super::approval::Approval;
use super::{Check, Decider, Decision, RejectionCode, Status};
use crate::json::{Fingerprint, serialize_members};
use crate::model::{Builtin, Dialect};
use crate::values::Number;

/// A decision with its names and reasons.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Explanation<'a> {
    /// The strictest status in the trace.
    pub status: Status,
    /// Every check that was made, in order.
    pub trace: Vec<ExplainedCheck<'a>>,
    /// The ceilings to run under, on ALLOW or LIMIT.
    pub limits: Vec<(&'a str, Number)>,
    /// What to do instead, on BLOCK: the formats' `then`.
    pub instead: Option<&'a str>,
    /// The approvals to collect, on PAUSE.
    pub approval_requests: Vec<ApprovalRequest<'a>>,
    /// The nonces to mark as consumed, on ALLOW or LIMIT.
    pub approvals_used: Vec<ApprovalUse<'a>>,
    /// The rulebook's fingerprint.
    pub fingerprint: &'a str,
}

/// One step of a trace.
#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ExplainedCheck<'a> {
    /// The rule or built-in check.
    pub rule_id: &'a str,
    /// What it said.
    pub status: Status,
    /// Why.
    pub reason: Cow<'a, str>,
    /// The authority behind it.
    pub set_by: &'a str,
    /// For an agent's unmet wait, why each approval did not clear it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub approvals_rejected: Vec<Rejection>,
}

/// An approval that did not clear a wait. It never holds a signature or a key.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize)]
#[non_exhaustive]
pub struct Rejection {
    /// The approval's id.
    pub id: String,
    /// Its nonce.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub nonce: Option<String>,
    /// The first test that it failed.
    pub code: RejectionCode,
    /// That test in words.
    pub reason: &'static str,
}

/// An approval that cleared a wait, and must not clear another.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ApprovalUse<'a> {
    /// The wait.
    pub rule_id: &'a str,
    /// The approval's nonce.
    pub nonce: String,
}

/// What an approval must be bound to, in order to clear one wait.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct ApprovalRequest<'a> {
    /// The dialect that it is written in.
    pub dialect: Dialect,
    /// The wait.
    pub rule_id: &'a str,
    /// Whose approval it asks for; anyone's if absent.
    pub by: Option<String>,
    /// The rulebook's fingerprint.
    pub rulebook_fingerprint: &'a str,
    /// For whom an agent acts.
    pub principal_id: Cow<'a, str>,
    /// Who asks.
    pub participant_id: Cow<'a, str>,
    /// To do what.
    pub action: Cow<'a, str>,
    /// Where.
    pub area: Cow<'a, str>,
    /// The fingerprint of an agent's arguments.
    pub args_digest: Option<Fingerprint>,
    /// Why it must wait.
    pub reason: Cow<'a, str>,
    /// The authority behind the wait.
    pub set_by: &'a str,
}

impl<'a> Explanation<'a> {
    /// A BLOCK by one check that is made outside any rulebook.
    pub fn blocked(
        rule_id: &'a str,
        set_by: &'a str,
        reason: impl Into<Cow<'a, str>>,
        fingerprint: &'a str,
    ) -> Self {
        let status = Status::Block;
        let trace = vec![ExplainedCheck {
            rule_id,
            status,
            reason: reason.into(),
            set_by,
            approvals_rejected: Vec::new(),
        }];
        let (limits, approval_requests, approvals_used) = Default::default();
        Self {
            status,
            trace,
            limits,
            instead: None,
            approval_requests,
            approvals_used,
            fingerprint,
        }
    }

    /// The checks that have the decision's status.
    pub fn reasons(&self) -> impl Iterator<Item = &ExplainedCheck<'a>> {
        self.trace.iter().filter(|check| check.status == self.status)
    }

    /// Every rejection in the trace, once.
    pub fn approvals_rejected(&self) -> Vec<&Rejection> {
        self.trace.iter().flat_map(|check| &check.approvals_rejected).unique().collect()
    }
}

impl<'a> Decision<'_, 'a> {
    /// Puts it into words.
    pub fn explain(&self) -> Explanation<'a> {
        let engine = self.request.engine;
        let limits = &engine.vocabulary().limits;
        let is_call = engine.dialect() == Dialect::Agents;
        let args_digest = (is_call && self.awaiting_approval().next().is_some())
            .then(|| self.request.args_digest());
        let used =
            self.hearings.iter().filter(|_| self.status.may_run()).filter_map(|(by, heard)| {
                let nonce = self.approvals()[*heard.as_ref().ok()?].member("nonce")?;
                Some(ApprovalUse { rule_id: by.id(engine), nonce: nonce.into() })
            });
        Explanation {
            status: self.status,
            trace: self.trace.iter().map(|&check| self.explain_check(check, is_call)).collect(),
            limits: self
                .limits()
                .iter()
                .map(|&(limit, ceiling)| (limits[limit].id.as_str(), Number(ceiling)))
                .collect(),
            instead: self.instead(),
            approval_requests: self
                .awaiting_approval()
                .map(|by| self.approval_request(by, args_digest.clone()))
                .collect(),
            approvals_used: used.collect(),
            fingerprint: engine.fingerprint(),
        }
    }

    fn approvals(&self) -> &[Approval<'a>] {
        let extras =
            self.request.situation.as_ref().ok().and_then(|situation| situation.extras.as_ref());
        extras.map_or(&[], |extras| &extras.approvals)
    }

    fn explain_check(
        &self,
        Check { by, status }: Check,
        lists_rejections: bool,
    ) -> ExplainedCheck<'a> {
        let engine = self.request.engine;
        let (mut reason, mut approvals_rejected) = (self.reason(by, status), Vec::new());
        match self.hearings.iter().find(|(wait, _)| *wait == by).map(|(_, heard)| heard) {
            Some(Ok(place)) => {
                reason = format!("{reason} Approved by {}.", self.approvals()[*place].id()).into()
            }
            Some(Err(codes)) if lists_rejections => {
                approvals_rejected.extend(self.approvals().iter().zip(codes).map(
                    |(approval, &code)| Rejection {
                        id: approval.id().into(),
                        nonce: approval.member("nonce").map(String::from),
                        code,
                        reason: code.reason(),
                    },
                ));
            }
            Some(Err(codes)) => {
                reason =
                    format!("{reason} No approval clears it ({}).", codes.iter().join(", ")).into()
            }
            None => {}
        }
        ExplainedCheck {
            rule_id: by.id(engine),
            status,
            reason,
            set_by: by.set_by(engine),
            approvals_rejected,
        }
    }

    fn reason(&self, by: Decider, status: Status) -> Cow<'a, str> {
        match (by, &self.refusal) {
            (Decider::Rule(rule), _) => self.request.engine.rules()[rule].origin.reason().into(),
            (_, Some(refusal)) if status == Status::Block => refusal.reason(self.request).into(),
            (Decider::Builtin(Builtin::UnknownAction), _) => {
                "What the rulebook does not declare needs an approval.".into()
            }
            (Decider::Builtin(Builtin::Delegation), _) => "Every delegating role lists it.".into(),
            (Decider::Builtin(_), _) => "The role lists it.".into(),
        }
    }

    fn approval_request(
        &self,
        wait: Decider,
        args_digest: Option<Fingerprint>,
    ) -> ApprovalRequest<'a> {
        let (engine, names) = (self.request.engine, self.request.names());
        ApprovalRequest {
            dialect: engine.dialect(),
            rule_id: wait.id(engine),
            by: wait.approver(engine).flatten().map(|by| by.name(engine.vocabulary())),
            rulebook_fingerprint: engine.fingerprint(),
            principal_id: names.principal.clone(),
            participant_id: names.participant.clone(),
            action: names.action.clone(),
            area: names.area.clone(),
            args_digest,
            reason: self.reason(wait, Status::Pause),
            set_by: wait.set_by(engine),
        }
    }
}

impl Serialize for Explanation<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let rejected = self.approvals_rejected();
        serialize_members!(serializer, {
            "status" => self.status;
            "reasons" => self.reasons().collect_vec();
            "limits" => Limits(&self.limits), if !self.limits.is_empty();
            "then" => self.instead, if self.instead.is_some();
            "approvalRequests" => self.approval_requests, if !self.approval_requests.is_empty();
            "approvalsUsed" => self.approvals_used, if !self.approvals_used.is_empty();
            "approvalsRejected" => rejected, if !rejected.is_empty();
            "trace" => self.trace;
            "fingerprint" => self.fingerprint;
        })
    }
}

struct Limits<'l>(&'l [(&'l str, Number)]);

impl Serialize for Limits<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().copied())
    }
}

impl Serialize for ApprovalRequest<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let words = self.dialect.words();
        serialize_members!(serializer, {
            "ruleId" => self.rule_id;
            "by" => self.by, if self.by.is_some();
            "rulebookFingerprint" => self.rulebook_fingerprint;
            "principalId" => self.principal_id, if self.dialect == Dialect::Agents;
            "participantId" => self.participant_id;
            words.action => self.action;
            words.area_id => self.area;
            "argsDigest" => self.args_digest, if self.args_digest.is_some();
            "reason" => self.reason;
            "setBy" => self.set_by;
        })
    }
}
