//! A role as it is written.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::lists::Set;
use super::values::{AnyObjectOrNull, Manager, Name, Prose, Revision, RoleId, Scalar, plain_enum};

#[derive(Debug, Deserialize, Serialize, JsonSchema)]
#[schemars(deny_unknown_fields)]
pub(in crate::contracts) struct Role {
    pub contract: Contract,
    /// The role in prose. It may not name the settings or folders of a particular runtime.
    body: Prose,
}

#[derive(Debug, Deserialize, Serialize, JsonSchema)]
#[schemars(deny_unknown_fields)]
pub(in crate::contracts) struct Contract {
    #[serde(deserialize_with = "RoleId::read")]
    #[schemars(with = "RoleId")]
    pub id: Name,
    version: Revision,
    scope: Reach,
    /// Only an active role may be on a route.
    pub status: RoleStatus,
    /// Other names for the role. Nothing can refer to it by them.
    pub aliases: Set<Name>,
    /// The role that takes over. A deprecated role needs one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Name")]
    pub replacement: Option<Name>,
    /// When the role goes. A deprecated role needs it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Prose")]
    pub remove_after: Option<Prose>,
    mission: Mission,
    #[serde(rename = "contract")]
    pub terms: Terms,
    pub authority: Authority,
    pub knowledge: Reading,
    reasoning: Reasoning,
}

#[derive(Debug, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Reach {
    Company,
    Domain,
    Repository,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(in crate::contracts) enum RoleStatus {
    Active,
    Dormant,
    Deprecated,
    Archived,
}

#[derive(Debug, Deserialize, Serialize, JsonSchema)]
#[schemars(deny_unknown_fields)]
struct Mission {
    responsibilities: Set<Prose, 1>,
    out_of_scope: Set<Prose, 1>,
    success_criteria: Set<Prose, 1>,
    objective: Prose,
}

/// What the role takes in and gives back.
#[derive(Debug, Deserialize, Serialize, JsonSchema)]
#[schemars(deny_unknown_fields)]
pub(in crate::contracts) struct Terms {
    pub required_inputs: Set<Name>,
    pub optional_inputs: Set<Name>,
    outputs: Set<Prose, 1>,
    /// Kept for other tools. Nothing is validated against it.
    output_schema: AnyObjectOrNull,
    acceptance_criteria: Set<Prose, 1>,
    escalation_conditions: Set<Prose, 1>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Set<ConditionalInputs>")]
    conditional_required_inputs: Option<Set<ConditionalInputs>>,
}

impl Terms {
    pub fn conditional_inputs(&self) -> &[ConditionalInputs] {
        self.conditional_required_inputs.as_deref().unwrap_or_default()
    }
}

/// Optional inputs that a task must give when another input has a certain value.
#[derive(Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[schemars(deny_unknown_fields)]
pub(in crate::contracts) struct ConditionalInputs {
    pub when: Condition,
    pub required_inputs: Set<Name, 1>,
}

#[derive(Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[schemars(deny_unknown_fields)]
pub(in crate::contracts) struct Condition {
    pub input: Name,
    pub equals: Scalar,
}

/// What the role may do, and to whom it may pass work.
#[derive(Debug, Deserialize, Serialize, JsonSchema)]
#[schemars(deny_unknown_fields)]
pub(in crate::contracts) struct Authority {
    #[serde(rename = "authority_mode")]
    pub mode: AuthorityMode,
    pub capabilities: Set<Name>,
    pub prohibited_capabilities: Set<Name>,
    /// Paths such as `docs/index.md`, or trees such as `src/**`.
    pub allowed_write_scopes: Set<Prose>,
    pub cannot: Set<Prose>,
    pub may_delegate_to: Set<Name>,
    pub reports_to: Manager,
    pub independence_requirements: Set<Prose>,
}

impl Authority {
    /// Whether the role may hand a task to that one.
    pub fn reaches(&self, other: &Name) -> bool {
        self.may_delegate_to.contains(other) || self.reports_to.0.as_ref() == Some(other)
    }
}

/// How much a role may change.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(transform = plain_enum)]
pub enum AuthorityMode {
    /// It changes nothing.
    ReadOnly,
    /// It writes within its scopes.
    WriteScoped,
    /// It operates systems, within its scopes.
    Operator,
    /// A person does its work, and it holds no capability.
    HumanOnly,
}

impl AuthorityMode {
    pub(in crate::contracts) fn writes(self) -> bool {
        matches!(self, Self::WriteScoped | Self::Operator)
    }
}

impl fmt::Display for AuthorityMode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// What the role reads, and how it treats it.
#[derive(Debug, Deserialize, Serialize, JsonSchema)]
#[schemars(deny_unknown_fields)]
pub(in crate::contracts) struct Reading {
    pub required_knowledge: Set<Name>,
    pub optional_knowledge: Set<Name>,
    repository_context: Set<Prose>,
    data_classification: Set<Classification, 1>,
    retention_policy: Prose,
}

#[derive(Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Classification {
    Public,
    Internal,
    Confidential,
    Personal,
    Secret,
}

#[derive(Debug, Deserialize, Serialize, JsonSchema)]
#[schemars(deny_unknown_fields)]
struct Reasoning {
    reasoning_tier: Tier,
    max_turn_class: TurnClass,
    requires_independent_context: bool,
}

#[derive(Debug, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Tier {
    Routine,
    Standard,
    Advanced,
    Frontier,
}

#[derive(Debug, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum TurnClass {
    Short,
    Normal,
    Extended,
}
