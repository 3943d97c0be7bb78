//! What a rulebook declares: the nouns that its rules and requests use.

use std::collections::BTreeMap;

use serde_json::Value;

use super::{Declared, Dialect, Id, IdSet, Table};
use crate::named::named_enum;
use crate::values::{Code, Domain};

/// A rulebook less its rules.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Vocabulary {
    /// The format that it is written in.
    pub dialect: Dialect,
    /// The kinds of participant: those listed, then those of actions, then those of roles.
    pub kinds: Vec<String>,
    /// Who can set rules, highest first: a lower [`Id`] outranks a higher one.
    pub authorities: Table<Authority>,
    /// The actions, or tools.
    pub actions: Table<Action>,
    /// The areas, or scopes.
    pub areas: Table<Area>,
    /// The roles.
    pub roles: Table<Role>,
    /// The facts.
    pub facts: Table<Fact>,
    /// The limits.
    pub limits: Table<Limit>,
    /// The keys whose approvals count. With none, any approval does.
    pub trusted_keys: Table<TrustedKey>,
    /// The answer to an undeclared action.
    pub otherwise: Otherwise,
    pub(super) action_groups: Groups<Action>,
    pub(super) area_groups: Groups<Area>,
    pub(super) role_groups: Groups<Role>,
}

impl Vocabulary {
    /// The role that a participant acts as, if it is declared and of the participant's kind.
    #[inline]
    pub fn role_of_kind(&self, role: &str, kind: &str) -> Option<Id<Role>> {
        self.roles.find(role).filter(|&role| self.roles[role].kind == kind)
    }
}

/// The members of each `tag:T` and `kind:K` that a selector may name.
pub(super) type Groups<T> = BTreeMap<String, Vec<Id<T>>>;

named_enum! {
    /// The answer to an undeclared action.
    pub enum Otherwise {
        /// It is blocked.
        Deny = "deny",
        /// It waits for anyone's approval.
        WaitForApproval = "wait-for-approval",
    }
}

/// Someone who can set rules and approve.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Authority {
    /// Its id.
    pub id: String,
}

/// Something that a participant can do: an action, or a tool.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Action {
    /// Its id.
    pub id: String,
    /// The kinds of participant that can do it.
    pub kinds: Vec<String>,
    /// Its tags.
    pub tags: Vec<String>,
    /// The facts that its requests must carry, default or not.
    pub requires: Vec<Id<Fact>>,
    /// What it changes in a plan, in order.
    pub effects: Vec<Effect>,
    /// A tool's own scopes, if it lists any.
    pub areas: Option<IdSet<Area>>,
    /// A tool's arguments.
    pub arguments: Vec<Argument>,
}

impl Action {
    /// Whether its own scopes, if it has any, include `area`.
    pub fn is_offered_in(&self, area: Id<Area>) -> bool {
        self.areas.as_ref().is_none_or(|areas| areas.contains(area))
    }
}

/// A field of a tool's arguments, which becomes a fact.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Argument {
    /// The field's name.
    pub field: String,
    /// The fact that it is bound to.
    pub fact: Id<Fact>,
    /// Whether every call must have it.
    pub required: bool,
}

/// What a step of a plan changes.
#[derive(Debug, Clone, PartialEq)]
pub enum Effect {
    /// The participant is now in the step's area.
    Move,
    /// A fact takes this value.
    Set(Id<Fact>, Value),
    /// A number fact grows by this much, which is negative for `subtract`.
    Add(Id<Fact>, f64),
}

/// A place where things are done: an area, or a scope.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Area {
    /// Its id.
    pub id: String,
    /// Its name.
    pub name: String,
    /// Its tags.
    pub tags: Vec<String>,
    /// If given, the only roles that may act here.
    pub allow_roles: Option<Vec<Id<Role>>>,
    /// The roles that may never act here.
    pub deny_roles: Vec<Id<Role>>,
}

/// What a participant acts as.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Role {
    /// Its id.
    pub id: String,
    /// Its name.
    pub name: String,
    /// The kind of its participants.
    pub kind: String,
    /// Its tags.
    pub tags: Vec<String>,
    /// The actions that it may take, inherited ones included.
    pub actions: IdSet<Action>,
}

/// Something that the harness says about a request.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Fact {
    /// Its id.
    pub id: String,
    /// Its valid values.
    pub domain: Domain,
    /// Whether every request must carry it.
    pub required: bool,
    /// Its value when a request leaves it out.
    pub default: Option<Code>,
}

impl Fact {
    /// The member of a request's `facts` that carries approvals, and so is no fact.
    pub const APPROVED_BY: &str = "approvedBy";
}

/// A ceiling that rules can put on an action.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Limit {
    /// Its id.
    pub id: String,
    /// The number fact that says how much a request asks for.
    pub requested_fact: Option<Id<Fact>>,
}

/// A public key whose approvals count.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct TrustedKey {
    /// Its `keyId`.
    pub id: String,
    /// The Ed25519 key, in hex.
    pub public_key: String,
    /// The authority that its approvals may claim.
    pub authority: Option<Id<Authority>>,
    /// The role that its approvals may claim.
    pub role: Option<Id<Role>>,
}

macro_rules! declared_by_id {
    ($($declaration:ty),+) => {$(
        impl Declared for $declaration {
            fn id(&self) -> &str {
                &self.id
            }
        }
    )+};
}

declared_by_id!(
    Authority,
    Action,
    Area,
    Role,
    Fact,
    Limit,
    TrustedKey,
    super::Rule,
    super::PlanRule
);
