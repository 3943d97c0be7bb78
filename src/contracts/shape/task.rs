//! A task and a handoff as they are written.

use std::collections::HashMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::lists::Set;
use super::values::{AnyObject, Fraction, Input, Name, Prose, Scalar, SchemaVersion, plain_enum};

/// One piece of work for the roles of a bundle.
#[derive(Debug, Deserialize, Serialize, JsonSchema)]
#[schemars(deny_unknown_fields, title = "Role-contract task")]
pub(in crate::contracts) struct Task {
    schema_version: SchemaVersion,
    pub id: Name,
    /// Picks the route.
    #[serde(rename = "type")]
    pub task_type: Name,
    pub objective: Prose,
    /// What the roles ask for. `scope` is where the task writes.
    inputs: HashMap<String, Input>,
    acceptance_criteria: Set<Prose, 1>,
}

impl Task {
    /// The input of that name, unless it is absent or `null`.
    pub fn input(&self, name: &str) -> Option<&Scalar> {
        self.inputs.get(name)?.0.as_ref()
    }
}

/// One role passing a task to another.
#[derive(Debug, Deserialize, Serialize, JsonSchema)]
#[schemars(deny_unknown_fields, title = "Role-contract handoff")]
pub(in crate::contracts) struct Handoff {
    schema_version: SchemaVersion,
    pub task_id: Name,
    #[serde(rename = "from_agent")]
    pub sender: Name,
    #[serde(rename = "suggested_next_agent")]
    pub receiver: Name,
    #[serde(rename = "current_status")]
    pub status: HandoffStatus,
    /// The task's objective, word for word.
    pub objective: Prose,
    completed: Set<Prose>,
    /// What the sender claims to have seen. None of it is verified.
    evidence: Set<Evidence, 1, 128>,
    decisions: Set<Prose>,
    risks: Set<Prose>,
    /// Empty when the task is complete, and not empty when it is blocked.
    pub unresolved: Set<Prose>,
    required_next_action: Prose,
    confidence: Fraction,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "AnyObject")]
    extensions: Option<AnyObject>,
}

/// How far the sender of a handoff says that the task has come.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(transform = plain_enum)]
pub enum HandoffStatus {
    /// The work goes on.
    InProgress,
    /// Something unresolved stops it.
    Blocked,
    /// An executor has finished, and asks a reviewer.
    ReadyForReview,
    /// Nothing is left to do.
    Complete,
}

#[derive(Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[schemars(deny_unknown_fields)]
struct Evidence {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Prose")]
    file: Option<Prose>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Prose")]
    command: Option<Prose>,
    result: Prose,
}
