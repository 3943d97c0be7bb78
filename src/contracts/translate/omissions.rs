//! What a bundle declares and a rulebook cannot say.

use std::fmt;

use serde::Serialize;

use crate::contracts::bundle::Bundle;
use crate::contracts::shape::{Role, Route};

/// A kind of declaration that the rulebook does not enforce.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Omission {
    /// What is left out, in the bundle's words.
    pub what: &'static str,
    /// Why, and what stands in its place.
    pub why: &'static str,
    /// The ids of the roles, or the task types of the routes, that declare it.
    pub of: Vec<String>,
}

impl fmt::Display for Omission {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({}): {}", self.what, self.of.join(", "), self.why)
    }
}

pub(super) fn find(bundle: &Bundle) -> Vec<Omission> {
    let of_roles = |what, why, declares: fn(&Role) -> bool| {
        let roles = bundle.declared.roles.iter().filter(|role| declares(role));
        Omission { what, why, of: roles.map(|role| role.contract.id.to_string()).collect() }
    };
    let of_routes = |what, why, declares: &dyn Fn(&Route) -> bool| {
        let routes = bundle.declared.routes.iter().filter(|route| declares(route));
        Omission { what, why, of: routes.map(|route| route.task_type.to_string()).collect() }
    };
    let has_writer = |route: &Route| route.executors.iter().any(|name| bundle.is_writer(name));
    let all = [
        of_roles(
            "paths in allowed_write_scopes",
            "a rulebook sees scopes, so the harness must name the narrowest that contains a path; \
             a role may use all of its scopes, not only the task's",
            |role| role.contract.authority.mode.writes(),
        ),
        of_roles("required inputs", "a tool call does not carry the task's inputs", |role| {
            let terms = &role.contract.terms;
            !terms.required_inputs.is_empty() || !terms.conditional_inputs().is_empty()
        }),
        of_roles("may_delegate_to and reports_to", "a handoff is not a tool call", |role| {
            let authority = &role.contract.authority;
            !authority.may_delegate_to.is_empty() || authority.reports_to.0.is_some()
        }),
        of_roles("cannot and independence_requirements", "they are prose", |role| {
            let authority = &role.contract.authority;
            !authority.cannot.is_empty() || !authority.independence_requirements.is_empty()
        }),
        of_roles("mission, outputs, knowledge and reasoning", "they limit no tool call", |_| true),
        of_routes(
            "accountable and reviewers",
            "a rule sees one participant's history, so it cannot demand another's review",
            &|_| true,
        ),
        of_routes(
            "who gives the human approval",
            "each write waits for the authority `human`, which anyone can claim until the source \
             has trustedKeys",
            &|route| route.require_human_approval && has_writer(route),
        ),
        of_routes("require_human_approval", "no executor writes, so no call waits", &|route| {
            route.require_human_approval && !has_writer(route)
        }),
    ];
    all.into_iter().filter(|omission| !omission.of.is_empty()).collect()
}
