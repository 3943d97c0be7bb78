//! Turns a bundle into the source of an agent rulebook that enforces it.
//!
//! A capability becomes a tool, and *writes* if the policy forbids it to read-only roles. Each write
//! scope becomes a rulebook scope, tagged with every role whose own scopes contain it. A call names
//! the narrowest scope that contains its path, so a role may write there exactly when it may write
//! the path.

mod omissions;
mod rules;

use serde_json::{Value, json};

pub use self::omissions::Omission;
use super::bundle::Bundle;
use super::scope::{Scope, sweep};
use super::shape::{AuthorityMode, Name, Role, RoleStatus};

/// The scope of every path that no write scope contains. No write scope can be spelt like this.
const ELSEWHERE: &str = "(elsewhere)";
const WRITE_TAG: &str = "write";
const TASK_TYPE: &str = "task_type";
const HUMAN: &str = "human";
const AUTHOR: &str = "role-contracts";

/// A bundle as a rulebook.
#[derive(Debug, Clone)]
pub struct Translation<'a> {
    /// The source, in the agents' dialect.
    pub source: Value,
    /// What the bundle declares and the source does not enforce.
    pub omissions: Vec<Omission>,
    /// In tree order, so that the last to contain a path is the narrowest.
    scopes: Vec<Scope<'a>>,
}

impl<'a> Translation<'a> {
    /// Translates `bundle`, declaring also the write scopes of the `others`.
    ///
    /// Two rulebooks compare exactly when they declare the same scopes, so pass the other edition
    /// of a bundle to each side of a diff.
    pub fn new(bundle: &'a Bundle, others: &'a [Bundle]) -> Self {
        let declared = &bundle.declared;
        let (mut scopes, mut areas) = (Vec::new(), Vec::new());
        let foreign = others.iter().flat_map(Bundle::grants).map(|grant| grant.scope);
        sweep(bundle.grants(), foreign, |scope, grants| {
            let writers = grants.iter().map(|grant| &declared.roles[grant.role].contract.id);
            let tags: Value = writers.map(writable_tag).collect();
            areas.push(json!({ "id": scope_id(scope), "name": scope.to_string(), "tags": tags }));
            scopes.push(scope);
        });
        areas.push(json!({ "id": ELSEWHERE, "name": "Any other path" }));
        let tools = declared.policy.capabilities.iter().map(|name| {
            if declared.policy.read_only_forbids.contains(name) {
                json!({ "id": **name, "kinds": ["agent"], "tags": [WRITE_TAG], "requires": [TASK_TYPE] })
            } else {
                json!({ "id": **name, "kinds": ["agent"] })
            }
        });
        let task_types: Value = declared.routes.iter().map(|route| &*route.task_type).collect();
        let source = json!({
            "id": "role-contracts",
            "name": format!("Role contracts {}", declared.policy_version.0),
            "authorities": [
                { "id": HUMAN, "name": "A person" },
                { "id": AUTHOR, "name": "The role contracts" },
            ],
            "tools": tools.collect::<Value>(),
            "scopes": areas,
            "roles": declared.roles.iter().map(role).collect::<Value>(),
            "facts": [{ "id": TASK_TYPE, "type": "enum", "values": task_types }],
            "otherwise": "deny",
            "rules": rules::all(bundle),
        });
        Self { source, omissions: omissions::find(bundle), scopes }
    }

    /// The rulebook scope of a call that touches `path`: the narrowest that contains it.
    pub fn scope_of(&self, path: &str) -> String {
        Scope::parse(path)
            .and_then(|path| self.scopes.iter().rfind(|scope| scope.contains(path)))
            .map_or_else(|| ELSEWHERE.into(), |&scope| scope_id(scope))
    }
}

/// An id cannot hold `*`, so `src/**` becomes `src/`, which no exact scope can be.
fn scope_id(scope: Scope<'_>) -> String {
    format!("{}{}", scope.base, if scope.is_tree { "/" } else { "" })
}

fn writable_tag(role: &Name) -> String {
    format!("writable-by-{role}")
}

fn role(Role { contract, .. }: &Role) -> Value {
    let is_active = contract.status == RoleStatus::Active;
    let granted = contract.authority.capabilities.iter().filter(|_| is_active);
    let kind = if contract.authority.mode == AuthorityMode::HumanOnly { HUMAN } else { "agent" };
    let tools: Value = granted.map(|name| &**name).collect();
    json!({ "id": *contract.id, "name": *contract.id, "kind": kind, "tools": tools })
}
