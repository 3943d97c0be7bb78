//! The oracle's decision, and its JSON less the free text.

use itertools::Itertools;
use serde_json::{Value, json};

use super::book::Book;
use super::request::Situation;
use crate::fuzz::nodes::{member, name};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Allow,
    Limit,
    Pause,
    Block,
}

impl Status {
    pub fn name(self) -> &'static str {
        ["ALLOW", "LIMIT", "PAUSE", "BLOCK"][self as usize]
    }
}

/// One check of a trace.
pub struct Line<'a> {
    pub id: &'a str,
    pub set_by: &'a str,
    pub status: Status,
    pub note: Note<'a>,
}

pub enum Note<'a> {
    None,
    Instead(&'a str),
    UsedNonce(&'a str),
    Unmet { by: Option<&'a str>, rejected: Vec<Rejected<'a>> },
}

/// An approval's id and nonce, and the code of its rejection.
pub type Rejected<'a> = (&'a str, Option<&'a str>, &'static str);

#[derive(Default)]
pub struct Ruling<'a> {
    pub situation: Option<Situation<'a>>,
    pub trace: Vec<Line<'a>>,
    /// The places of the rules that match.
    pub matches: Vec<usize>,
    /// What a backtest names, sorted, if it counts the request as missing.
    pub missing: Option<Vec<&'a str>>,
    pub(super) effective_limits: Vec<(&'a str, f64)>,
}

/// Adds a list as a member, unless it is empty.
fn put(object: &mut Value, key: &str, items: Vec<Value>) {
    if !items.is_empty() {
        object[key] = items.into();
    }
}

fn rejections<'a>(rejected: impl Iterator<Item = &'a Rejected<'a>>) -> Vec<Value> {
    let rejection = |&(id, nonce, code): &Rejected<'_>| match nonce {
        Some(nonce) => json!({"id": id, "nonce": nonce, "code": code}),
        None => json!({"id": id, "code": code}),
    };
    rejected.map(rejection).collect()
}

impl<'a> Line<'a> {
    fn rejected(&self) -> &[Rejected<'a>] {
        match &self.note {
            Note::Unmet { rejected, .. } => rejected,
            _ => &[],
        }
    }

    fn json(&self) -> Value {
        let mut json =
            json!({"ruleId": self.id, "status": self.status.name(), "setBy": self.set_by});
        put(&mut json, "approvalsRejected", rejections(self.rejected().iter()));
        json
    }
}

impl<'a> Ruling<'a> {
    pub fn status(&self) -> Status {
        self.trace.iter().map(|line| line.status).max().unwrap_or(Status::Block)
    }

    pub fn reasons(&self) -> impl Iterator<Item = &Line<'a>> {
        let status = self.status();
        self.trace.iter().filter(move |line| line.status == status)
    }

    pub fn limits(&self) -> &[(&'a str, f64)] {
        if self.status() <= Status::Limit { &self.effective_limits } else { &[] }
    }

    pub fn instead(&self) -> Option<&'a str> {
        self.trace.iter().find_map(|line| match line.note {
            Note::Instead(instead) => Some(instead),
            _ => None,
        })
    }

    /// The rules and built-in checks that ask for an approval.
    pub fn unmet_waits(&self) -> impl Iterator<Item = &'a str> {
        self.reasons().filter(|line| matches!(line.note, Note::Unmet { .. })).map(|line| line.id)
    }

    pub fn approvals_used(&self) -> Vec<Value> {
        let used = |line: &Line<'_>| match line.note {
            Note::UsedNonce(nonce) if self.status() <= Status::Limit => {
                Some(json!({"ruleId": line.id, "nonce": nonce}))
            }
            _ => None,
        };
        self.trace.iter().filter_map(used).collect()
    }

    pub fn approval_requests(&self) -> Vec<Value> {
        let request = |line: &Line<'_>| {
            let (Note::Unmet { by, .. }, Some(asked)) = (&line.note, &self.situation) else {
                return None;
            };
            let (book, id) = (asked.book, |of| name(member(asked.json, of), "id"));
            let mut request = json!({
                "ruleId": line.id, "setBy": line.set_by, "rulebookFingerprint": book.fingerprint,
                "participantId": id("participant"),
                book.words.action: asked.action_name, book.words.area: book.areas[asked.area].id,
            });
            if let Some(by) = by {
                request["by"] = json!(by);
            }
            if book.words.agents {
                request["principalId"] = json!(id("principal"));
                request["argsDigest"] = json!(asked.args_digest());
            }
            Some(request)
        };
        self.reasons().filter_map(request).collect()
    }

    pub fn json(&self, book: &Book) -> Value {
        let mut json = json!({
            "status": self.status().name(),
            "reasons": self.reasons().map(Line::json).collect_vec(),
            "trace": self.trace.iter().map(Line::json).collect_vec(),
            "fingerprint": book.fingerprint,
        });
        if !self.limits().is_empty() {
            json["limits"] = self.limits().iter().copied().collect();
        }
        if let Some(instead) = self.instead() {
            json["then"] = json!(instead);
        }
        put(&mut json, "approvalsUsed", self.approvals_used());
        put(&mut json, "approvalRequests", self.approval_requests());
        let rejected = self.trace.iter().flat_map(Line::rejected).unique();
        put(&mut json, "approvalsRejected", rejections(rejected));
        json
    }
}
