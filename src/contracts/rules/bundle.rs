//! The rules on a bundle as a whole: its policy, knowledge and routes.

use foldhash::HashSet;
use serde_json::Value;
use url::Url;

use super::{Verdict, authority, cycles, role, runtime};
use crate::contracts::bundle::Bundle;
use crate::contracts::fault::{Faults, Label, Place};
use crate::contracts::scope::{Scope, is_segment};
use crate::contracts::shape::{AuthorityMode, RoleStatus, Route};

pub(in crate::contracts) fn check(bundle: &Bundle, json: &Value) -> Verdict {
    let mut faults = Faults::default();
    policy(bundle, &mut faults);
    knowledge(bundle, &mut faults);
    role::check_all(bundle, &mut faults);
    for (index, (place, role)) in bundle.roles().enumerate() {
        authority::check(&bundle.declared, role, &place, &mut faults);
        runtime::check(&json["roles"][index], &place, &mut faults);
    }
    cycles::check(bundle, &mut faults);
    let mut routed = HashSet::default();
    for (place, route) in bundle.routes() {
        if !routed.insert(&route.task_type) {
            let message = format!("an earlier route takes `{}` tasks", route.task_type);
            faults.add("ROUTE_AMBIGUOUS", place.join("task_type"), message);
        }
        participants(bundle, route, &place, &mut faults);
    }
    faults.finish()
}

fn policy(bundle: &Bundle, faults: &mut Faults) {
    let (policy, place) = (&bundle.declared.policy, Label::Bundle.at("/policy"));
    for (index, name) in policy.read_only_forbids.iter().enumerate() {
        if !policy.capabilities.contains(name) {
            let steps = format_args!("read_only_forbids/{index}");
            let message = format!("`{name}` is forbidden, but is not among the capabilities");
            faults.add_below("POLICY_UNKNOWN_CAPABILITY", &place, steps, message);
        }
    }
}

fn knowledge(bundle: &Bundle, faults: &mut Faults) {
    let mut seen = HashSet::default();
    for (index, entry) in bundle.declared.knowledge.iter().enumerate() {
        let place = |member| Label::Bundle.at(format!("/knowledge/{index}/{member}"));
        if !seen.insert(&entry.id) {
            let message = format!("an earlier entry is called `{}`", entry.id);
            faults.add("KNOWLEDGE_ID_AMBIGUOUS", place("id"), message);
        }
        // The message leaves the address out, since it may hold a password.
        if !is_knowledge_uri(&entry.uri.0) {
            let message =
                "expected `repository://NAME/PATH`, or `https://…` with no user or password";
            faults.add("KNOWLEDGE_URI_INVALID", place("uri"), message);
        }
    }
}

fn is_knowledge_uri(uri: &str) -> bool {
    match uri.strip_prefix("repository://") {
        Some(rest) => rest.split_once('/').is_some_and(|(name, path)| {
            is_segment(name)
                && !name.contains(|c: char| c.is_ascii_uppercase())
                && Scope::parse(path).is_some_and(|scope| !scope.is_tree)
        }),
        None => Url::parse(uri).is_ok_and(|url| {
            url.scheme() == "https" && url.username().is_empty() && url.password().is_none()
        }),
    }
}

fn participants(bundle: &Bundle, route: &Route, place: &Place, faults: &mut Faults) {
    for name in route.participants() {
        let (code, problem) = match bundle.role(name) {
            None => ("ROUTE_ROLE_UNKNOWN", "is no role's id"),
            Some(role) if role.contract.status == RoleStatus::Active => continue,
            Some(_) => ("ROUTE_ROLE_INACTIVE", "is on a route, but is not active"),
        };
        faults.add_below(code, place, route.steps_to(name), format!("`{name}` {problem}"));
    }
    for (index, name) in route.reviewers.iter().enumerate() {
        let mut add = |code, message| {
            faults.add_below(code, place, format_args!("reviewers/{index}"), message);
        };
        if route.executors.contains(name) {
            add("SELF_REVIEW_DECLARED", format!("`{name}` would review its own work"));
        }
        let mode = bundle.role(name).map(|role| role.contract.authority.mode);
        if let Some(mode) = mode.filter(|&mode| mode != AuthorityMode::ReadOnly) {
            add(
                "REVIEWER_NOT_READ_ONLY",
                format!("the reviewer `{name}` is {mode}, not read_only"),
            );
        }
    }
}
