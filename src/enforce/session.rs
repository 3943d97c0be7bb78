//! Who is calling.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::named::named_enum;

/// Who makes the calls, and for whom. It is written as in a request.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize)]
#[serde(default)]
pub struct Session {
    /// For whom the agent acts.
    pub principal: Principal,
    /// The agent.
    pub participant: Participant,
    /// Who passed the task down to it, first delegator first.
    pub delegation: Vec<Delegator>,
    /// Whose calls its history conditions count.
    #[serde(skip)]
    pub history: HistoryOf,
}

/// The person or service that an agent acts for.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Principal {
    /// Its id.
    pub id: String,
}

/// An agent.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Participant {
    /// Its id.
    pub id: String,
    /// Its kind, which is its role's.
    pub kind: String,
    /// Its role.
    pub role_id: String,
    /// The id of the last delegator, if there is one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub delegated_by: Option<String>,
}

/// One link of a delegation chain.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Delegator {
    /// Its id.
    pub id: String,
    /// Its role.
    pub role_id: String,
}

named_enum! {
    /// Whose calls make up a history.
    #[derive(Default)]
    pub enum HistoryOf {
        /// Those of all the principal's agents, so that a fresh sub-agent does not start clean.
        #[default]
        Principal = "principal",
        /// Only this agent's.
        Participant = "participant",
    }
}

impl Session {
    /// The session of an agent that nobody delegated to.
    pub fn new(principal: &str, participant: &str, kind: &str, role: &str) -> Self {
        let (id, kind, role_id) = (participant.into(), kind.into(), role.into());
        Self {
            principal: Principal { id: principal.into() },
            participant: Participant { id, kind, role_id, delegated_by: None },
            ..Self::default()
        }
    }

    /// The name under which a store keeps the history that this session is judged by.
    pub fn history_owner(&self) -> String {
        self.owner(self.history)
    }

    /// The name under which a store keeps the principal's total in `ledger`.
    pub fn account(&self, ledger: &str) -> String {
        json!([self.principal.id, ledger]).to_string()
    }

    /// Every history that its calls go into: the principal's agents count them in any case.
    pub(super) fn history_owners(&self) -> impl Iterator<Item = String> + Clone {
        HistoryOf::ALL.iter().filter(|&&of| of <= self.history).map(|&of| self.owner(of))
    }

    fn owner(&self, of: HistoryOf) -> String {
        match of {
            HistoryOf::Principal => json!([self.principal.id]).to_string(),
            HistoryOf::Participant => json!([self.principal.id, self.participant.id]).to_string(),
        }
    }

    /// Its request to use `tool` in `scope`.
    pub(super) fn request(&self, tool: &str, scope: &str, facts: Map<String, Value>) -> Value {
        let mut request = json!({
            "principal": self.principal, "participant": self.participant, "tool": tool, "scope": scope,
        });
        if !self.delegation.is_empty() {
            request["delegation"] = json!(self.delegation);
        }
        request["facts"] = facts.into();
        request
    }
}
