//! Fills in what a source leaves out. All of it is inside the fingerprint, so none of it may change.

use serde_json::{Value, json};

use super::UNSEALED;
use crate::model::read::inherited_actions;
use crate::model::{Dialect, Form, Vocabulary, derived_rules};

/// All of a document that its compiled form keeps and its fingerprint covers.
pub(super) fn copy(document: &Value, dialect: Dialect, form: Form) -> Value {
    let is_kept = |(key, value): &(&String, &Value)| match form {
        Form::Source => *key != "$schema" && (*key != "planRules" || value.get(0).is_some()),
        Form::Compiled => !UNSEALED.contains(&key.as_str()),
    };
    let format = (form == Form::Source).then(|| ("format".into(), dialect.name().into()));
    let kept = document.as_object().into_iter().flatten().filter(is_kept);
    format.into_iter().chain(kept.map(|(key, value)| (key.clone(), value.clone()))).collect()
}

/// Makes the [`copy`] of a valid source into its compiled form. Gives where each derived rule comes from.
pub(super) fn fill_in(
    compiled: &mut Value,
    source: &Value,
    vocabulary: &Vocabulary,
) -> Vec<String> {
    let (dialect, words) = (vocabulary.dialect, vocabulary.dialect.words());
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
    declarations
}

/// Indexing leaves `null` where a member was absent.
fn default(member: &mut Value, value: impl FnOnce() -> Value) {
    if member.is_null() {
        *member = value();
    }
}
