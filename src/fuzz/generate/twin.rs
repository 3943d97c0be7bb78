//! The robots' dialect, translated into the agents'.

use serde_json::{Value, json};

use crate::fuzz::nodes::{member_mut, object, remove, set, text};
use crate::json::Node;

/// The same rulebook as a source of the other dialect. Its tools have no scopes and no arguments.
pub fn twin_source(source: &Value) -> Value {
    let mut twin = renamed(source);
    if let Some(members) = twin.as_object_mut() {
        members.retain(|key, _| !["site", "answers", "template"].contains(&key.as_str()));
    }
    (twin["id"], twin["name"]) = (json!("twin"), json!("Twin"));
    twin
}

fn renamed(json: &Value) -> Value {
    let member = |(key, value): (&String, &Value)| match key.as_str() {
        "actions" => Some(("tools".into(), renamed(value))),
        "areas" => Some(("scopes".into(), renamed(value))),
        "sameArea" => Some(("sameScope".into(), value.clone())),
        "synonyms" => None,
        // Its keys are the author's own names.
        "limits" if value.is_object() => Some((key.clone(), value.clone())),
        _ => Some((key.clone(), renamed(value))),
    };
    match json {
        Value::Object(members) => members.iter().filter_map(member).collect(),
        Value::Array(items) => items.iter().map(renamed).collect(),
        _ => json.clone(),
    }
}

/// The same request, well formed or not, for the twin of its rulebook.
pub fn twin_request<'a>(request: &Node<'a>) -> Node<'a> {
    let mut twin = request.clone();
    for only_for_agents in ["args", "delegation"] {
        remove(&mut twin, only_for_agents);
    }
    member_mut(&mut twin, "participant").and_then(|it| remove(it, "delegatedBy"));
    set(&mut twin, "principal", object([("id", text("owner"))]));
    if let Some(zone) = remove(&mut twin, "zoneId").filter(|_| twin.get("areaId").is_none()) {
        set(&mut twin, "areaId", zone);
    }
    if let (Some(target), Some(facts)) =
        (remove(&mut twin, "targetRobotId"), member_mut(&mut twin, "facts"))
        && facts.get("targetRobotId").is_none()
    {
        set(facts, "targetRobotId", target);
    }
    rename_place(&mut twin);
    if let Some(Node::Array(history)) = member_mut(&mut twin, "history") {
        history.iter_mut().for_each(rename_place);
    }
    twin
}

fn rename_place(object: &mut Node<'_>) {
    for (from, to) in [("action", "tool"), ("areaId", "scope")] {
        remove(object, to);
        remove(object, from).into_iter().for_each(|value| set(object, to, value));
    }
}
