//! The things that a store keeps.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Map, Value, json};

use crate::enforce::ToolCall;
use crate::engine::{CALL_DIGEST, Status};
use crate::values::Timestamp;

/// The part of one history that is about one tool in one scope.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Cell {
    /// Whose history it is: see [`Session::history_owner`](crate::enforce::Session::history_owner).
    pub owner: String,
    /// The tool.
    pub tool: String,
    /// The scope.
    pub scope: String,
}

/// An amount that a call adds to a total.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Charge {
    /// The total: see [`Session::account`](crate::enforce::Session::account).
    pub account: String,
    /// How much.
    pub amount: f64,
}

/// A call that is about to run, with all that it uses up.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Intent {
    /// When it was judged.
    #[serde(with = "timestamp")]
    pub at: Timestamp,
    /// What was judged.
    pub request: Value,
    /// The rulebook's answer.
    #[serde(deserialize_with = "status")]
    pub status: Status,
    /// Its arguments, cut short.
    pub arguments: Map<String, Value>,
    /// The cells that it adds an entry to.
    pub entries: Vec<Cell>,
    /// What it spends.
    pub charges: Vec<Charge>,
    /// The nonces of its approvals.
    pub nonces: Vec<String>,
    /// The key under which it was pending, if it ever was.
    pub answers: String,
}

/// A call that was started, and of which nobody knows whether it took effect.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Uncertain {
    /// Its number.
    pub id: i64,
    /// The call.
    #[serde(flatten)]
    pub intent: Intent,
    /// How its executor failed; `None` if its process died first.
    pub cause: Option<String>,
}

/// A call that awaits approval.
#[derive(Debug, Clone, PartialEq)]
pub struct Pending {
    /// When it was last tried.
    pub at: Timestamp,
    /// For whom it is made.
    pub principal: String,
    /// By whom.
    pub participant: String,
    /// The whole call, for the approver to see.
    pub call: ToolCall,
    /// The format's approval requests that are still unanswered.
    pub requests: Vec<Value>,
}

impl Pending {
    /// Its requests, each also bound to the whole of [`call`](Self::call): what an approver signs.
    pub fn waits(&self) -> Vec<Value> {
        let digest = self.call.digest();
        let mut waits = self.requests.clone();
        for wait in waits.iter_mut().filter_map(Value::as_object_mut) {
            wait.insert(CALL_DIGEST.into(), json!(digest));
        }
        waits
    }

    /// Forgets the requests that `approvals` answer.
    pub(super) fn strike(&mut self, approvals: &[Value]) {
        let answered: foldhash::HashSet<_> = approvals.iter().map(wait_of).collect();
        self.requests.retain(|request| !answered.contains(&wait_of(request)));
    }
}

/// Which of a call's waits an approval, or a request for one, is about.
pub(super) fn wait_of(json: &Value) -> String {
    json!([json["ruleId"], json["scope"], json["argsDigest"]]).to_string()
}

fn status<'de, D: Deserializer<'de>>(from: D) -> Result<Status, D::Error> {
    Status::named(&String::deserialize(from)?).ok_or_else(|| Error::custom("no status"))
}

mod timestamp {
    use serde::Serializer;

    use super::{Deserialize, Deserializer, Error, Timestamp};

    pub fn serialize<S: Serializer>(at: &Timestamp, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(at)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Timestamp, D::Error> {
        Timestamp::parse(&String::deserialize(from)?).ok_or_else(|| Error::custom("no timestamp"))
    }
}
