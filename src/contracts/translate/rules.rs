//! The rules that hold roles to their prohibitions, write scopes and routes.

use itertools::Itertools;
use serde_json::{Value, json};

use super::{AUTHOR, HUMAN, TASK_TYPE, WRITE_TAG, writable_tag};
use crate::contracts::bundle::Bundle;
use crate::contracts::shape::{Name, Role, RoleStatus, Route};

pub(super) fn all(bundle: &Bundle) -> Vec<Value> {
    let roles = &bundle.declared.roles;
    let writers = roles.iter().filter(|Role { contract, .. }| {
        contract.status == RoleStatus::Active && contract.authority.mode.writes()
    });
    let mut rules = roles.iter().filter_map(prohibition).collect_vec();
    rules.extend(writers.clone().map(confinement));
    for route in bundle.declared.routes.iter() {
        let (executors, others): (Vec<_>, Vec<_>) = writers
            .clone()
            .map(|role| &role.contract.id)
            .partition(|id| route.executors.contains(id));
        rules.extend(exclusion(route, &others));
        rules.extend(approval(route, &executors));
    }
    rules
}

fn prohibition(Role { contract, .. }: &Role) -> Option<Value> {
    let (id, prohibited) = (&contract.id, &contract.authority.prohibited_capabilities);
    (!prohibited.is_empty()).then(|| {
        let text = format!("{id} never uses {}.", prohibited.iter().join(", "));
        let terms = json!({ "who": **id, "does": list(prohibited.iter()), "never": true });
        rule(format!("prohibited:{id}"), text, terms)
    })
}

fn confinement(Role { contract, .. }: &Role) -> Value {
    let id = &contract.id;
    let scopes = contract.authority.allowed_write_scopes.iter().map(|scope| &scope.0).join(", ");
    let terms =
        json!({ "who": **id, "where": format!("!tag:{}", writable_tag(id)), "never": true });
    rule(format!("write-scope:{id}"), format!("{id} never writes outside {scopes}."), terms)
}

fn exclusion(route: &Route, outsiders: &[&Name]) -> Option<Value> {
    let task_type = &route.task_type;
    (!outsiders.is_empty()).then(|| {
        let text = format!("Only its executors write in a {task_type} task.");
        let terms = json!({ "who": list(outsiders.iter().copied()), "when": during(route) });
        rule(format!("route:{task_type}"), text, terms)
    })
}

fn approval(route: &Route, writers: &[&Name]) -> Option<Value> {
    let task_type = &route.task_type;
    (route.require_human_approval && !writers.is_empty()).then(|| {
        let text = format!("A person approves each write in a {task_type} task.");
        let terms = json!({
            "who": list(writers.iter().copied()),
            "when": during(route),
            "then": { "answer": "wait", "for": "approval", "by": HUMAN },
        });
        rule(format!("approval:{task_type}"), text, terms)
    })
}

/// A rule that denies every write everywhere, but for what `terms` says instead.
fn rule(id: String, text: String, terms: Value) -> Value {
    let mut rule = json!({
        "id": id,
        "text": text,
        "who": "*",
        "does": format!("tag:{WRITE_TAG}"),
        "where": "*",
        "then": { "answer": "deny" },
        "setBy": AUTHOR,
        "source": { "kind": "declaration", "ref": id },
    });
    for (member, value) in terms.as_object().into_iter().flatten() {
        rule[member] = value.clone();
    }
    rule
}

fn during(route: &Route) -> Value {
    json!([{ "fact": TASK_TYPE, "op": "==", "value": *route.task_type }])
}

fn list<'a>(names: impl Iterator<Item = &'a Name>) -> Value {
    names.map(|name| &**name).collect()
}
