//! Fills in what a source leaves out. All of it is inside the fingerprint, so none of it may change.

use serde_json::{Map, Value, json};

use super::UNSEALED;
use crate::model::read::inherited_actions;
use crate::model::{Dialect, Vocabulary, derived_rules};

/// The compiled form of a valid source, less findings and fingerprint; and where each derived rule comes from.
pub(super) fn fill_in(source: &Value, vocabulary: &Vocabulary) -> (Value, Vec<String>) {
    let (dialect, words) = (vocabulary.dialect, vocabulary.dialect.words());
    let mut members = Map::from_iter([("format".into(), dialect.name().into())]);
    members.extend(members_but(source, |key, value| {
        key == "$schema" || (key == "planRules" && value.get(0).is_none())
    }));
    let mut compiled = Value::Object(members);

    compiled["kinds"] = json!(vocabulary.kinds);
    for list in ["facts", "limits", "rules"] {
        default(&mut compiled[list], || json!([]));
    }
    for list in [words.actions, words.areas, "roles"] {
        default(&mut compiled["tags"][list], || json!([]));
    }
    if dialect == Dialect::Robots {
        default(&mut compiled["answers"], || json!({}));
    }
    compiled["otherwise"] = json!(vocabulary.otherwise);

    for (role, actions) in inherited_actions(source, vocabulary) {
        let role = &mut compiled["roles"][role.index()];
        role[words.actions] = actions;
        if let Some(role) = role.as_object_mut().filter(|_| dialect == Dialect::Agents) {
            role.shift_remove("inherits");
        }
    }
    for list in ["rules", "planRules"] {
        for rule in compiled.get_mut(list).and_then(Value::as_array_mut).into_iter().flatten() {
            if rule.get("source").is_none() {
                rule["source"] = json!({"kind": "manual", "ref": rule["id"]});
            }
        }
    }

    let derived = derived_rules(vocabulary);
    let declarations = derived
        .iter()
        .map(|rule| format!("/{}/{}/{}", words.areas, rule.area.index(), rule.member))
        .collect();
    if let Some(rules) = compiled["rules"].as_array_mut() {
        rules.splice(..0, derived.into_iter().map(|rule| rule.json));
    }
    let builtins = dialect
        .builtins()
        .iter()
        .map(|check| json!({"id": check.id(dialect), "text": check.text(dialect)}));
    compiled["builtin"] = builtins.collect();
    (compiled, declarations)
}

/// A compiled rulebook less the members that its fingerprint does not cover.
pub(super) fn unsealed(compiled: &Value) -> Value {
    members_but(compiled, |key, _| UNSEALED.contains(&key)).collect()
}

fn members_but(
    object: &Value,
    left_out: impl Fn(&str, &Value) -> bool,
) -> impl Iterator<Item = (String, Value)> {
    let members = object.as_object().into_iter().flatten();
    members
        .filter(move |(key, value)| !left_out(key, value))
        .map(|(key, value)| (key.clone(), value.clone()))
}

/// Indexing leaves `null` where a member was absent.
fn default(member: &mut Value, value: impl FnOnce() -> Value) {
    if member.is_null() {
        *member = value();
    }
}
