//! A bundle as it is written.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::lists::{List, Set};
use super::role::Role;
use super::values::{Name, Prose, SchemaVersion};

/// A team's roles, what they may do, and which of them take on each type of task.
#[derive(Debug, Deserialize, Serialize, JsonSchema)]
#[schemars(deny_unknown_fields, title = "Role-contract bundle")]
pub(in crate::contracts) struct Declarations {
    schema_version: SchemaVersion,
    /// The team's own name for this edition of the bundle.
    pub policy_version: Prose,
    pub policy: Policy,
    pub roles: List<Role, 1, 128>,
    pub knowledge: List<Knowledge, 0, 512>,
    pub routes: List<Route, 1, 128>,
}

#[derive(Debug, Deserialize, Serialize, JsonSchema)]
#[schemars(deny_unknown_fields)]
pub(in crate::contracts) struct Policy {
    /// Every capability that a role may name.
    pub capabilities: Set<Name, 1>,
    /// The capabilities that write, which no read-only role may hold.
    pub read_only_forbids: Set<Name>,
}

/// Something that a role should read.
#[derive(Debug, Deserialize, Serialize, JsonSchema)]
#[schemars(deny_unknown_fields)]
pub(in crate::contracts) struct Knowledge {
    /// What roles call it.
    pub id: Name,
    /// An `https` address, or `repository://NAME/PATH`. It is never fetched.
    pub uri: Prose,
}

/// The roles that take on one type of task.
#[derive(Debug, Deserialize, Serialize, JsonSchema)]
#[schemars(deny_unknown_fields)]
pub(in crate::contracts) struct Route {
    pub task_type: Name,
    /// The role that answers for the result.
    pub accountable: Name,
    /// The roles that do the work.
    pub executors: Set<Name, 1, 32>,
    /// Read-only roles, none of them an executor.
    pub reviewers: Set<Name, 1, 32>,
    pub require_human_approval: bool,
}

impl Route {
    /// Everyone on the route, once each and sorted.
    pub fn participants(&self) -> Vec<&Name> {
        let mut names: Vec<_> = self.executors.iter().chain(&*self.reviewers).collect();
        names.push(&self.accountable);
        names.sort_unstable();
        names.dedup();
        names
    }

    /// The pointer steps from the route to where it first names a participant.
    pub fn steps_to(&self, name: &Name) -> String {
        let index = |names: &[Name]| names.iter().position(|it| it == name);
        match (index(&self.executors), index(&self.reviewers)) {
            (Some(index), _) => format!("executors/{index}"),
            (_, Some(index)) => format!("reviewers/{index}"),
            _ => "accountable".into(),
        }
    }
}
